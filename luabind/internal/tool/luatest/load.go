package luatest

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// defaultSeed is also that of btlua run.
const defaultSeed = 1

// newAgent is t.agent. Each agent has a program of its own, as it has its own services.
func (s *suite) newAgent(t *vm.Thread, args vm.Args) value.Value {
	given, err := luahost.Record(args.Get(2), "the options of t.agent", "seed", "blackboard", "host", "services", "stubs", "modules", "with")
	t.RaiseIf(err)
	a := &testAgent{suite: s, stubs: map[*tree.Node]stubCalls{}}
	var program *agent.Program
	s.nested(t, func() { program, err = a.load(args.Get(1), given) })
	var work, bytes, nodes int
	if program != nil {
		work, bytes = program.LoadCost()
		nodes = len(program.Sites())
	}
	s.charge(t, work+programWork+nodeWork*nodes, bytes+programBytes+nodeBytes*nodes)
	if err != nil {
		t.Raise(errors.New(err.Error())) // as text, so that pcall catches a limit that the load hit
	}
	t.RaiseIf(a.spawn(program, given))
	return a.handle.Value()
}

func (s *testAgent) load(what value.Value, given *value.Table) (program *agent.Program, err error) {
	options := agent.Options{Limits: limits(), Trace: s.observe, Print: func(_ *agent.Agent, line string) { s.Print(line) }}
	if options.Services, err = s.services(given.GetString("services")); err != nil {
		return nil, err
	}
	if options.Modules, err = luahost.Modules(s, given.GetString("modules")); err != nil {
		return nil, err
	}
	stubs, err := luahost.Named(given.GetString("stubs"), "stubs")
	if err != nil {
		return nil, err
	}
	with, ok := tree.Texts(given.GetString("with"))
	if !ok {
		return nil, luahost.Wrong(given.GetString("with"), "with", `a list of the mods' folders or zips, as { "." }`)
	}
	root, isTree := tree.From(what)
	switch {
	case what.IsString():
		if options.Mods, err = s.modsFor(with); err != nil {
			return nil, err
		}
		return s.loadFile(tree.Text(what), options, stubs)
	case !isTree:
		return nil, luahost.Wrong(what, "the tree of t.agent", "a node or the name of a file")
	case with != nil:
		return nil, errors.New(`this tree is loaded already, so no mod can change it; give its file's name, as in t.agent("main.lua", ...)`)
	case len(options.Modules) > 0:
		return nil, errors.New(`this tree is loaded already, so it cannot require modules; give its file's name, as in t.agent("main.lua", ...)`)
	}
	s.Coverage.declare(root)
	if root, err = stubbed(root, stubs); err != nil {
		return nil, err
	}
	return agent.FromScript(s.script, value.FromObject(root), options)
}

func (s *testAgent) loadTree(file string, options agent.Options) (*agent.Program, error) {
	if file == source.Base {
		return s.loadBase(options)
	}
	file = path.Clean(file)
	if !fs.ValidPath(file) {
		return nil, fmt.Errorf(`%s lies outside the test's folder; put the test beside the tree or above it, or name the tree in btlua-base.txt and call it "base"`, file)
	}
	if _, failure := s.script.Folder.Chunk(file); failure != nil { // which refuses a link on the way
		return nil, &problem.Error{File: failure.File, Line: failure.Line, Message: failure.Message}
	}
	dir, _ := path.Split(file)
	options.Prefix = s.Prefix + dir
	return agent.Load(s.Folder, file, options)
}

func (s *testAgent) loadFile(file string, options agent.Options, stubs []tree.Option) (*agent.Program, error) {
	program, err := s.loadTree(file, options)
	if err != nil {
		return nil, err
	}
	s.Coverage.declare(program.Root())
	if stubs == nil {
		return program, nil
	}
	root, err := stubbed(program.Root(), stubs)
	if err != nil {
		return nil, err
	}
	return program.WithRoot(root)
}

// stubbed replaces named nodes. A stub without a name takes that of the node it replaces.
func stubbed(root *tree.Node, stubs []tree.Option) (_ *tree.Node, err error) {
	for _, stub := range stubs {
		node, ok := tree.From(stub.Value)
		if !ok {
			return nil, luahost.Wrong(stub.Value, "stubs."+stub.Name, "a node, such as t.stub { bt.SUCCESS }")
		}
		if node.Name == "" {
			node = node.WithChildren(node.Children)
			node.Name = stub.Name
		}
		if root, err = tree.Replace(root, stub.Name, node); err != nil {
			return nil, fmt.Errorf("stubs: %w", err)
		}
	}
	return root, nil
}

func (s *testAgent) services(v value.Value) (map[string]agent.Service, error) {
	fields, err := luahost.Named(v, "services")
	services := map[string]agent.Service{}
	for _, field := range fields {
		if field.Value.Object() == (moverMark{}) {
			s.moves, services[field.Name] = true, s.mover.Service()
		} else if services[field.Name], err = luahost.Service(s, field); err != nil {
			return nil, err
		}
	}
	return services, err
}

func (s *testAgent) spawn(program *agent.Program, given *value.Table) error {
	seed := float64(defaultSeed)
	if v := given.GetString("seed"); !v.IsNil() {
		var ok bool
		if seed, ok = v.Number(); !ok || math.Mod(seed, 1) != 0 || math.Abs(seed) > 1<<53 {
			return luahost.Wrong(v, "the seed", "a whole number")
		}
	}
	object := given.GetString("host")
	if t, ok := object.Table(); ok {
		s.hosts[t] = true
	}
	s.used.agents++
	agent, err := program.NewAgent(agent.AgentOptions{ID: s.used.agents, Seed: uint64(int64(seed)), Host: object.Keep()})
	if err != nil {
		return err
	}
	s.handle = &luahost.Agent{Core: agent, Host: s, Methods: methods()}
	if err := s.fill(given.GetString("blackboard")); err != nil {
		return err
	}
	if s.Coverage != nil {
		s.positions = positionsOf(program.Root())
	}
	if s.moves {
		s.mover.Place(program)
	}
	return nil
}

// fill copies the first values of the blackboard all at once, so that what they share stays shared.
func (s *testAgent) fill(blackboard value.Value) error {
	fields, err := luahost.Named(blackboard, "blackboard")
	if err != nil {
		return err
	}
	boxes := value.NewTable(len(fields), 0)
	for _, field := range fields {
		// Each has a table of its own, so that a function among the values does not make them one object.
		boxes.Append(value.NewList([]value.Value{field.Value}).Value())
	}
	copied, err := s.Import(boxes.Value())
	for i, box := range tree.List(copied) {
		s.handle.Core.SetNamed(fields[i].Name, box.AsTable().GetInt(1))
	}
	return err
}
