package mod

import (
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Script is an Env with require and bt, and a VM to run its files. Mods, isolated agents, test
// files and stand-in worlds all start as one.
type Script struct {
	Env    *vm.Env
	VM     *sandbox.VM
	Loader *source.Loader
	Folder *source.Folder
	BT     *tree.Module

	caller *host.Caller
	print  func(line string)
	random rand.PCG // the same in every Script, so that loading is deterministic
}

// NewScript makes a Script that can require the modules of binding. print may be nil.
func NewScript(folder *source.Folder, binding *host.Binding, limits vm.Limits, print func(line string)) *Script {
	s := &Script{Env: sandbox.NewEnv(), Folder: folder, BT: tree.NewModule(), caller: host.NewCaller(binding), print: print}
	s.VM = sandbox.NewVM(limits.WithDefaults(), scriptHooks{s})
	s.Loader = source.NewLoader(folder, s.Env)
	s.BT.FunctionName = sharedFunctionNames(folder, s.Env)
	for _, name := range binding.ModuleNames() {
		s.Loader.Provide(name, func() value.Value {
			module, _ := binding.Module(name)
			return module
		})
	}
	for name, open := range s.BT.Modules() {
		s.Loader.Provide(name, open)
	}
	return s
}

// Run runs a file of the folder and returns its first result.
func (s *Script) Run(file string) (value.Value, *problem.Error) {
	result, err := s.Loader.Run(s.VM, file)
	if err != nil {
		return nil, loadError(err)
	}
	return result, nil
}

type scriptHooks struct{ *Script }

func (h scriptHooks) Caller() *host.Caller { return h.caller }

func (h scriptHooks) Random(*vm.Thread) float64 { return float64(h.random.Uint64()>>11) / (1 << 53) }

func (h scriptHooks) Print(_ *vm.Thread, line string) {
	if h.print != nil {
		h.print(line)
	}
}
