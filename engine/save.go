package engine

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/btlua/btlua/engine/varint"
)

// ErrOtherTree is the error for a save that another layout made.
var ErrOtherTree = errors.New("the save is from another tree, or another version of this one; migrate it")

// Version 2 adds the name of the agent's kind, for a layout whose root is Kinds.
var stateFormat = format{magic: "BTST", what: "a saved agent", newest: 2}

// AppendState appends an agent to out in a form that does not depend on the platform. The same
// state gives the same bytes. It must not be called during the agent's update.
func (l *Layout[B]) AppendState(out []byte, s State) ([]byte, error) {
	if !l.owns(&s) {
		return out, l.misfit(s)
	}
	start, u, t := len(out), l.open(&s, *new(B)), l.treeOf(s)
	hasKinds := l.nodes[0].op == opKinds
	out = varint.Append(stateFormat.open(out, 1+bit(hasKinds)), l.fingerprint, uint64(s.Now()), u.header().seed)
	if hasKinds {
		out = varint.AppendText(out, t.root.name)
	}
	out = t.appendLasting(out, s)
	for _, n := range t.kept {
		out = varint.Append(out, s.Data[n.lasting])
		if n.op == opCondition {
			out = varint.Append(out, s.Data[n.lasting+1])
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
		out = varint.Append(out, uint64(u.cursor(n).child), uint64(u.cursor(n).other))
		words = words[1:]
	}
	if n.authored != nil {
		out = n.kind.appendStruct(out, words)
	} else {
		out = varint.Append(out, words...)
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
// Under Kinds, the agent gets the kind with the name that it had, or else the first.
func (l *Layout[B]) MigrateState(s State, saved []byte) (dropped []string, err error) {
	return l.load(s, saved, true)
}

func (l *Layout[B]) load(s State, saved []byte, migrate bool) ([]string, error) {
	if !l.holds(&s) {
		return nil, l.misfit(s)
	}
	r, version := stateFormat.reader(saved)
	if r.UpTo(math.MaxUint64) != l.fingerprint && r.Err == nil && !migrate {
		return nil, ErrOtherTree
	}
	loaded := l.NewState(0)
	u := l.open(&loaded, *new(B))
	u.header().now, u.header().seed = time.Duration(r.UpTo(uint64(Never-1))), r.UpTo(math.MaxUint64)
	var dropped []string
	if version >= 2 {
		name := r.Text()
		if root := l.nodes[0].byName[name]; root != nil && l.nodes[0].op == opKinds {
			l.setKind(loaded, int(root.place))
		} else if !migrate || name != l.nodes[0].name {
			dropped = append(dropped, fmt.Sprintf("kind %q", name))
		}
	}
	t := l.treeOf(loaded)
	dropped = append(dropped, t.readLasting(r, loaded, migrate)...)
	if migrate {
		r.Rest = nil
	} else {
		if dropped != nil {
			r.Failf("the tree has no %s", dropped[0])
		}
		u.readReadings(r, t)
		u.readRun(r, u.node(0), true)
	}
	if err := r.Finish(); err != nil {
		return nil, err
	}
	copy(s.Statuses, loaded.Statuses)
	copy(s.Data, loaded.Data)
	return dropped, nil
}

func (u *update[B]) readReadings(r *varint.Reader, t *tree[B]) {
	for _, n := range t.kept {
		*u.word(n.lasting) = r.UpTo(math.MaxInt64)
		if n.op == opCondition {
			*u.word(n.lasting + 1) = r.UpTo(uint64(Broken))
		} else if !u.isPlaceIn(n, *u.word(n.lasting)) {
			r.Failf("node %d has an impossible place to resume at", n.index)
		}
	}
	for k := range u.layout.observers {
		*u.lastReading(int32(k)) = uint8(r.UpTo(1))
	}
}

// readRun accepts only states from which every later update is well defined.
func (u *update[B]) readRun(r *varint.Reader, n *node[B], keepsResult bool) {
	status := Status(r.UpTo(math.MaxUint8))
	running := status == Running || status == Running|flagLetGo && n.op == opWhen
	if running && n.fact || !running && (status > Blocked || status != 0 && !keepsResult) {
		r.Failf("node %d has an impossible status", n.index)
	}
	*u.status(n) = status
	if !running || r.Err != nil {
		return
	}
	words := u.runData(n)
	if opTraits[n.op].cursor {
		*u.cursor(n) = cursor{int32(r.UpTo(MaxNodes)), int32(r.UpTo(MaxNodes))}
		words = words[1:]
	}
	if n.authored != nil {
		n.kind.readStruct(r, words)
	} else {
		for k := range words {
			words[k] = r.UpTo(math.MaxInt64 - 1)
		}
	}
	for k := range n.operands {
		if n.dynamic && n.operands[k].check(u.operandValue(n, k)) != "" {
			r.Failf("node %d has an impossible %s", n.index, n.operands[k].option)
		}
	}
	if opTraits[n.op].cursor && !u.cursorIsValid(n) {
		r.Failf("node %d has an impossible cursor", n.index)
	}
	for _, child := range n.children {
		if u.hasTurn(child) {
			u.readRun(r, child, n.op == opParallel)
		} else if r.UpTo(math.MaxUint64) != 0 {
			r.Failf("node %d has a status, but it is not its turn", child.index)
		}
	}
}

// isPlaceIn reports whether a cursor of n can hold index: 0, or a child that can run.
func (u *update[B]) isPlaceIn(n *node[B], index uint64) bool {
	if index == 0 || index >= uint64(n.end) {
		return index == 0
	}
	child := u.node(int32(index))
	return child.parent == n && !child.op.isTransition()
}

func (u *update[B]) cursorIsValid(n *node[B]) bool {
	cursor := u.cursor(n)
	if n.op == opKinds && cursor.child != n.children[*u.word(kindWord)].index {
		return false
	}
	if !n.op.isRandom() {
		return u.isPlaceIn(n, uint64(cursor.child)) && cursor.other == 0
	}
	order := u.order(n)
	for _, child := range order {
		if !u.isPlaceIn(n, child) {
			return false
		}
	}
	return int(cursor.other) < len(order) && (cursor.child == 0 || uint64(cursor.child) == order[cursor.other])
}
