package play

import (
	"errors"
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent/core"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// maxWordings is how many different messages are shown for one line of one node.
const maxWordings = 3

// tally counts the scripts' errors over all agents and updates, so that each is shown once.
type tally struct {
	total  int
	fresh  []*core.Error
	places []*place
	byNode map[placeKey]*place
}

type placeKey struct {
	file, path string
	line       int
}

type place struct {
	placeKey
	shown  []*core.Error
	hidden int
}

// note is a listener of the program.
func (t *tally) note(e core.Event) {
	if e.Kind != core.Failed {
		return
	}
	t.total++
	key := placeKey{e.Err.File, e.Err.Path, e.Err.Line}
	p := t.byNode[key]
	if p == nil {
		if p = (&place{placeKey: key}); t.byNode == nil {
			t.byNode = map[placeKey]*place{}
		}
		t.byNode[key], t.places = p, append(t.places, p)
	}
	isSame := func(shown *core.Error) bool { return shown.Message == e.Err.Message }
	if len(p.shown) == maxWordings || len(p.shown) > 0 && e.Err.Repeats > 0 || slices.ContainsFunc(p.shown, isSame) {
		p.hidden++
		return
	}
	p.shown, t.fresh = append(p.shown, e.Err), append(t.fresh, e.Err)
}

// has reports whether an error at the line of err was noted already.
func (t *tally) has(err error) bool {
	var e *core.Error
	return errors.As(err, &e) && slices.ContainsFunc(t.places, func(p *place) bool { return p.file == e.File && p.line == e.Line })
}

// takeFresh returns the errors that have not been shown yet.
func (t *tally) takeFresh() []*core.Error {
	fresh := t.fresh
	t.fresh = nil
	return fresh
}

// takeRepeats returns how often each place failed unseen, and forgets the places.
func (t *tally) takeRepeats() (counts []*core.Error) {
	for _, p := range t.places {
		if p.hidden > 0 {
			counts = append(counts, &core.Error{File: p.file, Line: p.line, Path: p.path, Message: "this failed " + words.Count(p.hidden, "more time")})
		}
	}
	t.places, t.byNode = nil, nil
	return counts
}
