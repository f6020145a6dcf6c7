package world

import "time"

// Stopwatch adds up the time that a world takes, which a benchmark leaves out. A nil one does nothing.
type Stopwatch struct {
	Spent time.Duration
	Calls int
	began time.Time
}

func (s *Stopwatch) start() {
	if s != nil {
		s.began = time.Now()
	}
}

func (s *Stopwatch) stop() {
	if s != nil {
		s.Spent += time.Since(s.began)
		s.Calls++
	}
}
