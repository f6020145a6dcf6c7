package sim

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"time"

	"github.com/btlua/btlua/luabind"
)

//go:embed mod
var builtIn embed.FS

// Mod is the units' Lua, compiled once for any number of zones.
type Mod struct{ program *luabind.Program }

// LoadMod loads main.lua from a folder, or the built-in mod if that is "". The other mods change it.
func LoadMod(folder string, others ...luabind.Mod) (Mod, error) {
	files, _ := fs.Sub(builtIn, "mod") // the name is valid
	if folder != "" {
		files = os.DirFS(folder)
	}
	program, err := luabind.Load(files, "main.lua", luabind.Options{
		Classes: new(World).classes(), // each fork has its own world's
		Mods:    others,
		// Zones must give the same results again after a restart, so no clock may stop a leaf.
		Limits: luabind.Limits{WallClock: -1},
	})
	if err != nil && folder != "" {
		err = fmt.Errorf("the mod in the folder %s: %w", folder, err)
	}
	return Mod{program}, err
}

func (w *World) classes() []luabind.Class {
	return []luabind.Class{luabind.ExposeHandle[Unit](luabind.Module{
		"alive": w.alive, "position": w.position, "goal": w.goal, "health": w.health, "threat": w.threat, "blows": w.blows,
		"enemies": w.enemies, "allies": w.allies,
		"move_to": w.moveTo, "flee_to": w.fleeTo, "attack": w.attack, "heal": w.heal, "stand": w.stand, "rest": w.rest,
		"promote": w.promote,
	})}
}

// luaBrains give each unit an agent. A squad is a group, and a unit's generation is its agent's ID.
type luaBrains struct {
	w       *World
	program *luabind.Program
	agents  []*luabind.Agent // by a unit's index
}

// New starts a zone whose units think in a fork of the mod.
func New(mod Mod, config Config, zone int) (*World, error) {
	w, err := newWorld(config, zone)
	if err != nil {
		return nil, err
	}
	program, err := mod.program.Fork(luabind.ForkOptions{Classes: w.classes()})
	if err != nil {
		return nil, err
	}
	w.lua = &luaBrains{w: w, program: program}
	return w, w.start(w.lua)
}

// Program returns the zone's fork of the mod. The World must come from New.
func (w *World) Program() *luabind.Program { return w.lua.program }

// Agent returns a unit's agent, or nil if the unit is gone. The World must come from New.
func (w *World) Agent(u Unit) *luabind.Agent {
	if !w.alive(u) {
		return nil
	}
	return w.lua.agents[u.Index]
}

func (l *luaBrains) think() error { return l.program.TickAll(Step) }

func (s squad) group() string {
	if s.Alone {
		return ""
	}
	return "squad " + strconv.FormatUint(uint64(s.ID), 10)
}

func (l *luaBrains) add(squad int) error {
	s := l.w.Squads[squad]
	group := s.group()
	for _, u := range s.Members {
		agent, err := l.program.NewAgent(luabind.AgentOptions{
			ID: int(u.Generation), Seed: l.w.Config.Seed + uint64(u.Generation), Host: u, Kind: l.w.Kind[u.Index].String(), Group: group,
		})
		if err != nil {
			return err
		}
		l.keep(u, agent)
	}
	return nil
}

func (l *luaBrains) keep(u Unit, agent *luabind.Agent) {
	if missing := int(u.Index) + 1 - len(l.agents); missing > 0 {
		l.agents = append(l.agents, make([]*luabind.Agent, missing)...)
	}
	l.agents[u.Index] = agent
}

func (l *luaBrains) remove(u Unit, _ int) error { return l.agents[u.Index].Close() }

func (l *luaBrains) setNear(u Unit, near bool) {
	var interval time.Duration
	if !near {
		interval = farInterval
	}
	l.agents[u.Index].SetInterval(interval)
}

// detach returns the squad's board, or nil for a scout, and then each member's agent.
func (l *luaBrains) detach(squad int) (saved [][]byte, err error) {
	s := l.w.Squads[squad]
	saved = make([][]byte, 1+len(s.Members))
	if !s.Alone {
		saved[0], err = l.program.Group(s.group()).Save() // first, as it goes with the last member
	}
	for n := 0; n < len(s.Members) && err == nil; n++ {
		saved[1+n], err = l.agents[s.Members[n].Index].Detach()
	}
	return saved, err
}

func (l *luaBrains) attach(squad int, saved [][]byte) error {
	s, err := l.w.Squads[squad], l.add(squad)
	for n := 0; n < len(s.Members) && err == nil; n++ {
		_, err = l.agents[s.Members[n].Index].Restore(saved[1+n], luabind.RestoreOptions{})
	}
	if !s.Alone && err == nil {
		_, err = l.program.Group(s.group()).Restore(saved[0], luabind.RestoreOptions{})
	}
	return err
}

func (l *luaBrains) save() ([]byte, error) {
	var saved bytes.Buffer
	err := l.program.Save(&saved)
	return saved.Bytes(), err
}

func (l *luaBrains) load(saved []byte) error {
	if _, err := l.program.Restore(bytes.NewReader(saved), luabind.RestoreOptions{}); err != nil {
		return err
	}
	for _, agent := range l.program.Agents() {
		u, _ := agent.Host().(Unit) // add gave it one
		l.keep(u, agent)
	}
	return nil
}
