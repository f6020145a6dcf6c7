package vm

import "github.com/btlua/btlua/luabind/internal/lua/value"

// keptCopies bounds the memory that a Copier keeps after Reset.
const keptCopies = 1024

// Copier copies values deeply. It keeps order, and the cycles and sharing among all that it has
// copied since Reset. The zero Copier copies an agent's state: its tables with their metatables, its
// closures and their cells. What is frozen stays as it is, and so do objects.
type Copier struct {
	// Env knows which functions are frozen. It may be nil.
	Env *Env
	// Literal copies plain data, such as what is written in a tree: every table, even a frozen one,
	// but no metatable and no function.
	Literal bool
	// Replace, if it is set, is asked first what stands for a value that is Mutable.
	Replace func(Value) (Value, bool)

	copies  map[Value]Value
	pending []copyJob
	bytes   int
}

// copyJob is a copy that is still empty.
type copyJob struct{ from, to Value }

// Copy returns a Literal copy of v, and about what it costs.
func Copy(v Value) (copied Value, bytes int) {
	c := Copier{Literal: true}
	copied = c.Copy(v)
	return copied, c.bytes
}

// Copy returns what stands for v. It is not borrowed.
func (c *Copier) Copy(v Value) Value {
	copied := c.stand(v.Keep())
	for len(c.pending) > 0 {
		last := len(c.pending) - 1
		job := c.pending[last]
		c.pending[last], c.pending = copyJob{}, c.pending[:last]
		c.fill(job.to, job.from)
	}
	return copied
}

// Bytes returns about what the copies since Reset cost.
func (c *Copier) Bytes() int { return c.bytes }

// Reset forgets what has been copied.
func (c *Copier) Reset() {
	if len(c.copies) > keptCopies {
		c.copies, c.pending = nil, nil
	}
	clear(c.copies)
	c.bytes = 0
}

// stand returns what stands for v, which may still be empty.
func (c *Copier) stand(v Value) Value {
	if !v.Mutable() || c.Replace == nil && c.keeps(v) {
		return v
	}
	copied, known := c.copies[v]
	if known {
		return copied
	}
	if c.Replace != nil {
		copied, known = c.Replace(v)
	}
	switch {
	case known:
	case c.keeps(v):
		copied = v
	default:
		copied = c.emptyLike(v)
		c.pending = append(c.pending, copyJob{v, copied})
	}
	if c.copies == nil {
		c.copies = map[Value]Value{}
	}
	c.copies[v] = copied
	return copied
}

func (c *Copier) keeps(v Value) bool {
	if c.Literal {
		return !v.IsTable()
	}
	return v.IsHost() || v.Kind() == value.KindObject || c.Env.shares(v)
}

func (c *Copier) emptyLike(v Value) Value {
	if table, ok := v.Table(); ok {
		c.bytes += table.Size()
		return value.NewTableLike(table).Value()
	}
	if fn := v.Function(); fn != nil {
		c.bytes += FunctionBytes + UpvalueBytes*len(fn.Upvalues)
		return value.NewFunction(CodeOf(fn), len(fn.Upvalues)).Value()
	}
	c.bytes += CellBytes
	return new(value.Cell).Value()
}

func (c *Copier) fill(to, from Value) {
	switch from.Kind() {
	case value.KindCell:
		to.AsCell().Held = c.stand(from.AsCell().Held)
	case value.KindFunction:
		for i, upvalue := range from.AsFunction().Upvalues {
			to.AsFunction().Upvalues[i] = c.stand(upvalue)
		}
	default:
		bare := *from.AsTable()
		bare.SetMetatable(nil)
		to.AsTable().CopyFrom(&bare, c.stand)
		meta := from.AsTable().Metatable()
		if !c.Literal {
			meta, _ = c.stand(meta.Value()).Table()
		}
		to.AsTable().SetMetatable(meta)
	}
}
