package save

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/wire"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

var (
	agentFormat   = wire.Format{Magic: "BTSV", What: "the save of an agent", Version: 2}
	programFormat = wire.Format{Magic: "BTSP", What: "the save of a program", Version: 2}
)

// Options say how to restore. luabind.RestoreOptions documents them.
type Options struct{ Migrate, KeepRequests bool }

// Report says what a restore did. luabind.Report documents it.
type Report struct {
	Migrated               bool
	Dropped, Tasks         []string
	AddedMods, RemovedMods []string
}

// Agent saves one agent.
func Agent(a *agent.Agent) ([]byte, error) {
	image, err := a.Image()
	if err != nil {
		return nil, err
	}
	e := Encoder{Scope: scopeOf(a.Program(), false, a.Host())}
	e.origin(0)
	e.Image(image)
	return e.AppendFrame(agentFormat.Header())
}

// Restore replaces an agent's state by a saved one. A bad save changes nothing.
func Restore(a *agent.Agent, saved []byte, options Options) (Report, error) {
	r := restorer{program: a.Program(), options: options}
	var err error
	r.from, err = agentFormat.Open(bytes.NewReader(saved))
	if err != nil {
		return Report{}, err
	}
	frame, err := r.nextFrame()
	if err != nil {
		return Report{}, err
	}
	var restoration agent.Restoration
	r.decoder.begin(frame, scopeOf(r.program, r.from.Version == 1, a.Host()))
	if err := r.checkOrigin(); err != nil {
		return Report{}, err
	}
	if err := cmp.Or(r.prepare(&restoration), r.decoder.Finish(), r.from.End()); err != nil {
		return Report{}, err
	}
	return r.report, a.Restore(&restoration, options.KeepRequests)
}

// restorer reads one save.
type restorer struct {
	program *agent.Program
	options Options
	from    *wire.Stream
	decoder Decoder
	report  Report
	origin  origin
}

func (r *restorer) nextFrame() (*wire.Reader, error) {
	frame, err := r.from.Next()
	if errors.Is(err, io.EOF) {
		return nil, wire.ErrCut
	}
	return frame, err
}

// checkOrigin reads which mods the save had, and refuses another tree unless it may be migrated.
func (r *restorer) checkOrigin() error {
	d, report := &r.decoder, &r.report
	r.origin = d.origin()
	isOther := d.Tree != r.program.Fingerprint()
	if d.Err == nil {
		report.AddedMods, report.RemovedMods = agent.CompareMods(r.origin.mods, r.program.Mods())
	}
	switch {
	case !isOther || r.options.Migrate:
		return d.Err
	case !slices.Equal(r.origin.mods, r.program.Mods()):
		return fmt.Errorf("%w: %s; restore it with Migrate", engine.ErrOtherTree, describeMods(r.origin.mods, report))
	}
	return engine.ErrOtherTree
}

// describeMods says how the mods differ from the saved ones.
func describeMods(saved []string, report *Report) string {
	quoted := func(names []string) (all []string) {
		for _, name := range names {
			all = append(all, strconv.Quote(name))
		}
		return all
	}
	var changes []string
	note := func(names []string, change string) {
		if len(names) == 1 {
			changes = append(changes, fmt.Sprintf("the mod %q was %s", names[0], change))
		} else if len(names) > 1 {
			changes = append(changes, fmt.Sprintf("the mods %s were %s", words.List(quoted(names)), change))
		}
	}
	note(report.AddedMods, "added")
	note(report.RemovedMods, "removed")
	if changes == nil {
		return "its mods were in the order " + strings.Join(quoted(saved), ", ")
	}
	return strings.Join(changes, ", and ")
}

// prepare reads the next image of the frame.
func (r *restorer) prepare(into *agent.Restoration) error {
	image := r.decoder.Image()
	if err := r.noteLosses(); err != nil {
		return err
	}
	losses, err := r.program.Prepare(into, image, r.options.Migrate)
	r.report.Dropped = union(r.report.Dropped, losses.Dropped)
	r.report.Tasks = union(r.report.Tasks, losses.Tasks)
	return err
}

// noteLosses reports what the frame refers to and the program lacks. Only a migration may lose that.
func (r *restorer) noteLosses() error {
	d := &r.decoder
	migrated := d.Tree != r.program.Fingerprint()
	switch {
	case d.Err != nil:
		return d.Err
	case !migrated && d.Lost != nil:
		return wire.Errorf("it holds %s, which this program does not have", d.Lost[0])
	}
	r.report.Migrated = r.report.Migrated || migrated
	r.report.Dropped = union(r.report.Dropped, d.Lost, d.Changed)
	return nil
}

func union(sorted []string, lists ...[]string) []string {
	for _, list := range lists {
		for _, item := range list {
			if i, found := slices.BinarySearch(sorted, item); !found {
				sorted = slices.Insert(sorted, i, item)
			}
		}
	}
	return sorted
}

func scopeOf(p *agent.Program, first bool, selves ...value.Value) Scope {
	return Scope{First: first, Program: p, Objects: hostCodec{p}, Selves: selves}
}

// hostCodec is Options.Codec as Objects.
type hostCodec struct{ program *agent.Program }

var errNoCodec = errors.New("it holds an object of the game, and Options.Codec is not set")

func (c hostCodec) Encode(object value.Value) ([]byte, error) {
	codec := c.program.Options().Codec
	if codec == nil {
		return nil, errNoCodec
	}
	return codec.Encode(object.GoValue())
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
