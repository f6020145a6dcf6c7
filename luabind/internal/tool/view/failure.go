package view

import (
	"errors"
	"net/http"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/tool/explain"
)

// failure is an agent as it stood after the update in which it raised an error. Only the picked
// agent has a history, so this is what a link to another's error shows.
type failure struct {
	event agent.Event
	frame *frame // nil until the update is over
}

// captureFailures completes those of the update that has just run.
func (s *session) captureFailures() {
	for _, f := range s.problems.takeFresh() {
		made := newDraft()
		made.Whole, made.Gap = true, true
		s.inspect(&made, f.event.Agent, new(listers))
		f.frame = &made
	}
}

func (v *Viewer) serveFailure(w http.ResponseWriter, r *http.Request) {
	id, err := number(r, "id", 0)
	var shown frame
	if accepted(w, err) && v.between(w, r, func(s *session) error {
		if id < 1 || id > len(s.problems.raised) {
			return errors.New("there is no such error")
		}
		s.captureFailures()
		f, e := s.problems.raised[id-1].failure, explainer{Witness: explain.NewWitness(s.sentences)}
		shown = *f.frame
		e.Observe(f.event)
		shown.log(e.Updated(int(shown.Update), 0))
		e.fill(&shown)
		shown.Headline = []part{{Text: "This agent was not being watched, so only its error and where it stood afterwards are known."}}
		return nil
	}) {
		serveJSON(w, shown)
	}
}
