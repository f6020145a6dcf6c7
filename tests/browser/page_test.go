package browser

import (
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

var screenshots = flag.String("screenshots", "", "a folder to save screenshots in")

// patience is how long a condition may take to come true on a loaded machine.
var patience = flag.Duration("patience", 90*time.Second, "how long to wait for the page")

// helpers are in scope of every condition.
//
//go:embed testdata/helpers.js
var helpers string

// driver works one tab of a browser.
type driver interface {
	navigate(url string) error
	// evaluate awaits the value of a JavaScript expression, and returns it as JSON.
	evaluate(expression string) (json.RawMessage, error)
	click(x, y float64) error
	press(keys string) error
	picture() ([]byte, error)
}

// page is a tab with the live view open.
type page struct {
	t      *testing.T
	driver driver
}

func (p *page) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *page) visit(url string) *page {
	p.t.Helper()
	p.check(p.driver.navigate(url))
	p.await(`update() >= 0`)
	return p
}

// script puts the helpers in scope, and fills each %s with an argument as JSON.
func script(expression string, args ...any) string {
	spelled := make([]any, len(args))
	for i, arg := range args {
		spelled[i], _ = json.Marshal(arg)
	}
	return "(() => {" + helpers + "return " + fmt.Sprintf(expression, spelled...) + "})()"
}

func read[T any](p *page, expression string, args ...any) T {
	p.t.Helper()
	var result T
	text, err := p.driver.evaluate(script(expression, args...))
	if err == nil {
		err = json.Unmarshal(text, &result)
	}
	if err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return result
}

// await waits until a JavaScript condition holds.
func (p *page) await(condition string, args ...any) {
	p.t.Helper()
	if !read[bool](p, fmt.Sprintf(`within(%d, () => %s)`, patience.Milliseconds(), condition), args...) {
		p.screenshot(p.t.Name())
		p.t.Fatalf("never true: %s %v\nthe page reads:\n%.3000s", condition, args, read[string](p, `document.body.innerText`))
	}
}

// expect checks a condition once the page has been drawn.
func (p *page) expect(condition string, args ...any) {
	p.t.Helper()
	if !read[bool](p, `drawn().then(() => Boolean(`+condition+`))`, args...) {
		p.screenshot(p.t.Name())
		p.t.Fatalf("not true: %s %v", condition, args)
	}
}

// point waits for an element, and returns its middle.
func (p *page) point(element string, args ...any) (x, y float64) {
	p.t.Helper()
	p.await(element+`?.checkVisibility() && !`+element+`.disabled`, slices.Concat(args, args)...)
	box := read[struct{ X, Y float64 }](p, `middle(`+element+`)`, args...)
	return box.X, box.Y
}

func (p *page) click(css string) {
	p.t.Helper()
	p.check(p.driver.click(p.point(`$(%s)`, css)))
}

func (p *page) clickCard(title string) {
	p.t.Helper()
	p.check(p.driver.click(p.point(`card(%s)`, title)))
	p.await(`text("#node-head b") === %s && !$("#inspector").hidden`, title)
}

func (p *page) press(keys string) {
	p.t.Helper()
	p.check(p.driver.press(keys))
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

func (p *page) speedUp() {
	p.t.Helper()
	for _, speed := range []string{"2", "4", "8"} {
		p.press("]")
		p.await(`$("#speed").value === %s`, speed)
	}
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
	read[bool](p, `drawn()`)
	picture, err := p.driver.picture()
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o644)
	}
	if err != nil {
		p.t.Error(err)
	}
}
