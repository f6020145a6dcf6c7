package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Place is where in an agent's state a value lies, such as the key "bb." and "plan".
type Place struct {
	Prefix, Name string
	Site         *mod.Site // whose c.mem, variable or request it is; or nil
}

// Spell returns the whole path of something that lies at steps below the place.
func (p Place) Spell(steps string) string {
	if p.Site != nil {
		return p.Prefix + p.Name + steps + " of " + p.Site.Path()
	}
	return p.Prefix + p.Name + steps
}

// maxShownSteps bounds the path in an error.
const maxShownSteps = 32

// Search returns the nearest value below root that is wanted, or nil, and the steps to it, such as
// ".parts[1].ease". It does not look inside what is closed.
func Search(root value.Value, wanted, closed func(value.Value) bool) (found value.Value, steps string) {
	if !root.Mutable() {
		return value.Value{}, ""
	}
	s := search{seen: map[value.Value]bool{}}
	s.reach(visit{value: root, parent: -1})
	for i := 0; i < len(s.queue); i++ {
		v := s.queue[i].value
		if wanted(v) {
			return v, s.stepsTo(i)
		}
		if !closed(v) {
			s.open(i)
		}
	}
	return value.Value{}, ""
}

type search struct {
	queue []visit
	seen  map[value.Value]bool
}

// visit is a value, and how its parent holds it: under key, or else as role says.
type visit struct {
	value, key value.Value
	role       string
	parent     int
}

func (s *search) reach(v visit) {
	if cell := v.value.Cell(); cell != nil {
		v.value = cell.Held
	}
	if v.value.Mutable() && !s.seen[v.value] {
		s.seen[v.value], s.queue = true, append(s.queue, v)
	}
}

func (s *search) open(i int) {
	v := s.queue[i].value
	if table, ok := v.Table(); ok {
		for key, item := range table.All() {
			s.reach(visit{value: key, role: "(a key)", parent: i})
			s.reach(visit{value: item, key: key, parent: i})
		}
		s.reach(visit{value: table.Metatable().Value(), role: "(metatable)", parent: i})
	}
	if fn := v.Function(); fn != nil {
		for k, upvalue := range fn.Upvalues {
			role := "(a variable)"
			if proto := vm.CodeOf(fn).Proto; proto != nil {
				role = "(the variable " + proto.Upvalues[k].Name + ")"
			}
			s.reach(visit{value: upvalue, role: role, parent: i})
		}
	}
}

func (s *search) stepsTo(i int) string {
	var steps []string
	for ; s.queue[i].parent >= 0; i = s.queue[i].parent {
		switch at := s.queue[i]; {
		case at.role != "":
			steps = append(steps, "."+at.role)
		case value.IsShortWord(tree.Text(at.key)):
			steps = append(steps, "."+tree.Text(at.key))
		default:
			steps = append(steps, "["+value.Describe(at.key)+"]")
		}
	}
	slices.Reverse(steps)
	if len(steps) > maxShownSteps {
		steps = slices.Replace(steps, maxShownSteps/2, len(steps)-maxShownSteps/2, " ... ")
	}
	return strings.Join(steps, "")
}

// Unsavable is the error for a value at a path in an agent's state.
func Unsavable(path string, v value.Value) error {
	why := "keep it in a variable of the file instead"
	if v.IsFunction() {
		why = "only a frozen mod's functions can be, and not those of an isolated agent or a test"
	}
	return fmt.Errorf("%s holds %s, which cannot be saved; %s", path, value.Describe(v), why)
}
