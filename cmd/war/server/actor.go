package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/scheduler"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/btlua/btlua/cmd/war/sim"
)

// askAgainAfter is how long a zone waits for a parcel before it repeats its request.
const askAgainAfter = 250 * time.Millisecond

// The messages that a zone's actor sends to itself.
type (
	proceed struct{}
	remind  struct{}
)

// outcome is sent once by each zone: when it has played its last turn, or cannot go on.
type outcome struct {
	zone    int
	summary sim.Summary
	err     error
}

// zoneActor runs a zone on Proto.Actor. It does half a turn for each message, so that the
// neighbours' requests are answered in between.
type zoneActor struct {
	*zone
	pidOf    func(zone int) *actor.PID
	outcomes chan<- outcome
	metrics  *metrics

	stopReminders scheduler.CancelFunc
	proceeding    bool // a proceed is in the mailbox
	over          bool // the outcome has been sent
	remindedAt    int  // the turn
}

func actorName(zone int) string { return fmt.Sprint("zone-", zone) }

func (a *zoneActor) Receive(c actor.Context) {
	switch m := c.Message().(type) {
	case *actor.Started:
		a.send = func(to int, m message) { a.post(c, to, m) }
		a.stopReminders = scheduler.NewTimerScheduler(c.ActorSystem().Root).SendRepeatedly(askAgainAfter, askAgainAfter, c.Self(), remind{})
	case *actor.Stopping:
		a.stopReminders()
		return
	case *actor.Restarting:
		a.stopReminders()
		a.end(errors.New("its actor has panicked"))
		return
	case remind:
		if a.remindedAt == a.turn {
			a.ask()
		}
		a.remindedAt = a.turn
		return
	case *wrapperspb.BytesValue:
		unpacked, err := unpack(m)
		if err == nil {
			err = a.receive(unpacked)
		}
		if err != nil {
			a.log.Error("refused a peer", "peer", c.Sender().GetAddress(), "reason", err)
		}
	case proceed:
		a.proceeding = false
		if !a.proceed() {
			return
		}
	default:
		return
	}
	if !a.proceeding && !a.over {
		a.proceeding = true
		c.Send(c.Self(), proceed{})
	}
}

func (a *zoneActor) post(c actor.Context, to int, m message) {
	packed, err := m.pack()
	if err != nil {
		a.log.Error("cannot send", "to", to, "error", err)
		return
	}
	a.metrics.sent(a.world.Zone, len(packed.GetValue()))
	c.Request(a.pidOf(to), packed)
}

// proceed reports whether there may be more to do.
func (a *zoneActor) proceed() bool {
	stepped, err := a.step()
	if stepped && !a.played {
		a.metrics.observe(a.world)
	}
	if err != nil || a.done() {
		a.end(err)
	}
	return stepped
}

func (a *zoneActor) end(err error) {
	if !a.over {
		a.over = true
		a.outcomes <- outcome{a.world.Zone, a.world.Summary(), err}
	}
}
