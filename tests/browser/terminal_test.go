package browser

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The view's own tests compare many more trees, and the cards too, but without a browser.
func TestThePageTellsWhatTheTerminalDoesOnRandomTrees(t *testing.T) {
	const updates = 25
	generator, err := os.ReadFile("../../luabind/internal/tool/view/testdata/random.lua")
	if err != nil {
		t.Fatal(err)
	}
	headlines := 0
	for seed := range 4 {
		tree, recording := filepath.Join(t.TempDir(), "main.lua"), filepath.Join(t.TempDir(), "run.rec")
		if err := os.WriteFile(tree, fmt.Appendf(nil, "return (function() %s end)()(%d)", generator, seed+1), 0o644); err != nil {
			t.Fatal(err)
		}
		args := []string{"run", tree, "--json", "--dt", "1", "--ticks", fmt.Sprint(updates + 1), "--record", recording}
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		for update := 1; update <= updates; update++ {
			args = append(args, "--set", fmt.Sprintf("%c=%t@%d", 'a'+random.IntN(4), random.IntN(3) > 0, update))
		}
		output, err := exec.Command(btlua(t), args...).Output()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		told := linesByUpdate(t, output)

		p := open(t, serve(t, "replay", recording, "--live"))
		p.enter("#goal", fmt.Sprint(updates, "\r"))
		for update := updates; update > 0; update-- {
			p.await(`update() === %s && text("#link") === "paused"`, update)
			shown := read[[]string](p, `log(%s).filter((line) => !/^(note|repeat) /.test(line)).reverse()`, update)
			if !slices.Equal(shown, told[update]) {
				t.Fatalf("seed %d, update %d: the terminal says %q, and the page %q", seed+1, update, told[update], shown)
			}
			if slices.ContainsFunc(shown, func(line string) bool { return strings.HasPrefix(line, "interrupt ") }) {
				headlines++
				p.expect(`%s.some((line) => line.endsWith(/\): .+/.exec(text("#headline"))[0]))`, told[update])
			}
			p.press(",")
		}
		p.tab().close()
	}
	if headlines == 0 {
		t.Error("no tree had an interruption")
	}
}

// linesByUpdate leaves out the changes of keys, which the page shows on the blackboard, and the counts of repeats.
func linesByUpdate(t *testing.T, output []byte) map[int][]string {
	lines := map[int][]string{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var l struct {
			Update      int
			Event, Text string
		}
		if err := decoder.Decode(&l); err != nil {
			t.Fatal(err)
		}
		if !slices.Contains([]string{"input", "set", "repeat"}, l.Event) {
			lines[l.Update] = append(lines[l.Update], l.Event+" "+l.Text)
		}
	}
	return lines
}
