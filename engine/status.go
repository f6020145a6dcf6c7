package engine

// Status is a node's answer. The zero Status is no answer: the node is not running.
type Status uint8

// The answers of a node.
const (
	// Success means that the node did what it is for.
	Success Status = iota + 1
	// Failure means that it did not.
	Failure
	// Running means that it needs another update.
	Running
	// Blocked means that it cannot act now, for example because a service is missing.
	Blocked
)

// String returns "success", "failure", "running" or "blocked", and "none" for anything else.
func (s Status) String() string {
	if s < Success || s > Blocked {
		return "none"
	}
	return [...]string{"success", "failure", "running", "blocked"}[s-Success]
}

// Reason tells why a running node was halted.
type Reason uint8

// The reasons for a halt.
const (
	// HaltLowerPriority means that a higher branch or a better option took over.
	HaltLowerPriority Reason = iota + 1
	// HaltSelf means that a gate let go, that a switch or a state machine changed, or that a
	// reactive sequence stopped at an earlier child.
	HaltSelf
	// HaltParallel means that the parent ended while this child was running.
	HaltParallel
	// HaltTimeLimit means that a time limit ran out.
	HaltTimeLimit
	// HaltRestart means that the event of an On gate came again.
	HaltRestart
	// HaltHost means that the game halted or closed the agent.
	HaltHost
	// HaltReload means that the tree is being replaced.
	HaltReload
	// HaltBecome means that the agent goes on as another kind.
	HaltBecome
)

// String returns the name that Lua sees, such as "lower_priority".
func (r Reason) String() string {
	if r < HaltLowerPriority || r > HaltBecome {
		return "none"
	}
	return [...]string{"lower_priority", "self", "parallel", "time_limit", "restart", "host", "reload", "become"}[r-1]
}
