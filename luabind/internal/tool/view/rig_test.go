package view

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/agent"
)

// The nodes of sentry, in pre-order.
const root, gate, sees, chase, onBell, answer, patrol = 0, 1, 2, 3, 4, 5, 6

const sentry = `local bt = require "bt"
local function sees(bb) return bb.seen end
local function patrol(bb) bb.total = bb.total + bb.amount; return bt.RUNNING end
return bt.tree {
  blackboard = { total = 0, amount = 1 }, inputs = { "seen" },
  bt.priority {
    bt.when { sees, bt.idle { name = "chase" } },
    bt.on { "bell", into = "rung", bt.idle { name = "answer" } },
    patrol,
  },
}`

// rig is a game whose goroutine is the test's: it has a frame only when the test says so.
type rig struct {
	testing.TB
	*Viewer
	files   fstest.MapFS
	program *luabind.Program
	url     string
	reader  *reader
	// The latest messages of each kind, and all frames since the tree.
	tree     treeMessage
	state    state
	problems []shownProblem
	frames   []frame
}

func newRig(t testing.TB, tree string, agents int, options Options) *rig {
	t.Helper()
	r := &rig{TB: t, files: fstest.MapFS{"main.lua": {Data: []byte(tree)}}}
	var err error
	if r.program, err = luabind.Load(r.files, "main.lua", luabind.Options{Workers: 2}); err != nil {
		t.Fatal(err)
	}
	for range agents {
		if _, err := r.program.NewAgent(luabind.AgentOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	r.Viewer = New((*agent.Program)(r.program), options)
	r.url = "http://localhost/" + r.Path()
	t.Cleanup(func() { r.Close() })
	return r
}

// watched is a rig of sentries with a reader, after its first update.
func watched(t testing.TB, agents int) *rig {
	t.Helper()
	r := newRig(t, sentry, agents, Options{})
	r.connect()
	r.frame()
	return r
}

func (r *rig) connect() { r.reader, _ = r.feed.join() }

// frame runs one of the game's frames, reads the feed, and returns the number of updates.
func (r *rig) frame() (updates int) {
	for ; r.Next(); updates++ {
		_ = r.program.TickAll(time.Second) // the viewer shows the errors
	}
	r.catchUp()
	return updates
}

func (r *rig) catchUp() {
	for r.reader != nil {
		batch := r.feed.read(r.reader)
		if len(batch) == 0 {
			return
		}
		for _, m := range batch {
			event, data, _ := strings.Cut(string(m), "\ndata: ")
			switch event {
			case "event: tree":
				r.tree, r.frames = decode[treeMessage](r, data), nil
			case "event: state":
				r.state = decode[state](r, data)
			case "event: problems":
				r.problems = decode[[]shownProblem](r, data)
			default:
				r.frames = append(r.frames, decode[frame](r, data))
			}
		}
	}
}

func decode[T any](t testing.TB, data string) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(data), &v); err != nil || strings.Contains(data, ":null") {
		t.Fatalf("%v in %.300s", err, data)
	}
	return v
}

// request serves a request on another goroutine, and does its job without an update.
func (r *rig) request(method, route, body string) (status int, reply string) {
	w, done := httptest.NewRecorder(), make(chan struct{})
	go func() {
		defer close(done)
		r.ServeHTTP(w, httptest.NewRequest(method, r.url+route, strings.NewReader(body)))
	}()
	select {
	case j := <-r.jobs:
		r.jobs <- j
		r.runJobs()
		r.session.publish()
		r.catchUp()
		<-done
	case <-done:
	}
	return w.Code, w.Body.String()
}

func (r *rig) do(command string) {
	r.Helper()
	if status, reply := r.request("POST", "command", command); status != http.StatusNoContent {
		r.Fatalf("%s: %d %s", command, status, reply)
	}
}

func (r *rig) last() frame { return r.frames[len(r.frames)-1] }

func (r *rig) expectRunning(nodes ...int) {
	r.Helper()
	if got := r.last().Running; !slices.Equal(got, nodes) {
		r.Fatalf("running are %v, not %v", got, nodes)
	}
}

func (f frame) find(kind string) (step, bool) {
	i := slices.IndexFunc(f.Steps, func(s step) bool { return s.Type == kind })
	if i < 0 {
		return step{}, false
	}
	return f.Steps[i], true
}

func (f frame) key(name string) entry {
	for _, e := range f.Board {
		if e.Name == name {
			return e
		}
	}
	return entry{}
}

// openStream connects over TCP, and returns once the viewer counts the reader.
func openStream(t testing.TB, url string) (*bufio.Scanner, io.Closer) {
	t.Helper()
	response, err := http.Get(url + "events")
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatal(response, err)
	}
	t.Cleanup(func() { response.Body.Close() })
	return bufio.NewScanner(response.Body), response.Body
}
