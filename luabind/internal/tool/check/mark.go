package check

import (
	"strings"
	"testing/fstest"

	"github.com/btlua/btlua/luabind/internal/tool/importer"
)

// MarkUnreachable marks the children of an imported mod that can never be reached, so that the mod keeps
// the shape of its original and still checks. It returns the places that it marked.
func MarkUnreachable(mod *importer.Mod) (marked []Problem) {
	files, lines := fstest.MapFS{}, map[string][]string{}
	for _, file := range mod.Files {
		files[file.Path], lines[file.Path] = &fstest.MapFile{Data: file.Data}, strings.Split(string(file.Data), "\n")
	}
	const comment = " " + ignoreMark + codeUnreachable
	covered := map[string]bool{}
	for _, file := range mod.Files {
		if covered[file.Path] {
			continue
		}
		for _, p := range unreachableFrom(Mod{FS: files, File: file.Path}, covered) {
			if line := &lines[p.File][p.Line-1]; !strings.HasSuffix(*line, comment) {
				*line, marked = *line+comment, append(marked, p)
			}
		}
	}
	for i, file := range mod.Files {
		mod.Files[i].Data = []byte(strings.Join(lines[file.Path], "\n"))
	}
	return marked
}

// unreachableFrom also adds the files that the tree's nodes lie in to covered.
func unreachableFrom(m Mod, covered map[string]bool) []Problem {
	program, faults, _ := m.Examine()
	if program == nil || !Drawable(faults) {
		return nil
	}
	for _, s := range program.Sites() {
		covered[s.Source.File] = true
	}
	c := newChecker(m, program)
	c.checkReach(program.Sites()[0])
	return c.problems
}
