// Package browser tests the live view in Chromium and Firefox. It is a module of its own, so that chromedp
// stays out of a game's go.mod.
//
// A test is skipped if its browser is not on PATH. With -screenshots DIR they also save pictures;
// docs/live.png is guard.png.
package browser
