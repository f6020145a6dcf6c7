package check

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/game"
	"github.com/btlua/btlua/stdlib"
)

// The codes of this package's problems. They never change meaning.
const (
	codeNeverWritten    = "BT301"
	codeConditionWrites = "BT302"
	codeConditionDraws  = "BT303"
	codeFrozenWrite     = "BT304"
	codeUndefinedGlobal = "BT305"
	codeMissingField    = "BT306"
	codeBareTest        = "BT307"
	codeUnreachable     = "BT308"
	codeNotInTask       = "BT309"
	codeUnknownMember   = "BT310"
	codeReadOnlyMember  = "BT311"
	codeUnknownService  = "BT312"
	codeNodeInLeaf      = "BT313"
	codeWrongResult     = "BT314"
	codeConditionAlters = "BT315"
	codeAgainstDefault  = "BT316"
	codeStraySeparator  = "BT317"
	codeModConflict     = "BT330"
	codeUnusedState     = "BT318"
	codeNoShared        = "BT319"
	codeUnknownKind     = "BT320"
	codeSurplusArgument = "BT321"
)

// The codes of load problems that get special care here.
const (
	loadRaised        = "BT203"
	loadUnknownKind   = "BT209"
	loadUnknownMember = "BT213"
)

// Mod is a tree's file, and the game that it is checked against.
type Mod struct {
	FS   fs.FS
	File string
	// Options load it. Their Prefix stands before each file's name.
	Options agent.Options
	// Game is nil if there is no description.
	Game *game.Description
}

// Problem is one finding, as the JSON report has it.
type Problem struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Code string `json:"code"`
	// Severity is "error" for what is certain to fail, and "warning" for a likely mistake.
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Fix      string `json:"fix"`
	Path     string `json:"path"`
	Source   string `json:"source"`
	// Mod is set if there are mods.
	Mod string `json:"mod,omitempty"`
}

// Report is the result of a check.
type Report struct {
	File     string    `json:"file"`
	Problems []Problem `json:"problems"`
	// Contract is nil if the file did not run to its end.
	Contract *Contract `json:"contract"`
	// Mods is nil if there are none.
	Mods *Stack `json:"mods,omitempty"`
}

// Examine loads a mod as far as it goes. The error is for options that make no sense.
func (m Mod) Examine() (*agent.Program, problem.List, error) {
	m.Options.Limits.LoadWallClock = -1 // a busy machine must not change the result
	program, err := agent.Examine(m.FS, m.File, m.Options)
	var faults problem.List
	if errors.As(err, &faults) {
		err = nil
	}
	return program, faults, err
}

// LacksModule reports whether loading ends at a require.
func (m Mod) LacksModule() bool {
	_, faults, _ := m.Examine()
	return slices.ContainsFunc(faults, func(e *problem.Error) bool { return e.Code == source.CodeRequire })
}

// Drawable reports whether a tree is whole in spite of its faults: they are all about kinds of
// node that only the game knows.
func Drawable(faults problem.List) bool {
	return !slices.ContainsFunc(faults, func(e *problem.Error) bool { return e.Code != loadUnknownKind })
}

// Check reports every problem of a mod, in the order of files and lines.
func Check(m Mod) (*Report, error) {
	program, faults, err := m.Examine()
	if err != nil {
		return nil, err
	}
	c := newChecker(m, program)
	for _, fault := range faults {
		c.addLoadError(fault)
	}
	report := &Report{File: m.Options.Prefix + m.File}
	if program != nil {
		report.Contract = contractOf(program)
		report.Mods = c.checkMods()
		c.checkSyntax()
		c.checkLeaves()
		c.checkReach(program.Sites()[0])
		c.checkStates()
	}
	slices.SortStableFunc(c.problems, func(a, b Problem) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	report.Problems = c.problems
	return report, nil
}

// checker collects the problems of one mod.
type checker struct {
	mod      Mod
	program  *agent.Program // nil if the file did not run to its end
	sources  *sources
	faulty   map[*tree.Node]bool // nodes with a load error, which are taken to give any status
	seen     map[problemKey]bool
	problems []Problem
}

// problemKey identifies a problem, so that one in a node or function that is used in several places is reported
// once.
type problemKey struct {
	problem.Position
	code, subject string
}

func newChecker(m Mod, program *agent.Program) *checker {
	return &checker{
		mod: m, program: program, sources: newSources(m, program),
		faulty: map[*tree.Node]bool{}, seen: map[problemKey]bool{}, problems: []Problem{},
	}
}

// addLoadError adds a problem that loading found.
func (c *checker) addLoadError(e *problem.Error) {
	at := problem.Position{File: e.File, Line: e.Line}
	if e.Path != "" && c.program != nil {
		site := c.program.Sites()[e.Node]
		c.faulty[site.Source], at = true, outsideLibrary(site, at)
	}
	for _, frame := range e.Traceback {
		if inLibrary(at.File) {
			at = problem.Position{File: frame.File, Line: frame.Line}
		}
	}
	message, fix := c.splitFix(e)
	c.problems = append(c.problems, Problem{at.File, at.Line, e.Code, "error", message, fix, e.Path, c.sources.line(at), e.Mod})
}

// report adds a problem, unless it is known or the source says to ignore it. s is nil if it concerns no node.
// explain returns the message and the fix.
func (c *checker) report(s *mod.Site, at problem.Position, code, subject string, explain func() (message, fix string)) {
	at = outsideLibrary(s, at)
	id := problemKey{at, code, subject}
	if c.seen[id] {
		return
	}
	c.seen[id] = true
	if c.sources.ignores(at, code) {
		return
	}
	severity := "error"
	switch code {
	case codeNeverWritten, codeBareTest, codeUnreachable, codeUnknownService, codeNodeInLeaf, codeConditionAlters, codeAgainstDefault,
		codeStraySeparator, codeUnusedState, codeSurplusArgument, codeModConflict:
		severity = "warning"
	}
	message, fix := explain()
	found := Problem{File: at.File, Line: at.Line, Code: code, Severity: severity, Message: message, Fix: fix, Source: c.sources.line(at), Mod: c.program.ModOf(at.File)}
	if s != nil {
		found.Path = s.Path()
	}
	c.problems = append(c.problems, found)
}

func positionOf(s *mod.Site) problem.Position {
	return problem.Position{File: s.Source.File, Line: s.Source.Line}
}

func inLibrary(file string) bool { return strings.HasPrefix(file, stdlib.Prefix) }

// outsideLibrary moves a place out of the standard library, to the nearest line that the modder wrote.
func outsideLibrary(s *mod.Site, at problem.Position) problem.Position {
	for ; s != nil && inLibrary(at.File); s = s.Parent {
		at = positionOf(s)
	}
	return at
}
