package check

import (
	"fmt"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// keyValues checks the use of each key against the value that it starts with.
type keyValues struct {
	leaves
	defaults     map[string]value.Value
	initializers map[string]int // how many declarations and writers can give a key its first value
}

func newKeyValues(l leaves, contract mod.Contract) keyValues {
	k := keyValues{l, map[string]value.Value{}, map[string]int{}}
	for _, field := range l.program.Defaults() {
		k.defaults[field.Name] = field.Value
		k.initializers[field.Name]++
	}
	for _, name := range contract.Inputs {
		k.initializers[name]++
	}
	if l.moves {
		k.initializers[positionKey]++
	}
	for _, s := range l.program.Sites() {
		for _, use := range s.Uses.Writes {
			k.initializers[use.Name]++
		}
		for _, lints := range lintsOf(s) {
			for _, use := range lints.Updates {
				k.initializers[use.Name]--
			}
		}
	}
	return k
}

func (k keyValues) check(s *mod.Site) {
	if s.Kind == tree.KindCompare && !k.faulty[s.Source] {
		k.checkCompare(s)
	}
	for _, lints := range lintsOf(s) {
		for _, use := range lints.Updates {
			if !k.anyKey && k.initializers[use.Name] == 0 {
				k.reportUse(s, use, codeNeverWritten, func() (string, string) {
					return fmt.Sprintf("the key %q is computed from its old value, but nothing gives it a first one", use.Name),
						"give it a default in bt.tree's blackboard"
				})
			}
		}
		for _, use := range lints.Components {
			if start := k.defaults[use.Name]; start.IsVec() {
				k.reportUse(s, use, codeAgainstDefault, func() (string, string) {
					return "bb." + use.Name + " starts as a vec, which cannot be changed", "assign a new one, made with bt.vec(x, y, z)"
				})
			}
		}
	}
}

// checkCompare finds a number against a string. A key may hold both in turn, so a word is
// suspect only where it is to be above or below a number.
func (k keyValues) checkCompare(s *mod.Site) {
	key, operator, against := tree.Text(s.Source.Value(0)), tree.Text(s.Source.Value(1)), s.Source.Value(2)
	start := k.defaults[key]
	isNumeral := func(v value.Value) bool { _, ok := syntax.ParseNumber(tree.Text(v)); return ok }
	var fix string
	switch {
	case start.IsNil():
		return
	case start.IsNumber() && isNumeral(against), isNumeral(start) && against.IsNumber():
		fix = "write the number without quotes"
	case start.IsNumber() && against.IsString() && operator != "==" && operator != "~=":
		fix = "give a number, or name another key with bt.key"
	default:
		return
	}
	k.report(s, positionOf(s), codeAgainstDefault, key+operator+against.String(), func() (string, string) {
		return fmt.Sprintf("the key %q starts as %s and is compared with %s, but a number and a string are neither equal nor in order",
			key, value.Describe(start), value.Describe(against)), fix
	})
}
