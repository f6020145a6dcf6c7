package view

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// stalledWriter is a browser that takes nothing until it is released.
type stalledWriter struct {
	*httptest.ResponseRecorder
	stalled, release chan struct{}
}

func (w stalledWriter) Write([]byte) (int, error) {
	close(w.stalled)
	<-w.release
	return 0, io.ErrClosedPipe
}

func TestAStalledBrowserBlocksNoUpdateAndTheHistoryIsBounded(t *testing.T) {
	r := newRig(t, sentry, 1, Options{})
	w := stalledWriter{httptest.NewRecorder(), make(chan struct{}), make(chan struct{})}
	defer close(w.release)
	go r.ServeHTTP(w, httptest.NewRequest("GET", r.url+"events", nil))
	<-w.stalled
	for range maxHistoryFrames + 100 {
		r.frame()
	}
	r.connect()
	if r.catchUp(); len(r.frames) != maxHistoryFrames || r.last().Update != maxHistoryFrames+100 {
		t.Errorf("a new browser gets %d frames, up to update %d", len(r.frames), r.last().Update)
	}
}

func TestTheHistoryIsBoundedInBytesAndALateReaderSkipsAhead(t *testing.T) {
	f := newFeed()
	late, _ := f.join()
	for i := range 20 {
		f.add(append(make(message, 1<<20-1), byte(i)))
	}
	if batch := f.read(late); f.bytes != maxHistoryBytes || len(batch) != 1 || batch[0][1<<20-1] != 12 {
		t.Errorf("%d bytes are kept, and the batch has %d frames", f.bytes, len(batch))
	}
}

func TestAHugeUpdateAndAHugeBlackboardGiveASmallFrame(t *testing.T) {
	r := newRig(t, `local bt, children = require "bt", {}
		for i = 1, 3000 do children[i] = bt.succeed {} end
		children[3001] = function(bb) for i = 1, 500 do bb["key" .. i] = ("x"):rep(2000) end end
		children[3002] = function() error("last") end
		return bt.sequence(children)`, 1, Options{})
	r.connect()
	r.frame()
	f := r.last()
	if _, failed := f.find("error"); !failed || !f.Cut || len(f.Steps) != maxSteps+1 || f.Unshown != 500-len(f.Board) || len(f.Board) > 64 {
		t.Errorf("the frame has %d steps and %d keys, and leaves out %d", len(f.Steps), len(f.Board), f.Unshown)
	}
}

func TestBrowsersAreCounted(t *testing.T) {
	r := newRig(t, sentry, 1, Options{})
	for range maxReaders {
		r.connect()
	}
	if status, reply := r.request("GET", "events", ""); status != http.StatusServiceUnavailable || !strings.Contains(reply, "close one") {
		t.Errorf("one more gets %d %s", status, reply)
	}
}

func TestARequestThatGivesUpChangesNothing(t *testing.T) {
	r := watched(t, 1)
	request, w := httptest.NewRequest("POST", r.url+"command", strings.NewReader(`{"do": "pause"}`)), httptest.NewRecorder()
	r.ServeHTTP(w, cancelled(request))
	if updates := r.frame(); w.Code != http.StatusServiceUnavailable || updates != 1 {
		t.Errorf("it got %d, and the next frame had %d updates", w.Code, updates)
	}
	for range maxJobs + 1 {
		w = httptest.NewRecorder()
		r.ServeHTTP(w, cancelled(httptest.NewRequest("GET", r.url+"agents", nil)))
	}
	if w.Code != http.StatusTooManyRequests {
		t.Errorf("a full queue gave %d", w.Code)
	}
}

func TestBrowsersComeAndGoWhileTheGameRuns(t *testing.T) {
	r := newRig(t, sentry, 300, Options{})
	r.feed.returnTime = 0
	url, err := r.Serve("")
	if err != nil {
		t.Fatal(err)
	}
	var browsers sync.WaitGroup
	for id := 1; id <= 3; id++ {
		lines, stream := openStream(t, url)
		browsers.Add(1)
		go func() {
			defer browsers.Done()
			defer stream.Close()
			for _, command := range []string{`"pick"`, `"set", "name": "seen", "value": "true"`, `"send", "name": "bell"`, `"pause"`} {
				response, err := http.Post(url+"command", "", strings.NewReader(fmt.Sprintf(`{"agent": %d, "do": %s}`, id, command)))
				if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusNoContent {
					t.Error(response, err)
					return
				}
			}
			for lines.Scan() && !strings.Contains(lines.Text(), `"paused":true`) {
				continue
			}
		}()
	}
	for r.feed.isWatched() {
		r.frame()
		time.Sleep(time.Millisecond)
	}
	browsers.Wait()
	if seen, _ := r.program.Agents()[2].Bool(r.program.Key("seen")); !seen || r.frame() != 1 {
		t.Error("an edit was lost, or the game stays paused")
	}
}
