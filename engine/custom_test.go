package engine

import (
	"slices"
	"testing"
)

// finally runs its first child, and ticks the second once from each hook.
type finally struct{}

func (*finally) Tick(c Context[*[]string], log *[]string) Status { return c.TickChild(0, log) }

func (*finally) Halt(c Context[*[]string], log *[]string, _ Reason) { c.TickChild(1, log) }

func (*finally) Reset(c Context[*[]string], log *[]string) { c.TickChild(1, log) }

func TestAChildThatAHookLeavesRunningIsHalted(t *testing.T) {
	cleanUp := Action("clean up", func(c Context[*[]string], log *[]string) Status {
		if c.Entering() {
			*log = append(*log, "start")
		}
		return Running
	}, func(_ Context[*[]string], log *[]string, _ Reason) { *log = append(*log, "halt") })
	for _, work := range []Node[*[]string]{Idle[*[]string](), Succeed[*[]string]()} {
		l, err := Compile(Composite("finally", finally{}, work, cleanUp))
		if err != nil {
			t.Fatal(err)
		}
		var log []string
		s := l.NewState(0)
		_, _ = l.Tick(s, &log, 0)
		_ = l.Halt(s, &log, HaltHost)
		if !slices.Equal(log, []string{"start", "halt"}) || slices.Max(s.Statuses) != 0 {
			t.Errorf("the child did %q, and left %v", log, s.Statuses)
		}
	}
}
