package save

import (
	"fmt"
	"math"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/wire"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Image adds an agent's state.
func (e *Encoder) Image(image *agent.Image) {
	w := &e.Fields
	w.Text(string(image.Engine))
	e.Entries("bb.", image.Board)
	w.Int(len(image.Memory))
	for _, memory := range image.Memory {
		w.Int(memory.Node)
		e.Value("c.mem of "+e.Program.Sites()[memory.Node].Path(), value.FromLua(memory.Table))
	}
	e.Entries("the event ", image.Events)
	e.Requests(image.Requests)
	w.Int(len(image.Strikes))
	for _, strikes := range image.Strikes {
		w.Int(strikes.Node, strikes.Count)
	}
	w.Int(len(image.Tasks))
	for _, task := range image.Tasks {
		w.Text(task)
	}
}

// Image reads what Encoder.Image added.
func (d *Decoder) Image() *agent.Image {
	image := &agent.Image{Tree: d.Tree, Engine: []byte(d.Text()), Board: d.Entries()}
	d.Each(func() {
		node := d.Int(engine.MaxNodes)
		table, ok := d.Value().Table()
		if !ok {
			d.Fail(wire.Errorf("a c.mem in it is no table"))
		}
		image.Memory = append(image.Memory, agent.Memory{Node: node, Table: table})
	})
	image.Events, image.Requests = d.Entries(), d.Requests()
	d.Each(func() {
		image.Strikes = append(image.Strikes, agent.Strikes{Node: d.Int(engine.MaxNodes), Count: d.Int(math.MaxInt32)})
	})
	d.Each(func() { image.Tasks = append(image.Tasks, d.Text()) })
	return image
}

// Entries adds named values. An error names one by prefix and its name.
func (e *Encoder) Entries(prefix string, entries []agent.Entry) {
	e.Fields.Int(len(entries))
	for _, entry := range entries {
		e.Fields.Text(entry.Name)
		e.Value(prefix+entry.Name, entry.Value)
	}
}

// Entries reads what Encoder.Entries added.
func (d *Decoder) Entries() (entries []agent.Entry) {
	d.Each(func() { entries = append(entries, agent.Entry{Name: d.Text(), Value: d.Value()}) })
	return entries
}

// Requests adds requests with their answers.
func (e *Encoder) Requests(requests []agent.SavedRequest) {
	e.Fields.Int(len(requests))
	for _, r := range requests {
		e.Fields.Int(r.Node, int(r.Status))
		place := fmt.Sprint("the request of ", e.Program.Sites()[r.Node].Path())
		e.Value(place, r.Arg)
		e.Value(place, r.Result)
	}
}

// Requests reads what Encoder.Requests added.
func (d *Decoder) Requests() (requests []agent.SavedRequest) {
	d.Each(func() {
		requests = append(requests, agent.SavedRequest{
			Node: d.Int(engine.MaxNodes), Status: engine.Status(d.Int(int(engine.Blocked))), Arg: d.Value(), Result: d.Value(),
		})
	})
	return requests
}
