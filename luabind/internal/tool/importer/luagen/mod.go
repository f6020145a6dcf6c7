package luagen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

const (
	// longestLine is luacheck's limit, which a long name or property can pass.
	longestLine = 120
	// These keep each file within what the runtime loads by default.
	maxFileBytes    = 4 << 20
	maxPlaceholders = 19_000
)

// File is one file of a mod.
type File struct {
	Path string
	Data []byte
}

type modWriter struct {
	project      *plan.Project
	modules      map[*plan.Tree]string
	placeholders placeholders
}

// Write returns main.lua, the further trees and leaves.lua, and notes the placeholders in project.
// The project must have passed Check. source is the name of the file that it came from.
func Write(project *plan.Project, source string) ([]File, error) {
	main := project.Trees[0]
	m := modWriter{
		project:      project,
		modules:      map[*plan.Tree]string{main: "main"},
		placeholders: placeholders{byKey: map[placeholderKey]*placeholder{}, names: namer{}, written: main.Written},
	}
	names := namer{}
	for _, tree := range project.Trees[1:] {
		m.modules[tree] = names.fresh(moduleName(tree.Title))
	}
	var files []File
	for _, tree := range project.Trees {
		body, err := m.treeSource(tree)
		if err != nil {
			return nil, err
		}
		heading := "Imported from " + plan.Short(source) + "."
		if tree.Title != "" {
			heading = "The tree " + plan.Short(tree.Title) + ", imported from " + plan.Short(source) + "."
		}
		files = append(files, file(m.modules[tree], append([]string{heading}, tree.Comments...), body))
	}
	if len(m.placeholders.all) > 0 {
		heading := "Code that " + plan.Short(source) + " names but does not hold. Each leaf succeeds until you fill it in."
		files = append(files, file("leaves", []string{heading}, m.placeholders.source()))
	}
	if len(m.placeholders.all)+m.placeholders.inline > maxPlaceholders {
		return nil, fmt.Errorf("the mod would need more than %d different placeholders; import it in parts", maxPlaceholders)
	}
	for _, f := range files {
		if len(f.Data) > maxFileBytes {
			return nil, fmt.Errorf("%s would be larger than the %d MB that btlua loads; import the tree in parts", f.Path, maxFileBytes>>20)
		}
	}
	m.placeholders.note(project)
	return files, nil
}

func file(module string, comments []string, body string) File {
	var b strings.Builder
	writeComments(&b, "", comments)
	text := b.String() + body
	if slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return len(line) > longestLine }) {
		text = "-- luacheck: no max line length\n" + text
	}
	return File{module + ".lua", []byte(text)}
}
