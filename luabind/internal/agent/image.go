package agent

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// Image is an agent's state by name, free of slots and of the platform: what a save holds. Its
// lists are sorted, except Events, which keep their order.
type Image struct {
	Tree uint64 // the Fingerprint of the program that it came from
	// First is set if it comes from a save of version 1.
	First    bool
	Engine   []byte
	Board    []Entry // and after those, as nil, the keys that have a default but were cleared
	Memory   []Memory
	Events   []Entry
	Requests []SavedRequest
	Tasks    []SavedTask
	Strikes  []Strikes
	Group    string
	Claims   []SavedClaim // in the order in which they were taken
	// Allocated and Given are the audit's counts.
	Allocated int
	Given     []Given
	Pace      Pace
}

// Memory is a running leaf's c.mem: a Table, or else the Fields that have slots.
type Memory struct {
	Node   int
	Table  *value.Table
	Fields []Entry
}

// SavedTask is a task that waits. Without Frames it starts again, and only its Path counts.
type SavedTask struct {
	Path   string
	Node   int
	Due    time.Duration
	Event  string
	Frames []vm.Frame
}

// Strikes is a node's probation.
type Strikes struct {
	Node, Count, Passes int
	ByClock             bool
	// Limit is the one that it hit last, at Line of File. File is "" if that is the node's own.
	Limit, File string
	Line        int
}

// Given is how many bytes the game has put in a key or a task.
type Given struct {
	Place string
	Bytes int
}

// Image describes the agent. Its tables are the agent's own, so it is only good until that runs.
func (a *Agent) Image() (*Image, error) {
	if err := a.ready(); err != nil {
		return nil, err
	}
	return a.image(), nil
}

func (a *Agent) image() *Image {
	var waiting pending
	a.listPending(&waiting)
	m := a.program.mod
	image := &Image{Tree: m.Fingerprint, Board: a.Blackboard(), Events: waiting.events, Requests: waiting.requests}
	image.Group, image.Claims = a.Group(), a.appendClaims(nil)
	for _, field := range m.DefaultsOf(a.KindIndex()) {
		if a.GetNamed(field.Name).IsNil() {
			image.Board = append(image.Board, Entry{Name: field.Name})
		}
	}
	image.Engine, _ = m.layout.AppendState(nil, a.tree) // it only refuses the state of another layout
	slices.SortFunc(image.Requests, func(a, b SavedRequest) int { return a.Node - b.Node })
	for i := 0; i < len(m.Sites); i++ {
		site := a.runningSite(m, i)
		if site == nil {
			i = m.layout.Node(i).End - 1
			continue
		}
		if memory, ok := memoryOf(site, &a.self.Slots); ok {
			image.Memory = append(image.Memory, memory)
		}
		if site.IsTask() {
			image.Tasks = append(image.Tasks, a.run(site).saved(site))
		}
	}
	if a.extra != nil {
		a.extra.describeMeter(m, image)
		image.Pace = a.extra.pace
	}
	return image
}

func (r *run) saved(site *mod.Site) SavedTask {
	if !r.isSavable() {
		return SavedTask{Path: site.Path()}
	}
	return SavedTask{site.Path(), site.Index, r.due, r.event, r.task.Frames()}
}

func (e *extraState) describeMeter(m *loadedMod, image *Image) {
	image.Allocated = e.allocated
	for _, place := range slices.Sorted(maps.Keys(e.given)) {
		image.Given = append(image.Given, Given{place, e.given[place]})
	}
	for _, node := range slices.Sorted(maps.Keys(e.faults)) {
		f := e.faults[node]
		if f.strikes == 0 {
			continue
		}
		strikes := Strikes{Node: node, Count: f.strikes, Passes: f.passes, ByClock: f.byClock}
		if f.last != nil {
			strikes.Limit, strikes.File, strikes.Line = f.last.Limit, f.last.File, f.last.Line
		}
		if own, _ := m.Sites[node].Position(); own == strikes.File {
			strikes.File = ""
		}
		image.Strikes = append(image.Strikes, strikes)
	}
}

// memoryOf returns a running site's c.mem, if it has one.
func memoryOf(s *mod.Site, slots *value.Slots) (memory Memory, ok bool) {
	memory.Node = s.Index
	if s.MemFrom == s.MemTo {
		return memory, false
	}
	if s.Mem == nil {
		memory.Table, ok = slots.Get(s.MemFrom).Table()
		return memory, ok
	}
	for field, slot := range s.Mem {
		if v := slots.Get(slot); !v.IsNil() {
			memory.Fields = append(memory.Fields, Entry{Name: field, Value: v})
		}
	}
	slices.SortFunc(memory.Fields, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return memory, true
}

// values gives the values of an image that has no frames, with their places.
func (image *Image) values(m *loadedMod) iter.Seq2[Place, value.Value] {
	var places []Place
	var values []value.Value
	add := func(place Place, v value.Value) { places, values = append(places, place), append(values, v) }
	for _, e := range image.Board {
		add(Place{Prefix: "bb.", Name: e.Name}, e.Value)
	}
	for _, memory := range image.Memory {
		add(Place{Name: "c.mem", Site: m.Sites[memory.Node]}, memory.Table.Value())
		for _, e := range memory.Fields {
			add(Place{"c.mem.", e.Name, m.Sites[memory.Node]}, e.Value)
		}
	}
	for _, e := range image.Events {
		add(Place{Prefix: "the event ", Name: e.Name}, e.Value)
	}
	for _, r := range image.Requests {
		add(Place{Name: "the answer to the request", Site: m.Sites[r.Node]}, r.Result)
	}
	return func(yield func(Place, value.Value) bool) {
		for i := 0; i < len(places) && yield(places[i], values[i]); {
			i++
		}
	}
}
