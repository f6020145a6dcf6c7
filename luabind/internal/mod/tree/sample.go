package tree

import lua "github.com/yuin/gopher-lua"

// sample stands for any node. Each constructor has it as its last upvalue. It is never written.
var sample = &Node{Kind: Broken}

func asConstructor(fn *lua.LFunction) *lua.LFunction {
	mark := &lua.Upvalue{}
	mark.SetValue(sample)
	fn.Upvalues = append(fn.Upvalues, mark)
	return fn
}

// Sample returns a stand-in for the result of a constructor of bt or of the standard library, and
// nil for any other function.
func Sample(fn *lua.LFunction) lua.LValue {
	if n := len(fn.Upvalues); n > 0 && fn.IsG && fn.Upvalues[n-1].Value() == sample {
		return sample
	}
	return nil
}
