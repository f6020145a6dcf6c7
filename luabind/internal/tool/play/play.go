package play

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent/core"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/tool/narrate"
	"github.com/btlua/btlua/luabind/internal/tool/session"
	"github.com/btlua/btlua/luabind/live"
)

// maxUpdates ends a run that waits for its roots to finish.
const maxUpdates = 1000

// Options configure Run. kit.RunOptions documents most.
type Options struct {
	session.Plan
	narrate.Style
	Quiet, RawPrint bool
	Record          string
	Changes         <-chan struct{}
	Live            *string

	Stdout io.Writer
	// Report shows an error.
	Report func(error)
}

// Run plays until the run is over or ctx ends. It has reported all errors, and is false if there were any.
func Run(ctx context.Context, options Options) (ok bool) {
	p := &player{Options: options, out: bufio.NewWriter(options.Stdout)}
	if options.Changes != nil || options.Live != nil {
		p.followClock(ctx)
	} else if t := p.open(ctx); t != nil {
		t.runThrough(ctx)
	}
	p.fail(p.out.Flush())
	return !p.failed
}

// player is what lasts from one take to the next.
type player struct {
	Options
	out     *bufio.Writer
	failed  bool
	fatal   error        // what last ended a take, or kept one from opening
	viewer  *live.Viewer // may be nil
	address string       // of the viewer
}

// fail reports an error, unless it is nil, after the lines that came before it.
func (p *player) fail(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		p.failed = true
		_ = p.out.Flush() // Run gets the same error at its end
		p.Report(err)
	}
}

func (p *player) print(_ *core.Agent, line string) {
	if !p.RawPrint {
		line = outline.PrintableLines(line)
	}
	fmt.Fprintln(p.out, line)
}

// take is one session, from its first update to its last line.
type take struct {
	*player
	game      *session.Session
	narrator  *narrate.Narrator // nil when quiet
	recording *recording
	errors    tally
	updates   int
	statuses  map[engine.Status]int // of the agents that have left
}

// open returns nil if something does not load.
func (p *player) open(ctx context.Context) *take {
	t, plan := &take{player: p, statuses: map[engine.Status]int{}}, p.Plan
	if plan.Ordered = true; p.Quiet {
		plan.Options.Print = p.print
	} else {
		t.narrator = narrate.New(p.out, p.Style)
		plan.Options.Trace = t.narrator.Observe
	}
	if p.Record != "" {
		t.recording = newRecording(p.Record)
		plan.Options.Journal = t.recording.journal
	}
	var err error
	if t.game, err = session.Open(ctx, plan); err == nil {
		err = t.recording.flush()
	}
	if err != nil {
		p.fatal = err
		p.fail(err)
		return nil
	}
	t.game.Program.Listen(t.errors.note)
	if t.narrator != nil {
		t.narrator.Begin(t.game.Program)
		contract := t.game.Program.Contract()
		t.hint("--set", plan.Sets, slices.Concat(contract.Reads, contract.Inputs, contract.Defaults, contract.Writes))
		t.hint("--send", plan.Sends, contract.Events)
	}
	return t
}

// hint points out the names that look like misspellings of those that the tree uses.
func (t *take) hint(flag string, inputs []session.Input, known []string) {
	for _, input := range inputs {
		if hint := suggest.Hint(input.Name, known); hint != "" && !slices.Contains(known, input.Name) {
			t.narrator.Say("note", fmt.Sprintf("%s: the tree does not mention %q%s", flag, input.Name, hint))
		}
	}
}

func (t *take) runThrough(ctx context.Context) {
	ticks := t.game.Ticks
	for t.updates < cmp.Or(ticks, maxUpdates) && t.game.Program.Population() > 0 {
		if ctx.Err() != nil {
			t.close("interrupted", true)
			return
		}
		if !t.update() {
			t.close("an error ended the run", false)
			return
		}
		_ = t.out.Flush() // Run gets the same error at its end
		if ticks == 0 {
			t.retire(func(a *core.Agent) bool { return a.Status() != engine.Running && a.Status() != 0 }, false)
		}
	}
	remark := ""
	if ticks == 0 && t.game.Program.Population() > 0 {
		remark = "--ticks runs more or fewer"
	} else if late := func(i session.Input) bool { return i.Tick > t.updates }; slices.ContainsFunc(slices.Concat(t.Sets, t.Sends), late) {
		remark = "a --set or --send for a later update was not used, which --ticks can change"
	}
	t.close(remark, false)
}

// update runs the next update, and reports whether another can follow.
func (t *take) update() bool {
	if err := t.game.Prepare(t.updates + 1); err != nil {
		t.fatal = err
		t.tell(false)
		t.fail(err)
		return false
	}
	if t.updates++; t.narrator != nil {
		t.narrator.Prepared(t.updates)
	}
	_ = t.game.Program.TickAll(t.game.Step) // the tally hears of each error
	if t.narrator != nil {
		t.narrator.Updated()
	}
	t.showErrors()
	err := cmp.Or(t.game.World.Broken(), t.recording.flush())
	if t.fatal = err; !t.errors.has(err) {
		t.fail(err)
	}
	return err == nil
}

// retire closes the agents that isOver picks. Unless told to show their halts, it shows only what
// their stop hooks print.
func (t *take) retire(isOver func(*core.Agent) bool, showHalts bool) {
	var leaving []*core.Agent
	for a := range t.game.Program.EachAgent() {
		if isOver(a) {
			t.statuses[a.Status()]++
			leaving = append(leaving, a)
		}
	}
	if leaving == nil {
		return
	}
	if t.narrator != nil {
		t.narrator.Finish(isOver)
	}
	for _, a := range leaving {
		_ = a.Close() // the tally hears of each error
	}
	t.tell(!showHalts)
}

// tell shows what has happened outside an update.
func (t *take) tell(printsOnly bool) {
	if t.narrator != nil {
		t.narrator.Flush(printsOnly)
	}
	t.showErrors()
}

func (t *take) showErrors() {
	for _, err := range t.errors.takeFresh() {
		t.fail(err)
	}
}

func (t *take) close(remark string, showHalts bool) {
	t.retire(func(*core.Agent) bool { return true }, showHalts)
	total := t.errors.total
	for _, err := range t.errors.takeRepeats() {
		t.fail(err)
	}
	t.fail(t.recording.close())
	if t.narrator != nil {
		t.narrator.End(narrate.Ending{Statuses: t.statuses, Updates: t.updates, Errors: total, Remark: remark})
	}
}
