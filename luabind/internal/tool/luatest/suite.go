package luatest

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// Options say which file to run, and where its results go.
type Options struct {
	// Folder holds File. Prefix stands before a file's name in errors.
	Folder       fs.FS
	File, Prefix string
	// Mods are applied to every tree that is loaded from a file.
	Mods []source.Mod
	// OpenMod finds a mod by its path from Folder, and Base the tree that a test calls "base".
	OpenMod func(path string) (source.Mod, error)
	Base    func() (Base, error)
	// Print gets each printed line.
	Print func(line string)
	// Result gets each case, with a nil failure if it passed. unchecked is the first error of a leaf that
	// tick or halt returned and the case did not look at, or nil.
	Result func(name string, failure, unchecked *problem.Error)
	// Warn gets each thing that works in a test and would not in a game, once.
	Warn func(*problem.Error)
	// Coverage may be nil.
	Coverage *Coverage
}

// limits are a game's defaults, with longer wall-clock limits so that a busy machine does not fail a test.
func limits() vm.Limits {
	return vm.Limits{WallClock: 2 * time.Second, LoadWallClock: time.Minute}
}

// suite is one test file.
type suite struct {
	Options
	ctx    context.Context
	script *mod.Script

	cases        []testCase
	agentMethods map[string]luahost.Method
	started      bool // the file has run to its end
	used         usage
	hosts        map[*value.Table]bool
	warned       map[problem.Position]bool
	active       []*crowd // those in an update, outermost first

	leafError      *problem.Error  // the latest of the running case
	unchecked      []returnedError // of the running case
	heapAtStart    uint64
	uncheckedBytes int // bytes allocated since the heap was looked at
}

type testCase struct {
	name string
	body value.Value
}

// Run runs a file's cases until ctx ends. The error is for a file that does not load.
func Run(ctx context.Context, options Options) error {
	s := &suite{Options: options, ctx: ctx, agentMethods: agentMethods(), hosts: map[*value.Table]bool{}, warned: map[problem.Position]bool{}, heapAtStart: heapBytes()}
	binding, err := host.NewBinding(nil, nil)
	if err != nil {
		return err
	}
	s.script = mod.NewScript(source.NewFolder(s.Folder, ".", s.Prefix, limits()), binding, limits(), s.Print)
	s.script.Loader.Provide("bt.test", s.module)
	if _, failure := s.script.Run(s.File); failure != nil {
		return failure
	}
	s.started = true
	if s.cases == nil {
		return &problem.Error{File: s.Prefix + s.File, Line: 1, Message: `the file has no test; declare one with require("bt.test").case(name, function)`}
	}
	for _, c := range s.cases {
		if ctx.Err() == nil {
			failure := s.runCase(c)
			s.Result(c.name, failure, s.firstUnchecked())
		}
	}
	return nil
}

func (s *suite) runCase(c testCase) *problem.Error {
	thread := s.script.Thread
	thread.BeginLoad()
	thread.BeginCall()
	s.used, s.leafError, s.unchecked = usage{}, nil, nil
	_, failure := thread.Protect(c.body)
	if failure == nil {
		return nil
	}
	if e := s.leafError; e != nil && (e.File != failure.File || e.Line != failure.Line) && !strings.Contains(failure.Message, e.Message) {
		failure.Message += fmt.Sprintf("; before that, a leaf failed at %s:%d: %s", e.File, e.Line, e.Message)
	}
	return failure
}
