package luatest

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/files"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
	"github.com/btlua/btlua/luabind/internal/tool/world"
)

// newAgent is t.agent. Each such agent has a program of its own, as it has its own services.
func (s *suite) newAgent(t *vm.Thread, args vm.Args) value.Value {
	c := s.openCrowd(t, args, "t.agent")
	s.used.agents++
	a, err := c.spawn(s.used.agents, value.NewTable(0, 0))
	t.RaiseIf(err)
	return a.handle.Value()
}

func (s *suite) newCrowd(t *vm.Thread, args vm.Args) value.Value {
	return value.FromObject(s.openCrowd(t, args, "t.crowd"))
}

// openCrowd loads the tree in the first argument, with the options in the second.
func (s *suite) openCrowd(t *vm.Thread, args vm.Args, caller string) *crowd {
	given, err := luahost.Record(args.Get(2), "the options of "+caller, append(agentOptions(), "services", "stubs", "modules", "with", "world")...)
	t.RaiseIf(err)
	c := &crowd{suite: s, given: given, members: map[*agent.Agent]*testAgent{}}
	var program *agent.Program
	s.nested(t, func() { program, err = c.load(args.Get(1), given, caller) })
	var work, bytes, nodes int
	if program != nil {
		work, bytes = program.LoadCost()
		nodes = len(program.Sites())
	}
	s.charge(t, work+programWork+nodeWork*nodes, bytes+programBytes+nodeBytes*nodes)
	if err != nil {
		t.Raise(errors.New(err.Error())) // as text, so that pcall catches a limit that the load hit
	}
	c.program, c.placing = program, c.placing && luahost.UsesPosition(program)
	if c.world != nil {
		c.world.Program = program
	}
	if s.Coverage != nil {
		c.positions = positionsOf(program.Root())
	}
	for _, site := range program.Sites() {
		c.memberChanges = append(c.memberChanges, site.Uses.MemberChanges...)
	}
	return c
}

func (s *crowd) load(what value.Value, given *value.Table, caller string) (program *agent.Program, err error) {
	options := agent.Options{Limits: limits(), Trace: s.observe, Print: func(_ *agent.Agent, line string) { s.Print(line) }}
	options.Services, err = s.services(given.GetString("services"))
	if err != nil {
		return nil, err
	}
	options.Modules, err = luahost.Modules(s, given.GetString("modules"))
	if err != nil {
		return nil, err
	}
	if err := s.loadWorld(given.GetString("world"), &options); err != nil {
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
		options.Mods, err = s.modsFor(with)
		if err != nil {
			return nil, err
		}
		return s.loadFile(tree.Text(what), options, stubs)
	case !isTree:
		return nil, luahost.Wrong(what, "the tree of "+caller, "a node or the name of a file")
	case with != nil:
		return nil, errors.New(`this tree is loaded already, so no mod can change it; give its file's name, as in t.agent("main.lua", ...)`)
	case len(options.Modules) > 0:
		return nil, errors.New(`this tree is loaded already, so it cannot require modules; give its file's name, as in t.agent("main.lua", ...)`)
	}
	s.Coverage.declare(root)
	root, err = stubbed(root, stubs)
	if err != nil {
		return nil, err
	}
	return agent.FromScript(s.script, value.FromObject(root), options)
}

func (s *crowd) loadTree(file string, options agent.Options) (*agent.Program, error) {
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

func (s *crowd) loadFile(file string, options agent.Options, stubs []tree.Option) (*agent.Program, error) {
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
		root, err = tree.Replace(root, stub.Name, node)
		if err != nil {
			return nil, fmt.Errorf("stubs: %w", err)
		}
	}
	return root, nil
}

func (s *crowd) services(v value.Value) (map[string]agent.Service, error) {
	fields, err := luahost.Named(v, "services")
	services := map[string]agent.Service{}
	for _, field := range fields {
		if field.Value.Object() == (moverMark{}) {
			s.placing, services[field.Name] = true, s.mover.Service()
		} else if services[field.Name], err = luahost.Service(s, field); err != nil {
			return nil, err
		}
	}
	return services, err
}

// loadWorld adds a world's modules and services to the test's own, and the mover as btlua run does.
func (s *crowd) loadWorld(name value.Value, options *agent.Options) (err error) {
	if name.IsNil() {
		return nil
	}
	file, ok := name.Text()
	file = path.Clean(file)
	if !ok || !fs.ValidPath(file) {
		return luahost.Wrong(name, "world", "the name of a file in the test's folder")
	}
	if _, failure := s.script.Folder.Chunk(file); failure != nil { // which refuses a link on the way
		return &problem.Error{File: failure.File, Line: failure.Line, Message: failure.Message}
	}
	s.world, err = world.Load(files.Root{FS: s.Folder}, file, file, s.Print)
	if err != nil {
		return err
	}
	options.Modules, options.Services = overruled(s.world.Modules, options.Modules), overruled(s.world.Services, options.Services)
	if _, ok := options.Services["move"]; !ok {
		s.placing, options.Services["move"] = true, s.mover.Service()
	}
	return nil
}

func overruled[T any](first, second map[string]T) map[string]T {
	both := map[string]T{}
	maps.Copy(both, first)
	maps.Copy(both, second)
	return both
}
