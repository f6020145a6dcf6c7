package tree

import (
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// Conflict is two changes of different mods, whose order decides what the tree becomes.
type Conflict struct{ First, Second *Change }

// Review compares the changes of all mods whose order is not declared; follows says whether one mod
// always comes after another. It returns each change's first conflict with each earlier mod. It also
// returns the groups of changes that add branches at one place, whose order is that of their mods.
func (l *Ledger) Review(follows func(later, earlier string) bool) (conflicts []Conflict, neighbours [][]*Change) {
	var earlier [][]*Change // by mod
	for rest := l.Changes; len(rest) > 0; {
		mod, count := rest[0].Mod, 0
		for count < len(rest) && rest[count].Mod == mod {
			count++
		}
		for _, others := range earlier {
			if !follows(mod, others[0].Mod) {
				conflicts = appendConflicts(conflicts, others, rest[:count])
			}
		}
		earlier, rest = append(earlier, rest[:count]), rest[count:]
	}
	return conflicts, l.neighbours(follows)
}

func appendConflicts(conflicts []Conflict, firsts, seconds []*Change) []Conflict {
	for _, b := range seconds {
		if i := slices.IndexFunc(firsts, func(a *Change) bool { return a.disturbs(b) || b.disturbs(a) }); i >= 0 {
			conflicts = append(conflicts, Conflict{firsts[i], b})
		}
	}
	return conflicts
}

func (l *Ledger) neighbours(follows func(later, earlier string) bool) [][]*Change {
	type place struct {
		anchor *mark
		side   Op
	}
	var groups [][]*Change
	index := map[place]int{}
	for _, c := range l.Changes {
		if !c.adds() {
			continue
		}
		at := place{c.anchor, c.Op}
		if _, ok := index[at]; !ok {
			index[at], groups = len(groups), append(groups, nil)
		}
		groups[index[at]] = append(groups[index[at]], c)
	}
	return slices.DeleteFunc(groups, func(group []*Change) bool {
		for i := 1; i < len(group); i++ {
			if later, earlier := group[i].Mod, group[i-1].Mod; later != earlier && !follows(later, earlier) {
				return false
			}
		}
		return true
	})
}

func (c *Change) adds() bool { return c.Op == OpBefore || c.Op == OpAfter }

// disturbs reports whether b does something else if c has come before it.
func (c *Change) disturbs(b *Change) bool {
	switch {
	case c.takesAll(), c.changesMeaning(b), slices.ContainsFunc(c.lost, func(n *Node) bool { return slices.Contains(b.above, n) }):
		return true
	case b.Op == OpFind:
		return slices.Contains(c.above, b.node)
	case c.Op == OpWrap && b.Op == OpWrap:
		return c.Name == "" && b.Name == "" || c.target.matches(b.steps)
	case c.Op == OpWrap && b.Op == OpSet:
		isOnTheWay := slices.ContainsFunc(b.climbed, func(r *route) bool { return r.matches(c.steps) })
		return isOnTheWay && slices.Contains(c.kinds, b.Kind) || b.wrapperOf == c.Mod
	case c.Op == OpRemove && b.adds():
		return c.node == b.node && (c.fragile || slices.Contains(c.propped, b.Mod))
	case c.Op == OpSet && c.node == b.node:
		return slices.ContainsFunc(c.Options, b.dependsOn)
	}
	return false
}

// dependsOn reports whether it matters to c that another mod sets an option of its node.
func (c *Change) dependsOn(option Option) bool {
	switch {
	case c.Op == OpSet:
		return slices.ContainsFunc(c.Options, func(own Option) bool { return own.Name == option.Name && !sameValue(own, option) })
	case c.Op == OpRemove || c.adds():
		return slices.Contains([]string{"weights", "master", "success", "failure"}, option.Name)
	}
	return false
}

// changesMeaning reports whether c brings or takes a node that b's name can mean.
func (c *Change) changesMeaning(b *Change) bool {
	needs := keepsPlace + 1
	switch {
	case b.adds(), b.Op == OpHas:
		needs = keepsBranch
	case b.Op == OpWrap, b.Op == OpSet && b.Kind != "" && !slices.Contains(c.kinds, b.Kind):
		needs = keepsPlace
	}
	matters := func(n named) bool { return n.keeps < needs && n.matches(b.steps) }
	return slices.ContainsFunc(c.gone, matters) || slices.ContainsFunc(c.came, matters) ||
		b.places > 1 && slices.ContainsFunc(c.split, matters)
}

// Action says what the change does, as in `sets seconds of the cooldown around "barrage"`.
func (c *Change) Action() string {
	subject := "the whole tree"
	if c.Name != "" {
		subject = quoted(c.Name)
	}
	switch c.Op {
	case OpBefore, OpAfter:
		return fmt.Sprintf("adds a branch %s %s", c.Op, subject)
	case OpFind:
		return "takes a copy of " + subject
	case OpHas:
		return "asks for " + subject
	case OpSet:
		var names []string
		for _, option := range c.Options {
			names = append(names, option.Name)
		}
		if c.Name == "" {
			return "gives a default to " + words.List(names)
		} else if c.Kind != "" {
			subject = fmt.Sprintf("the %s around %s", c.Kind, subject)
		}
		return fmt.Sprintf("sets %s of %s", words.List(names), subject)
	}
	return fmt.Sprintf("%ss %s", c.Op, subject)
}
