// Package luagen writes a plan.Project as Lua files.
//
// Each tree becomes a file, and all placeholders go to leaves.lua. Text from the source reaches
// a file only as a quoted string, a checked name or a one-line comment. Files declare no more
// than three locals, and deep expressions are split, so Lua's compile limits are never near.
package luagen
