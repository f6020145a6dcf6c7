// Package live is a debugger in the browser for a running program: its tree, why each branch runs
// or does not, the blackboard, breakpoints, and a timeline to scrub back through.
//
// A game makes a [Viewer], serves it or mounts it as an http.Handler, and lets [Viewer.Next] pace
// its updates:
//
//	for viewer.Next() {
//		program.TickAll(dt)
//	}
//
// docs/live.md describes the page, the routes, the limits and the access rules.
package live
