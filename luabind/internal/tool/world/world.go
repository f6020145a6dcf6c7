package world

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/files"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// World is a loaded world. The zero World offers nothing.
type World struct {
	// Step, Ticks and Agents are its defaults for a run, or nil and 0.
	Step          *time.Duration
	Ticks, Agents int

	Modules  map[string]host.Module
	Services map[string]agent.Service

	// Program is the program that calls the world. It is nil while that loads.
	Program *agent.Program
	// Stopwatch, if set, measures the calls into the world.
	Stopwatch *Stopwatch

	script *mod.Script
	root   *value.Table
	hooks
	returnsAt problem.Position // where the file returns
	objects   map[*value.Table]*object
	agents    map[*agent.Agent]*luahost.Agent
	methods   map[string]luahost.Method
	callable  bool

	mu        sync.Mutex
	depth     int // of calls into the world
	allocated int // bytes since the last checkMemory
	broken    *problem.Error
}

// hooks are the world's own functions. Each may be nil.
type hooks struct{ host, kind, group, frame, update value.Value }

// DefaultStep is the time step of a world that names none.
const DefaultStep = 100 * time.Millisecond

// MaxAgents bounds the agents of a run.
const MaxAgents = 1_000_000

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
	limits := vm.Limits{WallClock: time.Second}
	binding, err := host.NewBinding(nil, nil)
	if err != nil {
		return nil, err
	}
	w := &World{objects: map[*value.Table]*object{}, agents: map[*agent.Agent]*luahost.Agent{}, methods: map[string]luahost.Method{"halt": halt, "become": become, "join": join}}
	w.script = mod.NewScript(folderOf(root, treePath, limits), binding, limits, print)
	path = root.Follow(path)
	chunk, failure := folderOf(root, path, limits).Chunk(filepath.Base(path))
	if failure != nil {
		return nil, failure
	}
	w.returnsAt = problem.Position{File: chunk.Name, Line: chunk.LastLine}
	w.script.Thread.BeginLoad()
	results, failure := w.script.Thread.Protect(chunk.Load(w.script.Env))
	if failure != nil {
		return nil, failure
	}
	if err := w.read(append(results, value.Value{})[0]); err != nil {
		return nil, w.withPosition(err)
	}
	return w, nil
}

func folderOf(root files.Root, path string, limits vm.Limits) *source.Folder {
	prefix, _ := filepath.Split(path)
	return source.NewFolder(root.Folder(filepath.Dir(path)), ".", filepath.ToSlash(prefix), limits)
}

func (w *World) read(result value.Value) (err error) {
	if !result.IsTable() {
		return fmt.Errorf("the world returns %s; end it with a line such as: return { update = function(agent, tick) end }", value.Describe(result))
	}
	w.root, err = luahost.Record(result, "a world", "dt", "ticks", "agents", "host", "kind", "group", "modules", "services", "frame", "update")
	if err != nil {
		return err
	}
	if err := w.readDefaults(); err != nil {
		return err
	}
	for _, hook := range []struct {
		name string
		into *value.Value
	}{{"host", &w.host}, {"kind", &w.kind}, {"group", &w.group}, {"frame", &w.frame}, {"update", &w.update}} {
		*hook.into = w.root.GetString(hook.name)
		if err := luahost.Function(*hook.into, hook.name); err != nil {
			return err
		}
	}
	w.Modules, err = luahost.Modules(w, w.root.GetString("modules"))
	if err != nil {
		return err
	}
	if _, err := host.NewBinding(nil, w.Modules); err != nil {
		return err
	}
	services, err := luahost.Named(w.root.GetString("services"), "services")
	w.Services = map[string]agent.Service{}
	for _, service := range services {
		w.Services[service.Name], err = luahost.Service(w, service)
		if err != nil {
			break
		}
	}
	return err
}

func (w *World) readDefaults() error {
	if v := w.root.GetString("dt"); !v.IsNil() {
		if n, ok := v.Number(); !ok || !(n >= 0) {
			return luahost.Wrong(v, "dt", "a number of seconds, 0 or more")
		}
		step := tree.Seconds(v)
		w.Step = &step
	}
	var ticksErr, agentsErr error
	w.Ticks, ticksErr = w.count("ticks", math.MaxInt32, "a whole number, 1 or more")
	w.Agents, agentsErr = w.count("agents", MaxAgents, fmt.Sprint("a whole number from 1 to ", MaxAgents))
	return cmp.Or(ticksErr, agentsErr)
}

// count reads a field that is a whole number from 1 to most, or 0 if it is left out.
func (w *World) count(name string, most float64, wanted string) (int, error) {
	v := w.root.GetString(name)
	if v.IsNil() {
		return 0, nil
	}
	n, ok := v.Number()
	if !ok || n < 1 || n > most || n != math.Floor(n) {
		return 0, luahost.Wrong(v, name, wanted)
	}
	return int(n), nil
}

// Assign fills in the kind and the group of the agent with an ID, where they are "".
func (w *World) Assign(id int, options *agent.AgentOptions) (err error) {
	if options.Kind == "" {
		options.Kind, err = w.name(w.kind, "kind", value.Int(id))
	}
	if options.Group == "" && err == nil {
		options.Group, err = w.name(w.group, "group", value.Int(id))
	}
	return err
}

// name calls a hook that returns a string or nil.
func (w *World) name(hook value.Value, what string, id value.Value) (string, error) {
	if hook.IsNil() {
		return "", nil
	}
	defer w.enter()()
	results, err := w.call(hook, id)
	if err != nil {
		return "", w.withPosition(err)
	}
	result := append(results, value.Value{})[0]
	name, ok := result.Text()
	if !ok && !result.IsNil() {
		return "", w.withPosition(luahost.Wrong(result, "what "+what+" returns", "a string"))
	}
	return name, nil
}

// Frame runs the world's part of frame n, which comes before that of each agent.
func (w *World) Frame(n int) error {
	if w.frame.IsNil() {
		return nil
	}
	agents := value.NewTable(w.Program.Population(), 0)
	for a := range w.Program.EachAgent() {
		agents.Append(w.Agent(a).Value())
	}
	if err := w.Hook(w.frame, agents.Value(), value.Int(n)); err != nil {
		return cmp.Or[error](w.Broken(), w.withPosition(err))
	}
	return nil
}

// HostOf returns the host object for the agent with an ID.
func (w *World) HostOf(id int) (object value.Value, err error) {
	if w.host.IsNil() {
		return object, nil
	}
	defer w.enter()()
	results, err := w.call(w.host, value.Int(id))
	if err != nil {
		return object, w.withPosition(err)
	}
	switch result := append(results, value.Value{})[0]; {
	case result.IsTable():
		w.callable = w.callable || luahost.HasMethods(result.AsTable())
		return w.objectOf(result.AsTable()), nil
	case result.IsNil():
		return object, nil
	default:
		return object, w.withPosition(luahost.Wrong(result, "what host returns", "a table"))
	}
}

// HasUpdate reports whether Update does anything.
func (w *World) HasUpdate() bool { return !w.update.IsNil() }

// Update runs the world's part of an agent's update n.
func (w *World) Update(a *agent.Agent, n int) error {
	if err := w.Hook(w.update, w.Agent(a).Value(), value.Int(n)); err != nil {
		return w.withPosition(err)
	}
	return nil
}

// Callable reports whether leaves may call the world, so that the order of agents can matter.
// It knows of the modules, and of the objects that were made so far.
func (w *World) Callable() bool { return w.callable || len(w.Modules) > 0 }

// Edited reports whether a file of the mod that the world has required has changed since.
func (w *World) Edited() bool { return w.script != nil && w.script.Folder.Edited() }
