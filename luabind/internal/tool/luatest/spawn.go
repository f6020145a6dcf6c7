package luatest

import (
	"cmp"
	"math"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// defaultSeed is also that of btlua run.
const defaultSeed = 1

// agentOptions are those that each agent of a crowd can have for itself.
func agentOptions() []string { return []string{"seed", "blackboard", "host", "kind", "group"} }

// spawn makes an agent. Its own options come before the crowd's, and those before the world's. The ID 0
// stands for the next one.
func (s *crowd) spawn(id int, own *value.Table) (*testAgent, error) {
	option := func(name string) value.Value { return cmp.Or(own.GetString(name), s.given.GetString(name)) }
	number := len(s.members) + 1
	seed, seedErr := seedOf(option("seed"))
	if own.GetString("seed").IsNil() {
		seed += uint64(number - 1)
	}
	kind, kindErr := nameOf(option("kind"), "the kind")
	group, groupErr := nameOf(option("group"), "the group")
	options := agent.AgentOptions{ID: id, Seed: seed, Kind: kind, Group: group, Host: option("host")}
	if err := cmp.Or(seedErr, kindErr, groupErr, s.askWorld(number, option("host").IsNil(), &options)); err != nil {
		return nil, err
	}
	if host, ok := option("host").Table(); ok {
		s.hosts[host] = true
		s.warnOfLostWrites(host)
	}
	a, err := s.program.NewAgent(options)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(s.fill(a, s.given.GetString("blackboard")), s.fill(a, own.GetString("blackboard"))); err != nil {
		return nil, err
	}
	if s.placing {
		luahost.Place(a)
	}
	return s.member(a), nil
}

func seedOf(v value.Value) (uint64, error) {
	if v.IsNil() {
		return defaultSeed, nil
	}
	seed, ok := v.Number()
	if !ok || math.Mod(seed, 1) != 0 || math.Abs(seed) > 1<<53 {
		return 0, luahost.Wrong(v, "the seed", "a whole number")
	}
	return uint64(int64(seed)), nil
}

func nameOf(v value.Value, what string) (string, error) {
	name, ok := v.Text()
	if !ok && !v.IsNil() {
		return "", luahost.Wrong(v, what, "a string")
	}
	return name, nil
}

// askWorld fills in what the test has left out for the crowd's nth agent.
func (s *crowd) askWorld(n int, needsHost bool, options *agent.AgentOptions) (err error) {
	if s.world == nil {
		return nil
	}
	if needsHost {
		options.Host, err = s.world.HostOf(n)
	}
	return cmp.Or(err, s.world.Assign(n, options))
}

// fill copies first values into the blackboard all at once, so that what they share stays shared.
func (s *crowd) fill(a *agent.Agent, blackboard value.Value) error {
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
		a.SetNamed(fields[i].Name, box.AsTable().GetInt(1))
	}
	return err
}
