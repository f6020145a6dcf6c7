package view

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// A bar separates the lines of these trees. The comments A and B mark the nodes that have breakpoints.
func TestBreakpointsFollowTheirNodesThroughAnEditOrAreReportedLost(t *testing.T) {
	for name, c := range map[string]struct{ before, after, lost string }{
		"a like branch above": {
			`bt.on { "bell", bt.wait { 1 } }, --A | bt.on { "horn", bt.wait { 1 } }, --B`,
			`bt.on { "fire", bt.wait { 1 } }, | bt.on { "bell", bt.wait { 1 } }, --A | bt.on { "horn", bt.wait { 1 } }, --B`, ""},
		"a swap": {
			`bt.wait { 1 }, --A | bt.wait { 2 }, --B`,
			`bt.wait { 2 }, --B | bt.wait { 1 }, --A`, ""},
		"functions that only their text tells apart": {
			`function(bb) bb.x = 1 end, --A | function(bb) bb.y = 1 end, --B`,
			`function(bb) bb.z = 1 end, | function(bb) bb.x = 1 end, --A | function(bb) bb.y = 1 end, --B`, ""},
		"a changed value": {
			`bt.wait { 1 }, --A | bt.idle {}, --B`,
			`bt.fail {}, | bt.wait { 5 }, --A | bt.idle {}, --B`, ""},
		"a named node under a new one": {
			`bt.idle { name = "rest" }, --A`,
			`bt.loop { | bt.idle { name = "rest" }, --A | },`, ""},
		"a node that gives way to another name": {
			`bt.idle { name = "rest" }, --A | bt.fail {}, --B`,
			`bt.idle { name = "work" }, | bt.fail {}, --B`, "rest"},
		"a changed value beside a new node of its kind": {
			`bt.wait { 1 }, --A`,
			`bt.wait { 2 }, | bt.wait { 3 },`, "wait 1"},
	} {
		t.Run(name, func(t *testing.T) {
			source := func(lines string) string {
				return "local bt = require 'bt' return bt.selector {\n" + strings.ReplaceAll(lines, "|", "\n") + "\n}"
			}
			r := newRig(t, source(c.before), 1, Options{})
			r.connect()
			r.frame()
			moments := map[string]string{"--A": onStart, "--B": onEnd}
			marked := func(text string) (list []breakpoint) {
				for i, line := range strings.Split(source(text), "\n") {
					if on := moments[strings.TrimSpace(line[max(strings.Index(line, "--"), 0):])]; on != "" {
						list = append(list, breakpoint{slices.IndexFunc(r.tree.Nodes, func(n node) bool { return n.Line == i+1 }), []string{on}})
					}
				}
				return list
			}
			for _, b := range marked(c.before) {
				r.do(fmt.Sprintf(`{"do": "break", "tree": 1, "node": %d, "on": [%q]}`, b.Node, b.On[0]))
			}
			r.files["main.lua"].Data = []byte(source(c.after))
			if _, err := r.program.Reload(); err != nil {
				t.Fatal(err)
			}
			r.frame()
			if want := marked(c.after); fmt.Sprint(r.state.Breakpoints) != fmt.Sprint(want) || strings.Join(r.state.Lost, ",") != c.lost {
				t.Errorf("the breakpoints are %v, not %v, and %q are lost", r.state.Breakpoints, want, r.state.Lost)
			}
		})
	}
}
