package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/source"
)

// longestQuote is how much of a source line a report shows, in bytes.
const longestQuote = 200

// ignoreMark starts a comment that lists the codes to pass over.
const ignoreMark = "-- btlua: ignore "

var (
	lineEnd       = regexp.MustCompile(`\r\n|\n\r|\r|\n`)
	ignoreComment = regexp.MustCompile(`--\s*btlua:\s*ignore((?:[\s,]+BT\d+)+)`)
	declaration   = regexp.MustCompile(`\blocal\s+(?:function\s+)?([\w\s,]+?)\s*(?:[=(;]|$)|\bfunction[\w\s.:]*\(([\w\s,]+)|\bfor\s+([\w\s,]+?)\s*(?:=|\bin\b)`)
	word          = regexp.MustCompile(`\w+`)
)

// sources holds the text of a mod's files, by their names in problems.
type sources struct {
	program *agent.Program
	folder  *source.Folder
	mods    []source.Mod
	files   map[string][]string
	names   map[string]map[string]int
}

func newSources(m Mod, program *agent.Program) *sources {
	return &sources{
		program: program, mods: m.Options.Mods, folder: source.NewFolder(m.FS, ".", m.Options.Prefix, m.Options.Limits),
		files: map[string][]string{}, names: map[string]map[string]int{},
	}
}

func (s *sources) lines(file string) []string {
	if s.files[file] == nil {
		s.files[file] = lineEnd.Split(strings.TrimPrefix(s.text(file), "\uFEFF"), -1)
	}
	return s.files[file]
}

func (s *sources) text(file string) string {
	if s.program != nil {
		return s.program.Source(file)
	}
	for _, m := range s.mods {
		if !strings.HasPrefix(file, m.Title("")) {
			continue
		}
		if folder, err := m.Open(vm.Limits{}); err == nil {
			return folder.Reread(file)
		}
	}
	name := strings.TrimPrefix(file, s.folder.Prefix())
	_, _ = s.folder.Chunk(name) // the folder keeps the text, even if that does not parse
	return string(s.folder.Files()[name])
}

func (s *sources) rawLine(at problem.Position) string {
	if at.Line < 1 || at.Line > len(s.lines(at.File)) {
		return ""
	}
	return s.lines(at.File)[at.Line-1]
}

// line returns a line without its indentation, and cut short if it is long.
func (s *sources) line(at problem.Position) string {
	return words.Cut(strings.TrimSpace(s.rawLine(at)), longestQuote)
}

// ignores reports whether a comment at the end of the line, or alone on the line above, lists code.
func (s *sources) ignores(at problem.Position, code string) bool {
	lists := func(text string) bool {
		if !strings.Contains(text, "btlua:") {
			return false
		}
		match := ignoreComment.FindStringSubmatch(text)
		return match != nil && slices.Contains(word.FindAllString(match[1], -1), code)
	}
	above := strings.TrimSpace(s.rawLine(problem.Position{File: at.File, Line: at.Line - 1}))
	return lists(s.rawLine(at)) || strings.HasPrefix(above, "--") && lists(above)
}

// locals returns the names that a file seems to declare, each with the last line that does. They
// only serve for hints.
func (s *sources) locals(file string) map[string]int {
	if s.names[file] == nil {
		s.names[file] = map[string]int{}
		for i, line := range s.lines(file) {
			for _, match := range declaration.FindAllStringSubmatch(line, -1) {
				for _, name := range word.FindAllString(strings.Join(match[1:], " "), -1) {
					s.names[file][name] = i + 1
				}
			}
		}
	}
	return s.names[file]
}
