package agent

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// An order is something that would reach beyond the group of the agent being updated, or change which
// agents run together. A script or the game gives it at any time, and it is carried out when the Tick,
// TickAll or halt ends. So no result depends on the order in which the workers ran.
type order struct {
	what  orderKind
	agent *Agent    // nil for orderSet
	site  *mod.Site // nil if the game gave it
	name  string    // of the event, the kind or the group

	key       string // of orderSet
	payload   value.Value
	bytes     int      // what the payload counts against each receiver
	copied    int      // the part of that which is copied for each
	to        int      // the receiver's ID
	receivers []*Agent // or the members of the sender's group
}

// orderKind lists the orders in the sequence in which they are carried out.
type orderKind uint8

const (
	orderHalt orderKind = iota // or close, as the agent's flags say
	orderSet
	orderMessage
	orderBecome
	orderJoin
)

// submit carries out an order of the game, at once if no update is running.
func (p *Program) submit(o order) error {
	switch {
	case p.batch:
		p.mu.Lock()
		defer p.mu.Unlock()
		p.orders = append(p.orders, o)
	case p.workers[0].agent != nil:
		p.workers[0].orders = append(p.workers[0].orders, o)
	default:
		p.orders = append(p.orders, o)
		return p.sight(p.carryOut()).OrNil()
	}
	return nil
}

// takeOrders moves an idle worker's orders to the program, or to the update that its own was nested in.
func (w *Worker) takeOrders() {
	if len(w.orders) == 0 {
		return
	}
	list := &w.program.orders
	if outer := w.program.workers[0]; outer.agent != nil {
		list = &outer.orders
	}
	*list = append(*list, w.orders...)
	clear(w.orders)
	w.orders = w.orders[:0]
}

// carryOut is runOrders, unless a TickAll or a reload is finishing and will call that itself.
func (p *Program) carryOut() problem.List {
	if p.finishing {
		return nil
	}
	return p.runOrders()
}

// runOrders acts on the program's orders, and on those that the stop hooks of a become give.
func (p *Program) runOrders() (errs problem.List) {
	for len(p.orders) > 0 {
		orders := p.orders
		p.orders = nil
		slices.SortStableFunc(orders, compareOrders)
		for i, o := range orders {
			isOverruled := i+1 < len(orders) && orders[i+1].what == o.what && orders[i+1].agent == o.agent
			switch {
			case o.what == orderHalt:
				errs = append(errs, o.agent.finishHalt()...)
			case o.what == orderSet:
				p.setShared(o.name, o.key, o.payload)
			case o.what == orderMessage:
				errs = p.post(o, errs)
			case isOverruled || o.agent.Closed():
			case o.what == orderBecome:
				errs = append(errs, o.agent.become(o.name)...)
			default:
				o.agent.join(o.name)
			}
		}
		if p.orders == nil {
			clear(orders)
			p.orders = orders[:0]
		}
	}
	return errs
}

func compareOrders(a, b order) int {
	if a.what != b.what || a.what == orderSet {
		return cmp.Compare(a.what, b.what)
	}
	return compareIDs(a.agent, b.agent)
}

// post puts a message in its receivers' mailboxes. It adds an error if any has no room.
func (p *Program) post(o order, errs problem.List) problem.List {
	receivers := o.receivers
	if o.to != 0 {
		receivers = []*Agent{p.Agent(o.to)}
	}
	var full *Agent
	for _, a := range receivers {
		if a == nil || o.to == 0 && a == o.agent {
			continue
		}
		mail := Entry{Name: o.name, Value: o.payload, Bytes: o.bytes}
		if o.to == 0 {
			mail.Value = clone(o.payload)
		}
		if !p.mail.postFromScript(a, mail) {
			full = a
		}
	}
	if full == nil || len(errs) > 0 && errs[len(errs)-1].Agent == o.agent {
		return errs
	}
	e := o.site.Problem("", "the event %q did not reach agent %d, whose mailbox has no room for it; send smaller payloads, under fewer names", o.name, full.ID())
	e.Agent, e.Mod = o.agent, p.mod.ModAtFault(o.site, e.File)
	p.announce(Event{Kind: Failed, Event: nodeEvent(o.site), Agent: o.agent, Err: e})
	return append(errs, e)
}

// The limit and the prices of what a script orders.
const (
	maxOrders     = 10_000 // in one update of an agent
	orderBytes    = 128
	orderSteps    = 200
	receiverBytes = 32
	receiverSteps = 64
)

// beginOrder refuses a method of c that cannot be called now, and charges for it.
func beginOrder(t *vm.Thread, args vm.Args, method string) *Worker {
	checkColon(t, args, method)
	w := workerOf(t)
	if w.site.IsCondition {
		t.Raisef("%s cannot call c:%s, as it may be read at any time or not at all; call it in an action", w.site.ReaderName(), method)
	}
	if first := len(w.orders) - maxOrders; first >= 0 && w.orders[first].agent == w.agent {
		t.Raisef("an agent can call c:send, c:broadcast, c:join and c:become at most %d times in an update; broadcast, or spread the calls over several", maxOrders)
	}
	t.Spend(orderSteps)
	t.Allocate(orderBytes)
	return w
}

// give notes a script's order.
func (w *Worker) give(o order, effect EffectKind) value.Value {
	o.agent, o.site = w.agent, w.site
	w.log.addEffect(effect, o.name, value.Int(o.to), o.payload)
	w.orders = append(w.orders, o)
	return value.None()
}

func send(t *vm.Thread, args vm.Args) value.Value {
	w := beginOrder(t, args, "send")
	id, isNumber := args.Get(2).Number()
	if !isNumber || id != math.Trunc(id) || math.IsInf(id, 0) {
		t.Raisef("c:send needs the ID of an agent first, as c.id gives it, but got %s", value.Describe(args.Get(2)))
	}
	o := w.message("send", args.Get(3), args.Get(4), 1)
	if id >= 1 && id <= maxID {
		o.to = int(id)
	}
	w.trace(Event{Kind: Sent, Event: nodeEvent(w.site), Text: o.name, Value: o.payload, To: o.to})
	return w.give(o, EffectSend)
}

func broadcast(t *vm.Thread, args vm.Args) value.Value {
	w := beginOrder(t, args, "broadcast")
	g := w.agent.group()
	o := w.message("broadcast", args.Get(2), args.Get(3), g.size)
	o.receivers, _ = g.list(w.program)
	w.trace(Event{Kind: Broadcast, Event: nodeEvent(w.site), Text: o.name, Value: o.payload})
	return w.give(o, EffectSend)
}

// message copies a payload, and charges the sender for a copy for each receiver.
func (w *Worker) message(method string, event, payload value.Value, receivers int) order {
	t := w.thread
	name, _ := event.Text()
	if name == "" || len(name) > maxNameBytes {
		t.Raisef("c:%s needs the name of an event, of at most %d bytes, but got %s", method, maxNameBytes, value.Describe(event))
	}
	var refused value.Value
	copier := vm.Copier{Literal: true, Replace: func(v value.Value) (value.Value, bool) {
		if !v.IsTable() && !v.IsHost() {
			refused = v
		}
		return v, false
	}}
	o := order{what: orderMessage, name: name, payload: copier.Copy(payload), bytes: receiverBytes}
	o.copied = copier.Bytes()
	if takesMemory(o.payload) {
		o.bytes += sizeOf(w.program.mod, o.payload)
	}
	t.Spend(boundedProduct(receivers, receiverSteps+o.copied))
	t.Allocate(boundedProduct(receivers, receiverBytes+o.copied))
	if !refused.IsNil() {
		t.Raisef("c:%s: the payload holds %s; send only data and objects of the game", method, value.Describe(refused))
	}
	return o
}

// boundedProduct stops at a charge that is over any limit, so that it fits in 32 bits.
func boundedProduct(count, each int) int { return int(min(int64(count)*int64(each), 1<<30)) }

func becomeKind(t *vm.Thread, args vm.Args) value.Value {
	w := beginOrder(t, args, "become")
	kind, err := w.program.mod.KindNamed(nameArgument(t, args, "become", "a kind"))
	if err != nil {
		t.Raise(fmt.Errorf("c:become: %w", err))
	}
	t.Spend(kind.DefaultBytes + w.agent.kind().DefaultBytes)
	return w.give(order{what: orderBecome, name: kind.Name}, EffectBecome)
}

func joinGroup(t *vm.Thread, args vm.Args) value.Value {
	w := beginOrder(t, args, "join")
	name, isText := args.Get(2).Text()
	if !isText {
		t.Raisef("c:join needs the name of a group, but got %s", value.Describe(args.Get(2)))
	}
	t.RaiseIf(checkGroupName(name))
	if name != w.agent.Group() {
		t.Spend(w.program.mod.SharedBytes)
		t.Spend(w.agent.bytesToCopyAtJoin())
	}
	return w.give(order{what: orderJoin, name: name}, EffectJoin)
}

func listMembers(t *vm.Thread, args vm.Args) value.Value {
	checkColon(t, args, "members")
	t.Volatile = true
	w := workerOf(t)
	g := w.agent.group()
	t.Charge(value.TableBytes)
	t.ChargeValues(g.size)
	members, _ := g.list(w.program)
	list := value.NewTable(len(members), 0)
	for _, a := range members {
		list.Append(value.Int(a.ID()))
	}
	return list.Value()
}
