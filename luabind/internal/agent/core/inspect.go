package core

import (
	"maps"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/mod/survey"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Contract is what a tree needs from a game and does to it, as far as its source shows.
// Each list is sorted.
type Contract struct {
	Reads, Writes, Inputs, Defaults []string
	Events, Services, Members       []string
}

// Contract infers the tree's contract.
func (p *Program) Contract() Contract {
	collect := func(uses func(*survey.Report) []survey.Use) []string {
		names := map[string]bool{}
		for _, s := range p.mod.sites {
			for _, use := range uses(&s.Uses) {
				names[use.Name] = true
			}
		}
		return slices.Sorted(maps.Keys(names))
	}
	c := Contract{
		Reads:    collect(func(r *survey.Report) []survey.Use { return r.Reads }),
		Writes:   collect(func(r *survey.Report) []survey.Use { return r.Writes }),
		Events:   collect(func(r *survey.Report) []survey.Use { return r.Events }),
		Services: collect(func(r *survey.Report) []survey.Use { return r.Services }),
		Members:  collect(func(r *survey.Report) []survey.Use { return r.Members }),
		Inputs:   slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.mod.inputs, p.options.Inputs)))),
	}
	for _, field := range p.mod.defaults {
		c.Defaults = append(c.Defaults, field.Name)
	}
	slices.Sort(c.Defaults)
	return c
}

// Sites returns the tree's nodes by layout index. A reload makes new ones.
func (p *Program) Sites() []*Site { return p.mod.sites }

// Node says what the engine knows of node i.
func (p *Program) Node(i int) engine.NodeInfo { return p.mod.layout.Node(i) }

// Root returns what the file returned.
func (p *Program) Root() *tree.Node { return p.mod.root }

// Defaults returns the blackboard's defaults as written.
func (p *Program) Defaults() []tree.Option { return p.mod.defaults }

// Source returns the text of a file as errors and sites name it, or "".
func (p *Program) Source(file string) string {
	if chunk := p.mod.folder.Compiled(file); chunk != nil {
		return chunk.Source
	}
	return ""
}

// Inspect reports whether node i is Running, and an observer's last reading.
func (a *Agent) Inspect(i int) (running, reading bool) {
	return a.program.mod.layout.Inspect(a.state, i)
}
