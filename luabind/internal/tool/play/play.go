package play

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/tool/explain"
	"github.com/btlua/btlua/luabind/internal/tool/session"
	"github.com/btlua/btlua/luabind/internal/tool/view"
)

// maxUpdates ends a run that waits for its roots to finish.
const maxUpdates = 1000

// Options configure Run. kit.RunOptions documents most.
type Options struct {
	session.Plan
	explain.Style
	Filter          explain.Filter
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
	p := &runner{Options: options, out: bufio.NewWriter(options.Stdout)}
	if options.Changes != nil || options.Live != nil {
		p.playInRealTime(ctx)
	} else if r := p.open(ctx); r != nil {
		r.runToEnd(ctx)
	}
	p.fail(p.out.Flush())
	return !p.failed
}

// runner holds what outlasts a single run: the output and the live view.
type runner struct {
	Options
	out     *bufio.Writer
	failed  bool
	fatal   error        // what last ended a run, or kept one from opening
	viewer  *view.Viewer // may be nil
	address string       // of the viewer
}

// fail reports an error, unless it is nil, after the lines that came before it.
func (p *runner) fail(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		p.failed = true
		_ = p.out.Flush() // Run gets the same error at its end
		p.Report(err)
	}
}

func (p *runner) print(a *agent.Agent, line string) {
	if a != nil && !p.Filter.HasAgent(a.ID()) {
		return
	}
	if !p.RawPrint {
		line = words.PrintableLines(line)
	}
	fmt.Fprintln(p.out, line)
}

// run is one session, from its first update to its last line of output.
type run struct {
	*runner
	game      *session.Session
	narrator  *explain.Narrator // nil when quiet
	recording *recording
	errors    errorCounter
	updates   int
	statuses  map[engine.Status]int // of the agents that have left
}

// open returns nil if something does not load.
func (p *runner) open(ctx context.Context) *run {
	r, plan := &run{runner: p, statuses: map[engine.Status]int{}}, p.Plan
	plan.Ordered = true
	if p.Quiet {
		plan.Options.Print = p.print
	} else {
		r.narrator = explain.New(p.out, p.Style, p.Filter)
		plan.Options.Trace = r.narrator.Observe
	}
	if p.Record != "" {
		r.recording = newRecording(p.Record)
		plan.Options.Journal = r.recording.journal
	}
	var err error
	r.game, err = session.Open(ctx, plan)
	if err == nil {
		err = cmp.Or(r.checkFilter(), r.recording.flush())
	}
	if err != nil {
		p.fatal = err
		p.fail(err)
		return nil
	}
	r.game.Program.Listen(r.errors.observe)
	if r.narrator != nil {
		r.narrator.Begin(r.game.Program)
		contract := r.game.Program.Contract()
		keys := slices.Concat(contract.Reads, contract.Inputs, contract.Defaults, contract.Writes)
		r.hint("--set", plan.Sets, keys, slices.Concat(contract.SharedReads, contract.SharedWrites))
		r.hint("--send", plan.Sends, contract.Events, nil)
	}
	return r
}

// checkFilter refuses an agent or a node that is not there, for which the run would show nothing.
func (r *run) checkFilter() error {
	for _, id := range r.Filter.Agents {
		if count := r.game.Program.Population(); id < 1 || id > count {
			return fmt.Errorf("--agent %d: the IDs of this run are from 1 to %d", id, count)
		}
	}
	var names []string
	for _, site := range r.game.Program.Sites() {
		if site.Name != "" {
			names = append(names, site.Name)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range r.Filter.Nodes {
		if remark, _ := explain.Unknown(name, names); remark != "" {
			return errors.New("--node: " + remark)
		}
	}
	return nil
}

// hint points out the names that look like misspellings of those that the tree uses, and those
// that it uses only on a group's board.
func (r *run) hint(flag string, inputs []session.Input, known, shared []string) {
	for _, input := range inputs {
		remark, isTypo := explain.Unknown(input.Name, known)
		switch {
		case remark != "" && slices.Contains(shared, strings.TrimPrefix(input.Name, "c.shared.")):
			r.narrator.Say("note", flag+" writes bb, so "+words.Quote(input.Name)+" does not reach c.shared; write agent.shared in a world")
		case isTypo:
			r.narrator.Say("note", flag+": "+remark)
		}
	}
}

func (r *run) runToEnd(ctx context.Context) {
	ticks := r.game.Ticks
	for r.updates < cmp.Or(ticks, maxUpdates) && r.game.Program.Population() > 0 {
		if ctx.Err() != nil {
			r.close("interrupted", true)
			return
		}
		if !r.update() {
			r.close("an error ended the run", false)
			return
		}
		_ = r.out.Flush() // Run gets the same error at its end
		if ticks == 0 {
			r.closeAgents(func(a *agent.Agent) bool { return a.Status() != engine.Running && a.Status() != 0 }, false)
		}
	}
	remark := ""
	isLate := func(i session.Input) bool { return i.Tick > r.updates }
	if ticks == 0 && r.game.Program.Population() > 0 {
		remark = "--ticks runs more or fewer"
	} else if slices.ContainsFunc(slices.Concat(r.Sets, r.Sends), isLate) {
		remark = "a --set or --send for a later update was not used, which --ticks can change"
	}
	r.close(remark, false)
}

// update runs the next update, and reports whether another can follow.
func (r *run) update() bool {
	if err := r.game.Prepare(r.updates + 1); err != nil {
		r.fatal = err
		r.flushEvents(false)
		r.fail(err)
		return false
	}
	r.updates++
	if r.narrator != nil {
		r.narrator.Prepared(r.updates)
	}
	_ = r.game.Program.TickAll(r.game.Step) // errorCounter is told of each error
	if r.narrator != nil {
		r.narrator.Updated()
	}
	r.showErrors()
	err := cmp.Or(r.game.World.Broken(), r.recording.flush())
	r.fatal = err
	if !r.errors.has(err) {
		r.fail(err)
	}
	return err == nil
}

// closeAgents closes the agents for which isOver is true. Without showHalts, only what their stop hooks print is
// shown.
func (r *run) closeAgents(isOver func(*agent.Agent) bool, showHalts bool) {
	var leaving []*agent.Agent
	for a := range r.game.Program.EachAgent() {
		if isOver(a) {
			r.statuses[a.Status()]++
			leaving = append(leaving, a)
		}
	}
	if leaving == nil {
		return
	}
	if r.narrator != nil {
		r.narrator.Finish(isOver)
	}
	for _, a := range leaving {
		_ = a.Close() // errorCounter is told of each error
	}
	r.flushEvents(!showHalts)
}

// flushEvents shows what has happened outside an update.
func (r *run) flushEvents(printsOnly bool) {
	if r.narrator != nil {
		r.narrator.Flush(printsOnly)
	}
	r.showErrors()
}

func (r *run) showErrors() {
	for _, err := range r.errors.takeUnshown() {
		r.fail(err)
	}
}

func (r *run) close(remark string, showHalts bool) {
	r.closeAgents(func(*agent.Agent) bool { return true }, showHalts)
	total := r.errors.total
	for _, err := range r.errors.takeRepeats() {
		r.fail(err)
	}
	r.fail(r.recording.close())
	if r.narrator != nil {
		r.narrator.End(explain.Ending{Statuses: r.statuses, Updates: r.updates, Errors: total, Remark: remark})
	}
}
