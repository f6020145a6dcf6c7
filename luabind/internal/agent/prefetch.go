package agent

import "time"

// An update reads a dozen places in memory, most of them through the one before. The processor sees
// that coming while TickAll takes the agents one after the other. With intervals or groups it does not,
// and would wait for each place in turn. So the worker first reads a word of each for several agents
// at once, and the waits overlap.

// prefetchAgents is how many are read ahead.
const prefetchAgents = 16

// updateScattered is updateRange for a program that has intervals or groups.
func (w *Worker) updateScattered(from, to int, dt time.Duration) {
	for now := after(w.program.clock, dt); from < to; {
		end := w.prefetch(from, to, now)
		w.updateRange(from, end, dt)
		from = end
	}
}

// prefetch reads ahead for the first agents of a range that are due, and returns the index after them.
func (w *Worker) prefetch(from, to int, now time.Duration) int {
	var room [prefetchAgents]*Agent
	count, sum := 0, 0
	sleeps, agents := w.program.sleeps[:to], w.program.agents[:to]
	for ; from < len(sleeps) && count < len(room); from++ {
		room[count] = agents[from]
		if sleeps[from].due <= now {
			count++
		}
	}
	due := room[:count]
	for _, a := range due {
		sum += len(a.self.Slots.Values) + int(a.index)
	}
	for _, a := range due {
		sum += int(a.tree.Data[0]) + int(a.tree.Data[len(a.tree.Data)-1]) + int(a.tree.Statuses[0])
		if slots := a.self.Slots.Values; len(slots) > 0 && slots[0].Truthy() {
			sum++
		}
		if extra := a.extra; extra != nil {
			sum += extra.events.bytes + extra.allocated + int(extra.trip)
		}
	}
	for _, a := range due {
		if m := a.member(); m != nil {
			board := &a.group().board
			sum += int(m.watching) + board.allocated + a.group().size
			if slots := board.slots.Values; len(slots) > 0 && slots[0].Truthy() {
				sum++
			}
		}
	}
	w.prefetched = sum
	return from
}
