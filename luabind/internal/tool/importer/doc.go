// Package importer turns a Mermaid flowchart, or a file of the behavior3 or behavior3lua editor, into a Lua mod.
//
// The readers in mermaid and behavior3 each produce a plan.Project. Package plan checks it for
// cycles and size, and luagen writes its files. Nothing here touches the disk or runs Lua.
package importer
