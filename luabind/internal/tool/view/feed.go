package view

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxReaders       = 8
	maxHistoryFrames = 3600
	maxHistoryBytes  = 8 << 20
	// maxBatchBytes bounds the frames that a stalled reader keeps alive after they left the history.
	maxBatchBytes = 256 << 10
	// returnTime is how long a browser that has left still counts, so that a refresh changes nothing.
	returnTime = 4 * time.Second
)

var (
	errClosed  = errors.New("the live view is closed")
	errCrowded = fmt.Errorf("%d browsers are connected already; close one", maxReaders)
)

// message is a finished server-sent event. It is never changed.
type message []byte

func encode[T any](event string, data T) message {
	text, _ := json.Marshal(data) // our types hold nothing that fails
	return fmt.Appendf(make([]byte, 0, len(event)+len(text)+16), "event: %s\ndata: %s\n\n", event, text)
}

// A topic is news of which only the latest matters.
type topic int

const (
	treeTopic topic = iota
	problemsTopic
	stateTopic
	topicCount
)

// feed carries messages from the game to the browsers. All readers share it, each with its own
// place; one that falls behind the history skips ahead. The lock is never held during I/O.
type feed struct {
	readers    atomic.Int32
	expected   atomic.Int32 // readers that have just left, and may come back
	returnTime time.Duration
	closed     chan struct{}

	mu       sync.Mutex
	waiting  map[*reader]bool
	latest   [topicCount]message
	versions [topicCount]int64
	frames   []message
	first    int64 // how many frames came before those
	bytes    int
}

// reader is one browser's place in a feed.
type reader struct {
	news     chan struct{}
	versions [topicCount]int64
	frame    int64
}

func newFeed() *feed {
	return &feed{closed: make(chan struct{}), waiting: map[*reader]bool{}, returnTime: returnTime}
}

// isWatched reports whether a browser is connected, or has only just left.
func (f *feed) isWatched() bool {
	return (f.readers.Load() > 0 || f.expected.Load() > 0) && !f.isClosed()
}

// expectReturn must be called before a reader leaves that may come back.
func (f *feed) expectReturn() {
	f.expected.Add(1)
	time.AfterFunc(f.returnTime, func() { f.expected.Add(-1) })
}

func (f *feed) isClosed() bool {
	select {
	case <-f.closed:
		return true
	default:
		return false
	}
}

func (f *feed) close() {
	if !f.isClosed() {
		close(f.closed)
	}
}

// set replaces a topic's message. A new tree drops all other messages, whose nodes are the old one's.
func (f *feed) set(t topic, m message) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if t == treeTopic {
		f.first, f.frames, f.bytes = f.first+int64(len(f.frames)), nil, 0
		clear(f.latest[:])
	}
	f.latest[t] = m
	f.versions[t]++
	f.notify()
}

// add appends a frame to the history.
func (f *feed) add(frame message) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.frames, f.bytes = append(f.frames, frame), f.bytes+len(frame)
	for len(f.frames) > maxHistoryFrames || f.bytes > maxHistoryBytes && len(f.frames) > 1 {
		f.bytes -= len(f.frames[0])
		f.frames[0] = nil
		f.frames, f.first = f.frames[1:], f.first+1
	}
	f.notify()
}

func (f *feed) notify() {
	for r := range f.waiting {
		select {
		case r.news <- struct{}{}:
		default:
		}
	}
}

func (f *feed) join() (*reader, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.waiting) == maxReaders {
		return nil, errCrowded
	}
	r := &reader{news: make(chan struct{}, 1)}
	f.waiting[r] = true
	f.readers.Add(1)
	return r, nil
}

func (f *feed) leave(r *reader) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.waiting, r)
	f.readers.Add(-1)
}

// read returns the next messages for r, or none. A tree comes before its frames, and the other
// topics after the frames that led to them.
func (f *feed) read(r *reader) (batch []message) {
	f.mu.Lock()
	defer f.mu.Unlock()
	take := func(t topic) {
		if r.versions[t] != f.versions[t] && f.latest[t] != nil {
			batch, r.versions[t] = append(batch, f.latest[t]), f.versions[t]
		}
	}
	take(treeTopic)
	r.frame = max(r.frame, f.first)
	size := 0
	for _, frame := range f.frames[r.frame-f.first:] {
		if size >= maxBatchBytes {
			break
		}
		batch, size = append(batch, frame), size+len(frame)
		r.frame++
	}
	take(problemsTopic)
	take(stateTopic)
	return batch
}
