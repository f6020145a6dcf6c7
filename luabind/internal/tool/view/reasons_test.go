package view

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/tool/explain"
)

var randomTrees = flag.Int("trees", 60, "how many random trees to explain")

// inputs holds those of testdata/random.lua, as Lua source.
type inputs map[string]string

// next changes each with a small chance, so that reasons have time to grow old.
func (in inputs) next(random *rand.Rand) inputs {
	next := maps.Clone(in)
	for _, key := range []string{"a", "b", "c", "d", "job", "p", "q"} {
		values := []string{"true", "false"}
		switch key {
		case "job":
			values = []string{`"x"`, `"y"`, `"z"`}
		case "p", "q":
			values = []string{"0", "0.25", "0.5", "2"}
		}
		if next[key] == "" || random.IntN(4) == 0 {
			next[key] = values[random.IntN(len(values))]
		}
	}
	return next
}

// comparison plays one tree for the page and for the terminal.
type comparison struct {
	*rig
	seed     int
	failed   bool
	history  []inputs       // by update
	cards    map[int]card   // as the page has them
	why      *summary       // likewise
	compared map[string]int // how often each check applied
}

func TestThePagesReasonsAreTheTerminalsAndTrueOnRandomTrees(t *testing.T) {
	generator, err := os.ReadFile("testdata/random.lua")
	if err != nil {
		t.Fatal(err)
	}
	compared := map[string]int{}
	for seed := 1; seed <= *randomTrees; seed++ {
		source := fmt.Sprintf("return (function() %s end)()(%d)", generator, seed)
		c := comparison{newRig(t, source, 1, Options{}), seed, false, []inputs{{}}, map[int]card{}, nil, compared}
		c.play(newRig(t, source, 1, Options{}))
	}
	for _, check := range []string{"refuse", "interrupt", "choose", "present", "past", "pill", "score"} {
		if !t.Failed() && compared[check] < *randomTrees {
			t.Errorf("too little was compared: %v", compared)
		}
	}
}

func (c *comparison) play(twin *rig) {
	random := rand.New(rand.NewPCG(uint64(c.seed), 0))
	var output bytes.Buffer
	narrator, terminal := explain.New(&output, explain.Style{JSON: true}, explain.Filter{}), (*agent.Program)(twin.program)
	narrator.Begin(terminal)
	terminal.Agents()[0].Watch(narrator.Observe)
	c.connect()
	for update := 1; update <= 40 && !c.failed; update++ {
		now, rings := c.history[update-1].next(random), random.IntN(6) == 0
		c.history = append(c.history, now)
		for _, a := range []*agent.Agent{c.session.program.Agents()[0], terminal.Agents()[0]} {
			for key, text := range now {
				v, _ := parseValue(text)
				a.SetNamed(key, v)
			}
			if rings {
				_ = a.Send("bell", value.Value{}) // the agent is open
			}
		}
		c.frames = nil
		c.frame()
		c.draw()
		narrator.Prepared(update)
		_ = twin.program.TickAll(time.Second) // no leaf raises
		narrator.Updated()
		c.compare(readLines(c, &output))
		c.checkTruth()
	}
}

// readLines leaves out the changes of keys, which the page shows on the blackboard.
func readLines(t testing.TB, output *bytes.Buffer) (lines []explain.Line) {
	for text, err := output.ReadString('\n'); err == nil; text, err = output.ReadString('\n') {
		if l := decode[explain.Line](t, text); l.Event != "input" && l.Event != "set" {
			lines = append(lines, l)
		}
	}
	return lines
}

// draw applies the new frames as the page does.
func (c *comparison) draw() {
	for _, f := range c.frames {
		if f.Whole {
			clear(c.cards)
		}
		for _, changed := range f.Cards {
			c.cards[changed.Node] = changed
		}
		if f.Why != nil {
			c.why = f.Why
		}
	}
}

func (c *comparison) failf(format string, args ...any) {
	c.failed = true
	c.Errorf("seed %d, update %d, with %v: %s", c.seed, c.last().Update, c.history[c.last().Update], fmt.Sprintf(format, args...))
}

func spell(phrase []part) (text string) {
	for _, p := range phrase {
		text += p.Text
	}
	return text
}

var (
	dates = regexp.MustCompile(` (came )?in update \d+`)
	tense = strings.NewReplacer(" was ", " is ")
)

// compare holds the log, the headline and the cards to the terminal's lines of the same update.
func (c *comparison) compare(lines []explain.Line) {
	var told []line
	for _, l := range lines {
		told = append(told, line{l.Event, l.Text})
		name, reason, _ := strings.Cut(l.Text, ": ")
		c.compared[l.Event]++
		gate := c.cards[slices.IndexFunc(c.tree.Nodes, func(n node) bool { return n.Name == name })]
		if l.Event != "refuse" || gate.Status != "refused" || gate.Faded {
			continue
		}
		if why := spell(gate.Why); !strings.HasPrefix(tense.Replace(dates.ReplaceAllString(why, "")), reason) {
			c.failf("the terminal says %q, and the card %q", l.Text, why)
		}
	}
	if !slices.Equal(c.last().Log, told) {
		c.failf("the terminal says %v, and the log %v", told, c.last().Log)
	}
	aborts := slices.DeleteFunc(slices.Clone(c.last().Steps), func(s step) bool { return s.Type != "aborted" })
	for _, l := range lines {
		_, reason, _ := strings.Cut(l.Text, "): ")
		if headline := spell(c.last().Headline); l.Event == "interrupt" && len(aborts) == 1 && !strings.HasSuffix(headline, "): "+reason) {
			c.failf("the terminal says %q, and the headline %q", l.Text, headline)
		}
	}
}

// assertion matches what a reason says of an input.
var assertion = regexp.MustCompile(`(?:^|[:;] )(not )?([a-d]|job) (is|was) (not )?(true|false|"\w")(?: in update (\d+))?`)

// checkTruth holds all that the page says of the inputs to what they are, or were in the update named.
func (c *comparison) checkTruth() {
	now := c.history[len(c.history)-1]
	phrases := slices.Concat(c.why.Idle, c.why.States)
	for i, shown := range c.cards {
		phrases = append(phrases, append([]part{{Text: fmt.Sprint("card ", i, " ", c.tree.Nodes[i].Title, ": ")}}, shown.Why...))
		n := c.tree.Nodes[i]
		if now[n.Name] != "" && !shown.Faded && (shown.Status == "true" || shown.Status == "false") {
			if c.compared["pill"]++; shown.Status != now[n.Name] {
				c.failf("the pill of %s, node %d, is %s", n.Name, i, shown.Status)
			}
		}
		if why := spell(shown.Why); strings.Contains(why, "it scores") || strings.Contains(why, "does not beat") {
			score, _, _ := strings.Cut(shown.Score, " ")
			written := strings.Trim(n.Values[0], `"`)
			want, _ := strconv.ParseFloat(cmp.Or(now[written], written), 64)
			if c.compared["score"]++; score != fmt.Sprintf("%.2f", want) {
				c.failf("%s has the score %s: %s", n.Title, shown.Score, why)
			}
		}
	}
	for _, phrase := range phrases {
		for _, m := range assertion.FindAllStringSubmatch(spell(phrase), -1) {
			then, kind := now, "present"
			if m[3] == "was" {
				update, _ := strconv.Atoi(m[6])
				then, kind = c.history[update], "past"
			}
			if c.compared[kind]++; (then[m[2]] == m[5]) != (m[1] == m[4]) {
				c.failf("%q, where %s = %s", spell(phrase), m[2], then[m[2]])
			}
		}
	}
}
