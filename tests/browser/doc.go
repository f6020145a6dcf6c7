// Package browser tests the live view in Chromium. It is a module of its own, so that chromedp
// stays out of a game's go.mod.
//
// The tests are skipped if no Chromium is on PATH. With -screenshots DIR they also save pictures;
// docs/live.png is guard.png.
package browser
