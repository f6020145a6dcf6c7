package luabind

import (
	"github.com/btlua/btlua/engine"
	core "github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/host"
)

// Service is work that the game does for a tree over several updates, such as walking a path. Both
// functions are called on the program's goroutine; a panic in one becomes the node's error.
type Service struct {
	// Start begins the work. Someone must later call Finish, unless Cancel comes first.
	Start func(request *Request)
	// Cancel, which may be nil, is called once if the tree is halted before Finish was called.
	Cancel func(request *Request, why engine.Reason)
}

func (s Service) internal() (service core.Service) {
	if s.Start != nil {
		service.Start = func(r *core.Request) { s.Start((*Request)(r)) }
	}
	if s.Cancel != nil {
		service.Cancel = func(r *core.Request, why engine.Reason) { s.Cancel((*Request)(r), why) }
	}
	return service
}

// Request is one call of a Service. Start and Cancel get the same pointer.
type Request core.Request

func (r *Request) core() *core.Request { return (*core.Request)(r) }

// Agent returns who asked.
func (r *Request) Agent() *Agent { return (*Agent)(r.core().Agent()) }

// Service returns the name of the service that was asked.
func (r *Request) Service() string { return r.core().Service() }

// Arg returns the argument, converted as Agent.Get does, or nil.
func (r *Request) Arg() any {
	arg, _ := host.Export(r.core().Arg())
	return arg
}

// Finish ends the request with Success, Failure or Blocked. The agent's next update gets the
// result, which is copied as Agent.Set does. A late or second result is dropped with
// ErrRequestOver. It is safe from any goroutine, and inside Start.
func (r *Request) Finish(status engine.Status, result any) error {
	v, err := r.core().Agent().Program().Binding().Import(result)
	if err != nil {
		return err
	}
	return r.core().Finish(status, v)
}

// Requests returns the requests that the agent is waiting for. A game that restores with
// KeepRequests finds the saved ones here.
func (a *Agent) Requests() []*Request {
	var requests []*Request
	for _, r := range a.core().Requests() {
		requests = append(requests, (*Request)(r))
	}
	return requests
}
