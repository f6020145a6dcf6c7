package check

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Stack is what the mods did, as the JSON report has it.
type Stack struct {
	// Order has the mods as they were applied.
	Order   []string `json:"order"`
	Changes []Change `json:"changes"`
	// Neighbours has a list for each place at which several mods add branches, in the order of the mods.
	Neighbours [][]Change `json:"neighbours"`
}

// Change is one patch by a mod.
type Change struct {
	Mod   string `json:"mod"`
	Patch string `json:"patch"`
	// Node is the name that the mod gave, or "" for the whole tree.
	Node string `json:"node"`
	Text string `json:"text"`
	File string `json:"file"`
	Line int    `json:"line"`
}

func changesOf(changes []*tree.Change) []Change {
	list := []Change{}
	for _, c := range changes {
		if c.Op != tree.OpFind && c.Op != tree.OpHas {
			list = append(list, Change{c.Mod, string(c.Op), c.Name, c.Action(), c.File, c.Line})
		}
	}
	return list
}

// checkMods warns where the order of the mods decides the result. It returns nil if there are no mods.
func (c *checker) checkMods() *Stack {
	m := c.program.Mod()
	if m.Mods() == nil {
		return nil
	}
	stack := &Stack{Order: m.Mods(), Changes: changesOf(m.Ledger.Changes), Neighbours: [][]Change{}}
	conflicts, neighbours := m.Review()
	for _, group := range neighbours {
		stack.Neighbours = append(stack.Neighbours, changesOf(group))
	}
	for _, conflict := range conflicts {
		first, second := conflict.First, conflict.Second
		c.report(nil, problem.Position{File: second.File, Line: second.Line}, codeModConflict, first.Mod+":"+second.Action(), func() (string, string) {
			return fmt.Sprintf("%s %s, and %s %s (%s:%d), so the order of the mods decides the result",
					second.Mod, second.Action(), first.Mod, first.Action(), first.File, first.Line),
				fmt.Sprintf("if this order is right, put %q in the after of %s", first.Mod, second.Mod)
		})
	}
	return stack
}

func (s *Stack) write(w io.Writer) {
	row := func(label, format string, args ...any) {
		fmt.Fprintf(w, "%-10s%s\n", label, words.Printable(fmt.Sprintf(format, args...)))
	}
	row("mods:", "%s", strings.Join(s.Order, ", "))
	label := "changes:"
	for _, c := range s.Changes {
		row(label, "%s %s (%s:%d)", c.Mod, c.Text, c.File, c.Line)
		label = ""
	}
	label = "order:"
	for _, group := range s.Neighbours {
		var mods []string
		for _, c := range group {
			mods = append(mods, c.Mod)
		}
		row(label, "%s add branches %s %q, so the order of the mods decides theirs", words.List(slices.Compact(mods)), group[0].Patch, group[0].Node)
		label = ""
	}
}
