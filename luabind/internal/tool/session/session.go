package session

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/tool/files"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
	"github.com/btlua/btlua/luabind/internal/tool/world"
)

// Plan says what to load and what happens to it.
type Plan struct {
	Root files.Root
	// Tree and World are paths in Root. With no World, the one beside the tree is used if it exists.
	Tree, World string
	// Options are the program's, but for its modules and services.
	Options agent.Options
	// Ordered uses one worker if leaves can call the world, whose answers may depend on their order.
	Ordered bool

	// Agents is their number; 0 leaves it to the world, and else means one. Kinds, if set, lists them.
	Agents int
	Kinds  []KindCount
	Seed   uint64 // of the first agent; the others count up from it
	// Step and Ticks overrule the world's, unless they are nil and 0.
	Step        *time.Duration
	Ticks       int
	Sets, Sends []Input
}

// KindCount is so many agents of one kind.
type KindCount struct {
	Kind  string
	Count int
}

// WorldPath returns the path of the plan's world, or "".
func (p Plan) WorldPath() string { return cmp.Or(p.World, world.Beside(p.Root, p.Tree)) }

// Session is a loaded tree with its world and its agents.
type Session struct {
	Program *agent.Program
	World   *world.World
	// Step is the time step. Ticks is the number of updates that was asked for, or 0.
	Step  time.Duration
	Ticks int

	plan      Plan
	mover     *luahost.Mover // nil if the world moves the agents
	preparing *agent.Agent
}

// Open loads the world and the tree, and spawns the agents.
func Open(ctx context.Context, plan Plan) (_ *Session, err error) {
	s := &Session{plan: plan, World: &world.World{}, Step: world.DefaultStep}
	if path := plan.WorldPath(); path != "" {
		s.World, err = world.Load(plan.Root, path, plan.Tree, s.print)
		if err != nil {
			return nil, err
		}
	}
	s.Step, s.Ticks = *cmp.Or(plan.Step, s.World.Step, &s.Step), cmp.Or(plan.Ticks, s.World.Ticks)
	roster, err := s.roster(ctx)
	if err != nil {
		return nil, err
	}
	s.Program, err = agent.Load(plan.Root.Folder(filepath.Dir(plan.Tree)), filepath.Base(plan.Tree), s.options())
	if err != nil {
		return nil, err
	}
	s.World.Program = s.Program
	for _, options := range roster {
		if _, err := s.Program.NewAgent(options); cmp.Or(err, ctx.Err()) != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
	}
	s.place()
	return s, nil
}

// roster describes the agents. It comes before the tree is loaded, as their hosts decide the number of workers.
func (s *Session) roster(ctx context.Context) (roster []agent.AgentOptions, err error) {
	counts := s.plan.Kinds
	if counts == nil {
		counts = []KindCount{{Count: cmp.Or(s.plan.Agents, s.World.Agents, 1)}}
	}
	for _, some := range counts {
		for range some.Count {
			id, options := len(roster)+1, agent.AgentOptions{Seed: s.plan.Seed + uint64(len(roster)), Kind: some.Kind}
			options.Host, err = s.World.HostOf(id)
			if err == nil {
				err = cmp.Or(s.World.Assign(id, &options), ctx.Err())
			}
			if err != nil {
				return nil, err
			}
			roster = append(roster, options)
		}
	}
	return roster, nil
}

func (s *Session) options() agent.Options {
	options := s.plan.Options
	prefix, _ := filepath.Split(s.plan.Tree)
	options.Prefix, options.Modules, options.Services = filepath.ToSlash(prefix), s.World.Modules, map[string]agent.Service{}
	if _, ok := s.World.Services["move"]; !ok {
		s.mover = &luahost.Mover{}
		options.Services["move"] = s.mover.Service()
	}
	maps.Copy(options.Services, s.World.Services)
	if s.plan.Ordered && s.World.Callable() {
		options.Workers = 1
	}
	return options
}

func (s *Session) place() {
	if s.mover != nil && luahost.UsesPosition(s.Program) {
		for a := range s.Program.EachAgent() {
			luahost.Place(a)
		}
	}
}

// print passes the world's line on as the mod's are, with the node -1.
func (s *Session) print(line string) {
	options := s.plan.Options
	announce := func() {
		if options.Print != nil {
			options.Print(s.preparing, line)
		}
		if options.Trace != nil {
			options.Trace(agent.Event{Kind: agent.Printed, Event: engine.Event{Node: -1}, Agent: s.preparing, Text: line})
		}
	}
	if s.Program == nil || s.Program.Concurrent() {
		announce()
	} else {
		s.Program.InOrder(announce)
	}
}

// Prepare does what comes before update n, counted from 1: the world's frame, then for each agent the
// movement, the world's update, and the sets and sends. The error is the world's, and ends the session.
func (s *Session) Prepare(n int) error {
	defer func() { s.preparing = nil }()
	if err := s.World.Frame(n); err != nil {
		return err
	}
	sets, sends := due(s.plan.Sets, n), due(s.plan.Sends, n)
	moving := s.mover != nil && s.mover.Used()
	if !moving && !s.World.HasUpdate() && sets == nil && sends == nil {
		return s.World.Broken()
	}
	for a := range s.Program.EachAgent() {
		s.preparing = a
		if moving {
			s.mover.Advance(a, s.Step)
		}
		if s.World.HasUpdate() {
			if err := s.World.Update(a, n); err != nil {
				return cmp.Or(s.World.Broken(), err)
			}
		}
		for _, input := range sets {
			a.SetNamed(input.Name, input.fresh())
		}
		for _, input := range sends {
			if err := a.Send(input.Name, input.fresh()); err != nil {
				return err
			}
		}
	}
	return s.World.Broken()
}

// Reload is the program's Reload.
func (s *Session) Reload() (agent.Migration, error) {
	migration, err := s.Program.Reload()
	if err == nil {
		s.place()
	}
	return migration, err
}

func due(inputs []Input, n int) (now []Input) {
	for _, input := range inputs {
		if input.Tick == n {
			now = append(now, input)
		}
	}
	return now
}
