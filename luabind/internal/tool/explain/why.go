package explain

import (
	"slices"
	"strconv"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

const unseen = " before the view began to watch"

// whileRunning says what is worth knowing of a node that runs.
func (m *moment) whileRunning(n *node) (Phrase, Tone) {
	last := m.memory.marks[n]
	switch {
	case last != nil && last.err != nil && m.isNow(last.errUpdate):
		return plain(last.err.Message), Fault
	case n.kind == tree.KindStates:
		return m.stateOf(n), Plain
	case n.rereads && !m.of(n).reading:
		return say("%s, but within its grace", m.tell(m.refusalNow(n))), Warning
	case m.scores[n].update != 0:
		return m.tellScored(n, because("it scores %s", "it scored %s", m.scores[n].amount(usualDigits))), Plain
	case last == nil || last.began == 0:
		return plain("since" + unseen), Aside
	}
	return plain("since update " + strconv.Itoa(last.update)), Aside
}

// whyNot says why a node does not run. It prefers what the abort scan sees now to what happened when
// the node was last tried.
func (m *moment) whyNot(n *node) (Phrase, Tone) {
	last := m.current(n)
	switch obstacles := m.obstacles(n); {
	case last != nil && last.err != nil:
		return plain(last.err.Message), Fault
	case last != nil && m.isLatestAbort(last) && (obstacles == nil || last.update == m.memory.update):
		if branch := last.abort.branch; n != branch && n != branch.namesake() {
			return m.tell(last.causes[0]), Aside
		}
		return m.tell(last.causes[0]), Interruption
	case obstacles != nil:
		return m.tellAll(obstacles, m.tell), toneOf(obstacles[0])
	case n.kind == tree.KindOption && m.scores[n].update != 0 && m.of(n.parent).active != nil:
		return m.whyOutscored(n, m.of(n.parent).active)
	case last != nil && last.failed:
		return m.whyFailed(n, last.causes)
	case last != nil && last.abort != nil:
		return m.tell(last.causes[0]), Aside
	case last != nil && last.status == engine.Success.String():
		return plain("it succeeded" + inUpdate(last.update)), Aside
	}
	return m.whyNotReached(n)
}

func toneOf(c cause) Tone {
	if c.errorSuffix() != "" {
		return Fault
	}
	return Plain
}

func (m *moment) tellAll(causes []cause, tell func(cause) Phrase) Phrase {
	var phrases []Phrase
	for _, c := range causes[:min(len(causes), maxCauses)] {
		phrases = append(phrases, tell(c))
	}
	if len(causes) > maxCauses {
		phrases = append(phrases, plain("and more"))
	}
	return join(phrases, "; ")
}

func (m *moment) refusalNow(gate *node) cause {
	if gate.isChoice() {
		return cause{closing(gate), m.memory.update, gate}
	}
	why, _ := m.facts.refusal(gate)
	return cause{why, m.memory.update, gate}
}

// obstacles returns the refusals that the abort scan sees now, and that would make a node fail
// before it did anything.
func (m *moment) obstacles(n *node) (found []cause) {
	switch {
	case !m.of(n).watched || m.of(n).barrier != nil:
		return nil
	case m.isClosed(n):
		return []cause{m.refusalNow(n)}
	case n.isSelector() && !n.fact, n.kind == tree.KindUtility, n.kind == tree.KindSwitch:
		for _, child := range n.children {
			more := m.obstacles(child)
			if more == nil {
				return nil
			}
			found = appendCauses(found, more)
		}
		return found
	}
	for _, child := range n.entrance() {
		found = m.obstacles(child)
		if found != nil {
			break
		}
	}
	return found
}

// entrance returns the children that the cursor meets on entering a node, up to the first that acts,
// if a failure of theirs is the node's.
func (n *node) entrance() []*node {
	switch {
	case n.fact, n.isChoice(), n.kind == tree.KindGo, n.kind == tree.KindInvert, n.kind == tree.KindForceSuccess:
		return nil
	case n.kind == tree.KindSequence:
		return n.children[:1+slices.IndexFunc(n.children, func(child *node) bool { return !child.fact })]
	case n.kind.HasFact():
		return n.children[1:]
	case n.kind.Constructor().Shape == tree.OneChild:
		return n.children
	}
	return nil
}

// whyFailed words the causes of a node's last failure, and why the node is not tried again.
func (m *moment) whyFailed(n *node, causes []cause) (Phrase, Tone) {
	isPassedOver := m.isPassedOver(n)
	canFire := false // the abort scan waits for one of the causes to pass
	why := m.tellAll(causes, func(c cause) Phrase {
		switch {
		case c.gate != nil && m.isClosed(c.gate):
			canFire = true
			return m.tell(m.refusalNow(c.gate))
		case isPassedOver:
			return c.dated()
		}
		return m.tell(c)
	})
	tone := toneOf(causes[0])
	if observer := m.spentObserver(n); observer != nil && !canFire {
		return say("%s; it cannot fire: %s", why, spent(observer)), Warning
	}
	if isPassedOver && !canFire {
		return why.then(m.lookingAgain(n.parent)), tone
	}
	if len(n.children) == 0 {
		return why, Aside // its status says as much
	}
	return why, tone
}

// isPassedOver reports whether n's parent has gone on to another child, and has not come back to n
// in the latest update.
func (m *moment) isPassedOver(n *node) bool {
	if n.parent == nil || !n.parent.isSelector() && !n.parent.isSequence() {
		return false
	}
	last := m.memory.marks[n]
	cameBack := n.parent.isReactive() && last != nil && last.update == m.memory.update
	return m.of(n.parent).active != nil && !cameBack
}

// lookingAgain says when a composite comes back to a child that it has passed over.
func (m *moment) lookingAgain(parent *node) string {
	switch {
	case parent.watches:
		return ", and a priority comes back only when a fact or a gate turns true"
	case parent.isReactive():
		return ", and " + string(parent.kind) + " has not looked again since"
	}
	return ", and a " + string(parent.kind) + " does not look again"
}

// spentObserver returns the last observer at the entrance of a priority's higher branch, if all there
// are true and none is an event's. They were true when the branch failed, so they cannot fire.
func (m *moment) spentObserver(branch *node) (last *node) {
	if branch.parent == nil || !branch.parent.watches || m.of(branch.parent).active == nil {
		return nil
	}
	for next := []*node{branch}; len(next) > 0; next = next[len(next)-1].entrance() {
		for _, n := range next {
			switch {
			case !m.isLive(n):
			case n.kind == tree.KindOn || !m.of(n).reading:
				return nil
			default:
				last = n
			}
		}
	}
	return last
}

// whyNotThisKind says why the tree of a kind has not been tried.
func (m *moment) whyNotThisKind(n *node) Phrase {
	for _, other := range n.parent.children {
		if m.of(other).running || m.memory.marks[other] != nil {
			return say("the agent is of the kind %s", other.label)
		}
	}
	return nil
}

// whyNotReached says why a node has not been tried in its parent's run, as far as the parent is the cause.
func (m *moment) whyNotReached(n *node) (Phrase, Tone) {
	parent := n.parent
	if parent == nil {
		return plain("it has not run since the view began to watch"), Aside
	}
	if parent.kind == tree.KindKinds {
		return m.whyNotThisKind(n), Aside
	}
	if !m.of(parent).running {
		if last := m.current(parent); last != nil && last.status == engine.Success.String() {
			return say("%s succeeded without it"+inUpdate(last.update), parent.title()), Aside
		}
		return nil, Aside
	}
	active := m.of(parent).active
	switch {
	case active == nil:
		return say("%s has not started it again yet", parent.title()), Aside
	case parent.kind.Is(tree.Chooses):
		return m.whyNotChosen(n, active)
	case n.kind == tree.KindGo:
		return m.awaiting(n), Aside
	case parent.isRandom():
		return say("it is the turn of %s", active.namesake().title()), Aside
	case parent.isSelector() && n.Index > active.Index:
		return say("%s comes first, and has not failed", active.namesake().title()), Aside
	case parent.isSequence() && n.Index > active.Index:
		return say("its turn comes after %s", active.namesake().title()), Aside
	case parent.isSelector():
		if observer := m.spentObserver(n); observer != nil {
			return say("it cannot fire: %s", spent(observer)), Warning
		}
		return plain("it failed" + unseen + m.lookingAgain(parent)), Plain
	case parent.isSequence():
		return plain("it succeeded" + unseen), Aside
	}
	return say("%s does not run it now", parent.title()), Aside
}
