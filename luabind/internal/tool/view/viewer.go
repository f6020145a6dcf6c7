package view

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
)

// Options configure a Viewer. The zero value is safe.
type Options struct {
	// Token is the secret in the page's address. If it is empty, a random one is made.
	Token string
	// Hosts are further names under which the page may be opened, without a port. Localhost and
	// the address that a request arrives at are always allowed.
	Hosts []string
	// ReadOnly refuses blackboard edits and events, as for a recording.
	ReadOnly bool
	// Wait keeps Next false while no browser is connected, so that no update is missed.
	Wait bool
}

// Viewer is the debugger of one program, which can have only one. ServeHTTP and Path are safe from
// any goroutine; the other methods belong to the program's, between updates.
type Viewer struct {
	door    door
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
		door:    door{token: cmp.Or(options.Token, randomToken()), hosts: slices.Clone(options.Hosts), readOnly: options.ReadOnly},
		feed:    f,
		jobs:    make(chan job, maxJobs),
		session: newSession(program, f, options.ReadOnly),
		wait:    options.Wait,
	}
}

// Next applies what the browsers have asked for, and is true once for each update to run in this
// frame: once normally, never when paused, more or less often by the speed. Call it in every frame
// until it is false. It never blocks.
func (v *Viewer) Next() bool {
	s := v.session
	if v.feed.readers.Load() > 0 && !v.feed.isClosed() {
		s.attach()
		v.runJobs()
		s.publish()
	} else if s.detach(); v.wait {
		return false
	}
	return s.pace.next()
}

// Hold pauses for a reason of the game's own, which the page shows. A browser can step and resume as
// in any pause, but a hold does not end when the browsers leave. An empty reason ends any pause.
func (v *Viewer) Hold(reason string) {
	s := v.session
	if s.stale = true; reason == "" {
		s.pace.resume()
		s.hit = nil
	} else {
		s.pace.hold, s.pace.steps, s.pace.credit = clip(reason, maxValueBytes), 0, 0
	}
}

// Paused reports whether a browser, a breakpoint or Hold has paused the game.
func (v *Viewer) Paused() bool { return v.session.pace.isPaused() }

// Switch shows another program in place of the present one, and ends a hold. The browsers stay
// connected, and keep their pause, speed, agent ID and the breakpoints whose paths it has.
func (v *Viewer) Switch(program *agent.Program) { v.session.switchTo(program) }

// Report shows an error that did not come from an update, such as that of a failed Program.Reload.
// It stays until the next Report, which may be of nil, or the next reload that works.
func (v *Viewer) Report(err error) {
	v.session.syncTree()
	v.session.problems.report(err)
}

// Close disconnects the browsers and stops what Serve started. The program runs on at its normal
// speed. A handler that the game mounted refuses further requests.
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
