package behavior3

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// maxUnrolled is how many nodes one loop may become.
const maxUnrolled = 1000

// loop is a node that became a loop or a retry, with the note on how that differs from the original.
type loop struct {
	*plan.Node
	caveat string
}

// preventStarvation keeps counted loops from starving their siblings, and from being starved. The project must have passed Check.
//
// behavior3 runs all passes of a loop within one tick, whereas btlua's loop is Running between passes. A reactive
// composite starts its earlier children again in each update. So a loop anywhere inside one of those is Running
// again and again, and each time it halts the later child, which never finishes. Likewise, an earlier child that
// takes time keeps halting a later loop.
//
// Such a loop is unrolled into a sequence or selector of its passes, which behaves exactly as the original does.
// Where that is not possible, the composite is split, so that it does not go back to the earlier branch.
func (r *reader) preventStarvation() {
	s := &starvation{reader: r, summaries: map[*plan.Node]summary{}, visited: map[visit]bool{}}
	for _, t := range r.Trees {
		s.unrollBelow(t.Root, false)
	}
	if r.Check() != nil { // the unrolled trees are past the limits
		for _, u := range s.unrolled {
			*u.node = u.original
		}
		s.unrolled = nil
	}
	for _, u := range s.unrolled {
		r.Note(u.node.Place, "a counted loop is written out pass by pass, so that it ends within one update, as in behavior3; "+
			"under a reactive parent, a bt.loop and its siblings would keep halting each other")
	}
	for _, l := range r.loops {
		if l.Kind == tree.KindLoop || l.Kind == tree.KindRetry {
			r.Note(l.Place, "%s", l.caveat)
		}
	}
	s.summaries, s.visited = map[*plan.Node]summary{}, map[visit]bool{}
	for _, t := range r.Trees {
		s.splitBelow(t.Root)
	}
}

type starvation struct {
	*reader
	summaries map[*plan.Node]summary
	visited   map[visit]bool
	unrolled  []unrolled
}

type visit struct {
	node      *plan.Node
	canStarve bool
}

type unrolled struct {
	node     *plan.Node
	original plan.Node
}

// summary describes a node with all that is below it.
type summary struct {
	size           int
	mayRun         bool
	hasCountedLoop bool
	hasCondition   bool
	hasWait        bool
	// hasLastingState is set for a limit or cooldown, of which each copy would count for itself.
	hasLastingState bool
}

func childrenOf(n *plan.Node) []*plan.Node {
	if n.Uses != nil {
		return []*plan.Node{n.Uses.Root}
	}
	return n.Children
}

func isCountedLoop(n *plan.Node) bool {
	return (n.Kind == tree.KindLoop || n.Kind == tree.KindRetry) && n.Option("times").Number > 1
}

func (s *starvation) summarize(n *plan.Node) summary {
	if known, ok := s.summaries[n]; ok {
		return known
	}
	isInstantLeaf := n.Kind == tree.KindCondition || n.Kind == tree.KindSucceed || n.Kind == tree.KindFail
	total := summary{
		size:           1,
		mayRun:         n.Kind == tree.KindLoop || n.Kind == tree.KindRetry || !isInstantLeaf && (n.Custom != "" || childrenOf(n) == nil),
		hasCountedLoop: isCountedLoop(n), hasCondition: n.Kind == tree.KindCondition, hasWait: n.Kind == tree.KindWait,
		hasLastingState: n.Kind == tree.KindLimit || n.Kind == tree.KindCooldown,
	}
	for _, child := range childrenOf(n) {
		part := s.summarize(child)
		total = summary{
			min(total.size+part.size, plan.MaxNodes), total.mayRun || part.mayRun, total.hasCountedLoop || part.hasCountedLoop,
			total.hasCondition || part.hasCondition, total.hasWait || part.hasWait, total.hasLastingState || part.hasLastingState,
		}
	}
	s.summaries[n] = total
	return total
}

// unrollBelow unrolls the loops at and below n. canStarve says that a reactive ancestor has another child that may run.
func (s *starvation) unrollBelow(n *plan.Node, canStarve bool) {
	if s.visited[visit{n, canStarve}] {
		return
	}
	s.visited[visit{n, canStarve}] = true
	running := 0 // the children that may run; one with a counted loop is among them
	for _, child := range childrenOf(n) {
		if n.Option("reactive").Bool && s.summarize(child).mayRun {
			running++
		}
	}
	for _, child := range childrenOf(n) {
		s.unrollBelow(child, canStarve || running > 1)
	}
	if canStarve && isCountedLoop(n) {
		s.unroll(n)
	}
	delete(s.summaries, n)
}

func (s *starvation) unroll(n *plan.Node) {
	child, times := n.Children[0], n.Option("times").Number
	if pass := s.summarize(child); pass.hasLastingState || times*float64(pass.size+1) > maxUnrolled {
		return
	}
	s.unrolled = append(s.unrolled, unrolled{n, *n})
	kind, earlier := tree.KindSequence, child
	if n.Kind == tree.KindRetry {
		kind = tree.KindSelector
	} else if n.Option("stop_on").Type == outline.TypeNil { // a Repeater ends with the result of its last pass
		earlier = &plan.Node{Kind: tree.KindForceSuccess, Children: n.Children, Place: n.Place}
	}
	n.Kind, n.Options, n.Children = kind, nil, append(slices.Repeat([]*plan.Node{earlier}, int(times)-1), child)
}

// splitBelow splits each reactive composite after every branch that would still starve a later one. Such a branch
// and what follows it become a composite that resumes. The children before it, and those after it, stay reactive.
func (s *starvation) splitBelow(n *plan.Node) {
	if s.visited[visit{node: n}] {
		return
	}
	s.visited[visit{node: n}] = true
	for _, child := range childrenOf(n) {
		s.splitBelow(child)
	}
	if !n.Option("reactive").Bool {
		return
	}
	var later []*plan.Node // in reverse order
	laterMayRun, laterLoops := false, false
	for _, child := range slices.Backward(n.Children) {
		branch := s.summarize(child)
		if laterMayRun && branch.hasCountedLoop || laterLoops && branch.hasWait {
			s.Note(child.Place, "because of a counted loop, this branch is not run again in each update while a later child is Running, "+
				"or that child could never finish")
			slices.Reverse(later)
			rest := later[0]
			if len(later) > 1 {
				rest = &plan.Node{Kind: n.Kind, Options: n.Options, Children: later, Place: n.Place}
			}
			child, later = &plan.Node{Kind: n.Kind, Children: []*plan.Node{child, rest}, Place: n.Place}, nil
			if n.Kind == tree.KindSelector && branch.hasCondition {
				child.Kind = tree.KindPriority // so that the branch still takes over when a condition turns true
			}
		}
		later = append(later, child)
		laterMayRun, laterLoops = laterMayRun || branch.mayRun, laterLoops || branch.hasCountedLoop
	}
	slices.Reverse(later)
	if len(later) == 1 && len(n.Children) > 1 {
		n.Kind, n.Options, later = later[0].Kind, nil, later[0].Children
	}
	n.Children = later
}
