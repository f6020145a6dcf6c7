package world

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"sync"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/files"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// World is a loaded world. The zero World offers nothing.
type World struct {
	// Step and Ticks are its defaults for a run, or nil and 0.
	Step  *time.Duration
	Ticks int

	Modules  map[string]host.Module
	Services map[string]agent.Service

	// Program is the program that calls the world. It is nil while that loads.
	Program *agent.Program
	// Stopwatch, if set, measures the calls into the world.
	Stopwatch *Stopwatch

	script       *mod.Script
	root         *lua.LTable
	host, update lua.LValue
	returnsAt    sandbox.Frame // where the file returns
	objects      map[*lua.LTable]*object
	agents       map[*agent.Agent]*luahost.Agent
	methods      map[string]luahost.Method
	callable     bool

	mu        sync.Mutex
	depth     int // of calls into the world
	allocated int // bytes since the last checkMemory
	broken    *problem.Error
}

// Beside returns the path of the world that belongs to a tree's file, or "" if there is none.
func Beside(root files.Root, treePath string) string {
	path := strings.TrimSuffix(treePath, ".lua") + ".world.lua"
	if !root.Exists(path) {
		return ""
	}
	return path
}

// Load runs the world at a path. It can require the files of the mod whose tree is at treePath.
// print may be nil.
func Load(root files.Root, path, treePath string, print func(line string)) (*World, error) {
	limits := sandbox.Limits{WallClock: time.Second}
	binding, err := host.NewBinding(nil, nil)
	if err != nil {
		return nil, err
	}
	w := &World{objects: map[*lua.LTable]*object{}, agents: map[*agent.Agent]*luahost.Agent{}, methods: map[string]luahost.Method{"halt": halt}}
	w.script = mod.NewScript(folderOf(root, treePath, limits), binding, limits, print)
	path = root.Follow(path)
	chunk, failure := folderOf(root, path, limits).Chunk(filepath.Base(path))
	if failure != nil {
		return nil, mod.Raised(failure)
	}
	w.returnsAt = sandbox.Frame{File: chunk.Name, Line: 1}
	if len(chunk.Body) > 0 {
		w.returnsAt.Line = chunk.Body[len(chunk.Body)-1].Line()
	}
	vm := w.script.VM
	vm.Use(w.script.Env)
	vm.BeginLoad()
	results, failure := vm.Call(w.script.Env.Function(chunk))
	if failure != nil {
		return nil, mod.Raised(failure)
	}
	if err := w.read(append(results, lua.LNil)[0]); err != nil {
		return nil, w.withPosition(err)
	}
	return w, nil
}

func folderOf(root files.Root, path string, limits sandbox.Limits) *source.Folder {
	prefix, _ := filepath.Split(path)
	return source.NewFolder(root.Folder(filepath.Dir(path)), ".", filepath.ToSlash(prefix), limits)
}

func (w *World) read(result lua.LValue) (err error) {
	if result.Type() != lua.LTTable {
		return fmt.Errorf("the world returns %s; end it with a line such as: return { update = function(agent, tick) end }", value.Describe(result))
	}
	if w.root, err = luahost.Record(result, "a world", "dt", "ticks", "host", "modules", "services", "update"); err != nil {
		return err
	}
	if err := w.readDefaults(); err != nil {
		return err
	}
	w.host, w.update = luahost.Field(w.root, "host"), luahost.Field(w.root, "update")
	if err := luahost.Function(w.host, "host"); err != nil {
		return err
	}
	if err := luahost.Function(w.update, "update"); err != nil {
		return err
	}
	if w.Modules, err = luahost.Modules(w, luahost.Field(w.root, "modules")); err != nil {
		return err
	}
	if _, err := host.NewBinding(nil, w.Modules); err != nil {
		return err
	}
	services, err := luahost.Named(luahost.Field(w.root, "services"), "services")
	w.Services = map[string]agent.Service{}
	for _, service := range services {
		if w.Services[service.Name], err = luahost.Service(w, service); err != nil {
			break
		}
	}
	return err
}

func (w *World) readDefaults() error {
	if v := luahost.Field(w.root, "dt"); v != lua.LNil {
		if n, ok := v.(lua.LNumber); !ok || !(n >= 0) {
			return luahost.Wrong(v, "dt", "a number of seconds, 0 or more")
		}
		step := tree.Seconds(v)
		w.Step = &step
	}
	if v := luahost.Field(w.root, "ticks"); v != lua.LNil {
		n, _ := v.(lua.LNumber)
		if n < 1 || n > math.MaxInt32 || float64(n) != math.Floor(float64(n)) {
			return luahost.Wrong(v, "ticks", "a whole number, 1 or more")
		}
		w.Ticks = int(n)
	}
	return nil
}

// HostOf returns the host object for the agent with an ID.
func (w *World) HostOf(id int) (object value.Value, err error) {
	if w.root == nil || w.host == lua.LNil {
		return object, nil
	}
	defer w.enter()()
	results, err := w.call(w.host, lua.LNumber(id))
	if err != nil {
		return object, w.withPosition(err)
	}
	switch result := append(results, lua.LNil)[0].(type) {
	case *lua.LTable:
		w.callable = w.callable || luahost.HasMethods(result)
		return w.objectOf(result), nil
	case *lua.LNilType:
		return object, nil
	default:
		return object, w.withPosition(luahost.Wrong(result, "what host returns", "a table"))
	}
}

// HasUpdate reports whether Update does anything.
func (w *World) HasUpdate() bool { return w.root != nil && w.update != lua.LNil }

// Update runs the world's part of an agent's update n.
func (w *World) Update(a *agent.Agent, n int) error {
	if err := w.Hook(w.update, w.Agent(a), lua.LNumber(n)); err != nil {
		return w.withPosition(err)
	}
	return nil
}

// Callable reports whether leaves may call the world, so that the order of agents can matter.
// It knows of the modules, and of the objects that were made so far.
func (w *World) Callable() bool { return w.callable || len(w.Modules) > 0 }

// Edited reports whether a file of the mod that the world has required has changed since.
func (w *World) Edited() bool { return w.script != nil && w.script.Folder.Edited() }
