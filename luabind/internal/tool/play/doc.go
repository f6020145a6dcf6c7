// Package play is the loop of btlua run.
//
// [Run] opens a session and updates it: as fast as it can, or in real time while files are watched
// or a browser looks on. A narrator tells what happens, and a tally shows each error once.
package play
