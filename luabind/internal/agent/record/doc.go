// Package record writes down all that reaches a program from its host, and runs it again without
// the host.
//
// A [Recorder] is the program's agent.Journal. The file holds the mod's source and a description of
// the game, then a frame for each spawn, input, update, halt, restore and reload. An update's
// frame has its log: what each host call returned, in order. A [Player] loads the same mod with
// stand-ins that answer from the log, and compares each update's status and effects with the
// recorded marks. docs/saving.md gives the format.
package record
