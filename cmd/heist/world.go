package main

import (
	"slices"
	"time"
)

const (
	framesPerSecond = 20
	frameTime       = time.Second / framesPerSecond
)

// outcome says how a level stands.
type outcome string

const (
	playing outcome = "playing"
	caught  outcome = "caught"
	escaped outcome = "escaped"
)

// world is all of the game's state but the guards' minds, which btlua keeps. It is stored as JSON.
type world struct {
	Seed    uint64  `json:"seed"`
	Level   int     `json:"level"`
	Frame   int     `json:"frame"` // since the first level began
	Alarms  int     `json:"alarms"`
	Arrests int     `json:"arrests"`
	Outcome outcome `json:"outcome"`
	Thief   thief   `json:"thief"`
	Guards  []guard `json:"guards"`
	Gems    []cell  `json:"gems"`
	Coins   []cell  `json:"coins"`
	Tosses  []toss  `json:"tosses"`
	Noises  []noise `json:"noises"`
}

// toss is a coin in the air.
type toss struct {
	At      cell `json:"at"`
	Heading int  `json:"heading"`
	Left    int  `json:"left"` // cells
}

// noise is a sound that has been heard, and is still being drawn.
type noise struct {
	At     cell `json:"at"`
	Radius int  `json:"radius"`
	Age    int  `json:"age"` // frames
}

func (w world) clone() world {
	w.Guards, w.Gems, w.Coins = slices.Clone(w.Guards), slices.Clone(w.Gems), slices.Clone(w.Coins)
	w.Tosses, w.Noises = slices.Clone(w.Tosses), slices.Clone(w.Noises)
	return w
}

func (w world) elapsed() time.Duration { return time.Duration(w.Frame) * frameTime }

// take removes one item at a cell, and reports whether there was one.
func take(items *[]cell, at cell) bool {
	i := slices.Index(*items, at)
	if i >= 0 {
		*items = slices.Delete(*items, i, i+1)
	}
	return i >= 0
}
