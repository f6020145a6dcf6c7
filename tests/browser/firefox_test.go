package browser

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/luabind/live"
)

func TestThePageWorksInFirefox(t *testing.T) {
	url := play(t, source(t, "sentry.lua"), 1, live.Options{}).url()
	p := openFirefox(t).visit(url)
	p.await(`pill("patrol") === "running" && text("#refused").includes("chase: sees is false")`)
	p.clickCard("chase")
	p.await(`text("#node-source .here").includes("chase")`)
	p.click(`#node-breaks [value=start]`)
	p.press(" ")
	p.await(`text("#link") === "paused" && hasBreakpoint("chase") && $("#node-breaks [value=start]").checked`)
	p.enter(`.key[data-key=seen] .value`, "true")
	p.step()
	p.await(`text("#headline") === "Breakpoint: chase started" && note("patrol") === "sees is true"`)
	p.screenshot("firefox")
	paused := read[int](p, `update()`)
	p.visit(url)
	p.await(`text("#link") === "paused" && update() === %s && pill("chase") === "running"`, paused)
}

// firefoxPreferences make Marionette pick a free port, and keep the browser from looking up any name.
const firefoxPreferences = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
`

// firefox is driven by Marionette, whose messages are JSON after their length and a colon.
type firefox struct {
	conn   net.Conn
	reader *bufio.Reader
}

type object = map[string]any

func openFirefox(t *testing.T) *page {
	t.Helper()
	profile, f := t.TempDir(), &firefox{}
	p := &page{t, f}
	command := exec.Command(findProgram(t, "firefox", "firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile)
	command.Env = append(os.Environ(), "HOME="+profile)
	p.check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o644))
	p.check(command.Start())
	t.Cleanup(func() {
		if f.conn == nil || f.call("Marionette:Quit", object{}, nil) != nil {
			_ = command.Process.Kill()
		}
		_ = command.Wait() // it may have been killed
	})
	var port []byte
	for deadline := time.Now().Add(*patience); len(port) == 0 && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort")) // it is not there until Firefox listens
	}
	conn, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	p.check(err)
	f.conn, f.reader = conn, bufio.NewReader(conn)
	p.check(f.receive(new(object))) // its greeting
	p.check(f.call("WebDriver:NewSession", object{"timeouts": object{"script": 2 * patience.Milliseconds()}}, nil))
	return p
}

func (f *firefox) receive(message any) error {
	var size int
	if _, err := fmt.Fscanf(f.reader, "%d:", &size); err != nil {
		return err
	}
	text := make([]byte, size)
	if _, err := io.ReadFull(f.reader, text); err != nil {
		return err
	}
	return json.Unmarshal(text, message)
}

// call stores the value that a command returns in result, unless that is nil.
func (f *firefox) call(name string, parameters object, result any) error {
	text, _ := json.Marshal([]any{0, 1, name, parameters})
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(text), text); err != nil {
		return err
	}
	var failure struct{ Error, Message string }
	if err := f.receive(&[]any{nil, nil, &failure, &struct{ Value any }{result}}); err != nil {
		return err
	}
	if failure.Error != "" {
		return fmt.Errorf("%s: %s: %s", name, failure.Error, failure.Message)
	}
	return nil
}

func (f *firefox) navigate(url string) error {
	return f.call("WebDriver:Navigate", object{"url": url}, nil)
}

func (f *firefox) evaluate(expression string) (result json.RawMessage, err error) {
	err = f.call("WebDriver:ExecuteScript", object{"script": "return " + expression, "args": []any{}}, &result)
	return result, err
}

func (f *firefox) perform(device string, actions ...object) error {
	return f.call("WebDriver:PerformActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f *firefox) click(x, y float64) error {
	return f.perform("pointer", object{"type": "pointerMove", "x": int(x), "y": int(y)},
		object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

func (f *firefox) press(keys string) error {
	var actions []object
	for _, key := range keys {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform("key", actions...)
}

func (f *firefox) picture() (png []byte, err error) {
	err = f.call("WebDriver:TakeScreenshot", object{}, &png)
	return png, err
}
