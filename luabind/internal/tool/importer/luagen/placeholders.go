package luagen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// marker starts the comment above every placeholder.
const marker = "TODO: placeholder"

// role is what a placeholder stands for: the kind of leaf that it is the function of, the
// constructor that it calls (such as "bt.sequence"), or helper.
type role string

const (
	helper    role = "function" // a function in an argument or option
	condition      = role(tree.KindCondition)
)

func (r role) isConstructor() bool { return strings.HasPrefix(string(r), "bt.") }

// placeholder is a function of leaves.lua, shared by the nodes of one name and role.
type placeholder struct {
	name   string
	role   role
	args   map[string]bool // the names of the properties that its nodes pass
	writes string          // statements
}

type placeholderKey struct {
	role      role
	preferred string
}

type placeholders struct {
	all     []*placeholder
	byKey   map[placeholderKey]*placeholder
	names   namer
	inline  int      // how many are written in place
	written []string // keys that the first action has yet to write
}

func (ps *placeholders) get(r role, preferred string, n *plan.Node) *placeholder {
	p := ps.byKey[placeholderKey{r, preferred}]
	if p == nil {
		p = &placeholder{name: ps.names.fresh(preferred), role: r, args: map[string]bool{}}
		if r == role(tree.KindAction) || r == role(tree.KindTask) {
			p.writes = ps.takeWrites("  ", " -- a leaf of the original tree wrote this key\n")
		}
		ps.byKey[placeholderKey{r, preferred}] = p
		ps.all = append(ps.all, p)
	}
	for _, property := range n.Option("args").Fields {
		p.args[property.Key.AsKey()] = true
	}
	return p
}

// takeWrites returns, once, statements that write the keys in ps.written and change nothing.
func (ps *placeholders) takeWrites(before, after string) string {
	var b strings.Builder
	for _, key := range ps.written {
		b.WriteString(before + field("bb", key) + " = " + field("bb", key) + after)
	}
	ps.written = nil
	return b.String()
}

// source returns leaves.lua below its heading.
func (ps *placeholders) source() string {
	var b strings.Builder
	b.WriteString("-- luacheck: no unused args\n")
	if slices.ContainsFunc(ps.all, func(p *placeholder) bool { return p.role != condition && p.role != helper }) {
		b.WriteString("local bt = require \"bt\"\n")
	}
	b.WriteString("\nlocal leaves = {}\n\n")
	for _, p := range ps.all {
		p.write(&b)
	}
	b.WriteString("return leaves\n")
	return b.String()
}

func (p *placeholder) write(b *strings.Builder) {
	what, parameters, holder, body := string(p.role), "bb, c", "c.args", "  return bt.SUCCESS\n"
	switch {
	case p.role == condition:
		body = "  return true\n"
	case p.role == helper:
		body = "  return nil\n"
	case p.role.isConstructor():
		what, parameters, holder = "node; build it from bt's constructors", "node", "node.args"
		body = fmt.Sprintf("  node.args = nil\n  return %s(node)\n", p.role)
	}
	comments := []string{marker + " " + what + "."}
	if len(p.args) > 0 && p.role != helper {
		comments = append(comments, holder+" has "+plan.List(slices.Sorted(maps.Keys(p.args)))+".")
	}
	writeComments(b, "", comments)
	if words.IsName(p.name) {
		fmt.Fprintf(b, "function leaves.%s(%s)\n", p.name, parameters)
	} else {
		fmt.Fprintf(b, "%s = function(%s)\n", field("leaves", p.name), parameters)
	}
	b.WriteString(p.writes + body + "end\n\n")
}

func (ps *placeholders) note(project *plan.Project) {
	var names []string
	for _, p := range ps.all {
		names = append(names, words.Printable(p.name))
		if p.role.isConstructor() {
			project.Note(plan.Place{}, "the custom node %s acts as a %s until you fill it in", plan.Short(p.name), p.role)
		}
	}
	if names != nil {
		project.Note(plan.Place{}, "placeholders to fill in, marked TODO in leaves.lua: %s", plan.List(names))
	}
	if ps.inline > 0 {
		project.Note(plan.Place{}, "unnamed placeholders to fill in, marked TODO in the tree: %d", ps.inline)
	}
}
