package mod

import (
	"math/rand/v2"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/lib"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Script is an Env with require and bt, and a Thread to run its files. Mods, isolated agents, test
// files and stand-in worlds all start as one.
type Script struct {
	Env    *vm.Env
	Thread *vm.Thread
	Loader *source.Loader
	Folder *source.Folder
	BT     *tree.Module

	caller *host.Caller
	names  *functionNames
	print  func(line string)
	random rand.PCG // the same in every Script, so that loading is deterministic
}

// NewScript makes a Script that can require the modules of binding. print may be nil.
func NewScript(folder *source.Folder, binding *host.Binding, limits vm.Limits, print func(line string)) *Script {
	return newScript(folder, Config{Binding: binding, Limits: limits}, print)
}

func newScript(folder *source.Folder, config Config, print func(line string)) *Script {
	newEnv, binding := lib.NewEnv, config.Binding
	if config.FirstMaths {
		newEnv = lib.NewFirstEnv
	}
	s := &Script{Env: newEnv(), Folder: folder, BT: tree.NewModule(), names: &functionNames{}, print: print}
	s.Thread = vm.NewThread(config.Limits, s.Env, scriptHooks{s})
	s.caller = host.NewCaller(binding, s.Thread)
	s.Loader = source.NewLoader(folder, s.Env)
	s.BT.FunctionName = s.names.of
	for _, name := range binding.ModuleNames() {
		s.Loader.Provide(name, func() value.Value {
			module, _ := binding.Module(name)
			return module.Value()
		})
	}
	for name, open := range s.BT.Modules() {
		s.Loader.Provide(name, open)
	}
	return s
}

// Run runs a file of the folder and returns its first result.
func (s *Script) Run(file string) (value.Value, *problem.Error) {
	result, err := s.Loader.Run(s.Thread, file)
	if err != nil {
		return value.Value{}, loadError(err)
	}
	return result, nil
}

type scriptHooks struct{ *Script }

func (h scriptHooks) Random(*vm.Thread) float64 { return float64(h.random.Uint64()>>11) / (1 << 53) }

func (h scriptHooks) Print(_ *vm.Thread, line string) {
	if h.print != nil {
		h.print(line)
	}
}
