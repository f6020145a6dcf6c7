package save

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/wire"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

var (
	agentFormat   = wire.Format{Magic: "BTSV", What: "the save of an agent", Version: 1}
	programFormat = wire.Format{Magic: "BTSP", What: "the save of a program", Version: 1}
)

// Options say how to restore. luabind.RestoreOptions documents them.
type Options struct{ Migrate, KeepRequests bool }

// Report says what a restore did. luabind.Report documents it.
type Report struct {
	Migrated       bool
	Dropped, Tasks []string
}

// Agent saves one agent.
func Agent(a *agent.Agent) ([]byte, error) { return appendAgent(agentFormat.Header(), a) }

func appendAgent(out []byte, a *agent.Agent) ([]byte, error) {
	image, err := a.Image()
	if err != nil {
		return nil, err
	}
	e := Encoder{Scope: scopeOf(a.Program(), a.Host())}
	e.Image(image)
	return e.AppendFrame(out)
}

// AppendFrame appends all that was added as one frame.
func (e *Encoder) AppendFrame(out []byte) ([]byte, error) {
	body, err := e.Body()
	if err != nil {
		return nil, err
	}
	return wire.AppendFrame(out, body)
}

// Restore replaces an agent's state by a saved one. A bad save changes nothing.
func Restore(a *agent.Agent, saved []byte, options Options) (report Report, err error) {
	r, err := agentFormat.Open(bytes.NewReader(saved))
	if err != nil {
		return report, err
	}
	restoration, err := prepare(r, scopeOf(a.Program(), a.Host()), options, &report)
	if err == nil {
		err = atEnd(r)
	}
	if err != nil {
		return Report{}, err
	}
	return report, a.Restore(restoration, options.KeepRequests)
}

func nextFrame(r *bufio.Reader) (*wire.Reader, error) {
	frame, err := wire.ReadFrame(r)
	if errors.Is(err, io.EOF) {
		return nil, wire.ErrCut
	}
	return frame, err
}

func atEnd(r *bufio.Reader) error {
	if _, err := r.Peek(1); !errors.Is(err, io.EOF) {
		return wire.Errorf("it goes on after its end")
	}
	return nil
}

func prepare(r *bufio.Reader, scope Scope, options Options, report *Report) (*agent.Restoration, error) {
	frame, err := nextFrame(r)
	if err != nil {
		return nil, err
	}
	d := NewDecoder(frame, scope)
	image, migrated := d.Image(), d.Tree != scope.Program.Fingerprint()
	switch {
	case migrated && !options.Migrate:
		return nil, engine.ErrOtherTree
	case d.Finish() != nil:
		return nil, d.Err
	case !migrated && d.Lost != nil:
		return nil, wire.Errorf("it holds %s, which this program does not have", d.Lost[0])
	}
	restoration, err := scope.Program.Prepare(image, options.Migrate)
	if err != nil {
		return nil, err
	}
	report.Migrated = report.Migrated || migrated
	report.Dropped = union(report.Dropped, slices.Concat(d.Lost, restoration.Dropped))
	if !migrated {
		report.Tasks = union(report.Tasks, image.Tasks)
	}
	return restoration, nil
}

func union(sorted, more []string) []string {
	for _, item := range more {
		if i, found := slices.BinarySearch(sorted, item); !found {
			sorted = slices.Insert(sorted, i, item)
		}
	}
	return sorted
}

// Program writes every agent: a frame of their IDs and host objects, then a frame for each.
func Program(p *agent.Program, w io.Writer) error {
	if err := p.Ready(); err != nil {
		return err
	}
	agents := p.Agents()
	roster := Encoder{Scope: scopeOf(p, value.Value{})}
	roster.Fields.Int(p.LastID(), len(agents))
	for _, a := range agents {
		roster.Fields.Int(a.ID())
		object := a.Host()
		leftOut := p.Options().Codec == nil && object.Kind() >= value.KindTable
		roster.Fields.Bool(leftOut)
		if leftOut {
			object = value.Value{}
		}
		roster.Value(fmt.Sprint("the host object of agent ", a.ID()), object)
	}
	out, err := roster.AppendFrame(programFormat.Header())
	buffered := bufio.NewWriter(w)
	for i := 0; err == nil; i++ {
		if _, err := buffered.Write(out); err != nil || i == len(agents) {
			return buffered.Flush()
		}
		if out, err = appendAgent(out[:0], agents[i]); err != nil {
			err = fmt.Errorf("agent %d: %w", agents[i].ID(), err)
		}
	}
	return err
}

// RestoreProgram makes the program's agents those of a save. A bad save changes nothing.
func RestoreProgram(p *agent.Program, from io.Reader, options Options) (report Report, err error) {
	r, err := programFormat.Open(from)
	if err != nil {
		return report, err
	}
	frame, err := nextFrame(r)
	if err != nil {
		return report, err
	}
	lastID, roster, err := readRoster(NewDecoder(frame, scopeOf(p, value.Value{})))
	if err != nil {
		return report, err
	}
	for i, entry := range roster {
		if roster[i].State, err = prepare(r, scopeOf(p, entry.Host), options, &report); err != nil {
			return Report{}, fmt.Errorf("agent %d: %w", entry.ID, err)
		}
	}
	if err := atEnd(r); err != nil {
		return Report{}, err
	}
	return report, p.RestoreAll(roster, lastID, options.KeepRequests)
}

// readRoster reads the list of agents. One that was saved without a host object takes that of the open
// agent with its ID.
func readRoster(d *Decoder) (lastID int, roster []agent.Member, err error) {
	hosts := map[int]value.Value{}
	for _, a := range d.Program.Agents() {
		hosts[a.ID()] = a.Host()
	}
	lastID, previous := d.Int(math.MaxInt32), 0
	d.Each(func() {
		member, leftOut := agent.Member{ID: d.Int(lastID), Host: d.Value()}, d.Bool()
		if _, isVec := member.Host.Vec(); member.ID <= previous || isVec {
			d.Fail(wire.Errorf("its list of agents is out of order"))
		}
		previous = member.ID
		if member.Host.IsNil() {
			member.Host = hosts[member.ID]
		}
		if leftOut && member.Host.IsNil() {
			d.Fail(fmt.Errorf("agent %d had a Host, which was not saved; set Options.Codec before saving, or make that agent before restoring", member.ID))
		}
		roster = append(roster, member)
	})
	return lastID, roster, d.Finish()
}

func scopeOf(p *agent.Program, self value.Value) Scope {
	return Scope{Program: p, Objects: hostCodec{p}, Self: self}
}

// hostCodec is Options.Codec as Objects.
type hostCodec struct{ program *agent.Program }

var errNoCodec = errors.New("it holds an object of the game, and Options.Codec is not set")

func (c hostCodec) Encode(object value.Value) ([]byte, error) {
	codec := c.program.Options().Codec
	if codec == nil {
		return nil, errNoCodec
	}
	return codec.Encode(object.Boxed().(value.HostObject).GoValue())
}

func (c hostCodec) Decode(data []byte) (value.Value, error) {
	codec := c.program.Options().Codec
	if codec == nil {
		return value.Value{}, errNoCodec
	}
	object, err := codec.Decode(data)
	if err != nil {
		return value.Value{}, fmt.Errorf("an object of the game: %w", err)
	}
	return c.program.Binding().Import(object)
}
