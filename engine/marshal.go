package engine

import (
	"fmt"
	"math"
	"slices"
)

var layoutFormat = format{magic: "BTLY", what: "a stored layout", version: 1}

// MarshalBinary stores the tree for DecodeLayout, the same on every platform. A function's kind
// is stored by name, so each name must come from one call of Action, Condition, Sensor or On.
func (l *Layout[B]) MarshalBinary() ([]byte, error) {
	functions := map[string]*kind[B]{}
	for _, n := range l.nodes {
		if k := n.kind; k != nil && k.structType == nil {
			if first, ok := functions[k.name]; ok && first != k {
				return nil, fmt.Errorf("the kind %q was made twice and may stand for two functions; reuse one Node, or rename one", k.name)
			}
			functions[k.name] = k
		}
	}
	return seal(l.appendNodes(layoutFormat.open(nil)), 0), nil
}

// appendNodes writes the table of kinds, then the nodes in pre-order.
func (l *Layout[B]) appendNodes(out []byte) []byte {
	places := map[string]uint64{}
	var table []byte
	for _, n := range l.nodes {
		if k := n.kind; k != nil && places[k.name] == 0 {
			places[k.name] = uint64(len(places) + 1)
			table = appendString(appendString(table, k.name), k.shape())
		}
	}
	out = append(appendUints(out, uint64(len(places))), table...)
	for _, n := range l.nodes {
		out = n.appendSettings(appendUints(out, uint64(n.op), uint64(len(n.children))))
		if n.kind != nil {
			out = n.kind.appendStruct(appendUints(out, places[n.kind.name]-1), n.spec.data)
		}
	}
	return out
}

func (s *settings) appendSettings(out []byte) []byte {
	out = appendString(appendString(out, s.name), s.key)
	out = appendUints(out, uint64(s.times)+1, uint64(s.span), uint64(s.most), uint64(s.stopOn), math.Float64bits(s.chance),
		uint64(s.policy.Success), uint64(s.policy.Failure), uint64(s.policy.Master), bit(s.policy.Retick), uint64(len(s.weights)))
	for _, weight := range s.weights {
		out = appendUints(out, math.Float64bits(weight))
	}
	return out
}

func readSettings(r *reader) settings {
	s := settings{
		name: r.string(), key: r.string(), times: int(int64(r.upTo(math.MaxInt32+1)) - 1), span: r.time(), most: r.time(),
		stopOn: Status(r.upTo(uint64(Blocked))), chance: math.Float64frombits(r.uint()),
		policy: Policy{int(r.upTo(MaxNodes)), int(r.upTo(MaxNodes)), int(r.upTo(MaxNodes)), r.upTo(1) == 1},
	}
	for range r.count() {
		s.weights = append(s.weights, math.Float64frombits(r.uint()))
	}
	return s
}

// DecodeLayout reads what Layout.MarshalBinary stored. The custom kinds come from the given nodes
// and their subtrees, whose own values do not matter; a kind that is not among them is refused by
// name.
func DecodeLayout[B any](data []byte, kinds ...Node[B]) (*Layout[B], error) {
	d := layoutDecoder[B]{reader: layoutFormat.reader(data)}
	known := knownKinds(kinds)
	for range d.count() {
		name, shape := d.string(), d.string()
		example, ok := known[name]
		if !ok {
			d.fail("it needs the kind %q, which was not given", name)
			break
		}
		if example.kind.shape() != shape || example.kind.refusal != nil {
			d.fail("the fields of the kind %q have changed since it was stored", name)
		}
		d.kinds = append(d.kinds, example)
	}
	root := d.node(1)
	if err := d.finish(); err != nil {
		return nil, err
	}
	return Compile(root)
}

func knownKinds[B any](examples []Node[B]) map[string]*spec[B] {
	known, seen := map[string]*spec[B]{}, map[*spec[B]]bool{nil: true}
	for todo := slices.Clone(examples); len(todo) > 0; todo = todo[1:] {
		if s := todo[0].spec; !seen[s] {
			seen[s] = true
			if s.kind != nil {
				known[s.kind.name] = s
			}
			todo = append(todo, s.children...)
		}
	}
	return known
}

type layoutDecoder[B any] struct {
	*reader
	kinds []*spec[B]
	nodes int
}

func (d *layoutDecoder[B]) node(depth int) Node[B] {
	if d.nodes++; d.nodes > MaxNodes || depth > MaxDepth {
		d.fail("it has more than %d nodes, or is more than %d deep", MaxNodes, MaxDepth)
	}
	o, count, s := op(d.upTo(uint64(opCount-1))), d.count(), readSettings(d.reader)
	var custom spec[B]
	if opTraits[o].custom {
		place := d.uint()
		if place >= uint64(len(d.kinds)) || d.kinds[place].op != o {
			d.fail("a %s in it has the kind of another sort of node", opTraits[o].name)
			return Node[B]{}
		}
		custom.kind, custom.data = d.kinds[place].kind, make([]uint64, len(d.kinds[place].data))
		custom.kind.readStruct(d.reader, custom.data)
	}
	var children []Node[B]
	for len(children) < count && d.err == nil {
		children = append(children, d.node(depth+1))
	}
	n := build(o, s, children...)
	n.spec.kind, n.spec.data = custom.kind, custom.data
	return n
}
