package mermaid

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// scanner moves through a chart and counts its lines.
type scanner struct {
	rest         string
	line         int
	declarations []declaration
}

// declaration is a comment such as `%% btlua inputs = { "player" }`.
type declaration struct {
	name, value string
	line        int
}

var declarationPattern = regexp.MustCompile(`^%%\s*btlua\s+(\w+)\s*=(.*)`)

func newScanner(text string, line int) *scanner { return &scanner{rest: text, line: line} }

func (s *scanner) advance(n int) string {
	taken := s.rest[:n]
	s.rest, s.line = s.rest[n:], s.line+strings.Count(taken, "\n")
	return taken
}

func (s *scanner) take(token string) bool {
	found := strings.HasPrefix(s.rest, token)
	if found {
		s.advance(len(token))
	}
	return found
}

// match consumes a pattern that starts with ^, and returns its groups or nil.
func (s *scanner) match(pattern *regexp.Regexp) []string {
	groups := pattern.FindStringSubmatch(s.rest)
	if groups != nil {
		s.advance(len(groups[0]))
	}
	return groups
}

// through consumes up to and including closer, and returns what came before it.
func (s *scanner) through(closer string) (string, error) {
	text, _, found := strings.Cut(s.rest, closer)
	if !found {
		return "", plan.Errorf(s.line, "the closing %s is missing after %s; add it", closer, plan.Short(s.restOfLine()))
	}
	s.advance(len(text) + len(closer))
	return text, nil
}

func (s *scanner) restOfLine() string {
	line, _, _ := strings.Cut(s.rest, "\n")
	return line
}

func (s *scanner) skipSpaces() {
	s.rest = strings.TrimLeftFunc(s.rest, func(r rune) bool { return r != '\n' && unicode.IsSpace(r) })
}

// skipBlank skips line ends, comments and directives too, and collects the declarations.
func (s *scanner) skipBlank() error {
	for {
		s.skipSpaces()
		switch {
		case s.take("\n"):
		case s.take("%%{"):
			if _, err := s.through("}%%"); err != nil {
				return err
			}
		case strings.HasPrefix(s.rest, "%%"):
			if groups := declarationPattern.FindStringSubmatch(s.advance(len(s.restOfLine()))); groups != nil {
				s.declarations = append(s.declarations, declaration{groups[1], groups[2], s.line})
			}
		default:
			return nil
		}
	}
}

// skipStatement moves to the next line end or semicolon outside quotes and brackets.
func (s *scanner) skipStatement() {
	quoted, bracketed := false, false
	end := strings.IndexFunc(s.rest, func(r rune) bool {
		quoted = quoted != (r == '"')
		bracketed = r == '[' || bracketed && r != ']'
		return r == '\n' || r == ';' && !quoted && !bracketed
	})
	if end < 0 {
		end = len(s.rest)
	}
	s.advance(end)
}

// word consumes an id or a class name. Mermaid allows most punctuation in these, unless it starts something else.
func (s *scanner) word() string {
	end := 0
	for end < len(s.rest) {
		rest := s.rest[end:]
		r, size := utf8.DecodeRuneInString(rest)
		isPunctuation := strings.ContainsRune("!#$%'*+./:=?\\`-", r) && !startsSyntax(rest)
		if r != '_' && !unicode.In(r, unicode.L, unicode.N, unicode.M) && !isPunctuation {
			break
		}
		end += size
	}
	return s.advance(end)
}

// startsSyntax reports whether text starts with a link, a class or a comment.
func startsSyntax(text string) bool {
	for _, token := range [...]string{"--", "->", "-.", ".-", "==", ":::", "%%"} {
		if strings.HasPrefix(text, token) {
			return true
		}
	}
	return false
}

func (s *scanner) expected(what string) error {
	if line := s.restOfLine(); line != "" {
		return plan.Errorf(s.line, "expected %s at %s", what, plan.Short(line))
	}
	return plan.Errorf(s.line, "expected %s at the end of the line", what)
}
