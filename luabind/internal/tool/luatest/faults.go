package luatest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// maxUnchecked is how many different errors of leaves a case remembers.
const maxUnchecked = 100

// returnedError is what tick or halt has returned to a case: the text, and the first error in it.
type returnedError struct {
	text  string
	first *problem.Error
}

// runLeaves calls run, which runs leaves, and returns their errors. A failed check among them is raised.
func (s *crowd) runLeaves(t *vm.Thread, run func() error) (faults problem.List) {
	var err error
	s.nested(t, func() {
		s.active = append(s.active, s)
		defer func() { s.active = s.active[:len(s.active)-1] }()
		err = run()
	})
	s.chargeLeaves(t)
	if !errors.As(err, &faults) {
		t.RaiseIf(err)
	}
	for _, fault := range faults {
		s.leafError = fault
		if errors.As(fault, new(assertion)) || fault.Limit == caseLimit {
			raised := &vm.Error{File: fault.File, Line: fault.Line, Message: fault.Message, Limit: fault.Limit, Cause: fault.Cause}
			errors.As(fault.Cause, &raised) // a service's error has its own line
			t.Raise(raised)
		}
	}
	return faults
}

// chargeLeaves charges the case for what the crowd's agents have done since the last call.
func (s *crowd) chargeLeaves(t *vm.Thread) {
	var total agent.Count
	for _, count := range s.program.Counts() {
		total = total.Add(count)
	}
	work := min(total.Instructions-s.charged.Instructions+int64(stepWork*s.newSteps), maxWork+1)
	bytes := min(total.Bytes-s.charged.Bytes, maxKept)
	s.charged, s.newSteps = total, 0
	s.charge(t, int(work), int(bytes))
}

// raiseFirst fails the case at the line of the first fault, if there is one.
func (s *suite) raiseFirst(t *vm.Thread, faults problem.List) {
	if len(faults) == 0 {
		return
	}
	first := *faults[0]
	first.Limit = "" // it was the leaf's, so t.raises may catch it
	s.leafError = nil
	t.Raise(&first)
}

// returned is the text of faults for the case, or no value if there are none.
func (s *suite) returned(t *vm.Thread, faults problem.List) value.Value {
	if faults == nil {
		return value.None()
	}
	text := faults.Error()
	t.Allocate(len(text))
	if len(s.unchecked) < maxUnchecked && !slices.ContainsFunc(s.unchecked, func(e returnedError) bool { return e.text == text }) {
		s.unchecked = append(s.unchecked, returnedError{text, faults[0]})
	}
	return value.String(text)
}

// checking wraps a check, so that an error counts as expected once its text has been the first argument.
func (s *suite) checking(check vm.Native) vm.Native {
	return func(t *vm.Thread, args vm.Args) value.Value {
		if text, ok := args.Get(1).Text(); ok {
			s.unchecked = slices.DeleteFunc(s.unchecked, func(e returnedError) bool { return e.text == text })
		}
		return check(t, args)
	}
}

func (s *suite) firstUnchecked() *problem.Error {
	if len(s.unchecked) == 0 {
		return nil
	}
	return s.unchecked[0].first
}

// warnOfLostWrites tells of the leaves that change a plain table inside this host. In a test they reach
// the table itself, but a game gives them a copy.
func (s *crowd) warnOfLostWrites(host *value.Table) {
	for _, use := range s.memberChanges {
		at := problem.Position{File: use.File, Line: use.Line}
		if inner, ok := luahost.Member(host, use.Name).Table(); ok && !s.warned[at] && !luahost.HasMethods(inner) {
			s.warned[at] = true
			s.Warn(&problem.Error{File: use.File, Line: use.Line, Message: fmt.Sprintf(
				"this changes the table c.agent.%s, of which a game gives a copy, so that the change is lost; assign the whole field, or call a method", use.Name)})
		}
	}
}
