package view

import (
	"errors"
	"slices"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
)

const (
	maxProblems = 50
	// recountEvery is how many calls of Next pass before a mere repeat is published.
	recountEvery = 30
)

// shownProblem is the latest error at one place. One that the game reported has no Agent.
type shownProblem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Node    *int   `json:"node,omitempty"`
	Agent   int    `json:"agent,omitempty"`
	Update  int64  `json:"update,omitempty"`
	Count   int64  `json:"count"`
	// ID names an agent's error in the route failure.
	ID int `json:"id,omitempty"`
	// Source is the text around an error that the game reported, which the program may not have loaded.
	Source *excerpt `json:"source,omitempty"`

	failure *failure
}

// errorSite is what makes two errors the same.
type errorSite struct {
	file       string
	line, node int
}

// problems lists the errors of all agents, however many repeat them. Past maxProblems places,
// further ones are left out.
type problems struct {
	reported []shownProblem
	raised   []shownProblem
	index    map[errorSite]int // in raised
	fresh    []*failure        // without their frames
	changed  bool
	wait     int // calls of due until a change is published
}

func (p *problems) clear() { *p = problems{changed: true} }

func (p *problems) add(event agent.Event, update int64) {
	e := event.Err
	at := errorSite{e.File, e.Line, e.Node}
	i, known := p.index[at]
	if !known {
		if len(p.raised) == maxProblems {
			return
		}
		if p.index == nil {
			p.index = map[errorSite]int{}
		}
		node := e.Node
		i, p.wait = len(p.raised), 0
		p.index[at], p.raised = i, append(p.raised, shownProblem{File: e.File, Line: e.Line, Node: &node, ID: i + 1})
	}
	latest := &p.raised[i]
	latest.Message, latest.Agent, latest.Update = clip(e.Message, maxValueBytes), e.Agent.ID(), update
	latest.Count++
	p.changed = true
	if latest.failure == nil || latest.failure.frame != nil {
		latest.failure = &failure{}
		p.fresh = append(p.fresh, latest.failure)
	}
	latest.failure.event = event
}

func (p *problems) takeFresh() (fresh []*failure) {
	fresh, p.fresh = p.fresh, nil
	return fresh
}

// report replaces what the game reported before.
func (p *problems) report(err error, read func(file string) string) {
	p.reported, p.changed, p.wait = appendReported(nil, err), true, 0
	for i, reported := range p.reported {
		if reported.Line == 0 {
			continue
		}
		if text := read(reported.File); text != "" {
			source := excerptOf(text, reported.Line)
			p.reported[i].Source = &source
		}
	}
}

func appendReported(list []shownProblem, err error) []shownProblem {
	if err == nil || len(list) == maxProblems {
		return list
	}
	if joined := interface{ Unwrap() []error }(nil); errors.As(err, &joined) {
		for _, part := range joined.Unwrap() {
			list = appendReported(list, part)
		}
		return list
	}
	found := shownProblem{Message: err.Error(), Count: 1}
	if e := new(luabind.Error); errors.As(err, &e) {
		found.File, found.Line, found.Message = e.File, e.Line, e.Message
	} else if e := new(problem.Error); errors.As(err, &e) {
		found.File, found.Line, found.Message = e.File, e.Line, e.Message
	}
	found.Message = clip(found.Message, maxValueBytes)
	return append(list, found)
}

// due returns the list if it is time to publish it.
func (p *problems) due() ([]shownProblem, bool) {
	p.wait = max(p.wait-1, 0)
	if !p.changed || p.wait > 0 {
		return nil, false
	}
	p.changed, p.wait = false, recountEvery
	return append([]shownProblem{}, slices.Concat(p.reported, p.raised)...), true
}
