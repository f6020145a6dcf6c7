package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/btlua/btlua/luabind/live"
)

const noticeFrames = 4 * framesPerSecond

// controls turn keys into what happens to a game, and keep what the player is told.
type controls struct {
	game     *game
	savePath string
	viewer   *live.Viewer // or nil
	address  string       // of the live view, or ""
	held     string       // the reason that the viewer was last given to hold

	order       order
	paused      bool
	quit        bool
	notice      string
	noticeIsBad bool
	noticeLeft  int // frames of play
}

func (c *controls) press(k key) {
	g := c.game
	if move, ok := k.movement(); ok {
		c.order.gait, c.order.heading, c.paused = move.gait, move.heading, false
		return
	}
	switch k {
	case 'q', 'Q', keyInterrupt:
		c.quit = true
	case ' ':
		c.order.throw, c.paused = !c.paused, false
	case 'p', 'P':
		if c.pausedInBrowser() {
			c.viewer.Hold("")
		} else {
			c.paused = !c.paused
		}
	case keyEnter, '\n':
		c.paused = g.Outcome != playing
		if c.paused {
			g.proceed()
			c.order, c.noticeLeft = order{}, 0
		}
	case 'r', 'R':
		c.rewind()
	case 'k', 'K':
		c.tell("Saved to "+c.savePath+".", "Not saved", g.save(c.savePath))
	case 'l', 'L':
		c.load()
	case 'm', 'M':
		err := g.reload()
		c.tell("The mod was reloaded.", "The old mod goes on", err)
		if c.viewer != nil {
			c.viewer.Report(err)
		}
	}
}

func (c *controls) rewind() {
	if c.game.rewind(framesPerSecond) == 0 {
		c.tell("There is nothing further to rewind.", "", nil)
		return
	}
	c.hold()
	c.tell(fmt.Sprintf("Rewound. You can go back %.1f s more.", float64(c.game.history.count)/framesPerSecond), "", nil)
}

func (c *controls) load() {
	report, err := c.game.load(c.savePath)
	done := "Loaded."
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("there is no save yet; k makes one")
	case report.Migrated:
		done = "Loaded. The mod has changed, so the guards think afresh."
	}
	c.tell(done, c.savePath+" was not loaded", err)
	if err == nil {
		c.hold()
	}
}

// hold gives the player time to look at a world that has just changed.
func (c *controls) hold() { c.paused, c.order = true, order{} }

// tell shows done, or the error after failed.
func (c *controls) tell(done, failed string, err error) {
	c.notice, c.noticeIsBad, c.noticeLeft = done, err != nil, noticeFrames
	if err != nil {
		c.notice, c.noticeLeft = failed+": "+err.Error(), 3*noticeFrames
	}
}

// frame plays one frame, unless the game is paused.
func (c *controls) frame() {
	if !c.paused {
		c.step()
	}
	c.tellNews()
}

// watchedFrame plays as many frames as the live view wants, and shares the pause with it.
func (c *controls) watchedFrame() {
	reason := ""
	if c.game.Outcome != playing {
		reason = "This floor is over. Press Enter or r in the terminal."
	} else if c.paused {
		reason = "The game was paused in the terminal."
	}
	if reason != c.held {
		c.held = reason
		c.viewer.Hold(reason)
	}
	for c.viewer.Next() {
		c.step()
	}
	if !c.viewer.Paused() {
		c.paused, c.held = false, ""
	}
	c.tellNews()
}

// pausedInBrowser is a pause that moving does not end, or a held key would run over every breakpoint.
func (c *controls) pausedInBrowser() bool {
	return c.viewer != nil && c.held == "" && c.viewer.Paused()
}

func (c *controls) step() {
	c.game.step(c.order)
	c.order, c.noticeLeft = order{}, max(0, c.noticeLeft-1)
}

func (c *controls) tellNews() {
	prints, faults := c.game.news()
	if len(faults) > 0 {
		c.tell("", "Mod error", faults[0])
	} else if len(prints) > 0 && (c.noticeLeft == 0 || !c.noticeIsBad) {
		c.tell(prints[len(prints)-1], "", nil)
	}
}
