package syntax

import (
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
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

// tokenScan is what a pass over the tokens finds before parsing: which brackets and blocks are open, and how long
// operator chains are. It lets Parse refuse code that would grow the parser's stack too far, and explain the
// parser's errors.
type tokenScan struct {
	text         string
	open         []opener
	operators    int // in the unfinished expressions
	lastLine     int
	brokenLine   int     // where the token that cannot be read starts
	mismatch     *opener // the first one to meet a wrong closer
	mismatchLine int
}

func tooDeep(line, nesting int) *problem.Error {
	return &problem.Error{Line: line, Limit: "Nesting", Message: fmt.Sprintf(
		"the code is nested or chained too deeply (the limit Nesting is %d); move inner parts into local variables", nesting)}
}

func scan(text string, nesting int) (*tokenScan, *problem.Error) {
	o := &tokenScan{text: text}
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

func (o *tokenScan) add(token ast.Token) {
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

func (o *tokenScan) innermost() opener {
	if len(o.open) == 0 {
		return opener{}
	}
	return o.open[len(o.open)-1]
}

func (o *tokenScan) push(token ast.Token, closer string) {
	o.open = append(o.open, opener{token.Str, closer, token.Pos.Line, o.operators})
}

func (o *tokenScan) pop(token ast.Token) {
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
	var o tokenScan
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

// StraySeparators returns the lines on which one separator follows another in a table constructor, as in
// { 1,, 2 }. That is not Lua, but gopher-lua's parser accepts it. text must parse.
func StraySeparators(text string) (lines []int) {
	var o tokenScan
	scanner, lexer := parse.NewScanner(strings.NewReader(plainComments(text)), ""), &parse.Lexer{}
	afterSeparator := false
	for {
		token, err := scanner.Scan(lexer)
		if err != nil || token.Type == parse.EOF {
			return lines
		}
		o.add(token)
		isSeparator := (token.Type == ',' || token.Type == ';') && o.innermost().token == "{"
		if isSeparator && afterSeparator {
			lines = append(lines, token.Pos.Line)
		}
		afterSeparator = isSeparator
	}
}
