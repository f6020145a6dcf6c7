package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

var errStopped = errors.New("stopped")

// budget stops a search after so many steps.
type budget int

func (b *budget) Spend(steps int) {
	*b -= budget(steps)
	if *b < 0 {
		panic(errStopped)
	}
}

// find returns the match and its captures, or nil.
func find(subject, text string) (spans []Span, err error) {
	defer func() {
		if cause := recover(); cause == any(errStopped) {
			err = errStopped
		} else if cause != nil {
			panic(cause)
		}
	}()
	steps := budget(100_000)
	p, err := Compile(text, true)
	if err != nil {
		return nil, err
	}
	m := Matcher{Meter: &steps}
	match, found := m.Find(p, subject, 0)
	if !found {
		return nil, nil
	}
	return append([]Span{match}, m.Captures()...), nil
}

var examples = []struct{ subject, pattern, want string }{
	{"hello world", "o w", "[{4 7}]"},
	{"  pad  ", "^%s*(.-)%s*$", "[{0 7} {2 5}]"},
	{"key=12", "(%a+)=(%d*)()", "[{0 6} {0 3} {4 6} {6 -1}]"},
	{"f(a(b))c", "%b()", "[{1 7}]"},
	{"THE cat", "%f[%l]%l+", "[{4 7}]"},
	{`x 'a"b' y`, `(["'])(.-)%1`, "[{2 7} {2 3} {3 6}]"},
	{"a]-^$", "[]^-]+$.", "[]"},
	{"a]-^$", "[]^-]+", "[{1 4}]"},
	{"aab", "a?a?ab", "[{0 3}]"},
	{"ba", "^a", "[]"},
	{"a", "[a", "malformed pattern (missing ']')"},
	{"a", "a%", "malformed pattern (ends with '%')"},
	{"a", "(a", "unfinished capture"},
	{"a", "a)", "invalid pattern capture"},
	{"a", "(a%1)", "invalid capture index"},
	{"a", "%0", "invalid capture index"},
	{"a", "%b(", "unbalanced pattern"},
	{"a", "%fa", "missing '[' after '%f'"},
	{"a", strings.Repeat("()", 33), "too many captures"},
	{"a", strings.Repeat("a", 8193), "pattern too long"},
	{strings.Repeat("a", 200), ".-.-.-.-.-.-b", "stopped"},
}

func TestPatternsMatchOrSayWhatIsWrong(t *testing.T) {
	for _, e := range examples {
		spans, err := find(e.subject, e.pattern)
		got := fmt.Sprint(spans)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, e.want) {
			t.Errorf("%.40q in %.40q: got %s, want %s", e.pattern, e.subject, got, e.want)
		}
	}
}

// likeRegexp matches the patterns that mean the same to package regexp, once - is written *?.
var likeRegexp = regexp.MustCompile(`^\^?([a-z.][-*+?]?)*\$?$`)

func FuzzFind(f *testing.F) {
	for _, e := range examples {
		f.Add(e.subject, e.pattern)
	}
	f.Add("aabab", "^a*.-b+a?$")
	f.Fuzz(func(t *testing.T, subject, text string) {
		spans, err := find(subject, text)
		for _, span := range spans {
			if whole := spans[0]; span.Start < whole.Start || span.End > min(whole.End, len(subject)) || span.End < span.Start && !span.IsPosition() {
				t.Fatalf("bad spans %v", spans)
			}
		}
		if err != nil || !likeRegexp.MatchString(text) || strings.ContainsFunc(subject, func(c rune) bool { return c > 127 }) {
			return
		}
		want := regexp.MustCompile("(?s)" + strings.ReplaceAll(text, "-", "*?")).FindStringIndex(subject)
		if (want == nil) != (spans == nil) || want != nil && spans[0] != (Span{want[0], want[1]}) {
			t.Fatalf("got %v, want %v", spans, want)
		}
	})
}
