package tree

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// sample stands for any node. Each constructor has it as its last upvalue. It is never written.
var sample = value.FromObject(&Node{Kind: Broken})

// newConstructor returns a function of Go that makes nodes.
func newConstructor(name string, native vm.Native, upvalues ...value.Value) value.Value {
	fn := vm.NewNative(name, native)
	fn.AsFunction().Upvalues = append(upvalues, sample)
	return fn
}

// Sample returns a stand-in for the result of a constructor of bt or of the standard library, and
// nil for any other function.
func Sample(fn *value.Function) value.Value {
	if n := len(fn.Upvalues); n > 0 && fn.Upvalues[n-1] == sample {
		return sample
	}
	return value.Value{}
}
