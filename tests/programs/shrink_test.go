package programs

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/luabind"
)

// comparison runs a program in two ways and describes how they differ, or returns "".
type comparison func(program) string

// shrinker looks for a shorter program that still shows a difference. It leaves the prelude alone.
type shrinker struct {
	best     program
	differ   comparison
	deadline time.Time
	// spoilers are signs that a shorter program has lost something else, such as a declaration or the end of a loop.
	spoilers []string
}

func shrink(p program, differ comparison) program {
	spoilers := append(slices.DeleteFunc([]string{"undefined global", hitLimit}, play(p, luabind.Options{Interpret: true}).has), doesNotLoad)
	s := &shrinker{p, differ, time.Now().Add(time.Minute), spoilers}
	for before := ""; before != s.text(); {
		before = s.text()
		s.dropLines()
		s.emptyBrackets()
	}
	return s.best
}

func (s *shrinker) text() string { return strings.TrimPrefix(s.best.source, prelude) }

// try keeps text if it is shorter and still shows a difference.
func (s *shrinker) try(text string) bool {
	if len(text) >= len(s.text()) || time.Now().After(s.deadline) {
		return false
	}
	shorter := s.best
	shorter.source = prelude + text
	sample := play(shorter, luabind.Options{Interpret: true})
	if slices.ContainsFunc(s.spoilers, sample.has) || s.differ(shorter) == "" {
		return false
	}
	s.best = shorter
	return true
}

func (s *shrinker) dropLines() {
	lines := strings.SplitAfter(s.text(), "\n")
	for _, size := range []int{32, 16, 8, 7, 6, 5, 4, 3, 2, 1} {
		for end := len(lines); end >= size; end = min(end-1, len(lines)) {
			rest := slices.Delete(slices.Clone(lines), end-size, end)
			if s.try(strings.Join(rest, "")) {
				lines = rest
			}
		}
	}
}

// emptyBrackets replaces what is inside each pair of brackets with something simple.
func (s *shrinker) emptyBrackets() {
	for start := 0; start < len(s.text()); start++ {
		text := s.text()
		end := closingBracket(text, start)
		if end < 0 {
			continue
		}
		for _, inside := range []string{"", "1", "'a'", "{}", "id"} {
			if s.try(text[:start+1] + inside + text[end:]) {
				break
			}
		}
	}
}

// closingBracket returns the index of the bracket that closes one at start, or -1.
func closingBracket(text string, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '(', '{', '[':
			depth++
		case ')', '}', ']':
			depth--
		}
		if depth <= 0 && i == start {
			return -1
		}
		if depth == 0 {
			return i
		}
	}
	return -1
}

// report fails the test with the shortest form of a program that shows a difference.
func report(t *testing.T, p program, differ comparison) {
	t.Helper()
	p = shrink(p, differ)
	t.Fatalf("the %s of %s differs %s\nafter the prelude's %d lines, it is:\n%s",
		p.kind(), p.name, differ(p), strings.Count(prelude, "\n"), strings.TrimPrefix(p.source, prelude))
}

func TestAFailureShrinksToWhatCausesIt(t *testing.T) {
	const cause = "show('the' .. ' cause');\n"
	p := generate(2, false, false)
	p.source = strings.Replace(p.source, leafStart, leafStart+"\n"+cause, 1)
	short := shrink(p, func(p program) string {
		if play(p, luabind.Options{Interpret: true}).has("the cause") {
			return "in its output"
		}
		return ""
	})
	if text := strings.TrimPrefix(short.source, prelude); !strings.Contains(text, cause) || len(text) > 250 {
		t.Errorf("%d bytes shrank to:\n%s", len(p.source)-len(prelude), text)
	}
}
