package kit

import (
	"fmt"

	"github.com/btlua/btlua/luabind/internal/agent"
)

// maxErrorLines is how many lines of a mod an errorLog reports.
const maxErrorLines = 100

// errorLog reports the first script error on each line, and counts them all.
type errorLog struct {
	report func(error)
	seen   map[errorLine]bool
	count  int
}

type errorLine struct {
	file string
	line int
}

func newErrorLog(report func(error)) *errorLog {
	return &errorLog{report: report, seen: map[errorLine]bool{}}
}

// observe is given to Program.Listen.
func (l *errorLog) observe(e agent.Event) {
	if e.Kind != agent.Failed {
		return
	}
	l.count++
	if at := (errorLine{e.Err.File, e.Err.Line}); !l.seen[at] && len(l.seen) < maxErrorLines {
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
