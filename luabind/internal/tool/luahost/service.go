package luahost

import (
	"errors"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Service reads a table { start = function(req), cancel = function(req, why) }.
func Service(h Host, given tree.Option) (agent.Service, error) {
	what := "services." + given.Name
	t, err := Record(given.Value, what, "start", "cancel")
	if err != nil {
		return agent.Service{}, err
	}
	s := &service{host: h, start: t.GetString("start"), cancel: t.GetString("cancel"), open: map[*agent.Request]*value.Table{}}
	if !s.start.IsFunction() {
		return agent.Service{}, Wrong(s.start, what+".start", "a function")
	}
	return agent.Service{Start: s.begin, Cancel: s.end}, Function(s.cancel, what+".cancel")
}

// service panics with its Lua's errors, which core turns into errors of the node that asked.
type service struct {
	host          Host
	start, cancel value.Value
	open          map[*agent.Request]*value.Table
}

// begin makes req a plain table, so that a service can keep notes in it.
func (s *service) begin(r *agent.Request) {
	arg, err := s.host.Export(r.Arg())
	if err != nil {
		panic(err)
	}
	req := value.NewTable(0, 3)
	req.SetString("arg", arg)
	req.SetString("agent", s.host.Agent(r.Agent()).Value())
	req.SetString("finish", vm.NewNative("req.finish", func(t *vm.Thread, args vm.Args) value.Value {
		if args.Get(1) != req.Value() {
			t.Raisef("call it with a colon, as in req:finish(bt.SUCCESS)")
		}
		return value.Bool(s.finish(t, r, args))
	}))
	s.open[r] = req
	if err := s.host.Hook(s.start, req.Value()); err != nil {
		delete(s.open, r)
		panic(err)
	}
}

// finish reports whether the result was in time.
func (s *service) finish(t *vm.Thread, r *agent.Request, args vm.Args) bool {
	status, ok := args.Get(2).Status()
	if !ok || status == engine.Running {
		t.Raise(Wrong(args.Get(2), "the status of a request", "bt.SUCCESS, bt.FAILURE or bt.BLOCKED"))
	}
	result, err := s.host.Import(args.Get(3).Keep())
	t.RaiseIf(err)
	delete(s.open, r)
	return !errors.Is(r.Finish(status, result), agent.ErrRequestOver)
}

func (s *service) end(r *agent.Request, why engine.Reason) {
	req, ok := s.open[r]
	delete(s.open, r)
	if !ok || s.cancel.IsNil() {
		return
	}
	if err := s.host.Hook(s.cancel, req.Value(), value.String(why.String())); err != nil {
		panic(err)
	}
}
