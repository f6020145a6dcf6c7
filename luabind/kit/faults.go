package kit

import (
	"fmt"

	"github.com/btlua/btlua/luabind/internal/agent/core"
)

// maxFaultLines is how many lines of a mod a faultLog reports.
const maxFaultLines = 100

// faultLog reports the first script error on each line, and counts them all.
type faultLog struct {
	report func(error)
	seen   map[faultLine]bool
	count  int
}

type faultLine struct {
	file string
	line int
}

func newFaultLog(report func(error)) *faultLog {
	return &faultLog{report: report, seen: map[faultLine]bool{}}
}

// hear is a listener of a program.
func (l *faultLog) hear(e core.Event) {
	if e.Kind != core.Failed {
		return
	}
	l.count++
	if at := (faultLine{e.Err.File, e.Err.Line}); !l.seen[at] && len(l.seen) < maxFaultLines {
		l.seen[at] = true
		l.report(e.Err)
	}
}

// finish returns ErrFailed if there were errors, and says how many if some were left out.
func (l *faultLog) finish() error {
	if l.count == 0 {
		return nil
	}
	if l.count > len(l.seen) {
		l.report(fmt.Errorf("%d script errors in all; the first on each line is shown", l.count))
	}
	return ErrFailed
}
