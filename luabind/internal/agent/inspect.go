package agent

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Mod returns the mod that the program runs. A reload makes another.
func (p *Program) Mod() *mod.Mod { return &p.mod.Mod }

// Contract infers the tree's contract.
func (p *Program) Contract() mod.Contract { return p.mod.Contract() }

// Source returns the text of a file as errors and sites name it, or "".
func (p *Program) Source(file string) string { return p.mod.Source(file) }

// Fingerprint identifies the tree and its source.
func (p *Program) Fingerprint() uint64 { return p.mod.Fingerprint }

// Sites returns the tree's nodes by layout index. A reload makes new ones.
func (p *Program) Sites() []*mod.Site { return p.mod.Sites }

// Node says what the engine knows of node i.
func (p *Program) Node(i int) engine.NodeInfo { return p.mod.layout.Node(i) }

// Root returns what the file returned.
func (p *Program) Root() *tree.Node { return p.mod.Root }

// Defaults returns the blackboard's defaults as written.
func (p *Program) Defaults() []tree.Option { return p.mod.Defaults }

// Files returns the mod's source as it was loaded, by its path below the mod's folder.
func (p *Program) Files() map[string][]byte { return p.mod.Folder.Files() }

// LoadCost returns what running the mod's files has spent and allocated. It is 0 for a program
// that a Script made of a tree.
func (p *Program) LoadCost() (instructions, bytes int) {
	return p.mod.LoadInstructions, p.mod.LoadBytes
}

// Inspect reports whether node i is Running, and an observer's last reading.
func (a *Agent) Inspect(i int) (running, reading bool) {
	return a.program.mod.layout.Inspect(a.tree, i)
}

// Running returns the indices of the nodes that are Running, each before its children.
func (a *Agent) Running() (nodes []int) {
	m := a.program.mod
	for i := 0; i < len(m.Sites) && !a.Closed(); i++ {
		if a.runningSite(m, i) != nil {
			nodes = append(nodes, i)
		} else {
			i = m.layout.Node(i).End - 1
		}
	}
	return nodes
}

// Frame is a function in which a task waits.
type Frame struct {
	File   string
	Line   int
	Locals []Entry // those that it will still use; the caller must not change them
}

// Waiting returns the frames of the task at node i, the outermost first. It returns none unless that
// is a compiled task which waits. It may be called between updates, and at the event Updated.
func (a *Agent) Waiting(i int) (frames []Frame) {
	if a.Closed() {
		return nil
	}
	s := a.runningSite(a.program.mod, i)
	if s == nil || !s.IsTask() || !a.run(s).isSavable() {
		return nil
	}
	for _, frame := range a.run(s).task.Frames() {
		if frame.File != "" {
			frames = append(frames, Frame{frame.File, frame.Line, namedLocals(frame)})
		}
	}
	return frames
}

func namedLocals(frame vm.Frame) (locals []Entry) {
	for _, local := range frame.Locals {
		if cell := local.Value.Cell(); cell != nil {
			local.Value = cell.Held
		}
		if local.Name != "" && ObjectName(local.Value) == 0 {
			locals = append(locals, Entry{Name: local.Name, Value: local.Value})
		}
	}
	return locals
}
