package record

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/save"
	"github.com/btlua/btlua/luabind/internal/agent/wire"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

var format = wire.Format{Magic: "BTRC", What: "a recording", Version: 2}

// maxCharge keeps a sum of steps within 32 bits. No limit is higher.
const maxCharge = 1 << 30

// header is the first frame, as JSON. The modules' constants follow it as values, in this order.
type header struct {
	File, Prefix       string
	Limits             vm.Limits
	Isolate, Interpret bool
	Inputs, Services   []string
	Nodes              []nodeKind
	Modules            []module
}

type nodeKind struct {
	Name          string
	Children      tree.Shape
	Reads, Writes []string
	Options       []mod.NodeOption
}

type module struct {
	Name                 string
	Functions, Constants []string
}

// step is a Record as it is stored: with marks in place of its effects and blackboard.
type step struct {
	agent.Record
	marks []mark
}

func encodeStep(e *save.Encoder, s step) {
	w := &e.Fields
	w.Uint(uint64(s.Kind), uint64(s.Agent), uint64(s.Tripped), uint64(len(s.Log)))
	for _, entry := range s.Log {
		w.Int(int(entry.Kind), int(entry.Op), max(entry.Number, 0), int(entry.Reason), len(entry.Values))
		for _, v := range entry.Values {
			e.Value(agent.Place{Prefix: "what the game gave as ", Name: entry.Name}, v)
		}
		w.Text(entry.Name)
		w.Text(entry.Err)
		w.Text(entry.Limit)
		w.Bool(entry.IsMethod)
		w.Int(min(entry.Charged.Steps, maxCharge), entry.Charged.Bytes)
	}
	w.Int(len(s.marks))
	for _, m := range s.marks {
		w.Uint(uint64(m.sum))
		w.Text(m.text)
	}
	switch s.Kind {
	case agent.RecordLoad:
		w.Int(len(s.Files))
		for _, name := range slices.Sorted(maps.Keys(s.Files)) {
			w.Text(name)
			w.Text(string(s.Files[name]))
		}
	case agent.RecordSpawn:
		w.Uint(s.Seed)
		w.Text(s.Name)
		w.Text(s.Group)
		e.Value(agent.Place{Name: "the host object"}, s.Value)
	case agent.RecordInput:
		w.Text(s.Name)
		e.Value(agent.Place{Prefix: "bb.", Name: s.Name}, s.Value)
	case agent.RecordUpdate:
		w.Uint(uint64(s.Dt), uint64(s.Status))
		e.Entries("the event ", s.Events)
		e.Requests(s.Answers)
		e.EventBytes(s.Events)
	case agent.RecordHalt:
		w.Int(int(s.Reason))
	case agent.RecordRestore:
		w.Bool(s.KeepRequests)
		e.Value(agent.Place{Name: "the host object"}, s.Value)
		e.Image(s.Image)
	case agent.RecordBecome, agent.RecordJoin, agent.RecordShared:
		w.Text(s.Name)
		w.Text(s.Group)
		e.Value(agent.Place{Prefix: "c.shared.", Name: s.Name}, s.Value)
	case agent.RecordGroup:
		e.Group(s.Shared)
		w.Int(len(s.Members))
		for _, member := range s.Members {
			w.Int(member.ID)
			e.Image(member.Image)
		}
	}
}

func decodeStep(d *save.Decoder) (s step, err error) {
	s.Kind, s.Agent, s.Tripped = agent.RecordKind(d.Int(int(agent.RecordGroup))), d.Int(math.MaxInt32), int64(min(d.Uint(), math.MaxInt64/vm.StepsPerInstruction))
	if d.First {
		s.Tripped *= vm.StepsPerInstruction
	}
	d.Each(func() {
		entry := agent.LogEntry{
			Kind: agent.LogKind(d.Int(int(agent.LogService))), Op: host.Op(d.Int(int(host.OpCall))),
			Number: d.Int(math.MaxInt32), Reason: engine.Reason(d.Int(int(engine.HaltBecome))),
		}
		for n := d.Int(math.MaxInt32); n > 0 && d.Err == nil; n-- {
			entry.Values = append(entry.Values, d.Value())
		}
		entry.Name, entry.Err, entry.Limit, entry.IsMethod = d.Text(), d.Text(), d.Text(), d.Bool()
		entry.Charged = agent.Charge{Steps: d.Int(maxCharge), Bytes: d.Int(math.MaxInt32)}
		s.Log = append(s.Log, entry)
	})
	d.Each(func() { s.marks = append(s.marks, mark{sum: uint32(d.Uint()), text: d.Text()}) })
	switch s.Kind {
	case agent.RecordLoad:
		s.Files = map[string][]byte{}
		d.Each(func() {
			name := d.Text()
			s.Files[name] = []byte(d.Text())
		})
	case agent.RecordSpawn:
		s.Seed, s.Value = d.Uint(), d.Value()
		if !d.First {
			s.Name, s.Group = d.Text(), d.Text()
		}
	case agent.RecordInput:
		s.Name, s.Value = d.Text(), d.Value()
	case agent.RecordUpdate:
		s.Dt, s.Status = time.Duration(d.Uint()), engine.Status(d.Int(int(engine.Blocked)))
		s.Events, s.Answers = d.Entries(), d.Requests()
		if !d.First {
			d.EventBytes(s.Events)
		}
	case agent.RecordHalt:
		s.Reason = max(engine.HaltLowerPriority, engine.Reason(d.Int(int(engine.HaltBecome))))
	case agent.RecordRestore:
		s.KeepRequests, s.Value, s.Image = d.Bool(), d.Value(), d.Image()
	case agent.RecordBecome, agent.RecordJoin, agent.RecordShared:
		s.Name, s.Group, s.Value = d.Text(), d.Text(), d.Value()
	case agent.RecordGroup:
		shared := d.Group()
		s.Shared = &shared
		d.Each(func() {
			id, image := d.Int(math.MaxInt32), *d.Image()
			image.Board, image.Memory = slices.Clone(image.Board), slices.Clone(image.Memory) // the next image reuses them
			s.Members = append(s.Members, agent.RecordedMember{ID: id, Image: &image})
		})
	}
	return s, d.Finish()
}
