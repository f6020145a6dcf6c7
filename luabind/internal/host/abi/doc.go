// Package abi reads, writes and passes Go values whose types are known only at run time, without
// reflect's cost. It holds all of package host's unsafe code.
//
// Any value is a row of scalars: a struct has those of its fields, a string a pointer and a length.
// A [Slot] says where one scalar lies, from a base that is either a value in memory or a [Frame].
//
// A Frame holds the arguments and results of one call where Go's calling convention puts them
// (src/cmd/compile/abi-internal.md in Go's source). [Plan.Call] then calls the function as if it had one
// fixed signature that covers them all (short.go has smaller ones). That is written for the processors and
// the versions of Go that the build constraints name. Anywhere else, or with the tag purego, NewPlan
// returns nil.
package abi
