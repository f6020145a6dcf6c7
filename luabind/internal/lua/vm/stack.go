package vm

import "github.com/btlua/btlua/luabind/internal/lua/value"

// The registers of all calls lie in a stack of segments, each twice as large as the one before. A
// segment never moves, so a frame is a plain pointer. A frame that does not fit starts in a later one.
const (
	firstSegment = 512
	maxSegments  = 11
	keptSegments = 3
	// spareSites allows the innermost function its operators and its calls of Go.
	spareSites = 8
)

type stack struct {
	top     value.Frame // the first free register, whenever Go code runs
	end     value.Frame // of the current segment
	segment int
	depth   int
	// sites has the place of each call in progress, the outermost first. An entry may be nil.
	sites    []*Site
	callers  []Site // for making a traceback
	maxDepth int
	segments [maxSegments][]Value
}

// Site is a line of source that makes a call or can raise an error.
type Site struct {
	Chunk *Chunk
	Line  int
	// Size is the number of registers that the function needs.
	Size int
	// Caller is the call of the function, if that was inlined.
	Caller *Site
	// Stack, if it is set, stands in for the other fields.
	Stack Stack
}

// Stack is the calls in progress on one thread of the interpreter.
type Stack interface {
	// AppendSites appends them, the innermost first, until there are most in all.
	AppendSites(sites []Site, most int) []Site
}

func newStack(maxDepth int) stack {
	s := stack{maxDepth: maxDepth, sites: make([]*Site, maxDepth+spareSites)}
	s.open(0)
	return s
}

// open makes a segment the current one. Its last register is never used, so that end lies within it.
func (s *stack) open(segment int) {
	if s.segments[segment] == nil {
		s.segments[segment] = make([]Value, firstSegment<<segment)
	}
	registers := s.segments[segment]
	s.segment, s.top, s.end = segment, value.FrameAt(&registers[0]), value.FrameAt(&registers[len(registers)-1])
}

func (s *stack) forgetFrames() {
	clear(s.segments[keptSegments:])
	for _, registers := range s.segments {
		clear(registers)
	}
	clear(s.sites)
	s.callers = nil
}

// mark is a state of the stack to come back to.
type mark struct {
	top, end       value.Frame
	segment, depth int
}

func (s *stack) mark() mark { return mark{s.top, s.end, s.segment, s.depth} }

func (s *stack) backTo(m mark) { s.top, s.end, s.segment, s.depth = m.top, m.end, m.segment, m.depth }

// room returns r if size registers fit from there, and else the start of a later segment. The
// caller returns to its mark afterwards.
func (t *Thread) room(r value.Frame, size int) value.Frame {
	if r.Fits(size, t.end) {
		return r
	}
	return t.laterSegment(size)
}

func (t *Thread) laterSegment(size int) value.Frame {
	segment := t.segment + 1
	for segment < maxSegments && size >= firstSegment<<segment {
		segment++
	}
	if segment == maxSegments {
		t.Raise(t.TooDeep())
	}
	t.staleBytes += firstSegment << segment
	t.open(segment)
	return t.top
}

// Enter notes that a call or an operator starts at s. Leave must follow, unless it raises.
func (t *Thread) Enter(s *Site) {
	if site := &t.sites[t.depth]; *site != s {
		*site = s
	}
	t.depth++
}

// EnterFrom is Enter for compiled code with the frame r, before Go code that may call Lua.
func (t *Thread) EnterFrom(s *Site, r value.Frame) {
	t.Enter(s)
	t.top = r.From(s.Size)
}

// Leave ends what Enter began.
func (t *Thread) Leave() { t.depth-- }

// Depth is the number of sites that have been entered.
func (t *Thread) Depth() int { return t.depth }

// TooDeep is the error for the limit CallDepth.
func (t *Thread) TooDeep() *Error {
	return Exceeded("CallDepth", t.limits.CallDepth, "stack overflow", "look for a function that calls itself without end")
}

// Callers returns the innermost places of Lua that are running, the innermost first.
func (t *Thread) Callers(most int) []Site { return t.appendCallers(nil, most) }

func (t *Thread) appendCallers(sites []Site, most int) []Site {
	for i := t.depth - 1; i >= 0 && len(sites) < most; i-- {
		switch s := t.sites[i]; {
		case s == nil:
		case s.Stack != nil:
			sites = s.Stack.AppendSites(sites, most)
		default:
			for ; s != nil && len(sites) < most; s = s.Caller {
				sites = append(sites, *s)
			}
		}
	}
	return sites
}
