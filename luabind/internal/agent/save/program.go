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

// The first frame of a program's save is the roster: each agent's ID and host object, and the number of
// groups. Each further frame is a part, which lists some agents by their places in the roster and holds
// their images. The groups' parts come first. Each begins with the board, and lists the members that may
// hold tables in common with it. Every other agent has a part to itself, as all have in version 1.

// Program writes every group and agent.
func Program(p *agent.Program, w io.Writer) error {
	if err := p.Ready(); err != nil {
		return err
	}
	agents, groups := p.Agents(), narrow(p, p.SavedGroups())
	out, err := appendRoster(programFormat.Header(), p, agents, len(groups))
	if err != nil {
		return err
	}
	buffered, isWritten := bufio.NewWriter(w), make([]bool, len(agents))
	_, _ = buffered.Write(out) // Flush returns the first error
	for _, g := range groups {
		places := make([]int, len(g.Bound))
		for i, a := range g.Bound {
			places[i], _ = slices.BinarySearchFunc(agents, a.ID(), compareID)
			isWritten[places[i]] = true
		}
		out, err = appendPart(out[:0], p, &g.GroupImage, agents, places)
		if err != nil {
			return fmt.Errorf("the group %q: %w", g.Name, err)
		}
		_, _ = buffered.Write(out)
	}
	for i, a := range agents {
		if isWritten[i] {
			continue
		}
		out, err = appendPart(out[:0], p, nil, agents, []int{i})
		if err != nil {
			return fmt.Errorf("agent %d: %w", a.ID(), err)
		}
		_, _ = buffered.Write(out)
	}
	return buffered.Flush()
}

func compareID(a *agent.Agent, id int) int { return cmp.Compare(a.ID(), id) }

func appendRoster(out []byte, p *agent.Program, agents []*agent.Agent, groups int) ([]byte, error) {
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
	e.Fields.Int(groups)
	return e.AppendFrame(out)
}

// appendPart appends the frame of the agents at the given places. group is nil for an agent's own part.
func appendPart(out []byte, p *agent.Program, group *agent.GroupImage, agents []*agent.Agent, places []int) ([]byte, error) {
	e := Encoder{Scope: scopeOf(p, false)}
	e.Selves = make([]value.Value, 0, len(places))
	if group != nil {
		e.Group(group)
	}
	e.out.Int(len(places))
	e.out.Int(places...)
	var firsts []int // how many values come before those of each member of a group
	for _, place := range places {
		if group != nil {
			firsts = append(firsts, len(e.values))
		}
		image, err := agents[place].Image()
		if err != nil {
			return nil, err
		}
		e.Selves = append(e.Selves, agents[place].Host())
		e.Image(image)
	}
	out, err := e.AppendFrame(out)
	if begun, _ := slices.BinarySearch(firsts, e.refused); err != nil && begun > 0 {
		return nil, fmt.Errorf("agent %d: %w", agents[places[begun-1]].ID(), err)
	}
	return out, err
}

// RestoreProgram makes the program's agents those of a save. A bad save changes nothing.
func RestoreProgram(p *agent.Program, from io.Reader, options Options) (Report, error) {
	r := programRestorer{restorer: restorer{program: p, options: options}}
	var err error
	r.from, err = programFormat.Open(from)
	if err != nil {
		return Report{}, err
	}
	if err := r.readRoster(); err != nil {
		return Report{}, err
	}
	for r.prepared < len(r.roster) || len(r.groups) < r.groupCount {
		if err := r.readPart(); err != nil {
			return Report{}, err
		}
	}
	if err := r.from.End(); err != nil {
		return Report{}, err
	}
	return r.report, p.RestoreAll(r.roster, r.groups, r.lastID, r.origin.nextInLine, options.KeepRequests)
}

type programRestorer struct {
	restorer
	roster                       []agent.Restoration
	groups                       []agent.GroupImage
	lastID, prepared, groupCount int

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
	r.lastID, r.roster = d.Int(math.MaxInt32), make([]agent.Restoration, 0, len(d.values))
	previous := 0
	d.Each(func() {
		id, object, leftOut := d.Int(r.lastID), d.Value(), d.Bool()
		if id <= previous || object.IsVec() {
			d.Fail(wire.Errorf("its list of agents is out of order"))
		}
		previous = id
		at, isOpen := slices.BinarySearchFunc(open, id, compareID)
		if object.IsNil() && isOpen {
			object = open[at].Host()
		}
		if leftOut && object.IsNil() {
			d.Fail(fmt.Errorf("agent %d had a Host, which was not saved; set Options.Codec before saving, or make that agent before restoring", id))
		}
		r.roster = append(r.roster, agent.Member(id, object))
	})
	if !d.First {
		r.groupCount = d.Int(math.MaxInt32)
	}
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
	isGroup := len(r.groups) < r.groupCount
	if len(r.places) > len(r.roster) || !isGroup && len(r.places) != 1 {
		return cmp.Or(frame.Err, wire.Errorf("a part of it holds the wrong number of agents"))
	}
	for _, place := range r.places {
		r.selves = append(r.selves, r.roster[place].Host())
	}
	r.decoder.begin(frame, scopeOf(r.program, r.from.Version == 1, r.selves...))
	if isGroup {
		if err := r.readGroup(); err != nil {
			return err
		}
	}
	for _, place := range r.places {
		member := &r.roster[place]
		if member.IsPrepared() {
			return wire.Errorf("it holds agent %d twice", member.ID())
		}
		err := r.prepare(member)
		if err == nil && isGroup {
			err = member.Bind(r.groups[len(r.groups)-1].Name)
		}
		if err != nil {
			return fmt.Errorf("agent %d: %w", member.ID(), err)
		}
		r.prepared++
	}
	return r.decoder.Finish()
}

func (r *programRestorer) readGroup() error {
	image := r.decoder.Group()
	if count := len(r.groups); count > 0 && r.groups[count-1].Name >= image.Name {
		r.decoder.Fail(wire.Errorf("its groups are out of order"))
	}
	r.groups = append(r.groups, image)
	return r.noteLosses()
}
