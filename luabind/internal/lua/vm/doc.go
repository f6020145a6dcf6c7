// Package vm is what both tiers of Lua run on: the thread with its stack and meter, the meaning of
// every operator, calls, errors and waiting tasks. Package compile makes code for it, package interp
// runs gopher-lua on it, and package lib has the libraries.
//
// An [Env] holds one mod's globals. Once it is frozen, nothing that it reaches can change, so any
// number of goroutines may run its functions at once, each on a [Thread] of its own.
//
// A function written in Go is a [Native]. It raises an error by calling a method of the Thread that
// panics, such as [Thread.Raisef] or [Thread.Spend]. Go code that no script called enters through
// [Thread.Protect], [Thread.Try], [Thread.Run] or [Thread.Resume], which never panic.
// docs/sandbox.md lists the promises.
package vm
