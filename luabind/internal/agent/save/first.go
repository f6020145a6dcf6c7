package save

import (
	"math"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// writeFirstTable writes a table as version 1 did, for the digests of its recordings. That version
// kept the holes at the end of a sparse list, and the fields that a list took in.
func (e *Encoder) writeFirstTable(c value.Contents) {
	sparse := slices.ContainsFunc(c.Fields, func(field value.Pair) bool {
		index, isNumber := field.Key.Number()
		return field.Key.IsNil() || isNumber && index >= 1 && index < 1<<26 && index == math.Floor(index)
	})
	e.Inexact = e.Inexact || sparse || c.Skipped > 0 || len(c.Fields) > value.MaxSharedKeys || slices.ContainsFunc(c.Items, value.Value.IsNil)
	e.out.Bool(sparse)
	e.out.Int(len(c.Items))
	e.writeAll(c.Items)
	e.writePairs(c.Fields)
	e.write(c.Metatable.Value())
}

// readFirstEnd reads the end of an image of version 1: probation, and the tasks that start again.
func (d *Decoder) readFirstEnd(image *agent.Image) {
	d.Each(func() {
		image.Strikes = append(image.Strikes, agent.Strikes{Node: d.Int(engine.MaxNodes), Count: d.Int(math.MaxInt32)})
	})
	d.Each(func() { image.Tasks = append(image.Tasks, agent.SavedTask{Path: d.Text()}) })
}
