package agent

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// This file saves, restores and migrates groups.

// GroupImage is a group's board by name, as an Image is an agent.
type GroupImage struct {
	Name     string
	Board    []Entry // and after those, as nil, the keys that have a default but were cleared
	IsPreset bool
	// The audit's counts.
	Allocated int
	Unspread  int64
	Given     []Given
}

func (b *board) image(m *loadedMod, name string) GroupImage {
	image := GroupImage{Name: name, Board: b.entries(m), Allocated: b.allocated, Unspread: b.unspread}
	for _, field := range m.SharedDefaults {
		if b.get(m, field.Name).IsNil() {
			image.Board = append(image.Board, Entry{Name: field.Name})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(b.given)) {
		image.Given = append(image.Given, Given{key, b.given[key]})
	}
	return image
}

func (g *group) image(m *loadedMod) GroupImage {
	image := g.board.image(m, g.name)
	image.IsPreset = g.isPreset
	return image
}

// Image describes the board. Its tables are the group's own, so it is only good until an update.
func (g Group) Image() (GroupImage, error) {
	return g.board().image(g.program.mod, g.name), g.program.Ready()
}

// SavedGroup is a group's board, and the members that may hold tables in common with it.
type SavedGroup struct {
	GroupImage
	Bound []*Agent
	Size  int // of the whole group
}

// SavedGroups returns the groups that a save of the program must hold, by name.
func (p *Program) SavedGroups() (saved []SavedGroup) {
	for _, g := range p.sortedGroups() {
		s := SavedGroup{GroupImage: g.image(p.mod), Bound: p.boundIn(g), Size: g.size}
		if len(s.Board)+len(s.Bound) > 0 || s.IsPreset {
			saved = append(saved, s)
		}
	}
	return saved
}

// boundIn returns the bound members of a group, without listing a group that can have none.
func (p *Program) boundIn(g *group) (bound []*Agent) {
	if p.hasBound {
		_, bound = g.list(p)
	}
	return bound
}

// Check refuses an image that no program would have written.
func (image *GroupImage) Check() error {
	if err := checkGroupName(image.Name); err != nil {
		return fmt.Errorf("%w: %w", engine.ErrFormat, err)
	}
	return nil
}

// install lays an image over the defaults, and takes its tables.
func (g *group) install(m *loadedMod, image *GroupImage) {
	b := &g.board
	b.reset(m)
	for _, e := range image.Board {
		b.set(m, e.Name, e.Value)
	}
	b.allocated, b.unspread = image.Allocated, image.Unspread
	for _, given := range image.Given {
		if b.given == nil {
			b.given = map[string]int{}
		}
		b.given[given.Place] = given.Bytes
	}
	g.isPreset = image.IsPreset && g.size == 0
	g.wakeWatchers(1<<64 - 1)
}

// Restore replaces the board. A group without members keeps it only if the image IsPreset.
func (g Group) Restore(image *GroupImage) error {
	p := g.program
	if err := errors.Join(p.Ready(), checkGroupName(g.name)); err != nil {
		return err
	}
	restored := p.groupNamed(g.name)
	restored.install(p.mod, image)
	p.writeGroup(restored, nil)
	p.dropIfEmpty(restored)
	return nil
}

// restoreGroups gives the groups their saved boards, once the agents are in them. The others start afresh.
func (p *Program) restoreGroups(images []GroupImage) {
	for _, g := range p.groupList {
		g.install(p.mod, &GroupImage{})
	}
	for i := range images {
		p.groupNamed(images[i].Name).install(p.mod, &images[i])
	}
	p.finishGroups()
}

// finishGroups tells the journal of every group after a restore of the program, and drops the empty ones.
func (p *Program) finishGroups() {
	if p.options.Journal != nil {
		for _, name := range slices.Sorted(maps.Keys(p.groups)) {
			p.writeGroup(p.groups[name], p.boundIn(p.groups[name]))
		}
	}
	for _, g := range slices.Backward(p.groupList) {
		p.dropIfEmpty(g)
	}
}

// writeGroup records a board together with members, so that a replay has the tables that they hold in common.
func (p *Program) writeGroup(g *group, members []*Agent) {
	if p.options.Journal == nil {
		return
	}
	image := g.image(p.mod)
	r := &Record{Kind: RecordGroup, Shared: &image}
	for _, a := range members {
		r.Members = append(r.Members, RecordedMember{a.ID(), a.recordedImage()})
	}
	p.write(r, nil)
}

// membership is an agent's place in its group, as a snapshot or a restore brings it.
type membership struct {
	group  string
	claims []SavedClaim
	// isBound says that it may hold tables in common with its group, whatever its kind.
	isBound bool
}

// setMembership makes the agent a member of a group that holds exactly the given claims.
func (a *Agent) setMembership(s *membership) {
	a.moveTo(s.group)
	a.setBound(s.isBound || a.kind().UsesGroup())
	if !a.isBound() {
		return
	}
	for _, saved := range s.claims {
		a.take(saved)
	}
}

// moveTo lets go of the agent's claims, and puts it in a group.
func (a *Agent) moveTo(group string) {
	a.dropClaims()
	if group != a.Group() {
		a.leaveGroup()
		a.enterGroup(group)
	}
}

// Bind says that r holds tables in common with the named group. It refuses an agent of another.
func (r *Restoration) Bind(group string) error {
	if r.rareParts().membership.group != group {
		return fmt.Errorf("%w: it is stored with a group that it is not in", engine.ErrFormat)
	}
	r.rare.membership.isBound = true
	return nil
}

func (r *Restoration) restoreClaims(claims []SavedClaim) error {
	if len(claims) > maxClaims {
		return errMisplaced
	}
	for i, saved := range claims {
		site := r.runningSite(r.mod, saved.Node)
		_, isKey := keyFor(saved.Key)
		isRepeated := slices.ContainsFunc(claims[:i], func(earlier SavedClaim) bool { return earlier.Node == saved.Node })
		if site == nil || site.Kind != tree.KindClaim || !isKey || isRepeated {
			return errMisplaced
		}
		r.rareParts().membership.claims = append(r.rare.membership.claims, saved)
	}
	return nil
}

// migrateBoards moves the groups' boards to the mod that a reload has adopted. It returns for each group
// the transplant that its bound members must use too, and notes the keys that are lost.
func (p *Program) migrateBoards(old *loadedMod, dropped map[string]bool) map[*group]*transplant {
	transplants := map[*group]*transplant{}
	for _, g := range p.groupList {
		image, t := g.image(old), newTransplant(old, p.mod, p.binding)
		var kept []Entry
		for _, e := range image.Board {
			if v, lost := t.move("c.shared.", e); lost != "" {
				dropped[lost] = true
			} else {
				kept = append(kept, Entry{Name: e.Name, Value: v})
			}
		}
		image.Board, g.watches, transplants[g] = kept, nil, t
		g.install(p.mod, &image)
	}
	return transplants
}

func sizeOf(m *loadedMod, v value.Value) int {
	sizer := vm.NewSizer(m.Env)
	sizer.Add(v)
	return sizer.Bytes()
}

// recordedBoard returns the keys by which a replay checks a bound agent. Other members may change its
// tables before the record is written, so those are copies. The board's plain values come with them.
func (a *Agent) recordedBoard() []Entry {
	m, entries := a.program.mod, a.Blackboard()
	copier := vm.Copier{Env: m.Env, Replace: func(v value.Value) (value.Value, bool) { return v, v.IsFunction() && !m.Frozen }}
	for i, e := range entries {
		entries[i].Value = copier.Copy(e.Value)
	}
	for _, e := range a.group().board.entries(m) {
		if !e.Value.Mutable() {
			entries = append(entries, Entry{Name: SharedPrefix + e.Name, Value: e.Value})
		}
	}
	return entries
}

// SharedPrefix marks a key of c.shared in Record.Board.
const SharedPrefix = "c.shared."
