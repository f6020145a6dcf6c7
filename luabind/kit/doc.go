// Package kit is what the btlua command does, for a game that wants the same tools in its own
// binary: [Run], [Test], [Check], [Bench], [Graph], [Import], [New] and [Replay]. [Describe] writes
// out what a game exposes, so that editors and Check know it.
//
// Each takes paths on the operating system's file system, and writes to an [Output].
// docs/command.md describes what they print.
package kit
