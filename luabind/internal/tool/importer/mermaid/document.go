package mermaid

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

var (
	fenceOpener  = regexp.MustCompile("(?mi)^[ \t]*(```|~~~)[`~]*[ \t]*mermaid\\b.*\n")
	otherDiagram = regexp.MustCompile(`^(?:(?:state|sequence|class|er)Diagram|mindmap|gantt|pie|journey|timeline|gitGraph)\b`)
	frontMatter  = regexp.MustCompile(`(?s)^\s*---[ \t]*\n(?:.*?\n)??[ \t]*---[ \t]*\n`)
)

// HasFence reports whether text is Markdown with a Mermaid block.
func HasFence(text string) bool { return fenceOpener.MatchString(text) }

// maxExplained is how many charts that were passed over get a note with the reason.
const maxExplained = 10

// attempt is the conversion of one flowchart.
type attempt struct {
	line     int
	hasKinds bool // a class or a parent's label names a kind, so the chart is meant as a behavior tree
	project  *plan.Project
	err      error
}

// Read converts a flowchart, alone or in Markdown. root is the id of the node to start from, or "" for the root of
// the largest tree. Of several charts it takes the first that is a behavior tree.
func Read(text, root string) (*plan.Project, error) {
	charts, err := findCharts(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	if err != nil {
		return nil, err
	}
	kinds := newCatalog()
	var attempts []attempt
	for _, s := range charts {
		a := convert(s, root, kinds)
		attempts = append(attempts, a)
		if a.hasKinds && a.err == nil {
			break
		}
	}
	best := len(attempts) - 1
	if !attempts[best].hasKinds || attempts[best].err != nil {
		best = max(0, slices.IndexFunc(attempts, func(a attempt) bool { return a.hasKinds }))
	}
	project := attempts[best].project
	for _, a := range attempts[:min(best, maxExplained)] {
		project.Note(plan.Place{Line: a.line, What: "the chart"}, "passed over a flowchart that is no behavior tree: %v",
			plan.Message(cmp.Or(a.err, errors.New("no node with children has a kind"))))
	}
	for _, s := range charts[len(attempts):] {
		project.Note(plan.Place{Line: s.line, What: "the chart"}, "left out every flowchart but the first that is a behavior tree")
	}
	return project, attempts[best].err
}

func convert(s *scanner, root string, kinds catalog) attempt {
	a := attempt{line: s.line, project: &plan.Project{}}
	c, err := parseChart(s)
	if err != nil {
		a.err = err
		return a
	}
	kinds.drawn = len(c.declarations) > 0
	a.hasKinds = slices.ContainsFunc(c.vertices, func(v *vertex) bool {
		isKind := func(class string) bool { return kinds.findClass(class) != nil }
		return slices.ContainsFunc(v.classes, isKind) || len(v.edges) > 0 && kinds.fromLabel(v) != nil
	})
	top, err := c.chooseRoot(root, a.project)
	if err != nil {
		a.err = err
		return a
	}
	b := builder{Project: a.project, kinds: kinds, built: map[occurrence]*built{}}
	tree, err := b.tree(c, top)
	a.project.Trees, a.err = []*plan.Tree{tree}, err
	return a
}

// findCharts returns a scanner over each flowchart, just after its header. There is at least one.
func findCharts(text string) (charts []*scanner, err error) {
	whole := newScanner(text, 1)
	if found, err := whole.header(); found || err != nil {
		return []*scanner{whole}, err
	}
	other := whole // where the first thing that is no flowchart starts
	for outside := newScanner(text, 1); ; {
		at := fenceOpener.FindStringSubmatchIndex(outside.rest)
		if at == nil {
			break
		}
		fence := outside.rest[at[2]:at[3]]
		outside.advance(at[1])
		closer := fence
		if fence == "~~~" { // Inside a line, this is an invisible link.
			closer = "\n" + fence
		}
		block, _, _ := strings.Cut(outside.rest, closer)
		s := newScanner(block, outside.line)
		outside.advance(len(block))
		switch found, err := s.header(); {
		case err != nil:
			return nil, err
		case found:
			charts = append(charts, s)
		case other == whole:
			other = s
		}
	}
	if charts != nil {
		return charts, nil
	}
	if name := otherDiagram.FindString(other.rest); name != "" {
		return nil, plan.Errorf(other.line, `unknown format: this is a Mermaid %s; draw the tree as a "flowchart"`, name)
	}
	return nil, plan.Errorf(other.line, "unknown format, starting %s; %s", plan.Short(other.restOfLine()), plan.Formats)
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
