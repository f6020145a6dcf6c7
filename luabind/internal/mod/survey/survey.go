package survey

import (
	"maps"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// The bounds on a survey's work. A step is one statement, expression or table entry.
const (
	stepsPerLeaf     = 100_000
	stepsPerSurveyor = 3_000_000
	maxCallDepth     = 32
	maxChoices       = 64
	maxKeyBytes      = 256
)

// Use is a name, and the first place where the source uses it.
type Use struct {
	Name, File string
	Line       int
}

// Report is what a leaf's source shows.
type Report struct {
	// Reads and Writes are blackboard keys.
	Reads, Writes []Use
	// ReadsAny and WritesAny are set if there may be keys that the source does not show.
	ReadsAny, WritesAny bool
	// SharedReads, SharedWrites and WritesAnyShared are the same for c.shared.
	SharedReads, SharedWrites []Use
	WritesAnyShared           bool
	// Sends are the events of c:send and c:broadcast, and Kinds those of c:become.
	Sends, Kinds []Use
	// Mem is the sorted fields of c.mem. Unless MemEscapes is set, the leaf does nothing with
	// c.mem but read and write these.
	Mem        []string
	MemEscapes bool
	// Events, Services and Members come from c:wait_for and c:events, c:request and c.agent.
	Events, Services, Members []Use
	// Randoms, FrozenWrites and UndefinedGlobals hold only what is certain, once for each line.
	Randoms, FrozenWrites, UndefinedGlobals []Use
	// MemberWrites are the members that it assigns, and Context the fields and methods of c that
	// it uses besides mem, agent, args, id, dt, now, kind and group. Both have each line.
	MemberWrites, Context []Use
	// MemberChanges are the members inside whose value it writes, with each line.
	MemberChanges []Use
	// Missing are the fields whose use is certain to fail.
	Missing []Missing
	// LooksLikeTest is set if the leaf changes nothing, and returns a comparison, a `not`, or a
	// bare field of the blackboard or the host.
	LooksLikeTest bool
	// Lints is never nil in the report of a single function.
	Lints *Lints
}

// Surveyor surveys the leaves of one mod.
type Surveyor struct {
	frozen bool
	sample func(*value.Function) value.Value
	tables map[*value.Table][]values // the entries of small constant tables; nil for large ones
	steps  int
}

// New returns a Surveyor for a mod that is frozen already or never will be. In the second case
// constants may still change, so a report's Mem promises nothing. sample returns a stand-in for
// the result of a function that makes a node, and nil for any other.
func New(frozen bool, sample func(*value.Function) value.Value) *Surveyor {
	return &Surveyor{frozen: frozen, sample: sample, tables: map[*value.Table][]values{}, steps: stepsPerSurveyor}
}

// Leaf surveys fn, a function(bb, c, why) whose c.args is args. Past the bounds on its work it
// reports that the leaf may do anything.
func (s *Surveyor) Leaf(fn, args value.Value) Report {
	allowed := min(stepsPerLeaf, s.steps)
	w := &walk{
		Surveyor: s, args: args, left: allowed, copies: 1,
		mem: map[string]bool{}, noted: map[note]bool{}, seeded: map[string]bool{}, report: Report{Lints: &Lints{}},
	}
	results := w.call(constant(fn), values{fixed: []set{only(blackboard), only(context), only(anything)}}, 0)
	w.escapeAll(results)
	s.steps -= allowed - max(w.left, 0)

	r := w.report
	if w.left <= 0 {
		r.ReadsAny, r.WritesAny, r.WritesAnyShared, r.MemEscapes = true, true, true, true
	}
	r.Lints.Updates = slices.DeleteFunc(r.Lints.Updates, func(u Use) bool { return w.seeded[u.Name] })
	r.Mem = slices.Sorted(maps.Keys(w.mem))
	r.LooksLikeTest = !w.acts && !r.WritesAny && !r.MemEscapes &&
		!slices.ContainsFunc(results.at(0), func(t thing) bool { return t.kind != reading })
	return r
}

// walk is the survey of one leaf.
type walk struct {
	*Surveyor
	args   value.Value
	left   int         // steps
	copies int         // how often the enclosing loops repeat the walk of this code
	active *activation // the innermost call

	report Report
	mem    map[string]bool
	noted  map[note]bool
	seeded map[string]bool // the keys that are written at least once without using their old value
	acts   bool            // it writes, waits, draws or makes a call as a statement
}

type note struct {
	list *[]Use
	use  Use
}

func (w *walk) step() bool {
	w.left--
	return w.left > 0
}

// name adds a name to a list, unless it is there.
func (w *walk) name(list *[]Use, name string, line int) {
	w.add(note{list, Use{Name: name}}, name, line)
}

// finding adds a name to a list, unless it is there for this line.
func (w *walk) finding(list *[]Use, name string, line int) {
	w.add(note{list, Use{name, w.active.file(), line}}, name, line)
}

func (w *walk) add(n note, name string, line int) {
	if !w.noted[n] {
		w.noted[n] = true
		*n.list = append(*n.list, Use{name, w.active.file(), line})
	}
}

// strings adds each constant string of s to a list, and reports whether s may be anything else
// than a constant.
func (w *walk) strings(list *[]Use, s set, line int) (open bool) {
	for _, t := range s {
		if text, ok := t.value.Text(); ok {
			w.name(list, text, line)
		}
		open = open || t.kind != known
	}
	return open
}
