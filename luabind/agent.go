package luabind

import (
	"time"

	"github.com/btlua/btlua/engine"
	core "github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/host"
)

// Agent is one runner of a Program's tree. Only a Program makes one.
type Agent core.Agent

func (a *Agent) core() *core.Agent { return (*core.Agent)(a) }

// Tick runs one update and returns the root's status. A root that has finished starts afresh.
//
// A leaf that fails with an error counts as a Failure, and the update still completes: the status
// is valid, and the error is an *Error, or several joined. For ErrClosed, ErrBusy or a negative dt,
// nothing runs.
func (a *Agent) Tick(dt time.Duration) (engine.Status, error) {
	status, err := a.core().Tick(dt)
	if err != nil {
		err = public(err)
	}
	return status, err
}

// Send queues an event for the agent's next update. The payload is copied as Set does, and may be
// nil. Of several events with one name, c:events gives the latest 256, and all else sees the last. Past
// 256 different names it returns ErrMailboxFull. It is safe from any goroutine.
func (a *Agent) Send(event string, payload any) error {
	v, err := a.core().Program().Binding().Import(payload)
	if err != nil {
		return err
	}
	return a.core().Send(event, v)
}

// Halt stops the running leaves with the reason "host". The next update starts afresh; the
// blackboard, cooldowns and limits stay. Its error is that of stop hooks. During the agent's own
// update, that of one with which it shares a board or claims, or TickAll, it takes effect when that ends.
func (a *Agent) Halt() error { return public(a.core().Halt()) }

// Close is Halt, and then frees the agent's memory for the next. Closing twice is harmless. After
// it, methods that have an error return ErrClosed, setters do nothing, and keys read as nil.
func (a *Agent) Close() error { return public(a.core().Close()) }

// ID is c.id in Lua. Unless AgentOptions.ID gave it, it counts from 1 in the order of creation.
func (a *Agent) ID() int { return a.core().ID() }

// Host returns AgentOptions.Host, converted as Get does.
func (a *Agent) Host() any {
	object, _ := host.Export(a.core().Host())
	return object
}

// Status returns the root's status after the last update. It is 0 before the first and after Halt.
func (a *Agent) Status() engine.Status { return a.core().Status() }

// Now returns the agent's clock: the sum of its time steps.
func (a *Agent) Now() time.Duration { return a.core().Now() }
