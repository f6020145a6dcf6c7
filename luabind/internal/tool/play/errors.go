package play

import (
	"errors"
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// maxMessages is how many different messages are shown for one line of one node.
const maxMessages = 3

// errorCounter counts the scripts' errors over all agents and updates, so that each is shown once.
type errorCounter struct {
	total   int
	unshown []*problem.Error
	sites   []*errorSite
	byNode  map[siteKey]*errorSite
}

type siteKey struct {
	file, path string
	line       int
}

type errorSite struct {
	siteKey
	shown  []*problem.Error
	hidden int
}

// observe counts an error, and queues it to be shown unless it repeats an earlier one.
func (c *errorCounter) observe(e agent.Event) {
	if e.Kind != agent.Failed {
		return
	}
	c.total++
	key := siteKey{e.Err.File, e.Err.Path, e.Err.Line}
	p := c.byNode[key]
	if p == nil {
		p = &errorSite{siteKey: key}
		if c.byNode == nil {
			c.byNode = map[siteKey]*errorSite{}
		}
		c.byNode[key], c.sites = p, append(c.sites, p)
	}
	isSame := func(shown *problem.Error) bool { return shown.Message == e.Err.Message }
	if len(p.shown) == maxMessages || len(p.shown) > 0 && e.Err.Repeats > 0 || slices.ContainsFunc(p.shown, isSame) {
		p.hidden++
		return
	}
	p.shown, c.unshown = append(p.shown, e.Err), append(c.unshown, e.Err)
}

// has reports whether an error at the line of err was noted already.
func (c *errorCounter) has(err error) bool {
	var e *problem.Error
	return errors.As(err, &e) && slices.ContainsFunc(c.sites, func(p *errorSite) bool { return p.file == e.File && p.line == e.Line })
}

// takeUnshown returns the errors that have not been shown yet.
func (c *errorCounter) takeUnshown() []*problem.Error {
	unshown := c.unshown
	c.unshown = nil
	return unshown
}

// takeRepeats returns a line for each site with errors that were not shown, and resets the counts.
func (c *errorCounter) takeRepeats() (counts []*problem.Error) {
	for _, p := range c.sites {
		if p.hidden > 0 {
			counts = append(counts, &problem.Error{File: p.file, Line: p.line, Path: p.path, Message: "this failed " + words.Count(p.hidden, "more time")})
		}
	}
	c.sites, c.byNode = nil, nil
	return counts
}
