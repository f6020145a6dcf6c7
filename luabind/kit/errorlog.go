package kit

import (
	"fmt"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
)

// maxErrorLines is how many lines of a mod an errorLog reports.
const maxErrorLines = 100

// errorLog reports the first script error on each line, and counts them all.
type errorLog struct {
	report func(error)
	seen   map[problem.Position]bool
	count  int
}

func newErrorLog(report func(error)) *errorLog {
	return &errorLog{report: report, seen: map[problem.Position]bool{}}
}

// observe is given to Program.Listen.
func (l *errorLog) observe(e agent.Event) {
	if e.Kind != agent.Failed {
		return
	}
	l.count++
	at := problem.Position{File: e.Err.File, Line: e.Err.Line}
	if !l.seen[at] && len(l.seen) < maxErrorLines {
		l.seen[at] = true
		l.report(e.Err)
	}
}

// finish returns ErrFailed if there were errors, and says how many if some were left out.
func (l *errorLog) finish() error {
	if l.count == 0 {
		return nil
	}
	if l.count > len(l.seen) {
		l.report(fmt.Errorf("%d script errors in all; the first on each line is shown", l.count))
	}
	return ErrFailed
}
