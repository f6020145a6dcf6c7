package main

import (
	"fmt"
	"strings"
	"unicode"
)

// colour is one of a terminal's 256.
type colour uint8

const (
	black  colour = 16
	night  colour = 233
	slate  colour = 60
	grey   colour = 244
	white  colour = 255
	cyan   colour = 51
	green  colour = 77
	forest colour = 22
	gold   colour = 220
	olive  colour = 58
	orange colour = 208
	brown  colour = 94
	red    colour = 203
	maroon colour = 52
	pink   colour = 213
	blue   colour = 75
	navy   colour = 17
)

type ink struct{ fore, back colour }

type glyph struct {
	char rune
	ink
}

// canvas is a screenful of glyphs. What is drawn off its edges is dropped.
type canvas [][]glyph

func newCanvas(size cell) canvas {
	c := make(canvas, size.Y)
	for y := range c {
		c[y] = make([]glyph, size.X)
		c.write(cell{0, y}, ink{white, black}, strings.Repeat(" ", size.X))
	}
	return c
}

// write draws text, and returns the place after it.
func (c canvas) write(at cell, in ink, text string) cell {
	for _, char := range printable(text) {
		if at.Y >= 0 && at.Y < len(c) && at.X >= 0 && at.X < len(c[at.Y]) {
			c[at.Y][at.X] = glyph{char, in}
		}
		at.X++
	}
	return at
}

// lines returns the rows as a terminal takes them.
func (c canvas) lines(coloured bool) []string {
	lines := make([]string, len(c))
	for y, row := range c {
		var line strings.Builder
		for x, g := range row {
			if coloured && (x == 0 || g.ink != row[x-1].ink) {
				fmt.Fprintf(&line, "\x1b[38;5;%d;48;5;%dm", g.fore, g.back)
			}
			line.WriteRune(g.char)
		}
		lines[y] = line.String()
	}
	return lines
}

// printable keeps a mod's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsPrint(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func clip(text string, runes int) string { return fmt.Sprintf("%.*s", runes, text) }
