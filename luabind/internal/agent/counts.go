package agent

import (
	"maps"

	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// Each site belongs to one account: its kind and its mod. A worker adds up what it spends, and books
// that only when it comes to a site of another account. So a plain tree pays two additions an update.

// Account names those whom a cost is put down to.
type Account struct{ Kind, Mod string }

// Count is what luabind.Count documents.
type Count struct {
	Agents, Awake               int
	Instructions, Bytes, Errors int64
}

// Add returns the sum.
func (c Count) Add(d Count) Count {
	return Count{c.Agents + d.Agents, c.Awake + d.Awake, c.Instructions + d.Instructions, c.Bytes + d.Bytes, c.Errors + d.Errors}
}

type cost struct{ steps, bytes, errors int64 }

// books are one worker's counts.
type books struct {
	account  int
	unbooked cost // without the update in progress
	costs    []cost
}

// openAccounts gives each site its Account.
func (m *loadedMod) openAccounts() {
	places := map[Account]int{}
	for _, s := range m.Sites {
		account := Account{Kind: m.KindOf(s).Name, Mod: s.Mod}
		if account.Mod == "" && s.Parent != nil {
			account.Mod = m.accounts[s.Parent.Account].Mod
		}
		if _, isOpen := places[account]; !isOpen {
			places[account], m.accounts = len(m.accounts), append(m.accounts, account)
		}
		for _, part := range s.WithOperands() {
			part.Account = places[account]
		}
	}
}

// begin starts a call for a site.
func (w *Worker) begin(s *mod.Site) {
	if s.Account != w.books.account {
		w.turnTo(s.Account)
	}
	w.beginInAccount(s)
}

// beginInAccount is begin for a site of the open account. It is small enough to be inlined.
func (w *Worker) beginInAccount(s *mod.Site) {
	w.site = s
	w.thread.BeginCall()
}

// isRoutine reports whether a call of s needs neither probation nor another account.
func (w *Worker) isRoutine(s *mod.Site) bool {
	return s.Account == w.books.account && !w.agent.hasFaults()
}

// turnTo changes the account in the middle of an update.
func (w *Worker) turnTo(account int) {
	b, steps, bytes := &w.books, w.thread.Spent(), int64(w.thread.Allocated())
	b.costs[b.account].steps += b.unbooked.steps + steps
	b.costs[b.account].bytes += b.unbooked.bytes + bytes
	b.account, b.unbooked = account, cost{steps: -steps, bytes: -bytes}
}

// costs returns all that has been spent since the program was made.
func (p *Program) costs() map[Account]cost {
	costs := map[Account]cost{}
	maps.Copy(costs, p.earlierCosts)
	add := func(account int, c cost) {
		sum := costs[p.mod.accounts[account]]
		costs[p.mod.accounts[account]] = cost{sum.steps + c.steps, sum.bytes + c.bytes, sum.errors + c.errors}
	}
	for _, w := range p.workers {
		for account, c := range w.books.costs {
			add(account, c)
		}
		if w.agent == nil {
			add(w.books.account, w.books.unbooked)
		}
	}
	return costs
}

// Counts returns the costs by account, and the agents under an account without a mod. It must not be
// called while the program is Concurrent.
func (p *Program) Counts() map[Account]Count {
	counts := map[Account]Count{}
	for account, c := range p.costs() {
		counts[account] = Count{Instructions: c.steps / vm.StepsPerInstruction, Bytes: c.bytes, Errors: c.errors}
	}
	byKind := make([]Count, len(p.mod.Kinds))
	for i, a := range p.agents {
		if a == nil {
			continue
		}
		agents := &byKind[0]
		if len(byKind) > 1 { // otherwise a sleeper's memory need not be touched
			agents = &byKind[a.KindIndex()]
		}
		agents.Agents++
		if p.sleeps[i].due <= p.clock {
			agents.Awake++
		}
	}
	for i, kind := range p.mod.Kinds {
		account := Account{Kind: kind.Name}
		counts[account] = counts[account].Add(byKind[i])
	}
	return counts
}
