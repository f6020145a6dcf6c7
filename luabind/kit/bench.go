package kit

import (
	"context"
	"fmt"
	"time"

	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/tool/bench"
)

// How often progress is shown: on a line that is rewritten, and on lines of its own.
const progressRewritten, progressAppended = 250 * time.Millisecond, 3 * time.Second

// BenchOptions configure Bench.
type BenchOptions struct {
	// Setup is as for Run, but with Agents 0, Bench picks as many as fit a short run.
	Setup
	// JSON writes the result as one JSON object.
	JSON bool
}

// Bench measures what the tree in a Lua file costs for each agent and update, in all and by leaf.
// When ctx ends, it reports what it has. It returns ErrFailed after an error of a script.
func Bench(ctx context.Context, path string, options BenchOptions, out Output) error {
	return out.checked(func(out Output) error { return measure(ctx, path, options, out) })
}

func measure(ctx context.Context, path string, options BenchOptions, out Output) error {
	plan, err := options.plan(path)
	if err != nil {
		return err
	}
	meter := &progressMeter{out: out, quiet: options.JSON, shown: time.Now()}
	faults := newErrorLog(func(err error) {
		meter.clear()
		out.Report(err)
	})
	result, err := bench.Measure(ctx, bench.Options{Plan: plan, Listen: faults.observe, Progress: meter.show})
	meter.clear()
	if err != nil {
		return err
	}
	if !options.JSON {
		result.Write(out.Stdout)
	} else if err := words.WriteJSON(out.Stdout, result); err != nil {
		return err
	}
	return faults.finish()
}

// progressMeter rewrites a line on Stderr if it may, and otherwise adds lines to Stdout unless quiet.
type progressMeter struct {
	out   Output
	quiet bool
	shown time.Time
	width int // of the line to clear
}

func (m *progressMeter) show(phase string, done, ticks int) {
	since := time.Since(m.shown)
	if since < progressRewritten || !m.out.Progress && (m.quiet || since < progressAppended) {
		return
	}
	line := fmt.Sprintf("%s: update %d of %d", phase, done, ticks)
	m.shown = time.Now()
	if m.out.Progress {
		m.width = max(m.width, len(line))
		fmt.Fprintf(m.out.Stderr, "\r%-*s", m.width, line)
	} else {
		fmt.Fprintln(m.out.Stdout, line)
	}
}

func (m *progressMeter) clear() {
	if m.width > 0 {
		fmt.Fprintf(m.out.Stderr, "\r%*s\r", m.width, "")
		m.width = 0
	}
}
