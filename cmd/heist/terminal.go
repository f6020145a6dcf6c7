package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/btlua/btlua/cmd/internal/console"
)

const (
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l" // the other screen, no cursor, no wrapping
	leaveScreen = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"
)

var errNoTerminal = errors.New("playing needs a terminal; --headless plays without one")

// prepareTerminal reports whether the game can be played in this terminal.
func prepareTerminal() bool { return console.IsTerminal(os.Stdin) && console.EnableEscapes(os.Stdout) }

// playInTerminal runs until the player quits or ctx ends, and leaves the terminal as it was, also
// on a panic. Each time that the clock strikes, advance plays the frames that are due.
func playInTerminal(ctx context.Context, c *controls, advance func()) error {
	before, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return err
	}
	defer func() {
		fmt.Print(leaveScreen)
		_ = term.Restore(int(os.Stdin.Fd()), before) // it fails only if the terminal is gone
	}()
	fmt.Print(enterScreen)
	keys, clock := readKeys(os.Stdin), time.NewTicker(frameTime)
	defer clock.Stop()
	out := display{out: os.Stdout, coloured: os.Getenv("NO_COLOR") == ""}
	for !c.quit {
		select {
		case <-ctx.Done():
			return nil
		case k, open := <-keys:
			c.press(k)
			if !open {
				return nil
			}
		case <-clock.C:
			size := windowSize()
			c.paused = c.paused || tooSmall(size)
			advance()
			if err := out.show(c.draw(size)); err != nil {
				return err
			}
		}
	}
	return nil
}

func windowSize() cell {
	columns, rows, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || columns <= 0 || rows <= 0 {
		return cell{80, 24}
	}
	return cell{columns, rows}
}

// readKeys closes its channel when the input ends.
func readKeys(in io.Reader) <-chan key {
	pressed := make(chan key)
	go func() {
		defer close(pressed)
		var keys []key
		var rest []byte
		for buffer := make([]byte, 256); ; {
			n, err := in.Read(buffer)
			keys, rest = splitKeys(append(rest, buffer[:n]...))
			for _, k := range keys {
				pressed <- k
			}
			if err != nil {
				return
			}
		}
	}()
	return pressed
}

// display sends a terminal the rows that have changed.
type display struct {
	out      io.Writer
	coloured bool
	shown    []string
}

func (d *display) show(screen canvas) error {
	var update strings.Builder
	lines := screen.lines(d.coloured)
	for y, line := range lines {
		if len(d.shown) != len(lines) || d.shown[y] != line {
			fmt.Fprintf(&update, "\x1b[%dH%s", y+1, line)
		}
	}
	d.shown = lines
	_, err := io.WriteString(d.out, update.String())
	return err
}
