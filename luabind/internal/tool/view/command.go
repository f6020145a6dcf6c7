package view

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/tool/explain"
)

const maxCommandBytes = 64 << 10

// command is the body of a POST. Do says which other fields count.
type command struct {
	Do     string   `json:"do"`
	Speed  float64  `json:"speed"`
	Agent  int      `json:"agent"`
	Name   string   `json:"name"`
	Value  string   `json:"value"`
	Tree   int      `json:"tree"`
	Node   int      `json:"node"`
	On     []string `json:"on"`
	Update *int64   `json:"update"`
}

func (v *Viewer) serveCommand(w http.ResponseWriter, r *http.Request) {
	c, err := readCommand(http.MaxBytesReader(w, r.Body, maxCommandBytes))
	if tooLarge := new(http.MaxBytesError); errors.As(err, &tooLarge) {
		http.Error(w, fmt.Sprintf("a command has at most %d bytes", maxCommandBytes), http.StatusRequestEntityTooLarge)
		return
	}
	if !accepted(w, err) {
		return
	}
	if v.access.readOnly && (c.Do == "set" || c.Do == "send") {
		http.Error(w, "this view is read-only", http.StatusForbidden)
		return
	}
	if work, err := c.prepare(); accepted(w, err) && v.between(w, r, work) {
		w.WriteHeader(http.StatusNoContent)
	}
}

func readCommand(body io.Reader) (c command, err error) {
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&c)
	if err == nil {
		if _, end := decoder.Token(); !errors.Is(end, io.EOF) {
			err = errors.Join(errors.New("something follows it"), end)
		}
	}
	if err != nil {
		return c, fmt.Errorf("a command is one JSON object: %w", err)
	}
	return c, nil
}

// prepare checks and parses what it can without the program, and returns the rest of the work.
func (c command) prepare() (func(*session) error, error) {
	switch c.Do {
	case "pause":
		return pacing((*pace).pause), nil
	case "step":
		return (*session).step, nil
	case "resume":
		return (*session).resume, nil
	case "seek":
		if c.Update == nil {
			return nil, errors.New("the update is missing")
		}
		return func(s *session) error { return s.seek(*c.Update) }, nil
	case "speed":
		if c.Speed < minSpeed || c.Speed > maxSpeed {
			return nil, fmt.Errorf("the speed must be from %v to %v", minSpeed, maxSpeed)
		}
		return pacing(func(p *pace) { p.speed = c.Speed }), nil
	case "pick":
		return func(s *session) error { return s.pick(c.Agent, c.Update) }, nil
	case "break":
		on, err := parseMoments(c.On)
		return func(s *session) error { return s.setBreakpoint(c.Tree, c.Node, on) }, err
	case "set", "send":
		if c.Name == "" {
			return nil, errors.New("the name is missing")
		}
		if c.Do == "send" && c.Value == "" {
			c.Value = "nil"
		}
		v, err := parseValue(c.Value)
		return func(s *session) error { return c.edit(s, v) }, err
	}
	return nil, fmt.Errorf("%.40q is not one of pause, resume, step, speed, seek, pick, break, set and send", c.Do)
}

// pacing makes the work of a command that changes the pace, and so ends a breakpoint's pause.
func pacing(change func(*pace)) func(*session) error {
	return func(s *session) error {
		change(&s.pace)
		s.hit, s.stale = nil, true
		return nil
	}
}

func (s *session) step() error {
	if s.ended {
		return errors.New("this is the last update of the recording")
	}
	return pacing((*pace).step)(s)
}

func (s *session) resume() error {
	if s.ended {
		if err := s.rewind(); err != nil {
			return err
		}
		s.attach()
	}
	return pacing((*pace).resume)(s)
}

func (c command) edit(s *session, v value.Value) error {
	a, err := s.find(c.Agent)
	if err != nil {
		return err
	}
	note, known := step{Type: c.Do, Name: label(c.Name), Text: show(v).text}, s.tree.Events
	if c.Do == "set" {
		known = s.keysOf(a)
		a.SetNamed(c.Name, v)
	} else if err := a.Send(c.Name, v); err != nil {
		return err
	}
	if a == s.agent {
		note.Hint, _ = explain.Unknown(note.Name, known)
		s.noteEdit(note)
	}
	return nil
}

// keysOf lists the keys that the tree mentions, and those that an agent has besides.
func (s *session) keysOf(a *agent.Agent) []string {
	keys := slices.Clone(s.tree.Keys)
	for _, key := range a.Blackboard() {
		keys = append(keys, label(key.Name))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (s *session) noteEdit(edit step) {
	s.note(edit)
	switch {
	case edit.Type == "set":
		s.story.Edited()
		s.remark("edit", edit.Name+" = "+edit.Text)
	case edit.Text == "nil":
		s.remark("sent", edit.Name)
	default:
		s.remark("sent", edit.Name+" = "+edit.Text)
	}
	if edit.Hint != "" {
		s.remark("note", edit.Hint)
	}
}
