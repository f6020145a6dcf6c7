package explain

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/source"
)

// In text, one update shows so many different stories, and a label so many ranges of agents.
const maxStories, maxRanges = 4, 3

// writer ignores write errors, which its io.Writer keeps.
type writer struct {
	Style
	to      io.Writer
	several bool // there is more than one agent
}

// writeAll writes each agent's lines of one update. In text, agents with the same lines share them.
func (w *writer) writeAll(update int, byAgent [][]Line) {
	if !w.JSON && w.several {
		w.writeGroups(update, byAgent)
		return
	}
	for i, lines := range byAgent {
		for _, l := range lines {
			l.Update, l.Agent = update, i+1
			w.write(l, "")
		}
	}
}

// group is the agents that have the same lines.
type group struct {
	lines []Line
	ids   []int
}

func groupsOf(byAgent [][]Line) (groups []*group) {
	byText := map[string]*group{}
	var text []byte
	for i, lines := range byAgent {
		text = text[:0]
		for _, l := range lines {
			text = append(append(strconv.AppendInt(append(text, l.Event...), int64(len(l.Text)), 10), ':'), l.Text...)
		}
		if g := byText[string(text)]; g != nil {
			g.ids = append(g.ids, i+1)
		} else if len(lines) > 0 {
			g = &group{lines, []int{i + 1}}
			byText[string(text)], groups = g, append(groups, g)
		}
	}
	return groups
}

func (w *writer) writeGroups(update int, byAgent [][]Line) {
	untold := 0
	for i, g := range groupsOf(byAgent) {
		isLeftOut := func(l Line) bool { return i >= maxStories && l.Event != eventPrint }
		if slices.ContainsFunc(g.lines, isLeftOut) {
			untold += len(g.ids)
		}
		for _, l := range g.lines {
			l.Update = update
			if !isLeftOut(l) {
				w.write(l, agentsLabel(g.ids))
			}
		}
	}
	if untold > 0 {
		w.write(Line{Update: update, Event: "note", Text: "something else happened to " + words.Count(untold, "more agent") + "; --json shows all"}, "")
	}
}

// agentsLabel names agents by their IDs, which are sorted, or else counts them.
func agentsLabel(ids []int) string {
	if len(ids) == 1 {
		return fmt.Sprint("agent ", ids[0])
	}
	var ranges []string
	for first, i := 0, 0; i < len(ids); i++ {
		if i+1 < len(ids) && ids[i+1] == ids[i]+1 {
			continue
		}
		text := strconv.Itoa(ids[first])
		if i > first {
			text += "-" + strconv.Itoa(ids[i])
		}
		ranges, first = append(ranges, text), i+1
		if len(ranges) > maxRanges {
			return words.Count(len(ids), "agent")
		}
	}
	return "agents " + strings.Join(ranges, ",")
}

func (w *writer) write(l Line, who string) {
	if w.JSON {
		_ = words.WriteJSON(w.to, l)
		return
	}
	event := fmt.Sprintf("%-9s", l.Event)
	if code := colourOf(l.Event); w.Colour && code != "" {
		event = "\x1b[" + code + "m" + event + "\x1b[0m"
	}
	if w.several {
		who = fmt.Sprintf("%-12s ", who)
	}
	if l.Mod != "" && l.Mod != source.Base {
		l.Text += "  [" + l.Mod + "]"
	}
	for _, text := range strings.Split(words.PrintableLines(l.Text), "\n") {
		fmt.Fprintf(w.to, "%4d  %s%s  %s\n", l.Update, who, event, text)
	}
}

func colourOf(event string) string {
	switch event {
	case "success":
		return "32"
	case "failure", "blocked":
		return "31"
	case "fire", "choose", "interrupt", "spent", "note":
		return "33"
	case eventInput, "event", "reload":
		return "36"
	case "refuse", eventRepeat, "cancel":
		return "2"
	}
	return ""
}
