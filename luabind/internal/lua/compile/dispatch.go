package compile

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// In STATES[name](bb, c) and state:update(bb, c) the callee is not known, but it is probably one of a
// few frozen functions. Each is compiled for those arguments too, and the call picks as it runs.
// A wrong guess costs only time.

const maxCandidates = 24

// candidate is a likely callee, and its code for the arguments of one call.
type candidate struct {
	callee Value
	code   *vm.Code
}

// likelyAt returns the frozen functions that object[key] may give.
func (u *unit) likelyAt(object, key operand) []*value.Function {
	if _, ok := key.name(); ok {
		return u.functionsNamed[u.intern(key.value)]
	}
	table, _ := object.value.Table()
	return u.functionsIn[table]
}

// findFunctions notes the functions of a frozen table, under it and under their names.
func (c *Compiler) findFunctions(table *value.Table) {
	for key, v := range table.All() {
		if fn := v.Function(); c.isCompiled(fn) {
			c.functionsIn[table] = withFunction(c.functionsIn[table], fn)
			c.functionsNamed[key] = withFunction(c.functionsNamed[key], fn)
		}
	}
}

func withFunction(functions []*value.Function, fn *value.Function) []*value.Function {
	if len(functions) == maxCandidates || slices.Contains(functions, fn) {
		return functions
	}
	return append(functions, fn)
}

// candidates compiles the likely callees for these arguments. Guesses use only half the spare nodes.
func (u *unit) candidates(callee operand, args []operand) []candidate {
	likely := callee.likely
	if callee.form == lookup {
		likely = u.likelyAt(operand{}, known(callee.value))
	}
	var candidates []candidate
	for _, fn := range likely {
		if u.spare < spareNodes/2 {
			break
		}
		if v := u.forAgent(fn, args); v != nil {
			candidates = append(candidates, candidate{fn.Value(), v.code})
		}
	}
	return candidates
}

// codeFor returns what this call runs for a callee whose own code is general.
func (c *call) codeFor(callee Value, general *vm.Code) *vm.Code {
	for i := range c.candidates {
		if c.candidates[i].callee == callee {
			return c.candidates[i].code
		}
	}
	return general
}
