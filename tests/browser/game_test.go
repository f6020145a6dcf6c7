package browser

import (
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/live"
)

// game runs a tree on a goroutine of its own, and mounts the viewer below a prefix.
type game struct {
	files   fstest.MapFS
	program *luabind.Program
	viewer  *live.Viewer
	mounted atomic.Pointer[live.Viewer]
	server  *httptest.Server
	calls   chan func()
}

func source(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func play(t *testing.T, tree string, agents int, options live.Options) *game {
	t.Helper()
	g := &game{files: fstest.MapFS{"main.lua": {Data: []byte(tree)}}, calls: make(chan func())}
	var err error
	if g.program, err = luabind.Load(g.files, "main.lua", luabind.Options{}); err != nil {
		t.Fatal(err)
	}
	for seed := range agents {
		if _, err := g.program.NewAgent(luabind.AgentOptions{Seed: uint64(seed)}); err != nil {
			t.Fatal(err)
		}
	}
	g.viewer = live.New(g.program, options)
	mux := http.NewServeMux()
	g.mounted.Store(g.viewer)
	mux.HandleFunc("/debug/ai/", func(w http.ResponseWriter, r *http.Request) { g.mounted.Load().ServeHTTP(w, r) })
	g.server = httptest.NewServer(mux)
	go g.loop()
	t.Cleanup(func() {
		g.call(func() { g.viewer.Close() })
		close(g.calls)
		g.server.Close()
	})
	return g
}

func (g *game) loop() {
	frames := time.NewTicker(50 * time.Millisecond)
	defer frames.Stop()
	for {
		select {
		case call, open := <-g.calls:
			if !open {
				return
			}
			call()
		case <-frames.C:
			for g.viewer.Next() {
				_ = g.program.TickAll(100 * time.Millisecond) // the page shows the errors
			}
		}
	}
}

// call runs f between two frames.
func (g *game) call(f func()) {
	done := make(chan struct{})
	g.calls <- func() {
		defer close(done)
		f()
	}
	<-done
}

func (g *game) url() string { return g.server.URL + "/debug/ai/" + g.viewer.Path() }

func (g *game) reload(tree string) {
	g.call(func() {
		g.files["main.lua"].Data = []byte(tree)
		_, err := g.program.Reload()
		g.viewer.Report(err)
	})
}
