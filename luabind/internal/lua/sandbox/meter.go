package sandbox

import (
	"errors"
	"time"
)

const (
	// quietInstructions may run in an update before the clock is first read.
	quietInstructions = 128
	// clockInterval is the most instructions between two readings. After a slow interval it starts again from 1.
	clockInterval = 32
	slowInterval  = 200 * time.Microsecond
	// One interval counts for at most this fraction of the backstop, so a stalled process does not trip it.
	stallShare = 8
	// One stop hook is sure of this fraction of an update's budgets, and all together of a quarter.
	reserveShare = 64
	// bytesPerInstruction prices copying and scanning.
	bytesPerInstruction = 64
)

// meter counts one update, or one load.
type meter struct {
	spent     int
	checkAt   int // spent may reach this before the budgets or the clock need a look
	callStart int
	allocated int
	byteEnd   int
	extended  bool // the VM's extension belongs to this update
}

// extension is the part of the count that short updates never touch.
type extension struct {
	loading   bool
	end       int // of the instructions
	reserved  int // instructions that Reserve has added
	tripAt    int // where a replay trips, or 0
	trippedAt int
	replaying bool
	interval  int
	lastRead  time.Time
	elapsed   time.Duration
	lapped    time.Duration // the part of elapsed that Lap has returned
	hurried   bool          // the backstop fired because of Hurry
}

// BeginUpdate resets the budgets of an update.
func (vm *VM) BeginUpdate() { vm.meter = vm.fresh }

// BeginCall resets the budget of a call. Call does not: one leaf call may enter Lua many times.
func (vm *VM) BeginCall() { vm.callStart = vm.spent }

// BeginLoad starts one budget for all calls until the next BeginLoad or BeginUpdate.
func (vm *VM) BeginLoad() {
	vm.meter = meter{byteEnd: vm.limits.LoadBytes, extended: true}
	vm.extension = extension{loading: true, end: vm.limits.LoadInstructions}
}

func (vm *VM) extend() *extension {
	if !vm.extended {
		vm.extended, vm.extension = true, extension{end: vm.limits.UpdateInstructions}
	}
	return &vm.extension
}

// Reserve starts a call that has a small allowance even if the update's budgets are spent.
func (vm *VM) Reserve() {
	vm.BeginCall()
	x, instructions, bytes := vm.extend(), vm.limits.UpdateInstructions, vm.limits.UpdateBytes
	if grant := min(vm.spent+instructions/reserveShare-x.end, instructions/4-x.reserved); grant > 0 {
		x.end += grant
		x.reserved += grant
	}
	vm.byteEnd = max(vm.byteEnd, min(vm.allocated+bytes/reserveShare, bytes+bytes/4))
}

// Spent returns the instructions charged in this update.
func (vm *VM) Spent() int { return vm.spent }

// Allocated returns the bytes charged in this update.
func (vm *VM) Allocated() int { return vm.allocated }

// TripAt makes this update ignore the clock, and trip the backstop when Spent reaches spent, if that is above 0.
func (vm *VM) TripAt(spent int) {
	x := vm.extend()
	x.replaying, x.tripAt, vm.checkAt = true, spent, 0
}

// Tripped returns where the backstop fired in this update.
func (vm *VM) Tripped() (spent int, ok bool) {
	if !vm.extended {
		return 0, false
	}
	return vm.extension.trippedAt, vm.extension.trippedAt > 0
}

// Lap returns the time that the backstop has counted in this update since the last Lap.
func (vm *VM) Lap() time.Duration {
	x := vm.extend()
	lap := x.elapsed - x.lapped
	x.lapped = x.elapsed
	return lap
}

// Spend charges instructions. The error has no position.
func (vm *VM) Spend(instructions int) *Error {
	if vm.spent += instructions; vm.spent > vm.checkAt {
		return vm.check()
	}
	return nil
}

// Allocate charges bytes that are about to be allocated. The error has no position.
func (vm *VM) Allocate(bytes int) *Error {
	if bytes > vm.byteEnd-vm.allocated {
		return vm.outOfMemory()
	}
	vm.allocated += bytes
	return nil
}

func (vm *VM) outOfMemory() *Error {
	const advice = "make fewer or smaller tables and strings"
	if vm.extend().loading {
		return exceeded("LoadBytes", vm.limits.LoadBytes, "loading allocated too much memory", advice)
	}
	return exceeded("UpdateBytes", vm.limits.UpdateBytes, "the script allocated too much memory in one update", advice)
}

// check enforces the instruction budgets and the backstop, and says when to look again.
func (vm *VM) check() *Error {
	x := vm.extend()
	end := x.end
	if !x.loading && vm.limits.CallInstructions <= end-vm.callStart {
		end = vm.callStart + vm.limits.CallInstructions
	}
	if vm.spent > end {
		vm.spent, vm.checkAt = end, end
		return vm.outOfInstructions(end == x.end)
	}
	if vm.overdue() {
		if x.trippedAt == 0 {
			x.trippedAt = vm.spent
		}
		x.end, x.tripAt, vm.checkAt = vm.spent, 0, vm.spent
		return vm.outOfInstructions(true)
	}
	vm.checkAt = min(end, vm.spent+x.interval)
	if x.tripAt > 0 {
		vm.checkAt = min(vm.checkAt, x.tripAt-1)
	}
	return nil
}

// overdue reports whether the backstop fires now. Once it has, stop hooks get a quarter more.
func (vm *VM) overdue() bool {
	x, allowed := &vm.extension, vm.limits.WallClock
	if x.loading {
		allowed = vm.limits.LoadWallClock
	}
	if x.replaying || allowed < 0 {
		x.interval = largestLimit / 4
		return x.tripAt > 0 && vm.spent >= x.tripAt
	}
	if x.trippedAt == 0 && vm.Hurry != nil && vm.Hurry() {
		x.hurried, x.lastRead, x.elapsed, x.lapped = true, time.Now(), allowed, allowed
		return true
	}
	if x.lastRead.IsZero() {
		x.lastRead, x.interval = time.Now(), 1
		return false
	}
	passed := time.Since(x.lastRead)
	x.lastRead = x.lastRead.Add(passed)
	x.elapsed += min(passed, allowed/stallShare)
	if x.interval = min(2*x.interval, clockInterval); passed > slowInterval {
		x.interval = 1
	}
	if x.trippedAt > 0 {
		return x.elapsed-allowed > allowed/4
	}
	return x.elapsed > allowed
}

func (vm *VM) outOfInstructions(wholeBudget bool) *Error {
	const advice = "look for a loop that never ends"
	const spread = advice + ", or spread the work over several updates"
	switch x, l := &vm.extension, &vm.limits; {
	case x.loading && x.trippedAt > 0:
		return exceeded("LoadWallClock", l.LoadWallClock, "loading took too long", advice)
	case x.loading:
		return exceeded("LoadInstructions", l.LoadInstructions, "loading ran out of its instruction budget", advice)
	case x.hurried:
		return exceeded("WallClock", l.WallClock, "the script was stopped early, because it has run away for many agents at once", spread)
	case x.trippedAt > 0:
		return exceeded("WallClock", l.WallClock, "the script ran out of its time budget for one update", spread)
	case wholeBudget:
		return exceeded("UpdateInstructions", l.UpdateInstructions, "the script ran out of its instruction budget for one update", spread)
	default:
		return exceeded("CallInstructions", l.CallInstructions, "the script ran out of its instruction budget for one call", spread)
	}
}

// ticker is a VM in the role of a context. gopher-lua calls Done before every instruction.
type ticker VM

var errStopped = errors.New("stopped by the meter")

func (t *ticker) Done() <-chan struct{} {
	if t.spent++; t.spent <= t.checkAt {
		return nil
	}
	if t.stopped = (*VM)(t).check(); t.stopped == nil {
		return nil
	}
	return t.closed
}

func (*ticker) Err() error                  { return errStopped }
func (*ticker) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*ticker) Value(any) any               { return nil }
