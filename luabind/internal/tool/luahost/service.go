package luahost

import (
	"errors"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Service reads a table { start = function(req), cancel = function(req, why) }.
func Service(h Host, given tree.Option) (agent.Service, error) {
	what := "services." + given.Name
	t, err := Record(given.Value, what, "start", "cancel")
	if err != nil {
		return agent.Service{}, err
	}
	s := &service{host: h, start: Field(t, "start"), cancel: Field(t, "cancel"), open: map[*agent.Request]*lua.LTable{}}
	if s.start.Type() != lua.LTFunction {
		return agent.Service{}, Wrong(s.start, what+".start", "a function")
	}
	return agent.Service{Start: s.begin, Cancel: s.end}, Function(s.cancel, what+".cancel")
}

// service panics with its Lua's errors, which core turns into errors of the node that asked.
type service struct {
	host          Host
	start, cancel lua.LValue
	open          map[*agent.Request]*lua.LTable
}

// begin makes req a plain table, so that a service can keep notes in it.
func (s *service) begin(r *agent.Request) {
	arg, err := s.host.Export(r.Arg())
	if err != nil {
		panic(err)
	}
	req := sandbox.NewTable(0, 3)
	sandbox.Set(req, lua.LString("arg"), arg)
	sandbox.Set(req, lua.LString("agent"), s.host.Agent(r.Agent()))
	sandbox.Set(req, lua.LString("finish"), tree.GoFunction(func(L *lua.LState) int {
		if L.Get(1) != req {
			sandbox.Raisef(L, "call it with a colon, as in req:finish(bt.SUCCESS)")
		}
		L.Push(lua.LBool(s.finish(L, r)))
		return 1
	}))
	s.open[r] = req
	if err := s.host.Hook(s.start, req); err != nil {
		delete(s.open, r)
		panic(err)
	}
}

// finish reports whether the result was in time.
func (s *service) finish(L *lua.LState, r *agent.Request) bool {
	status, ok := value.FromLua(L.Get(2)).Status()
	if !ok || status == engine.Running {
		sandbox.Raise(L, Wrong(L.Get(2), "the status of a request", "bt.SUCCESS, bt.FAILURE or bt.BLOCKED"))
	}
	result, err := s.host.Import(L.Get(3))
	Must(L, err)
	delete(s.open, r)
	return !errors.Is(r.Finish(status, result), agent.ErrRequestOver)
}

func (s *service) end(r *agent.Request, why engine.Reason) {
	req, ok := s.open[r]
	delete(s.open, r)
	if !ok || s.cancel == lua.LNil {
		return
	}
	if err := s.host.Hook(s.cancel, req, lua.LString(why.String())); err != nil {
		panic(err)
	}
}
