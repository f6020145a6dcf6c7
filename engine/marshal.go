package engine

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/btlua/btlua/engine/varint"
)

// Version 2 adds the ops from opResumingSequence on, beats and operands. A tree without them has
// the bytes of version 1, and so the same fingerprint as it always had.
var layoutFormat = format{magic: "BTLY", what: "a stored layout", newest: 2}

// hasOperands is added to a stored op if a list of operands follows the node's settings.
const hasOperands = 64

// MarshalBinary stores the tree for DecodeLayout, the same on every platform. A function's kind is
// stored by name, so each name must come from one call of a constructor that takes functions.
func (l *Layout[B]) MarshalBinary() ([]byte, error) {
	functions, version := map[string]*kind[B]{}, uint64(1)
	for i := range l.nodes {
		n := &l.nodes[i]
		if n.op >= opResumingSequence || n.hasBeat() || len(n.operands) > 0 {
			version = 2
		}
		for _, k := range n.kinds() {
			if first, ok := functions[k.name]; ok && first != k && k.structType == nil {
				return nil, fmt.Errorf("the kind %q was made twice and may stand for two functions; reuse one Node, or rename one", k.name)
			}
			functions[k.name] = k
		}
	}
	return seal(l.appendNodes(layoutFormat.open(nil, version)), 0), nil
}

// kinds returns the node's own kind and those of its operands.
func (s *spec[B]) kinds() (kinds []*kind[B]) {
	if s.kind != nil {
		kinds = append(kinds, s.kind)
	}
	for _, o := range s.operands {
		if o.source != nil {
			kinds = append(kinds, o.source)
		}
	}
	return kinds
}

// appendNodes writes the table of kinds, then the nodes in pre-order.
func (l *Layout[B]) appendNodes(out []byte) []byte {
	places := map[string]uint64{} // from 1
	var table []byte
	for i := range l.nodes {
		for _, k := range l.nodes[i].kinds() {
			if places[k.name] == 0 {
				places[k.name] = uint64(len(places) + 1)
				table = varint.AppendText(varint.AppendText(table, k.name), k.shape())
			}
		}
	}
	out = append(varint.Append(out, uint64(len(places))), table...)
	for i := range l.nodes {
		n := &l.nodes[i]
		out = n.appendSettings(varint.Append(out, uint64(n.op)+hasOperands*bit(len(n.operands) > 0), uint64(len(n.children))))
		if len(n.operands) > 0 {
			out = n.appendOperands(out, places)
		}
		if n.kind != nil {
			out = n.kind.appendStruct(varint.Append(out, places[n.kind.name]-1), n.spec.data)
		}
	}
	return out
}

// appendOperands writes for each its option, its constant, and the place of its kind or 0.
func (s *spec[B]) appendOperands(out []byte, places map[string]uint64) []byte {
	out = varint.Append(out, uint64(len(s.operands)))
	for _, o := range s.operands {
		place := uint64(0)
		if o.source != nil {
			place = places[o.source.name]
		}
		out = varint.Append(varint.AppendText(out, o.option), math.Float64bits(o.constant), place)
	}
	return out
}

func (s *settings) appendSettings(out []byte) []byte {
	out = varint.AppendText(varint.AppendText(out, s.name), s.key)
	out = varint.Append(out, uint64(s.times)+1, uint64(s.span), uint64(s.most), uint64(s.stopOn), math.Float64bits(s.amount),
		uint64(s.policy.Success), uint64(s.policy.Failure), uint64(s.policy.Master), bit(s.policy.Retick), uint64(len(s.weights)))
	for _, weight := range s.weights {
		out = varint.Append(out, math.Float64bits(weight))
	}
	return out
}

func readSettings(r *varint.Reader) settings {
	s := settings{
		name: r.Text(), key: r.Text(), times: int(int64(r.UpTo(math.MaxInt32+1)) - 1), span: time.Duration(r.UpTo(math.MaxInt64)), most: time.Duration(r.UpTo(math.MaxInt64)),
		stopOn: Status(r.UpTo(uint64(Blocked))), amount: math.Float64frombits(r.UpTo(math.MaxUint64)),
		policy: Policy{int(r.UpTo(MaxNodes)), int(r.UpTo(MaxNodes)), int(r.UpTo(MaxNodes)), r.UpTo(1) == 1},
	}
	for range r.Count() {
		s.weights = append(s.weights, math.Float64frombits(r.UpTo(math.MaxUint64)))
	}
	return s
}

// DecodeLayout reads what Layout.MarshalBinary stored. The custom kinds come from the given nodes
// and their subtrees, whose own values do not matter; a kind that is not among them is refused by
// name.
func DecodeLayout[B any](data []byte, kinds ...Node[B]) (*Layout[B], error) {
	r, _ := layoutFormat.reader(data)
	d := layoutDecoder[B]{Reader: r}
	known := knownKinds(kinds)
	for range d.Count() {
		name, shape := d.Text(), d.Text()
		example, ok := known[name]
		if !ok {
			d.Failf("it needs the kind %q, which was not given", name)
			break
		}
		if example.shape() != shape || example.refusal != nil {
			d.Failf("the fields of the kind %q have changed since it was stored", name)
		}
		d.kinds = append(d.kinds, example)
	}
	root := d.node(1)
	if err := d.Finish(); err != nil {
		return nil, err
	}
	return Compile(root)
}

func knownKinds[B any](examples []Node[B]) map[string]*kind[B] {
	known, seen := map[string]*kind[B]{}, map[*spec[B]]bool{nil: true}
	for todo := slices.Clone(examples); len(todo) > 0; todo = todo[1:] {
		if s := todo[0].spec; !seen[s] {
			seen[s] = true
			for _, k := range s.kinds() {
				known[k.name] = k
			}
			todo = append(todo, s.children...)
		}
	}
	return known
}

type layoutDecoder[B any] struct {
	*varint.Reader
	kinds []*kind[B]
	nodes int
}

func (d *layoutDecoder[B]) node(depth int) Node[B] {
	d.nodes++
	if d.nodes > MaxNodes || depth > MaxDepth {
		d.Failf("it has more than %d nodes, or is more than %d deep", MaxNodes, MaxDepth)
	}
	code, count, s := d.UpTo(2*hasOperands-1), d.Count(), readSettings(d.Reader)
	o := op(code % hasOperands)
	if o >= opNumber {
		d.Failf("it has a node of an unknown sort")
		return Node[B]{}
	}
	var own spec[B]
	if code >= hasOperands {
		own.operands = d.operands()
	}
	if opTraits[o].custom {
		own.kind = d.kind(d.UpTo(math.MaxUint64), o)
		if own.kind == nil {
			return Node[B]{}
		}
		own.data = own.kind.newData()
		own.kind.readStruct(d.Reader, own.data)
	}
	var children []Node[B]
	for len(children) < count && d.Err == nil {
		children = append(children, d.node(depth+1))
	}
	n := build(o, s, children...)
	n.spec.kind, n.spec.data, n.spec.operands = own.kind, own.data, own.operands
	return n
}

// kind returns an entry of the table of kinds, or nil if it is not one for o.
func (d *layoutDecoder[B]) kind(place uint64, o op) *kind[B] {
	if place >= uint64(len(d.kinds)) || d.kinds[place].op != o {
		d.Failf("a node in it has the kind of another sort of node")
		return nil
	}
	return d.kinds[place]
}

func (d *layoutDecoder[B]) operands() (operands []operand[B]) {
	for left := d.Count(); left > 0 && d.Err == nil; left-- {
		option := d.Text()
		number := Constant[B](math.Float64frombits(d.UpTo(math.MaxUint64)))
		if place := d.UpTo(math.MaxUint64); place > 0 {
			number.source = d.kind(place-1, opNumber)
		}
		operands = append(operands, operand[B]{option, fieldFor(option), number})
	}
	return operands
}
