package vm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// maxSuspects is how many operands a hint may list.
const maxSuspects = 3

func (t *Thread) raiseIndex(object, key Value) {
	name, _ := key.Text()
	t.raiseAttempt("index", object, syntax.Failure{Op: "index", Key: name})
}

func (t *Thread) raiseCall(callee Value) { t.raiseAttempt("call", callee, syntax.Failure{Op: "call"}) }

func (t *Thread) raiseLength(v Value) { t.raiseAttempt("get length of", v, syntax.Failure{Op: "#"}) }

func (t *Thread) raiseOrder(a, b Value) {
	left, right := a.TypeName(), b.TypeName()
	switch {
	case left == right:
		t.Raisef("attempt to compare two %s values", left)
	case a.IsNil() || b.IsNil():
		t.Raisef("attempt to compare %s with %s%s", left, right, t.hint(syntax.Failure{Op: "<"}, "nil"))
	}
	t.Raisef("attempt to compare %s with %s", left, right)
}

// CheckIterator raises if a for loop cannot call v.
func (t *Thread) CheckIterator(v Value) {
	if v.IsTable() && !Metamethod(v, EventCall).IsFunction() {
		t.Raisef("attempt to call a table value; to loop over a table, write pairs(t) or ipairs(t)")
	}
}

func (t *Thread) raiseAttempt(verb string, v Value, f syntax.Failure) {
	t.Raisef("%s", t.attempt(verb, v, f))
}

func (t *Thread) attempt(verb string, v Value, f syntax.Failure) string {
	return fmt.Sprintf("attempt to %s a %s value%s", verb, v.TypeName(), t.hint(f, v.TypeName()))
}

// hint names the operand that has the wrong kind. It looks only at the line and the operation, so
// that both tiers give the same text.
func (t *Thread) hint(f syntax.Failure, kind string) string {
	callers := t.Callers(1)
	if len(callers) == 0 {
		return ""
	}
	chunk := callers[0].Chunk
	suspects := slices.Clone(chunk.Suspects(callers[0].Line, f))
	if f.Op == "call" {
		suspects = slices.DeleteFunc(suspects, func(path string) bool { return chunk.Env.lookUp(path).IsFunction() })
		if kind == "nil" && len(suspects) > maxSuspects {
			suspects = slices.DeleteFunc(suspects, func(path string) bool { return !chunk.Env.lacks(path) })
		}
	}
	if len(suspects) == 0 || len(suspects) > maxSuspects {
		if f.Op == "call" && kind == "nil" {
			return "; check the spelling of each function that this line calls, and that it is defined before this runs"
		}
		return ""
	}
	hint := " (" + strings.Join(suspects, " or ")
	switch {
	case kind != "nil":
		return hint + " is a " + kind + ")"
	case f.Op == "call" && slices.Contains(suspects, "table.unpack"):
		return hint + " is nil); Lua 5.1 calls table.unpack just unpack"
	case f.Op == "call":
		return hint + " is nil); check the spelling, and that it is defined before this runs"
	}
	return hint + " is nil); give it a value first, or test it with `if`"
}

// lacks reports whether a path such as "math.clamp" names a field that a global table does not have.
func (e *Env) lacks(path string) bool {
	table, field, _ := strings.Cut(path, ".")
	return words.IsWord(field) && e.lookUp(table).IsTable() && e.lookUp(path).IsNil()
}

// lookUp returns what a path such as "math.floor" leads to from the globals.
func (e *Env) lookUp(path string) Value {
	v := e.Globals.Value()
	for _, step := range strings.Split(path, ".") {
		table, ok := v.Table()
		if !ok {
			return Value{}
		}
		v = table.GetName(value.String(step))
	}
	return v
}
