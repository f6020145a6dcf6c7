package engine

import (
	"errors"
	"math"
	"time"
)

// ErrOtherTree is the error for a save that another layout made.
var ErrOtherTree = errors.New("the save is from another tree, or another version of this one; migrate it")

var stateFormat = format{magic: "BTST", what: "a saved agent", version: 1}

// AppendState appends an agent to out in a form that does not depend on the platform. The same
// state gives the same bytes. It must not be called during the agent's update.
func (l *Layout[B]) AppendState(out []byte, s State) ([]byte, error) {
	if !l.owns(&s) {
		return out, l.misfit(s)
	}
	start, u := len(out), l.open(&s, *new(B))
	out = appendUints(stateFormat.open(out), l.fingerprint, uint64(s.Now()), u.header().seed)
	out = l.appendLasting(out, s)
	for i := range l.Len() {
		if n := &l.nodes[i]; n.op == opCondition && n.life != 0 {
			out = appendUints(out, s.Data[n.life], s.Data[n.life+1])
		}
	}
	for k := range l.observers {
		out = append(out, *u.lastReading(int32(k)))
	}
	return seal(u.appendRun(out, u.node(0)), start), nil
}

// appendRun writes a node's status and, if it is Running, its data and its children.
func (u *update[B]) appendRun(out []byte, n *node[B]) []byte {
	out = append(out, byte(*u.status(n)))
	if !u.running(n) {
		return out
	}
	words := u.runData(n)
	if opTraits[n.op].cursor {
		out = appendUints(out, uint64(u.cursor(n).child), uint64(u.cursor(n).other))
		words = words[1:]
	}
	if n.kind != nil {
		out = n.kind.appendStruct(out, words)
	} else {
		out = appendUints(out, words...)
	}
	for _, child := range n.children {
		if u.hasTurn(child) {
			out = u.appendRun(out, child)
		} else {
			out = append(out, 0)
		}
	}
	return out
}

// LoadState replaces an agent by one that AppendState saved, and runs no hook. If it fails, s is
// unchanged. The buffers need not be initialized.
func (l *Layout[B]) LoadState(s State, saved []byte) error {
	_, err := l.load(s, saved, false)
	return err
}

// MigrateState is LoadState for a save of any tree. It keeps the clock, the generator, and the
// cooldowns and limits that match by key or name, and lists the others. The tree starts afresh.
func (l *Layout[B]) MigrateState(s State, saved []byte) (dropped []string, err error) {
	return l.load(s, saved, true)
}

func (l *Layout[B]) load(s State, saved []byte, migrate bool) ([]string, error) {
	if !l.holds(&s) {
		return nil, l.misfit(s)
	}
	r := stateFormat.reader(saved)
	if r.uint() != l.fingerprint && r.err == nil && !migrate {
		return nil, ErrOtherTree
	}
	loaded := l.NewState(0)
	u := l.open(&loaded, *new(B))
	u.header().now, u.header().seed = time.Duration(r.upTo(uint64(Never-1))), r.uint()
	dropped := l.readLasting(r, loaded, migrate)
	if migrate {
		r.rest = nil
	} else {
		if dropped != nil {
			r.fail("the tree has no %s", dropped[0])
		}
		u.readReadings(r)
		u.readRun(r, u.node(0), true)
	}
	if err := r.finish(); err != nil {
		return nil, err
	}
	copy(s.Statuses, loaded.Statuses)
	copy(s.Data, loaded.Data)
	return dropped, nil
}

func (u *update[B]) readReadings(r *reader) {
	for i := range u.layout.Len() {
		if n := &u.layout.nodes[i]; n.op == opCondition && n.life != 0 {
			*u.timer(n.life), *u.word(n.life + 1) = r.time(), r.upTo(uint64(Broken))
		}
	}
	for k := range u.layout.observers {
		*u.lastReading(int32(k)) = uint8(r.upTo(1))
	}
}

// readRun accepts only states from which every later update is well defined.
func (u *update[B]) readRun(r *reader, n *node[B], keepsResult bool) {
	status := Status(r.upTo(math.MaxUint8))
	running := status == Running || status == Running|flagLetGo && n.op == opWhen
	if running && n.fact || !running && (status > Blocked || status != 0 && !keepsResult) {
		r.fail("node %d has an impossible status", n.index)
	}
	if *u.status(n) = status; !running || r.err != nil {
		return
	}
	words := u.runData(n)
	if opTraits[n.op].cursor {
		*u.cursor(n) = cursor{int32(r.upTo(MaxNodes)), int32(r.upTo(MaxNodes))}
		words = words[1:]
	}
	if n.kind != nil {
		n.kind.readStruct(r, words)
	} else {
		for k := range words {
			words[k] = r.upTo(math.MaxInt64 - 1)
		}
	}
	if opTraits[n.op].cursor && !u.cursorIsValid(n) {
		r.fail("node %d has an impossible cursor", n.index)
	}
	for _, child := range n.children {
		if u.hasTurn(child) {
			u.readRun(r, child, n.op == opParallel)
		} else if r.uint() != 0 {
			r.fail("node %d has a status, but it is not its turn", child.index)
		}
	}
}

func (u *update[B]) cursorIsValid(n *node[B]) bool {
	isChild := func(i uint64) bool {
		_, found := n.placeOf(int32(min(i, MaxNodes)))
		return found || i == 0
	}
	cursor := u.cursor(n)
	if !n.op.isRandom() {
		return isChild(uint64(cursor.child)) && cursor.other == 0
	}
	order := u.order(n)
	for _, child := range order {
		if !isChild(child) {
			return false
		}
	}
	return int(cursor.other) < len(order) && (cursor.child == 0 || uint64(cursor.child) == order[cursor.other])
}
