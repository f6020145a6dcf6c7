package sim

// Unit is a generational handle. It stays harmless after its unit has died or left the zone.
type Unit struct {
	Index uint32 // in the component arrays
	// Generation tells apart the units that have had the index. No two units of a war have the same
	// one, even in different zones, so it is also the unit's agent ID.
	Generation uint32
}

// free is the generation of an index that no unit has.
const free = 0

// Components holds one array for each property of a unit. Only a World changes them.
type Components struct {
	Generation []uint32
	Kind       []Kind
	Team       []uint8
	Position   []Point
	Goal       []Point // where its squad's march ends
	Vitals     []vitals
	Order      []order
	Near       []bool
	Unused     []uint32 // the free indices
}

type vitals struct {
	HP, Blows int32
	ReadyAt   int32 // the frame of its next blow
	Promoted  bool  // it becomes a veteran in the next Act
}

// order lasts until the unit gets another.
type order struct {
	Activity Activity
	Place    Point
	Target   Unit
}

// body is one unit's entry in each array.
type body struct {
	Generation uint32
	Kind       Kind
	Team       uint8
	Position   Point
	Goal       Point
	Vitals     vitals
	Order      order
	Near       bool
}

func (c *Components) insert(b body) Unit {
	if len(c.Unused) == 0 {
		c.Unused = append(c.Unused, uint32(len(c.Generation)))
		c.Generation, c.Kind, c.Team = append(c.Generation, free), append(c.Kind, 0), append(c.Team, 0)
		c.Position, c.Goal = append(c.Position, Point{}), append(c.Goal, Point{})
		c.Vitals, c.Order, c.Near = append(c.Vitals, vitals{}), append(c.Order, order{}), append(c.Near, false)
	}
	last := len(c.Unused) - 1
	i := c.Unused[last]
	c.Unused = c.Unused[:last]
	c.Generation[i], c.Kind[i], c.Team[i], c.Position[i], c.Goal[i] = b.Generation, b.Kind, b.Team, b.Position, b.Goal
	c.Vitals[i], c.Order[i], c.Near[i] = b.Vitals, b.Order, b.Near
	return Unit{i, b.Generation}
}

func (c *Components) body(i uint32) body {
	return body{c.Generation[i], c.Kind[i], c.Team[i], c.Position[i], c.Goal[i], c.Vitals[i], c.Order[i], c.Near[i]}
}

func (c *Components) delete(u Unit) {
	c.Generation[u.Index] = free
	c.Unused = append(c.Unused, u.Index)
}

func (c *Components) alive(u Unit) bool {
	return uint64(u.Index) < uint64(len(c.Generation)) && c.Generation[u.Index] == u.Generation && u.Generation != free
}
