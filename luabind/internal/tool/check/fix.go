package check

import (
	"cmp"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/tool/game"
)

// maxHinted is how many problems get a spelling hint, each of which looks at every name.
const maxHinted = 200

const supplyDescription = "put the game's " + game.DescriptionFile + " in the mod's folder, or name it with --game"

// splitFix splits a load error's message at its first semicolon outside quotes. What follows is the fix; a message
// without one gets the usual fix for its code.
func (c *checker) splitFix(e *problem.Error) (message, fix string) {
	message = e.Message
	quoted := false
	for i := 0; i < len(e.Message) && fix == ""; i++ {
		switch rest := e.Message[i:]; {
		case rest[0] == '\\':
			i++
		case rest[0] == '"':
			quoted = !quoted
		case !quoted && strings.HasPrefix(rest, "; "):
			message, fix = e.Message[:i], rest[2:]
		}
	}
	switch {
	case c.mod.Game != nil:
	case e.Code == loadUnknownKind:
		kind, _, _ := strings.Cut(message, ": the game")
		return kind + ": only the game knows its kinds of node", supplyDescription
	case e.Code == source.CodeRequire && fix == "" && strings.Contains(message, "no such module"):
		return message, "if it is the game's, " + supplyDescription + ", or add it to the stand-in world's modules"
	}
	return message, cmp.Or(fix, usualFix(e.Code))
}

func usualFix(code string) string {
	switch code {
	case source.CodeFile:
		return "name a .lua file that can be read"
	case source.CodeSyntax:
		return "mend the Lua on this line or just above it"
	case source.CodeRequire:
		return "require a file in the mod's folder, a module of the game, or one that starts with bt."
	case loadRaised:
		return "mend this line, which runs as the file loads"
	case loadUnknownKind:
		return "use a kind that the game's description lists"
	}
	return "change the node as the message says"
}

// didYouMean returns a question about the closest candidate, or else the other fix.
func (c *checker) didYouMean(name string, candidates []string, otherwise string) string {
	if len(c.problems) >= maxHinted {
		return otherwise
	}
	return cmp.Or(strings.TrimPrefix(suggest.Hint(name, candidates), "; "), otherwise)
}
