package syntax

import (
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// linksPerLevel is how many links of a chain (a + b + c, a.b.c, elseif) count as one level of nesting.
const linksPerLevel = 5

// opener is a bracket or block that has not been closed yet.
type opener struct {
	token, closer string
	line          int
	operators     int // of the expression that it interrupts
}

func (o opener) missing() string {
	return fmt.Sprintf("'%s' is missing, to close the '%s' of line %d", o.closer, o.token, o.line)
}

// outline is what the tokens alone show. It bounds the parser's stack, and explains its errors.
type outline struct {
	text         string
	open         []opener
	operators    int // in the unfinished expressions
	lastLine     int
	brokenLine   int     // where the token that cannot be read starts
	mismatch     *opener // the first one to meet a wrong closer
	mismatchLine int
}

func tooDeep(line, nesting int) *Error {
	return &Error{Line: line, TooDeep: true, Message: fmt.Sprintf(
		"the code is nested or chained too deeply (the limit Nesting is %d); move inner parts into local variables", nesting)}
}

func scan(text string, nesting int) (*outline, *Error) {
	o := &outline{text: text}
	scanner, lexer := parse.NewScanner(strings.NewReader(text), ""), &parse.Lexer{}
	for {
		lineBefore := scanner.Pos.Line
		token, err := scanner.Scan(lexer)
		if err != nil {
			o.brokenLine = max(token.Pos.Line, lineBefore)
			return o, nil
		}
		if token.Type == parse.EOF {
			return o, nil
		}
		o.add(token)
		if len(o.open) > nesting || o.operators/linksPerLevel > nesting {
			return nil, tooDeep(o.lastLine, nesting)
		}
	}
}

func (o *outline) add(token ast.Token) {
	o.lastLine = token.Pos.Line
	if token.Type == parse.TString {
		return
	}
	switch token.Str {
	case "(":
		o.push(token, ")")
	case "[":
		o.push(token, "]")
	case "{":
		o.push(token, "}")
	case "function", "do", "if":
		o.push(token, "end")
	case "repeat":
		o.push(token, "until")
	case ")", "]", "}", "end", "until":
		o.pop(token)
	case "..", "^", "-", "not", "#":
		o.operators++
	case ",", ";", "=", "then", "else", "while", "return", "local":
		o.operators = o.innermost().operators
	}
}

func (o *outline) innermost() opener {
	if len(o.open) == 0 {
		return opener{}
	}
	return o.open[len(o.open)-1]
}

func (o *outline) push(token ast.Token, closer string) {
	o.open = append(o.open, opener{token.Str, closer, token.Pos.Line, o.operators})
}

func (o *outline) pop(token ast.Token) {
	if len(o.open) == 0 {
		return
	}
	last := o.innermost()
	if last.closer != token.Str && o.mismatch == nil {
		o.mismatch, o.mismatchLine = &last, token.Pos.Line
	}
	o.open, o.operators = o.open[:len(o.open)-1], last.operators
	if last.token == "if" || last.token == "do" {
		o.operators = o.innermost().operators
	}
}

// tokenBefore returns the token before the one that ends at end, and what is open there.
func tokenBefore(text string, end ast.Position) (before ast.Token, inside opener) {
	var o outline
	scanner, lexer := parse.NewScanner(strings.NewReader(text), ""), &parse.Lexer{}
	for {
		token, err := scanner.Scan(lexer)
		if err != nil || token.Type == parse.EOF || scanner.Pos == end {
			return before, o.innermost()
		}
		o.add(token)
		before = token
	}
}
