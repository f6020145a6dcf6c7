package behavior3

import (
	"errors"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// maxBroken bounds the work on broken trees, each of which is checked by itself.
const maxBroken = 100

// withoutBroken reads trees, but for those that are broken or use a broken one. It refuses the
// file if the first is among them.
func withoutBroken(trees []*value, read func([]*value) (*plan.Project, error)) (*plan.Project, error) {
	project, err := read(trees)
	if err != nil {
		return nil, err
	}
	var checker plan.Checker
	var valid, broken []*value
	var faults []*problem.Error
	for i, tree := range project.Trees {
		var fault *problem.Error
		switch err := checker.Check(tree); {
		case err == nil:
			valid = append(valid, trees[i])
		case i == 0 || len(broken) == maxBroken || !errors.As(err, &fault):
			return nil, err
		default:
			broken, faults = append(broken, trees[i]), append(faults, fault)
		}
	}
	if broken == nil {
		return project, nil
	}
	project, err = read(valid) // again, so that no other note is about a tree that is left out
	for i, fault := range faults {
		project.Note(plan.Place{}, "left out the tree %s, which is broken and which the main tree does not use: line %d: %v",
			title(broken[i]), fault.Line, fault.Message)
	}
	return project, err
}
