package view

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAValueIsShownAsItWasTyped(t *testing.T) {
	for _, text := range []string{
		"nil", "false", "-0", "0.1", "1e+300", "0/0", "-math.huge", `"é\000\n\"<b>"`, `"\255"`, "bt.BLOCKED", "bt.vec(1, -2.5, 0)",
		"{}", `{ 1, { true }, name = "x", ["two words"] = 2, [1000000] = 3 }`,
	} {
		if v, err := parseValue(" " + text + "\n"); err != nil || show(v) != (shown{text, false}) {
			t.Errorf("%s is shown as %+v, %v", text, show(v), err)
		}
	}
}

func TestWhatCannotBeTypedAgainIsMarkedAndShort(t *testing.T) {
	r := newRig(t, `local bt = require "bt"
		return bt.action { function(bb)
			bb.cycle = {}; bb.cycle.self = bb.cycle
			bb.long, bb.fn, bb.keyed = ("é"):rep(5000), print, { [{}] = 1 }
			bb.sly = setmetatable({}, { __tostring = function() error("ran") end })
			bb.wide = {}
			for _ = 1, 40 do bb.wide = { bb.wide, bb.wide, bb.wide } end
			bb["line\nbreak"] = 1
		end }`, 1, Options{})
	r.connect()
	r.frame()
	for name, start := range map[string]string{
		"cycle": "{ self = <cycle> }", "long": `"éé`, "fn": "<a function>", "keyed": "{ [<table>] = 1 }", "sly": "{}", "wide": "{ { {", `"line\nbreak"`: "1",
	} {
		e := r.last().key(name)
		if !e.Inexact || !strings.HasPrefix(e.Value, start) || len(e.Value) > maxValueBytes+len("…") || strings.ContainsRune(e.Value, utf8.RuneError) {
			t.Errorf("%s is %+v; problems: %v", name, e, r.problems)
		}
	}
}
