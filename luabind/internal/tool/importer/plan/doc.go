// Package plan is what a reader hands to the Lua writer: trees of btlua nodes in which
// placeholders stand for the code that the source does not hold, and notes for the user.
package plan
