package check

import (
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// checkSyntax reports what btlua loads, but other Lua tools refuse.
func (c *checker) checkSyntax() {
	for name, source := range c.program.Files() {
		text, _ := syntax.Text(source) // the file has loaded
		for _, line := range syntax.StraySeparators(text) {
			c.report(nil, problem.Position{File: c.mod.Options.Prefix + name, Line: line}, codeStraySeparator, "", func() (string, string) {
				return "two separators follow each other in a table, which is not Lua", "remove one, or write the value that belongs between them"
			})
		}
	}
}
