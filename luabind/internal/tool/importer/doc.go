// Package importer turns a Mermaid flowchart or a behavior3 editor file into a Lua mod.
//
// The readers in mermaid and behavior3 each produce a plan.Project. Package plan checks it for
// cycles and size, and luagen writes its files. Nothing here touches the disk or runs Lua.
package importer
