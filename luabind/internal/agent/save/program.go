package save

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/wire"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// The first frame of a program's save is the roster: each agent's ID and host object. Each further frame
// is a part, which lists some members by their places in the roster and holds their images. Agents that
// hold tables in common must be in one part. In version 1, each agent has a frame, in order.

// Program writes every agent.
func Program(p *agent.Program, w io.Writer) error {
	if err := p.Ready(); err != nil {
		return err
	}
	agents := p.Agents()
	out, err := appendRoster(programFormat.Header(), p, agents)
	buffered := bufio.NewWriter(w)
	for i := 0; err == nil; i++ {
		if _, err := buffered.Write(out); err != nil || i == len(agents) {
			return buffered.Flush()
		}
		if out, err = appendPart(out[:0], agents, []int{i}); err != nil {
			err = fmt.Errorf("agent %d: %w", agents[i].ID(), err)
		}
	}
	return err
}

func appendRoster(out []byte, p *agent.Program, agents []*agent.Agent) ([]byte, error) {
	e := Encoder{Scope: scopeOf(p, false, value.Value{})}
	e.origin(p.NextInLine())
	e.Fields.Int(p.LastID(), len(agents))
	hasCodec := p.Options().Codec != nil
	for _, a := range agents {
		e.Fields.Int(a.ID())
		object := a.Host()
		_, isHandle := object.Handle()
		leftOut := !hasCodec && object.Mutable() && !isHandle
		e.Fields.Bool(leftOut)
		if leftOut {
			object = value.Value{}
		}
		e.Value(agent.Place{Prefix: "the host object of agent ", Name: strconv.Itoa(a.ID())}, object)
	}
	return e.AppendFrame(out)
}

// appendPart appends the frame of the agents at the given places.
func appendPart(out []byte, agents []*agent.Agent, places []int) ([]byte, error) {
	e := Encoder{Scope: scopeOf(agents[places[0]].Program(), false)}
	e.out.Int(len(places))
	e.out.Int(places...)
	for _, place := range places {
		image, err := agents[place].Image()
		if err != nil {
			return nil, err
		}
		e.Selves = append(e.Selves, agents[place].Host())
		e.Image(image)
	}
	return e.AppendFrame(out)
}

// RestoreProgram makes the program's agents those of a save. A bad save changes nothing.
func RestoreProgram(p *agent.Program, from io.Reader, options Options) (Report, error) {
	r := programRestorer{restorer: restorer{program: p, options: options}}
	var err error
	if r.from, err = programFormat.Open(from); err != nil {
		return Report{}, err
	}
	if err := r.readRoster(); err != nil {
		return Report{}, err
	}
	for r.prepared < len(r.roster) {
		if err := r.readPart(); err != nil {
			return Report{}, err
		}
	}
	if err := r.from.End(); err != nil {
		return Report{}, err
	}
	return r.report, p.RestoreAll(r.roster, r.lastID, r.origin.nextInLine, options.KeepRequests)
}

type programRestorer struct {
	restorer
	roster           []agent.Restoration
	lastID, prepared int

	// Of the part that is being read.
	places []int
	selves []value.Value
}

// readRoster gives a member that was saved without a host object that of the open agent with its ID.
func (r *programRestorer) readRoster() error {
	frame, err := r.nextFrame()
	if err != nil {
		return err
	}
	d, open := &r.decoder, r.program.Agents()
	d.begin(frame, scopeOf(r.program, r.from.Version == 1, value.Value{}))
	if err := r.checkOrigin(); err != nil {
		return err
	}
	slices.SortFunc(open, func(a, b *agent.Agent) int { return cmp.Compare(a.ID(), b.ID()) })
	r.lastID, r.roster = d.Int(math.MaxInt32), make([]agent.Restoration, 0, len(d.values))
	previous := 0
	d.Each(func() {
		id, object, leftOut := d.Int(r.lastID), d.Value(), d.Bool()
		if id <= previous || object.IsVec() {
			d.Fail(wire.Errorf("its list of agents is out of order"))
		}
		previous = id
		at, isOpen := slices.BinarySearchFunc(open, id, func(a *agent.Agent, id int) int { return cmp.Compare(a.ID(), id) })
		if object.IsNil() && isOpen {
			object = open[at].Host()
		}
		if leftOut && object.IsNil() {
			d.Fail(fmt.Errorf("agent %d had a Host, which was not saved; set Options.Codec before saving, or make that agent before restoring", id))
		}
		r.roster = append(r.roster, agent.Member(id, object))
	})
	d.values = nil
	return d.Finish()
}

func (r *programRestorer) readPart() error {
	frame, err := r.nextFrame()
	if err != nil {
		return err
	}
	r.places, r.selves = r.places[:0], r.selves[:0]
	if r.from.Version == 1 {
		r.places = append(r.places, r.prepared)
	} else {
		frame.Each(func() { r.places = append(r.places, frame.Int(len(r.roster)-1)) })
	}
	for _, place := range r.places {
		r.selves = append(r.selves, r.roster[place].Host())
	}
	r.decoder.begin(frame, scopeOf(r.program, r.from.Version == 1, r.selves...))
	for _, place := range r.places {
		member := &r.roster[place]
		if member.IsPrepared() {
			return wire.Errorf("it holds agent %d twice", member.ID())
		}
		if err := r.prepare(member); err != nil {
			return fmt.Errorf("agent %d: %w", member.ID(), err)
		}
		r.prepared++
	}
	return r.decoder.Finish()
}
