package view

// The range of speeds, as multiples of the game's own.
const minSpeed, maxSpeed = 1.0 / 64, 16

// pace decides how many updates each of the game's frames gets.
type pace struct {
	paused  bool   // by a browser or a breakpoint
	hold    string // why the game has paused itself, or ""
	speed   float64
	steps   int     // updates granted during a pause
	credit  float64 // updates earned and not yet run
	inFrame bool
	update  int64 // how many it has let run
	goal    int64 // the update that a seek runs to at once, or 0
}

// next reports whether another update runs in this frame.
func (p *pace) next() bool {
	if p.seeks() {
		return true
	}
	if !p.inFrame {
		p.inFrame = true
		p.earn()
	}
	if p.credit < 1 {
		p.inFrame = false
		return false
	}
	p.credit--
	p.update++
	return true
}

// nextStep reports whether an update runs between two frames.
func (p *pace) nextStep() bool {
	if p.seeks() {
		return true
	}
	if p.steps == 0 {
		return false
	}
	p.steps--
	p.update++
	return true
}

// seeks grants an update if a seek has not reached its goal.
func (p *pace) seeks() bool {
	if p.update >= p.goal {
		return false
	}
	p.update++
	return true
}

func (p *pace) earn() {
	switch {
	case !p.isPaused():
		p.credit += p.speed
	case p.steps > 0:
		p.steps--
		p.credit = 1
	}
}

func (p *pace) isPaused() bool { return p.paused || p.hold != "" }

func (p *pace) resume() { p.paused, p.hold, p.steps = false, "", 0 }

// pause also drops the updates that this frame still had.
func (p *pace) pause() { p.paused, p.steps, p.credit = true, 0, 0 }

func (p *pace) step() {
	if !p.paused {
		p.pause()
	}
	p.steps++
}

// release gives the game its own pace back, which may be a hold.
func (p *pace) release() { p.paused, p.speed, p.steps, p.credit, p.goal = false, 1, 0, 0, 0 }
