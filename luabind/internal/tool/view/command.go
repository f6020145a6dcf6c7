package view

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

const maxCommandBytes = 64 << 10

// command is the body of a POST. Do says which other fields count.
type command struct {
	Do    string   `json:"do"`
	Speed float64  `json:"speed"`
	Agent int      `json:"agent"`
	Name  string   `json:"name"`
	Value string   `json:"value"`
	Tree  int      `json:"tree"`
	Node  int      `json:"node"`
	On    []string `json:"on"`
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
	if v.door.readOnly && (c.Do == "set" || c.Do == "send") {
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
	if err = decoder.Decode(&c); err == nil {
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
	pacing := func(change func(*pace)) func(*session) error {
		return func(s *session) error {
			change(&s.pace)
			s.hit, s.stale = nil, true
			return nil
		}
	}
	switch c.Do {
	case "pause":
		return pacing((*pace).pause), nil
	case "step":
		return pacing((*pace).step), nil
	case "resume":
		return pacing((*pace).resume), nil
	case "speed":
		if c.Speed < minSpeed || c.Speed > maxSpeed {
			return nil, fmt.Errorf("the speed must be from %v to %v", minSpeed, maxSpeed)
		}
		return pacing(func(p *pace) { p.speed = c.Speed }), nil
	case "pick":
		return func(s *session) error { return s.pick(c.Agent) }, nil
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
	return nil, fmt.Errorf("%.40q is not one of pause, resume, step, speed, pick, break, set and send", c.Do)
}

func (c command) edit(s *session, v value.Value) error {
	a, err := s.find(c.Agent)
	if err != nil {
		return err
	}
	note := step{Type: c.Do, Name: label(c.Name), Text: show(v).text}
	if c.Do == "set" {
		a.SetNamed(c.Name, v)
	} else if err := a.Send(c.Name, v); err != nil {
		return err
	}
	if a == s.agent {
		s.note(note)
	}
	return nil
}
