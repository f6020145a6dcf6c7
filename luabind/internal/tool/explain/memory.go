package explain

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// The statuses of a card, besides those of the engine.
const (
	statusIdle        = "idle"
	statusRefused     = "refused"
	statusInterrupted = "interrupted"
	statusError       = "error"
	statusUnread      = "unread"
	statusTrue        = "true"
	statusFalse       = "false"
)

// maxCauses is how many reasons are given for one node. A selector has one for each child.
const maxCauses = 3

// memory holds the last thing that happened to each node of one agent. The methods that take in an
// event do nothing on a nil memory.
type memory struct {
	update  int
	marks   map[*node]*mark
	clock   int   // counts the marks made, to put them in order
	changed bool  // something happened since the cards were last made
	result  *mark // the last end of a leaf
	abort   *abort
	moves   map[*node]move // the last transition of each state machine
}

// mark is the last thing that happened to a node.
type mark struct {
	node   *node
	status string
	update int
	// at and began are the memory's clock at this mark, and at the start of the node's run.
	at, began int
	failed    bool    // it failed, was blocked, refused or was false
	causes    []cause // of a failure or an interruption, and at most maxCauses+1
	abort     *abort
	err       *problem.Error
	errUpdate int
}

// cause is a reason with the update in which it held.
type cause struct {
	reason
	update int
	gate   *node // or fact, if the reason is its refusal
}

// abort is an interruption.
type abort struct {
	cause
	halt   engine.Reason
	branch *node // the outermost that was halted
	by     int   // the node that caused it, or -1
}

func (m *memory) forget() {
	if m != nil {
		*m = memory{update: m.update, marks: map[*node]*mark{}, moves: map[*node]move{}, changed: true}
	}
}

func (m *memory) touch() {
	if m != nil {
		m.changed = true
	}
}

// mark replaces a node's. An error is kept to the end of its run, and of its update.
func (m *memory) mark(n *node, status string, isStart bool) *mark {
	m.clock++
	made := &mark{node: n, status: status, update: m.update, at: m.clock}
	if old := m.marks[n]; old != nil {
		made.began = old.began
		if old.errUpdate == m.update {
			made.err, made.errUpdate = old.err, old.errUpdate
		}
	}
	if isStart {
		made.began = m.clock
	}
	m.marks[n] = made
	return made
}

func (m *memory) started(n *node) {
	if m != nil {
		m.mark(n, engine.Running.String(), true)
	}
}

func (m *memory) raised(n *node, err *problem.Error) {
	if n.fact {
		return // its reading has the error
	}
	if m.marks[n] == nil {
		m.mark(n, engine.Running.String(), false)
	}
	m.marks[n].err, m.marks[n].errUpdate, m.changed = err, m.update, true
}

func (m *memory) refused(gate *node, why reason) {
	if m != nil {
		made := m.mark(gate, statusRefused, false)
		made.failed, made.causes = true, []cause{{why, m.update, gate}}
	}
}

// read notes that the cursor has read a whole fact.
func (m *memory) read(fact *node, holds bool, facts readings) {
	switch {
	case m == nil:
	case holds:
		m.mark(fact, statusTrue, false)
	default:
		why, _ := facts.refusal(fact)
		made := m.mark(fact, statusFalse, false)
		made.failed, made.causes = true, []cause{{why, m.update, fact}}
	}
}

// finished notes the end of a run. why is the reason for a failure, unless a child has one.
func (m *memory) finished(n *node, status engine.Status, why reason) {
	if m == nil {
		return
	}
	made := m.mark(n, status.String(), false)
	if len(n.children) == 0 && (m.abort == nil || m.abort.update != m.update) {
		m.result = made
	}
	if status == engine.Success {
		return
	}
	made.failed, made.causes = true, m.causesBelow(made)
	if made.causes == nil {
		if made.err != nil {
			why.fault = reading{truth: isBroken, err: made.err}
		}
		made.causes = []cause{{reason: why, update: m.update}}
	}
}

// causesBelow returns why the children of a node failed in the run that has just ended. If none did,
// it returns why its child was interrupted, as by a time limit.
func (m *memory) causesBelow(ended *mark) (causes []cause) {
	var interrupted []cause
	for _, child := range ended.node.children {
		switch below := m.marks[child]; {
		case below == nil || below.at < ended.began:
		case below.failed:
			causes = appendCauses(causes, below.causes)
		case ended.node.kind == tree.KindSwitch: // it has found no other case, which says more
		case below.abort != nil && below.abort.halt != engine.HaltParallel:
			interrupted = below.causes
		}
	}
	if causes == nil {
		return interrupted
	}
	return causes
}

// appendCauses keeps one more than is shown, to tell that there are more.
func appendCauses(causes, more []cause) []cause {
	return append(causes, more[:min(len(more), maxCauses+1-len(causes))]...)
}

// interrupted notes an abort, and the nodes that it has halted, children first.
func (m *memory) interrupted(halted []*node, e engine.Event, why reason) {
	if m == nil || len(halted) == 0 {
		return
	}
	m.abort = &abort{cause{reason: why, update: m.update}, e.Reason, halted[len(halted)-1], e.Cause}
	for _, n := range halted {
		made := m.mark(n, statusInterrupted, false)
		made.abort, made.causes = m.abort, []cause{m.abort.cause}
	}
	m.result = m.marks[halted[0]]
}
