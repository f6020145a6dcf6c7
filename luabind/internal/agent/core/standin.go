package core

import (
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// What a host that is written in Lua needs to know, beyond what a game does.

// LastCost returns what the latest Tick or Halt that was not nested has spent and allocated.
func (p *Program) LastCost() (instructions, bytes int) {
	return p.workers[0].vm.Spent(), p.workers[0].vm.Allocated()
}

// Concurrent reports whether the caller may be one of several workers that are running.
func (p *Program) Concurrent() bool { return p.batch && p.options.Workers > 1 }

// InOrder runs a host function's effect at its place among the agent's events, which TickAll
// delivers late. It must not be called while the program is Concurrent.
func (p *Program) InOrder(effect func()) {
	p.workers[0].later(func() *Error {
		effect()
		return nil
	})
}

// LoadCost returns what running the mod's files has spent and allocated. It is 0 for a program
// that a Script made of a tree.
func (p *Program) LoadCost() (instructions, bytes int) { return p.mod.loadWork, p.mod.loadBytes }

// WithRoot makes a program like p of another tree, which may mix p's nodes with those of a Script
// that is not frozen. p's modules stay frozen, but no leaf is compiled.
func (p *Program) WithRoot(root *tree.Node) (*Program, error) {
	other, err := (&Script{Env: p.mod.env, Folder: p.mod.folder, BT: tree.NewModule()}).Program(root, p.options)
	if err == nil {
		other.mod.loadWork, other.mod.loadBytes = p.LoadCost()
	}
	return other, err
}

// Files returns the mod's source as it was loaded, by its path below the mod's folder.
func (p *Program) Files() map[string][]byte { return p.mod.folder.Files() }

// Raised is the Error for what the host's own Lua has raised.
func Raised(e *sandbox.Error) *Error { return fromSandbox(e) }
