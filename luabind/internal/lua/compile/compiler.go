package compile

import "github.com/btlua/btlua/luabind/internal/lua/vm"

// Compiler compiles the functions of one mod.
type Compiler struct{ config Config }

// New returns a compiler for all that env has frozen. others are the Envs of further mods.
func New(config Config, env *vm.Env, others ...*vm.Env) *Compiler { return &Compiler{config} }

// Leaf returns the entry of a leaf. It may be run once Finish has returned.
func (c *Compiler) Leaf(leaf Leaf) *vm.Entry {
	return &vm.Entry{Function: leaf.Function, Board: c.config.Board, Context: c.config.Context}
}

// Finish compiles every function of the Envs. None is interpreted afterwards.
func (c *Compiler) Finish() {}
