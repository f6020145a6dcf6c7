package vm

// The meter counts steps and bytes. Both are defined on the source and on the contents of tables,
// never on the route that ran an operation, so the same update always has the same count.

const (
	// StepsPerInstruction converts Limits to steps. A step is about one operator of compiled code.
	StepsPerInstruction = 32
	// BytesPerStep prices filling, copying and comparing memory.
	BytesPerStep = 2
	// checkSteps is the most steps between two looks at the budgets.
	checkSteps = 2000 * StepsPerInstruction
	// One stop hook is sure of this fraction of an update's budgets, and all together of a quarter.
	reserveShare = 64
	// freeValues may be passed on at no charge, and each value of a longer list costs valueBytes.
	freeValues, valueBytes = 4, 16
	// A thread forgets what its calls left behind after they have allocated maxStaleBytes bytes.
	maxStaleBytes = 1 << 20
)

type meter struct {
	budget
	fresh budget
	// StopEarly, if it is set, is asked now and then whether the backstop fires at once.
	StopEarly  func() bool
	extra      extension
	staleBytes int
}

// budget is the count of one update, or of one load.
type budget struct {
	// Fuel is the steps that may be taken before Refuel must be called. Compiled code subtracts from it.
	Fuel      int
	granted   int64 // the steps taken, plus Fuel
	callStart int64
	allocated int
	byteEnd   int
	ticks     int  // that may pass before the clock is read
	extended  bool // extra belongs to this update
}

// extension is the part of the count that short updates never touch.
type extension struct {
	loading  bool
	end      int64 // of the steps
	reserved int64 // steps that Reserve has added
	backstop
}

func steps(instructions int) int64 { return int64(instructions) * StepsPerInstruction }

func freshBudget(l *Limits) budget {
	fuel := min(checkSteps, steps(l.CallInstructions), steps(l.UpdateInstructions))
	return budget{Fuel: int(fuel), granted: fuel, byteEnd: l.UpdateBytes, ticks: quietTicks}
}

// BeginUpdate resets the budgets of an update. No call may be running.
func (t *Thread) BeginUpdate() {
	if t.allocated != 0 {
		t.sweep()
	}
	t.budget = t.fresh
}

// sweep keeps the stack from holding on to much that is garbage. It stays a call, so that BeginUpdate is inlined.
//
//go:noinline
func (t *Thread) sweep() {
	t.staleBytes += t.allocated
	if t.staleBytes > maxStaleBytes {
		t.Forget()
	}
}

// BeginCall resets the budget of a call. Protect does not: one leaf call may enter Lua many times.
func (t *Thread) BeginCall() { t.callStart = t.Spent() }

// BeginLoad starts one budget for all calls until the next BeginLoad or BeginUpdate.
func (t *Thread) BeginLoad() {
	t.budget = budget{byteEnd: t.limits.LoadBytes, extended: true}
	t.extra = extension{loading: true, end: steps(t.limits.LoadInstructions)}
}

// ShortenCall leaves the call that BeginCall has just begun only so many instructions.
func (t *Thread) ShortenCall(instructions int) {
	t.callStart -= steps(max(0, t.limits.CallInstructions-instructions))
	t.drain()
}

// drain makes the next charge look at the budgets.
func (t *Thread) drain() { t.granted, t.Fuel = t.Spent(), 0 }

func (t *Thread) extend() *extension {
	if !t.extended {
		t.extended, t.extra = true, extension{end: steps(t.limits.UpdateInstructions)}
	}
	return &t.extra
}

// Reserve starts a call that has a small allowance even if the update's budgets are spent.
func (t *Thread) Reserve() {
	t.BeginCall()
	x, all, bytes := t.extend(), steps(t.limits.UpdateInstructions), t.limits.UpdateBytes
	if grant := min(t.Spent()+all/reserveShare-x.end, all/4-x.reserved); grant > 0 {
		x.end += grant
		x.reserved += grant
	}
	t.byteEnd = max(t.byteEnd, min(t.allocated+bytes/reserveShare, bytes+bytes/4))
}

// Spent returns the steps charged in this update.
func (t *Thread) Spent() int64 { return t.granted - int64(t.Fuel) }

// Allocated returns the bytes charged in this update.
func (t *Thread) Allocated() int { return t.allocated }

// Spend charges steps, at most 1<<30 at once, and raises if that is past a limit.
func (t *Thread) Spend(steps int) {
	t.Fuel -= steps
	if t.Fuel < 0 {
		t.Refuel()
	}
}

// Refuel raises if the steps are past a limit, and else gives more Fuel.
func (t *Thread) Refuel() {
	if err := t.Check(); err != nil {
		t.Raise(err)
	}
}

// Check is Refuel for code that must not raise. The error has no position.
func (t *Thread) Check() *Error {
	x := t.extend()
	t.watchSteps()
	end := x.end
	if !x.loading {
		end = min(end, t.callStart+steps(t.limits.CallInstructions))
	}
	if x.tripAt > 0 && x.tripAt <= min(end+1, t.Spent()) {
		t.trip(x.tripAt)
		end = x.end
	}
	spent := t.Spent()
	if spent > end {
		t.granted, t.Fuel = end, 0
		return t.outOfSteps(end == x.end)
	}
	if x.tripAt > 0 {
		end = min(end, x.tripAt-1)
	}
	t.granted = min(end, spent+checkSteps)
	t.Fuel = int(t.granted - spent)
	return nil
}

// Allocate charges bytes that are about to be allocated, but no steps.
func (t *Thread) Allocate(bytes int) {
	if !t.TryAllocate(bytes) {
		t.outOfMemory()
	}
}

// TryAllocate is Allocate that reports false, and charges nothing, where that would raise.
func (t *Thread) TryAllocate(bytes int) bool {
	if bytes > t.byteEnd-t.allocated {
		return false
	}
	t.allocated += bytes
	return true
}

// Note counts bytes that another limit bounds, so that an audit learns of them. It never raises.
func (t *Thread) Note(bytes int) { t.allocated = max(t.allocated, min(t.allocated+bytes, t.byteEnd)) }

// Charge pays for memory and for the time to fill it.
func (t *Thread) Charge(bytes int) {
	t.Allocate(bytes)
	t.Spend(bytes / BytesPerStep)
}

// ChargeString pays for a string that is about to be made.
func (t *Thread) ChargeString(size int) {
	if size > t.limits.StringBytes {
		t.Raise(t.TooLong())
	}
	t.Charge(size + valueBytes)
}

// TooLong is the error for the limit StringBytes.
func (t *Thread) TooLong() *Error {
	return Exceeded("StringBytes", t.limits.StringBytes, "the string would be too long", "build a shorter one")
}

// ChargeValues pays for passing on a list of values.
func (t *Thread) ChargeValues(count int) {
	if count > freeValues {
		t.Spend(count * valueBytes / BytesPerStep)
	}
}

func (t *Thread) outOfMemory() {
	const advice = "make fewer or smaller tables and strings"
	if t.extend().loading {
		t.Raise(Exceeded("LoadBytes", t.limits.LoadBytes, "loading allocated too much memory", advice))
	}
	t.Raise(Exceeded("UpdateBytes", t.limits.UpdateBytes, "the script allocated too much memory in one update", advice))
}

func (t *Thread) outOfSteps(wholeBudget bool) *Error {
	const advice = "look for a loop that never ends"
	const spread = advice + ", or spread the work over several updates"
	switch x, l := &t.extra, &t.limits; {
	case x.loading && x.trippedAt > 0:
		return Exceeded("LoadWallClock", l.LoadWallClock, "loading took too long", advice)
	case x.loading:
		return Exceeded("LoadInstructions", l.LoadInstructions, "loading ran out of its instruction budget", advice)
	case x.stoppedEarly:
		return Exceeded("WallClock", l.WallClock, "the script was stopped early, because it has run away for many agents at once", spread)
	case x.trippedAt > 0:
		return Exceeded("WallClock", l.WallClock, "the script ran out of its time budget for one update", spread)
	case wholeBudget:
		return Exceeded("UpdateInstructions", l.UpdateInstructions, "the script ran out of its instruction budget for one update", spread)
	default:
		return Exceeded("CallInstructions", l.CallInstructions, "the script ran out of its instruction budget for one call", spread)
	}
}
