package check

import (
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/mod/source"
)

// checkSyntax reports what btlua loads, but other Lua tools refuse.
func (c *checker) checkSyntax() {
	base := c.program.Mod().Folder
	for _, folder := range append([]*source.Folder{base}, base.Mods()...) {
		for name, data := range folder.Files() {
			text, _ := syntax.Text(data) // the file has loaded
			for _, line := range syntax.StraySeparators(text) {
				c.report(nil, problem.Position{File: folder.Prefix() + name, Line: line}, codeStraySeparator, "", func() (string, string) {
					return "two separators follow each other in a table, which is not Lua", "remove one, or write the value that belongs between them"
				})
			}
		}
	}
}
