package save

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/wire"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

var groupFormat = wire.Format{Magic: "BTSG", What: "the save of a group's board", Version: 1}

// Group saves one group's board.
func Group(g agent.Group) ([]byte, error) {
	image, err := g.Image()
	if err != nil {
		return nil, err
	}
	e := Encoder{Scope: scopeOf(g.Program(), false, value.Value{})}
	e.origin(0)
	e.Group(&image)
	return e.AppendFrame(groupFormat.Header())
}

// RestoreGroup replaces a group's board by a saved one. A bad save changes nothing.
func RestoreGroup(g agent.Group, saved []byte, options Options) (Report, error) {
	r := restorer{program: g.Program(), options: options}
	var err error
	r.from, err = groupFormat.Open(bytes.NewReader(saved))
	if err != nil {
		return Report{}, err
	}
	frame, err := r.nextFrame()
	if err != nil {
		return Report{}, err
	}
	r.decoder.begin(frame, scopeOf(r.program, false, value.Value{}))
	if err := r.checkOrigin(); err != nil {
		return Report{}, err
	}
	image := r.decoder.Group()
	image.IsPreset = true
	if err := cmp.Or(r.noteLosses(), r.decoder.Finish(), r.from.End()); err != nil {
		return Report{}, err
	}
	return r.report, g.Restore(&image)
}

// largeGroup is the size from which a group might not fit in one frame.
const largeGroup = 1024

// narrow leaves in each large group only the members that do hold a table or a closure in common with
// the board or with another member. The rest can have frames of their own.
func narrow(p *agent.Program, groups []agent.SavedGroup) []agent.SavedGroup {
	for i, g := range groups {
		if g.Size >= largeGroup {
			groups[i].Bound = sharers(p, &g)
		}
	}
	return slices.DeleteFunc(groups, func(g agent.SavedGroup) bool { return len(g.Board)+len(g.Bound) == 0 && !g.IsPreset })
}

// sharers lets one Encoder reach the board and then each member. An object that it has numbered already
// when it comes to a member is held in common with the owner of that number.
func sharers(p *agent.Program, g *agent.SavedGroup) (found []*agent.Agent) {
	shares := make([]bool, len(g.Bound))
	starts := make([]int, 0, len(g.Bound)) // the first number of each member
	e := Encoder{Scope: scopeOf(p, false)}
	e.Group(&g.GroupImage)
	e.reachedAgain = func(number int) {
		current := len(starts) - 1
		if number >= starts[current] {
			return
		}
		shares[current] = true
		if after, _ := slices.BinarySearch(starts, number+1); after > 0 {
			shares[after-1] = true
		}
	}
	for _, a := range g.Bound {
		image, err := a.Image()
		if err != nil {
			return g.Bound // writing it fails too, and says why
		}
		starts = append(starts, len(e.objects))
		e.Image(image)
		e.Fields.Bytes, e.values, e.places = e.Fields.Bytes[:0], e.values[:0], e.places[:0]
	}
	for i, a := range g.Bound {
		if shares[i] {
			found = append(found, a)
		}
	}
	return found
}

// Group adds a group's board.
func (e *Encoder) Group(image *agent.GroupImage) {
	e.Fields.Text(image.Name)
	e.Fields.Bool(image.IsPreset)
	e.Entries("c.shared.", image.Board)
	e.Fields.Uint(uint64(image.Allocated), uint64(image.Unspread))
	e.given(image.Given)
}

// Group reads what Encoder.Group added.
func (d *Decoder) Group() agent.GroupImage {
	image := agent.GroupImage{Name: d.Text(), IsPreset: d.Bool(), Board: d.Entries(), Allocated: d.Int(maxCount / 2)}
	image.Unspread, image.Given = int64(min(d.Uint(), math.MaxInt64/2)), d.given()
	if err := image.Check(); err != nil {
		d.Fail(err)
	}
	return image
}

func (e *Encoder) membership(image *agent.Image) {
	e.Fields.Text(image.Group)
	e.Fields.Int(len(image.Claims))
	for _, claim := range image.Claims {
		e.Fields.Int(claim.Node)
		e.Value(agent.Place{Name: "the claim", Site: e.Program.Sites()[claim.Node]}, claim.Key)
	}
}

func (d *Decoder) membership(image *agent.Image) {
	image.Group = d.Text()
	d.Each(func() {
		image.Claims = append(image.Claims, agent.SavedClaim{Node: d.Int(engine.MaxNodes), Key: d.Value()})
	})
}

// EventBytes adds what each event counts against its receiver.
func (e *Encoder) EventBytes(events []agent.Entry) {
	for _, event := range events {
		e.Fields.Int(event.Bytes)
	}
}

// EventBytes reads what Encoder.EventBytes added. The sum is bounded as in a mailbox.
func (d *Decoder) EventBytes(events []agent.Entry) {
	left := maxCount
	for i := range events {
		events[i].Bytes = d.Int(left)
		left -= events[i].Bytes
	}
}
