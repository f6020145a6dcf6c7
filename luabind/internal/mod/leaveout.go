package mod

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/mod/source"
)

// LeftOut is a mod that did not load, and why.
type LeftOut struct {
	Name string
	Why  problem.List
}

// attempt loads the base with some mods. leftOut names those that were given up.
type attempt func(mods []source.Mod, leftOut []string) (*Mod, problem.List)

// leaveOutBroken tries without one more mod each time, until the rest load or the base is at fault.
// Every attempt starts afresh, as a mod may have changed the base's modules before it failed.
func leaveOutBroken(mods []source.Mod, try attempt) (*Mod, problem.List) {
	var leftOut []LeftOut
	var names []string
	for {
		m, problems := try(mods, names)
		if problems == nil {
			m.LeftOut = leftOut
			return m, nil
		}
		culprit, why := namedCulprit(mods, problems)
		if culprit < 0 && m != nil && len(mods) > 0 {
			culprit, why = firstToBreak(mods, m.Mods(), try)
		}
		if culprit < 0 {
			return try(mods, names) // so that the caller's hooks have seen this attempt last
		}
		leftOut, names = append(leftOut, LeftOut{mods[culprit].Name, why}), append(names, mods[culprit].Name)
		mods = slices.Delete(slices.Clone(mods), culprit, culprit+1)
	}
}

// namedCulprit returns the index of a mod that a problem names, with its problems, or -1. Of two mods
// with one name it takes the later.
func namedCulprit(mods []source.Mod, problems problem.List) (int, problem.List) {
	for i, m := range slices.Backward(mods) {
		own := slices.DeleteFunc(slices.Clone(problems), func(e *problem.Error) bool { return e.Mod != m.Name })
		if len(own) > 0 {
			return i, own
		}
	}
	return -1, nil
}

// firstToBreak adds one mod after the other, for a problem that shows in the base's own files. It returns
// -1 if the base does not load alone.
func firstToBreak(mods []source.Mod, order []string, try attempt) (int, problem.List) {
	var some []source.Mod
	if _, problems := try(nil, nil); problems != nil {
		return -1, nil
	}
	for _, name := range order {
		i := slices.IndexFunc(mods, func(m source.Mod) bool { return m.Name == name })
		some = append(some, mods[i])
		if _, problems := try(some, nil); problems != nil {
			for _, e := range problems {
				e.Mod = name
			}
			return i, problems
		}
	}
	return -1, nil
}
