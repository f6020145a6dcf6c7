package browser

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
)

// chromium is the one browser whose tabs the tests use.
var chromium context.Context

func startChromium(t *testing.T) {
	t.Helper()
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(findProgram(t, "chromium", "chromium-browser", "google-chrome")), chromedp.DisableGPU, chromedp.WSURLReadTimeout(*patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, quit := chromedp.NewContext(ctx)
	cleanups = append(cleanups, quit, stop)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	chromium = ctx
}

// open shows an address in a new tab of Chromium, which hides the others. Any exception in the page fails the test.
func open(t *testing.T, url string) *page {
	t.Helper()
	if chromium == nil {
		startChromium(t)
	}
	ctx, closeTab := chromedp.NewContext(chromium, chromedp.WithNewWindow(false))
	console, heard := chromedp.Console(ctx), make(chan struct{})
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
		<-heard
	})
	p := &page{t, chromiumTab{ctx, closeTab}}
	p.resize(1440, 810)
	return p.visit(url)
}

type chromiumTab struct {
	ctx   context.Context
	close func()
}

func (p *page) tab() chromiumTab { return p.driver.(chromiumTab) }

func (p *page) resize(width, height int64) {
	p.t.Helper()
	p.check(chromedp.Do(p.tab().ctx, chromedp.EmulateViewport(width, height)))
}

func (c chromiumTab) do(action chromedp.Action[chromedp.Void]) error {
	ctx, cancel := context.WithTimeout(c.ctx, *patience)
	defer cancel()
	return chromedp.Do(ctx, action)
}

func (c chromiumTab) navigate(url string) error { return c.do(chromedp.Navigate(url)) }
func (c chromiumTab) click(x, y float64) error  { return c.do(chromedp.MouseClickXY(x, y)) }
func (c chromiumTab) press(keys string) error   { return c.do(chromedp.KeyEvent(keys)) }
func (c chromiumTab) picture() ([]byte, error) {
	return chromedp.Run(c.ctx, chromedp.CaptureScreenshot())
}

func (c chromiumTab) evaluate(expression string) (json.RawMessage, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[json.RawMessage](expression, chromedp.EvalAwaitPromise))
}
