package view

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
)

// Options are those of live.Options.
type Options struct {
	Token    string
	Hosts    []string
	ReadOnly bool
	Wait     bool
}

// Viewer is the debugger of one program. live.Viewer documents the methods that a game has.
type Viewer struct {
	access  access
	feed    *feed
	jobs    chan job
	session *session
	servers []*http.Server
	wait    bool
}

// New makes a viewer of program. It does nothing until a browser connects.
func New(program *agent.Program, options Options) *Viewer {
	f := newFeed()
	return &Viewer{
		access:  access{token: cmp.Or(options.Token, randomToken()), hosts: slices.Clone(options.Hosts), readOnly: options.ReadOnly},
		feed:    f,
		jobs:    make(chan job, maxJobs),
		session: newSession(program, f, options.ReadOnly),
		wait:    options.Wait,
	}
}

// Next serves the browsers, and is true once for each update to run in this frame.
func (v *Viewer) Next() bool { return v.serve() && v.session.pace.next() }

// Poll serves the browsers between two frames, and is true for each update that they ask for.
func (v *Viewer) Poll() bool { return v.serve() && v.session.pace.nextStep() }

// serve applies what the browsers have asked for, and reports whether updates may run.
func (v *Viewer) serve() bool {
	s := v.session
	if !v.feed.isWatched() {
		s.detach()
		return !v.wait
	}
	s.attach()
	s.captureFailures()
	v.runJobs()
	s.publish()
	return !v.wait || v.feed.readers.Load() > 0
}

// Hold pauses for a reason of the game's own. An empty one ends any pause.
func (v *Viewer) Hold(reason string) {
	s := v.session
	s.stale = true
	if reason == "" {
		s.pace.resume()
		s.hit = nil
	} else {
		s.pace.hold, s.pace.steps, s.pace.credit = clip(reason, maxValueBytes), 0, 0
	}
}

// Paused reports whether a browser, a breakpoint or Hold has paused the game.
func (v *Viewer) Paused() bool { return v.session.pace.isPaused() }

// Pick shows the agent with an ID, if there is one.
func (v *Viewer) Pick(id int) {
	if s := v.session; s.stop == nil {
		s.id = id
	} else {
		_ = s.pick(id, nil) // a closed agent leaves the view where it is
	}
}

// Switch shows another program in place of the present one.
func (v *Viewer) Switch(program *agent.Program) { v.session.switchTo(program) }

// Report shows an error that did not come from an update.
func (v *Viewer) Report(err error) {
	v.session.syncTree()
	v.session.problems.report(err, v.session.program.Mod().Folder.Reread)
}

// Close disconnects the browsers and stops what Serve started.
func (v *Viewer) Close() error {
	v.feed.close()
	v.session.detach()
	v.Hold("")
	v.wait = false
	var err error
	for _, server := range v.servers {
		err = cmp.Or(err, server.Close())
	}
	v.servers = nil
	return err
}
