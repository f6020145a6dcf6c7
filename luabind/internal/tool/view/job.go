package view

import (
	"net/http"
	"sync/atomic"
	"time"
)

const (
	maxJobs = 64
	// jobTimeout is how long a request waits for the game to call Next.
	jobTimeout = 10 * time.Second
)

// job is a request's work on the program's goroutine. Whoever claims it first decides its fate:
// the game by running it, or the request by giving up.
type job struct {
	work    func(*session) error
	claimed *atomic.Bool
	done    chan error
}

// runJobs runs those that are queued now, so that a flood cannot hold up the frame.
func (v *Viewer) runJobs() {
	for range len(v.jobs) {
		if j := <-v.jobs; j.claimed.CompareAndSwap(false, true) {
			j.done <- j.work(v.session)
		}
	}
}

// between has work run between two updates, and reports whether it went well. If not, it has
// answered the request.
func (v *Viewer) between(w http.ResponseWriter, r *http.Request, work func(*session) error) bool {
	if !v.feed.isWatched() {
		http.Error(w, "no browser is connected; open the event stream first", http.StatusConflict)
		return false
	}
	j := job{work, new(atomic.Bool), make(chan error, 1)}
	select {
	case v.jobs <- j:
	default:
		http.Error(w, "too many requests are waiting for the game", http.StatusTooManyRequests)
		return false
	}
	timeout := time.NewTimer(jobTimeout)
	defer timeout.Stop()
	select {
	case err := <-j.done:
		return accepted(w, err)
	case <-timeout.C:
	case <-r.Context().Done():
	case <-v.feed.closed:
	}
	if !j.claimed.CompareAndSwap(false, true) {
		return accepted(w, <-j.done)
	}
	http.Error(w, "the game is not calling Viewer.Next, so nothing was done", http.StatusServiceUnavailable)
	return false
}

// accepted answers the request with err, if there is one.
func accepted(w http.ResponseWriter, err error) bool {
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
	return err == nil
}
