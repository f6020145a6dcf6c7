package save

import (
	"math"
	"slices"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/wire"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

var imageSections = []section[agent.Image]{
	{func(i *agent.Image) bool { return len(i.Tasks) > 0 }, (*Encoder).tasks, (*Decoder).tasks},
	{func(i *agent.Image) bool { return len(i.Strikes) > 0 }, (*Encoder).strikes, (*Decoder).strikes},
	{func(i *agent.Image) bool { return i.Allocated > 0 || len(i.Given) > 0 }, (*Encoder).audit, (*Decoder).audit},
	{func(i *agent.Image) bool { return i.Pace != agent.Pace{} }, (*Encoder).pace, (*Decoder).pace},
	{func(i *agent.Image) bool { return i.Group != "" || len(i.Claims) > 0 }, (*Encoder).membership, (*Decoder).membership},
	{
		func(i *agent.Image) bool {
			return slices.ContainsFunc(i.Events, func(e agent.Entry) bool { return e.Bytes > 0 })
		},
		func(e *Encoder, i *agent.Image) { e.EventBytes(i.Events) }, func(d *Decoder, i *agent.Image) { d.EventBytes(i.Events) },
	},
}

// Image adds an agent's state.
func (e *Encoder) Image(image *agent.Image) {
	w := &e.Fields
	w.Text(string(image.Engine))
	e.Entries("bb.", image.Board)
	w.Int(len(image.Memory))
	for _, memory := range image.Memory {
		e.memory(memory)
	}
	e.Entries("the event ", image.Events)
	e.Requests(image.Requests)
	writeSections(e, imageSections, image)
}

// Image reads what Encoder.Image added. The result is valid until the next call.
func (d *Decoder) Image() *agent.Image {
	image := &d.image
	*image = agent.Image{Tree: d.Tree, First: d.First, Engine: d.Bytes(), Board: d.appendEntries(image.Board[:0]), Memory: image.Memory[:0]}
	d.fields = d.fields[:0]
	d.Each(func() { image.Memory = append(image.Memory, d.memory()) })
	image.Events, image.Requests = d.Entries(), d.Requests()
	if d.First {
		d.readFirstEnd(image)
	} else {
		readSections(d, imageSections, image)
	}
	return image
}

// readFirstEnd reads the end of an image of version 1: probation, and the tasks that start again.
func (d *Decoder) readFirstEnd(image *agent.Image) {
	d.Each(func() {
		image.Strikes = append(image.Strikes, agent.Strikes{Node: d.Int(engine.MaxNodes), Count: d.Int(maxCount)})
	})
	d.Each(func() { image.Tasks = append(image.Tasks, agent.SavedTask{Path: d.Text()}) })
}

func (e *Encoder) memory(memory agent.Memory) {
	site := e.Program.Sites()[memory.Node]
	e.Fields.Int(memory.Node)
	e.Fields.Bool(memory.Table == nil)
	if memory.Table == nil {
		e.entriesAt(agent.Place{Prefix: "c.mem.", Site: site}, memory.Fields)
	} else {
		e.Value(agent.Place{Name: "c.mem", Site: site}, memory.Table.Value())
	}
}

func (d *Decoder) memory() agent.Memory {
	node, first := d.Int(engine.MaxNodes), len(d.fields)
	if !d.First && d.Bool() {
		d.fields = d.appendEntries(d.fields)
		return agent.Memory{Node: node, Fields: d.fields[first:]}
	}
	table, ok := d.Value().Table()
	if !ok {
		d.Fail(wire.Errorf("a c.mem in it is no table"))
	}
	return agent.Memory{Node: node, Table: table}
}

// Entries adds named values. An error names one by prefix and its name.
func (e *Encoder) Entries(prefix string, entries []agent.Entry) {
	e.entriesAt(agent.Place{Prefix: prefix}, entries)
}

func (e *Encoder) entriesAt(place agent.Place, entries []agent.Entry) {
	e.Fields.Int(len(entries))
	for _, entry := range entries {
		place.Name = entry.Name
		e.Fields.Text(entry.Name)
		e.Value(place, entry.Value)
	}
}

// Entries reads what Encoder.Entries added.
func (d *Decoder) Entries() []agent.Entry { return d.appendEntries(nil) }

func (d *Decoder) appendEntries(entries []agent.Entry) []agent.Entry {
	d.Each(func() { entries = append(entries, agent.Entry{Name: d.key(), Value: d.Value()}) })
	return entries
}

// key reads a text, without an allocation if it is a key of the tree.
func (d *Decoder) key() string {
	name := d.Bytes()
	if d.Program != nil {
		if slot, ok := d.Program.Mod().Slots[string(name)]; ok {
			return slot.Name
		}
	}
	return string(name)
}

// Requests adds requests with their answers.
func (e *Encoder) Requests(requests []agent.SavedRequest) {
	e.Fields.Int(len(requests))
	for _, r := range requests {
		site := e.Program.Sites()[r.Node]
		e.Fields.Int(r.Node, int(r.Status))
		e.Fields.Text(r.Service)
		e.Value(agent.Place{Name: "the request", Site: site}, r.Arg)
		e.Value(agent.Place{Name: "the answer to the request", Site: site}, r.Result)
	}
}

// Requests reads what Encoder.Requests added.
func (d *Decoder) Requests() (requests []agent.SavedRequest) {
	d.Each(func() {
		r := agent.SavedRequest{Node: d.Int(engine.MaxNodes), Status: engine.Status(d.Int(int(engine.Blocked))), Arg: d.Value(), Result: d.Value()}
		if !d.First {
			r.Service = d.Text()
		}
		requests = append(requests, r)
	})
	return requests
}

func (e *Encoder) tasks(image *agent.Image) {
	w := &e.Fields
	w.Int(len(image.Tasks))
	for _, task := range image.Tasks {
		w.Text(task.Path)
		w.Text(task.Event)
		w.Uint(uint64(task.Node), uint64(task.Due), uint64(len(task.Frames)))
		for _, frame := range task.Frames {
			e.frame(e.Program.Sites()[task.Node], frame)
		}
	}
}

// frame adds a digest of the function's file, as a point means nothing in any other text.
func (e *Encoder) frame(site *mod.Site, frame vm.Frame) {
	origin, _ := e.originOf(frame.Function.Function())
	e.Value(agent.Place{Name: "a function", Site: site}, frame.Function)
	e.Fields.Uint(uint64(origin.Text), uint64(frame.Point), uint64(len(frame.Locals)))
	for _, local := range frame.Locals {
		place := agent.Place{Prefix: "the variable ", Name: local.Name, Site: site}
		if local.Name == "" {
			place.Prefix = "a value in use"
		}
		e.Fields.Int(int(local.ID.Role), local.ID.Index)
		e.Value(place, local.Value)
	}
}

// tasks leaves out the frames if anything was lost, so that the tasks start again.
func (d *Decoder) tasks(image *agent.Image) {
	d.Each(func() {
		task := agent.SavedTask{Path: d.Text(), Event: d.Text(), Node: d.Int(engine.MaxNodes), Due: time.Duration(min(d.Uint(), uint64(engine.Never)))}
		whole := d.losses == nil
		d.Each(func() {
			frame, fits := d.frame()
			task.Frames, whole = append(task.Frames, frame), whole && fits
		})
		if !whole {
			task.Frames = nil
		}
		image.Tasks = append(image.Tasks, task)
	})
}

func (d *Decoder) frame() (frame vm.Frame, fits bool) {
	frame.Function = d.plain(d.variable())
	origin, _ := d.originOf(frame.Function.Function())
	fits = d.Uint() == uint64(origin.Text)
	frame.Point = d.Int(math.MaxInt32)
	d.Each(func() {
		id := vm.LocalID{Role: vm.Role(d.Int(int(vm.RoleVarargs))), Index: d.Int(math.MaxInt32)}
		frame.Locals = append(frame.Locals, vm.FrameLocal{ID: id, Value: d.variable()})
	})
	return frame, fits
}

func (e *Encoder) strikes(image *agent.Image) {
	w := &e.Fields
	w.Int(len(image.Strikes))
	for _, s := range image.Strikes {
		w.Int(s.Node, min(s.Count, maxCount), s.Passes, s.Line)
		w.Bool(s.ByClock)
		w.Text(s.Limit)
		w.Text(s.File)
	}
}

// maxCount keeps a counter from overflowing as it goes on.
const maxCount = 1 << 30

func (d *Decoder) strikes(image *agent.Image) {
	d.Each(func() {
		image.Strikes = append(image.Strikes, agent.Strikes{
			Node: d.Int(engine.MaxNodes), Count: d.Int(maxCount), Passes: d.Int(maxCount), Line: d.Int(math.MaxInt32),
			ByClock: d.Bool(), Limit: d.Text(), File: d.Text(),
		})
	})
}

func (e *Encoder) audit(image *agent.Image) {
	e.Fields.Int(image.Allocated)
	e.given(image.Given)
}

func (e *Encoder) given(all []agent.Given) {
	e.Fields.Int(len(all))
	for _, given := range all {
		e.Fields.Text(given.Place)
		e.Fields.Int(given.Bytes)
	}
}

func (d *Decoder) audit(image *agent.Image) {
	image.Allocated, image.Given = d.Int(maxCount/2), d.given()
}

func (d *Decoder) given() (all []agent.Given) {
	d.Each(func() { all = append(all, agent.Given{Place: d.key(), Bytes: d.Int(math.MaxInt32)}) })
	return all
}

func (e *Encoder) pace(image *agent.Image) {
	e.Fields.Uint(uint64(image.Pace.Interval), uint64(image.Pace.Owed))
}

func (d *Decoder) pace(image *agent.Image) {
	read := func() time.Duration { return time.Duration(min(d.Uint(), uint64(engine.Never-1))) }
	image.Pace = agent.Pace{Interval: read(), Owed: read()}
}
