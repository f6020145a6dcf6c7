// Package scope ties each name in a Lua function to the local variable that it means, and says
// which variables can be followed by reading the source from top to bottom.
package scope
