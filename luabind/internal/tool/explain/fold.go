package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

const (
	// maxGap is how many updates apart two lines may be and still count as a repeat.
	maxGap = 2
	// So many lines of a streak are shown: of a number that changes in each update, and otherwise.
	// A line that is the same in the very next update is not shown again at all.
	maxShownCounting, maxShown = 2, 4
	// maxQuoted is how many repeated lines one line quotes.
	maxQuoted = 4
)

// subject is what makes a line the repeat of another, whatever its value.
type subject struct {
	event, name, reason string
	node                int
}

// streak is a line that came in recent updates.
type streak struct {
	last          Line
	update, gap   int
	shown, hidden int
}

func (l Line) subject() subject { return subject{l.Event, l.Name, l.Reason + l.Status, l.index} }

// fold takes out the lines that go on with a streak. What the script prints always stays, and so
// does what starts after an interruption that is shown.
func (s *story) fold(update int) {
	interrupted := false
	s.lines = slices.DeleteFunc(s.lines, func(l Line) bool {
		folded := l.Event != eventPrint && s.folds(l, update, interrupted && l.Event == eventStart)
		interrupted = interrupted || !folded && l.Event == eventInterrupt
		return folded
	})
}

func (s *story) folds(l Line, update int, needed bool) bool {
	run := s.bySubject[l.subject()]
	switch {
	case run == nil:
		run = &streak{last: l, update: update, gap: maxGap, shown: 1}
		if s.bySubject == nil {
			s.bySubject = map[subject]*streak{}
		}
		s.bySubject[l.subject()], s.streaks = run, append(s.streaks, run)
	case needed:
		run.last, run.update = l, update
	default:
		return run.hides(l, update)
	}
	return false
}

// hides counts a line into its streak, and reports whether it is left out.
func (run *streak) hides(l Line, update int) bool {
	allowed := maxShown
	if update > run.update {
		run.gap = update - run.update
	} else if run.hidden == 0 {
		return false // it came twice in one update
	}
	if run.gap == 1 && l.Text == run.last.Text {
		allowed = 1
	} else if run.gap == 1 && l.counts {
		allowed = maxShownCounting
	}
	run.last, run.update = l, update
	if run.hidden == 0 && run.shown < allowed {
		run.shown++
		return false
	}
	run.hidden++
	return true
}

// endStreaks returns what was left out of the streaks that are overdue, or of all: a key's last
// value, and one line for the others that repeated equally often.
func (s *story) endStreaks(update int, all bool) (lines []Line) {
	var counts []int
	repeated := map[int][]string{}
	s.streaks = slices.DeleteFunc(s.streaks, func(run *streak) bool {
		if !all && update < run.update+run.gap {
			return false
		}
		l := run.last
		delete(s.bySubject, l.subject())
		switch {
		case run.hidden == 0:
		case l.Event == eventSet || l.Event == eventInput:
			l.Count = run.hidden
			if run.hidden > 1 {
				l.Text += fmt.Sprintf(", after %d more changes", run.hidden)
			}
			lines = append(lines, l)
		default:
			if repeated[run.hidden] == nil {
				counts = append(counts, run.hidden)
			}
			repeated[run.hidden] = append(repeated[run.hidden], l.Event+" "+l.Text)
		}
		return true
	})
	for _, count := range counts {
		texts := repeated[count]
		if more := len(texts) - maxQuoted; more > 0 {
			texts = append(texts[:maxQuoted], "and "+words.Count(more, "other line"))
		}
		lines = append(lines, Line{Event: eventRepeat, Count: count, Text: words.Count(count, "more time") + ": " + strings.Join(texts, "; ")})
	}
	return lines
}
