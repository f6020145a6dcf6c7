package live

import (
	"net/http"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/tool/view"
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
type Viewer struct{ view *view.Viewer }

// New makes a viewer of program. It does nothing until a browser connects.
func New(program *luabind.Program, options Options) *Viewer {
	return &Viewer{view.New((*agent.Program)(program), view.Options(options))}
}

// Next applies what the browsers have asked for, and is true once for each update to run in this
// frame: once normally, never when paused, more or less often by the speed. Call it in every frame
// until it is false. It never blocks.
func (v *Viewer) Next() bool { return v.view.Next() }

// Poll is Next for the time between two frames, and is true only for a Step. A game whose frames are
// long calls it several times a second, so that the page answers at once.
func (v *Viewer) Poll() bool { return v.view.Poll() }

// Hold pauses for a reason of the game's own, which the page shows. A browser can step and resume as
// in any pause, but a hold does not end when the browsers leave. An empty reason ends any pause.
func (v *Viewer) Hold(reason string) { v.view.Hold(reason) }

// Paused reports whether a browser, a breakpoint or Hold has paused the game.
func (v *Viewer) Paused() bool { return v.view.Paused() }

// Pick shows an agent of the program, as the page's picker does. With no browser, the next one opens on it.
func (v *Viewer) Pick(a *luabind.Agent) { v.view.Pick(a.ID()) }

// Switch shows another program in place of the present one, and ends a hold. The browsers stay
// connected, and keep their pause, speed, agent ID and the breakpoints whose nodes it has.
func (v *Viewer) Switch(program *luabind.Program) { v.view.Switch((*agent.Program)(program)) }

// Report shows an error that did not come from an update, such as that of a failed Program.Reload.
// It stays until the next Report, which may be of nil, or the next reload that works.
func (v *Viewer) Report(err error) { v.view.Report(err) }

// Path returns the page's address relative to where the Viewer is mounted: the token and a slash.
func (v *Viewer) Path() string { return v.view.Path() }

// Serve listens on addr in the background, until Close, and returns the page's address with its
// token. An addr without a host, such as ":8080" or "8080", is on loopback; "" also picks a free port.
func (v *Viewer) Serve(addr string) (url string, err error) { return v.view.Serve(addr) }

// ServeHTTP serves the page at Path below any prefix, stripped or not. It refuses every request
// without the token, or with a foreign Host or Origin.
func (v *Viewer) ServeHTTP(w http.ResponseWriter, r *http.Request) { v.view.ServeHTTP(w, r) }

// Close disconnects the browsers and stops what Serve started. The program runs on at its normal
// speed. A handler that the game mounted refuses further requests.
func (v *Viewer) Close() error { return v.view.Close() }
