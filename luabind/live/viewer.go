// Package live shows a running tree in a browser.
package live

import (
	"errors"
	"net/http"

	"github.com/btlua/btlua/luabind"
)

// Options configure a Viewer. The zero value is safe.
type Options struct {
	// Token is the secret that every request must carry. If it is empty, a random one is made.
	Token string
	// Hosts are the names, besides localhost and IP addresses, under which the page may be opened.
	Hosts []string
	// ReadOnly refuses blackboard edits and events, as for a recording.
	ReadOnly bool
}

// Viewer is the debugger of one program.
type Viewer struct{ given bool }

// New makes a viewer of program.
func New(*luabind.Program, Options) *Viewer { return &Viewer{} }

// ServeHTTP serves the page under any prefix.
func (v *Viewer) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, "the page is not written yet", http.StatusNotImplemented)
}

// Serve listens on addr, or on a free loopback port, and returns the page's address.
func (v *Viewer) Serve(string) (url string, err error) {
	return "", errors.New("the live view's page is not written yet")
}

// Next is true once for each update to run in this frame.
func (v *Viewer) Next() bool {
	v.given = !v.given
	return v.given
}

// Report shows an error that the program does not announce, such as a failed reload. Nil is ignored.
func (v *Viewer) Report(error) {}

// Close ends the connections.
func (v *Viewer) Close() error { return nil }
