// Package pattern matches Lua 5.1 patterns, and reports its work to a meter that can stop it.
//
// A pattern is read into a list of items. The matcher walks that list, and keeps the repetitions that it
// could still try another way on a stack of choices, so it needs no recursion.
package pattern
