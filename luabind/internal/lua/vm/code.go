package vm

import (
	"fmt"
	"sync"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Chunk is a file that an Env has loaded.
type Chunk struct {
	Name string
	Env  *Env
	// Protos are its functions, by their ordinals in package scope.
	Protos []*Proto
	// Suspects spells the operands on a line that may have caused a failure.
	Suspects func(line int, f syntax.Failure) []string
}

// Proto is a Lua function as it is written. All its closures share it.
type Proto struct {
	Chunk          *Chunk
	Ordinal        int
	Line, LastLine int
	// Upvalues describes the Upvalues of each value.Function that is made of it.
	Upvalues []Upvalue
	// Code runs any closure of it. It is interpreted until package compile replaces it, with nil
	// if no leaf can make one.
	Code *Code
	// Syntax is nil once the Env has dropped its syntax.
	Syntax *scope.Function
	// SetsIndex is set if it runs `self.__index = self` on its first parameter.
	SetsIndex bool
}

// Upvalue is an outer variable of a function.
type Upvalue struct {
	Name   string
	Shared bool // it is a value.Cell
	// FirstPlace is its index in the first release, by which saves of format 1 find frozen tables.
	FirstPlace int
}

// NewClosure returns a closure of p, or an error if the upvalues are not such as p has. Their
// contents may still be filled in, and one that is not Shared may be replaced, before it is called.
func (p *Proto) NewClosure(upvalues []Value) (*value.Function, error) {
	if p.Code == nil {
		return nil, fmt.Errorf("the function at %s:%d is made only while loading", p.Chunk.Name, p.Line)
	}
	if len(upvalues) != len(p.Upvalues) {
		return nil, fmt.Errorf("the function at %s:%d has %d outer variables, not %d", p.Chunk.Name, p.Line, len(p.Upvalues), len(upvalues))
	}
	fn := value.NewFunction(p.Code, len(upvalues))
	for i, v := range upvalues {
		if (v.Cell() != nil) != p.Upvalues[i].Shared {
			return nil, fmt.Errorf("the function at %s:%d does not keep %s in that way", p.Chunk.Name, p.Line, p.Upvalues[i].Name)
		}
		fn.Upvalues[i] = v.Keep()
	}
	return fn, nil
}

// Body is compiled code. Register 0 of r holds the running function, and its parameters follow.
type Body func(t *Thread, r value.Frame) Value

// Native is a function written in Go. It returns one value, value.None(), or what Return gave.
type Native func(t *Thread, args Args) Value

// MinSize is room for a function and two arguments.
const MinSize = 3

// Code is what a function runs: a Body or a Native. It is immutable once loading has ended.
type Code struct {
	Body   Body
	Params int
	Size   int // the registers that Body needs, and MinSize at least
	Cost   int // the steps that a call is charged at its start
	// Fixed is set for a Body that takes no other arguments. Any other Body finds a value.Range of
	// them in the register after its parameters.
	Fixed bool
	// Points are the calls at which Body can wait, by their ordinals. An entry may be nil.
	Points []*Point

	Native Native
	// Link, if it is set, makes a statement that does what the Native does, and is quicker.
	Link func(HostCall) Body
	// Lending, if it is set, is the code for a caller that only reads the list in the first result. It
	// charges the same, but has the table from LendList.
	Lending *Code
	// Name is that of a Native, such as "math.floor".
	Name string
	// Waits is set for a Native that may return Suspended.
	Waits bool
	// Unary or Binary, if set, is all that the Native does when it gets one or two numbers.
	Unary  func(float64) float64
	Binary func(a, b float64) float64

	// Proto is nil for a function of Go. An interpreted function has a Proto and a Native.
	Proto *Proto
	// NewCoroutine starts an interpreted function as a task.
	NewCoroutine func(t *Thread, fn *value.Function) Coroutine
	// Prepare gives a copied or restored closure of an interpreted function the interpreter's part.
	Prepare func(fn *value.Function)
}

// Position is where the function is written, or "" and 0 for one written in Go.
func (c *Code) Position() (file string, line int) {
	if c.Proto == nil {
		return "", 0
	}
	return c.Proto.Chunk.Name, c.Proto.Line
}

// Shared returns c. The interpreter embeds a Code in what it keeps for each closure.
func (c *Code) Shared() *Code { return c }

// OwnCode returns the code of a function, and nil for any other value or an interpreted function.
func OwnCode(v Value) *Code {
	if !v.IsFunction() {
		return nil
	}
	code, _ := v.AsFunction().Code.(*Code)
	return code
}

// CodeOf returns what fn runs.
func CodeOf(fn *value.Function) *Code {
	if code, ok := fn.Code.(*Code); ok {
		return code
	}
	return fn.Code.(interface{ Shared() *Code }).Shared()
}

// NewNative returns a function written in Go. Errors about its arguments use the end of its name.
func NewNative(name string, native Native) Value {
	return value.NewFunction(&Code{Name: name, Native: native}, 0).Value()
}

var builtins sync.Map // name -> *value.Function

// NewBuiltin returns a function of code that has no state, so that all Envs share it. Saves know it
// by its name, which must be unique and never change. A builtin whose closures have upvalues, such
// as the iterator of gmatch, must check them: a save can hold any.
func NewBuiltin(code *Code) Value {
	fn := value.NewFunction(code, 0)
	if _, taken := builtins.LoadOrStore(code.Name, fn); taken {
		panic("two builtins are named " + code.Name)
	}
	return fn.Value()
}

// Builtin returns the builtin of that name, or nil.
func Builtin(name string) *value.Function {
	fn, _ := builtins.Load(name)
	builtin, _ := fn.(*value.Function)
	return builtin
}

// BuiltinName returns the name of the builtin that v is, or "".
func BuiltinName(v Value) string {
	if fn := v.Function(); fn != nil && Builtin(CodeOf(fn).Name) == fn {
		return CodeOf(fn).Name
	}
	return ""
}
