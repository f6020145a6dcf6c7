package mermaid

import (
	"regexp"
	"strings"

	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

var (
	fenceOpener = regexp.MustCompile("(?mi)^[ \t]*(```|~~~)[`~]*[ \t]*mermaid\\b.*\n")
	frontMatter = regexp.MustCompile(`(?s)^\s*---[ \t]*\n(?:.*?\n)??[ \t]*---[ \t]*\n`)
)

// HasFence reports whether text is Markdown with a Mermaid block.
func HasFence(text string) bool { return fenceOpener.MatchString(text) }

// Read converts a flowchart, alone or in Markdown. root is the id of the node to start from,
// or "" for the root of the largest tree.
func Read(text, root string) (*plan.Project, error) {
	project := &plan.Project{}
	s, err := findChart(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), project)
	if err != nil {
		return nil, err
	}
	c, err := parseChart(s)
	if err != nil {
		return nil, err
	}
	top, err := c.chooseRoot(root, project)
	if err != nil {
		return nil, err
	}
	b := builder{Project: project, built: map[situated]*built{}}
	tree, err := b.tree(c, top)
	project.Trees = []*plan.Tree{tree}
	return project, err
}

// findChart returns a scanner over the first flowchart, just after its header.
func findChart(text string, project *plan.Project) (*scanner, error) {
	whole := newScanner(text, 1)
	if found, err := whole.header(); found || err != nil {
		return whole, err
	}
	var first *scanner
	for outside := newScanner(text, 1); ; {
		at := fenceOpener.FindStringSubmatchIndex(outside.rest)
		if at == nil {
			break
		}
		fence := outside.rest[at[2]:at[3]]
		outside.advance(at[1])
		block, _, _ := strings.Cut(outside.rest, fence)
		if fence == "~~~" { // Inside a line, this is an invisible link.
			block, _, _ = strings.Cut(outside.rest, "\n"+fence)
		}
		s := newScanner(block, outside.line)
		outside.advance(len(block))
		switch found, err := s.header(); {
		case err != nil:
			return nil, err
		case found && first == nil:
			first = s
		case found:
			project.Note(plan.Place{Line: s.line, What: "the chart"}, "left out every flowchart but the first")
		}
	}
	if first == nil {
		return nil, plan.Errorf(whole.line, `unknown format, starting %s; btlua reads a Mermaid chart that starts with `+
			`"flowchart" or "graph", and the behavior3 editor's JSON`, plan.Short(whole.restOfLine()))
	}
	return first, nil
}

// header skips front matter and comments, and then "flowchart TD" or the like if it is there.
func (s *scanner) header() (found bool, err error) {
	s.match(frontMatter)
	if err := s.skipBlank(); err != nil {
		return false, err
	}
	return s.match(headerPattern) != nil, nil
}

var headerPattern = regexp.MustCompile(`^(?:flowchart(?:-elk)?|graph)\b(?:[ \t]+(?:(?:TB|TD|BT|RL|LR|v)\b|[<>^]))?`)
