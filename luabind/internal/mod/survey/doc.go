// Package survey reads a leaf's source, without running it, and reports what the leaf touches:
// blackboard keys, fields of c.mem, events, services and members of the host.
//
// It walks the function with each expression standing for the small set of things that it may be:
// bb, c, c.mem, c.agent, a constant, a function declared on the way, or anything else. It follows
// calls and skips the branches that constants rule out. When bb, c or c.mem goes where the walk
// cannot follow, it has escaped, and the report says so.
package survey
