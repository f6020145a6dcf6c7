// Package play is the loop of btlua run.
//
// [Run] opens a session and updates it: as fast as it can, or in real time while files are watched or a browser is
// connected. A narrator tells what happens, and each error is shown once. One call may play several runs, because
// editing the stand-in world starts the session again.
package play
