package view

import (
	"net/http"
	"time"
)

const (
	// heartbeat is how often an idle stream shows that it is alive.
	heartbeat = 5 * time.Second
	// writeTimeout is how long a browser may take for one batch before it is dropped.
	writeTimeout = 15 * time.Second
)

// stream sends the feed as server-sent events until the browser leaves.
func (v *Viewer) stream(w http.ResponseWriter, r *http.Request) {
	reader, err := v.feed.join()
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer v.feed.leave(reader)
	defer v.feed.expectReturn()
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // or a proxy may hold events back
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	alive := []message{message(": alive\n\n")}
	for batch := alive; send(w, batch) == nil; {
		for batch = v.feed.read(reader); len(batch) == 0; {
			select {
			case <-reader.news:
				batch = v.feed.read(reader)
			case <-beat.C:
				batch = alive
			case <-r.Context().Done():
				return
			case <-v.feed.closed:
				return
			}
		}
	}
}

func send(w http.ResponseWriter, batch []message) error {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(writeTimeout)) // a game's middleware may not support it
	for _, m := range batch {
		if _, err := w.Write(m); err != nil {
			return err
		}
	}
	return control.Flush()
}
