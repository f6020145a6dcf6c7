package syntax

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
)

// Text returns source without its byte-order mark or its #! line. Lines keep their numbers.
func Text(source []byte) (string, *problem.Error) {
	head := source[:min(len(source), 2)]
	switch {
	case string(head) == "\xff\xfe" || string(head) == "\xfe\xff" || len(head) == 2 && bytes.Count(head, []byte{0}) == 1:
		return "", &problem.Error{Line: 1, Message: "the file is saved as UTF-16; save it as UTF-8"}
	case bytes.HasPrefix(source, []byte("\x1bL")):
		return "", &problem.Error{Line: 1, Message: "the file is precompiled Lua; give its source instead"}
	}
	text := strings.TrimPrefix(string(source), "\xef\xbb\xbf")
	if strings.HasPrefix(text, "#") {
		text = text[lineLength(text):]
	}
	return text, nil
}

// Parse returns the statements of text, whose blocks and brackets may be nesting deep.
func Parse(text string, nesting int) ([]ast.Stmt, *problem.Error) {
	tokenScan, fault := scan(plainComments(text), nesting)
	if fault != nil {
		return nil, fault
	}
	body, err := parse.Parse(strings.NewReader(tokenScan.text), "")
	if err == nil {
		return body, nil
	}
	var cause *parse.Error
	if !errors.As(err, &cause) {
		return nil, &problem.Error{Line: 1, Message: "syntax error: " + err.Error()}
	}
	return nil, explain(cause, tokenScan)
}

// explain words a parser's error for someone who is new to Lua.
func explain(cause *parse.Error, o *tokenScan) *problem.Error {
	line, detail := cause.Pos.Line, "near "+quote(cause.Token)
	switch {
	case strings.HasPrefix(cause.Message, "unterminated") || strings.HasPrefix(cause.Message, "invalid multiline"):
		line, detail = o.brokenLine, "in a string or comment that starts here and is never closed"
	case strings.HasPrefix(cause.Message, "ambiguous"):
		detail = "near '(': it could continue the line above; join the two lines, or put ';' between them"
	case line == parse.EOF && len(o.open) > 0:
		line, detail = o.lastLine, "at the end of the file: "+o.open[len(o.open)-1].missing()
	case line == parse.EOF:
		line, detail = o.lastLine, "at the end of the file: the last statement is not finished"
	default:
		detail += advice(cause, o)
	}
	return &problem.Error{Line: max(line, 1), Message: "syntax error " + detail}
}

func advice(cause *parse.Error, o *tokenScan) string {
	before, inside := tokenBefore(o.text, cause.Pos)
	switch token := cause.Token; {
	case token == "!":
		return `; Lua writes "not equal" as ~= and "not" as not`
	case token == "&" || token == "|":
		return "; Lua writes && as and, and || as or; for bits, use bit.band and bit.bor"
	case token == "/":
		return "; a Lua comment starts with --, and // does not divide in Lua 5.1"
	case token == "goto":
		return "; goto is a reserved word, and cannot be used"
	case len(token) == 1 && token[0] >= 0x80:
		if r := runeAt(o.text, cause.Pos); unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return fmt.Sprintf("; this line has the invisible character %U, which often comes with pasted text, so delete it and type plain spaces", r)
		}
		return "; letters with accents and curly quotes can only stand inside strings and comments"
	case o.mismatch != nil && o.mismatchLine == cause.Pos.Line:
		return ": " + o.mismatch.missing()
	case token == "+" || token == "-" || token == "*" || token == "..":
		return "; Lua has no += or ++, so write x = x + 1"
	case token == "=" && inside.token != "{":
		return "; to compare two values, write =="
	case inside.token == "{" && before.Str != "," && before.Str != "{":
		return "; is a comma missing before it?"
	}
	return ""
}

// runeAt returns the character that starts at a position, whose column counts bytes from 1.
func runeAt(text string, at ast.Position) rune {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\n\r", "\n", "\r", "\n").Replace(text), "\n")
	if at.Line < 1 || at.Line > len(lines) || at.Column < 1 || at.Column > len(lines[at.Line-1]) {
		return utf8.RuneError
	}
	r, _ := utf8.DecodeRuneInString(lines[at.Line-1][at.Column-1:])
	return r
}

// quote shows a token in a message, shortened and with unprintable bytes escaped.
func quote(token string) string {
	if len(token) > 40 {
		token = token[:40] + "..."
	}
	quoted := fmt.Sprintf("%q", token)
	return "'" + quoted[1:len(quoted)-1] + "'"
}
