package browser

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder to save screenshots in")

// patience is how long a condition may take to come true on a loaded machine.
const patience = 90 * time.Second

// helpers are in scope of every condition.
const helpers = `
const $ = (css) => document.querySelector(css);
const text = (css) => $(css)?.textContent ?? "";
const cards = () => [...document.querySelectorAll(".card")];
const card = (title) => cards().find((c) => c.querySelector(".title").textContent === title);
const pill = (title) => card(title)?.querySelector(".pill").textContent;
const note = (title) => card(title)?.querySelector(".note").textContent;
const value = (key) => [...document.querySelectorAll(".key")].find((row) => row.dataset.key === key)?.querySelector(".value").value;
const update = () => Number(/update (\d+)/.exec(text("#clock"))?.[1]);
`

// page is a browser of its own with the live view open. Any exception in it fails the test.
type page struct {
	t   *testing.T
	ctx context.Context
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("no Chromium is on PATH")
	return ""
}

func open(t *testing.T, url string) *page {
	t.Helper()
	return launch(t).visit(url)
}

func launch(t *testing.T) *page {
	t.Helper()
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	p, console, heard := &page{t, ctx}, chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range console {
			if err != nil {
				return
			}
			if message.Type == chromedp.ConsoleException {
				t.Errorf("the page threw: %v", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stop()
		<-heard
	})
	p.do(chromedp.EmulateViewport(1440, 810))
	return p
}

func (p *page) visit(url string) *page {
	p.t.Helper()
	p.do(chromedp.Navigate(url))
	p.await(`update() >= 0`)
	return p
}

func (p *page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		p.t.Fatal(err)
	}
}

// script puts the helpers in scope, and fills each %s with an argument as JSON.
func script(expression string, args ...any) string {
	for i, arg := range args {
		spelled, _ := json.Marshal(arg)
		args[i] = spelled
	}
	return "(() => {" + helpers + "return " + fmt.Sprintf(expression, args...) + "})()"
}

func read[T any](p *page, expression string, args ...any) T {
	p.t.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script(expression, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return result
}

// await waits until a JavaScript condition holds.
func (p *page) await(condition string, args ...any) {
	p.t.Helper()
	milliseconds := patience.Milliseconds()
	if !read[bool](p, fmt.Sprintf(`new Promise((resolve) => {
		const deadline = performance.now() + %d;
		const look = () => (%s) ? resolve(true) : performance.now() > deadline ? resolve(false) : requestAnimationFrame(look);
		look();
	})`, milliseconds, condition), args...) {
		p.screenshot("failed")
		p.t.Fatalf("never true: %s %s\nthe page reads:\n%.3000s", condition, args, read[string](p, `document.body.innerText`))
	}
}

// point waits for an element, and returns its middle.
func (p *page) point(element string, args ...any) (x, y float64) {
	p.t.Helper()
	p.await(element+`?.checkVisibility() && !`+element+`.disabled`, slices.Concat(args, args)...)
	box := read[struct{ X, Y float64 }](p, `((e) => {
		if (e.closest("aside, [popover]")) e.scrollIntoView({ block: "nearest" });
		const r = e.getBoundingClientRect();
		return { X: r.x + r.width / 2, Y: r.y + r.height / 2 };
	})(`+element+`)`, args...)
	return box.X, box.Y
}

func (p *page) click(css string) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(p.point(`$(%s)`, css)))
}

func (p *page) clickCard(title string) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(p.point(`card(%s)`, title)))
	p.await(`text("#node-head b") === %s && !$("#inspector").hidden`, title)
}

func (p *page) press(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// enter replaces a field's text with keys.
func (p *page) enter(css, keys string) {
	p.t.Helper()
	p.click(css)
	read[bool](p, `$(%s).select() ?? true`, css)
	p.press(keys)
}

// set edits a blackboard key in its row.
func (p *page) set(key, literal string) {
	p.t.Helper()
	p.enter(fmt.Sprintf(`.key[data-key=%q] .value`, key), literal+"\r")
	p.await(`document.activeElement === document.body && value(%s) === %s`, key, literal)
}

func (p *page) pause() {
	p.t.Helper()
	p.click("#pause")
	p.await(`text("#link") === "paused"`)
}

// step runs one update of a paused game.
func (p *page) step() {
	p.t.Helper()
	before := read[int](p, `update()`)
	p.click("#step")
	p.await(`update() === %s`, before+1)
}

func (p *page) screenshot(name string) {
	p.t.Helper()
	if *screenshots == "" {
		return
	}
	read[bool](p, `new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(() => drawn(true))))`)
	picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o644)
	}
	if err != nil {
		p.t.Error(err)
	}
}
