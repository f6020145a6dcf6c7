package behavior3

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// value is a JSON value that keeps its line and the order of its members.
// A nil *value stands for one that is absent.
type value struct {
	token json.Token // a scalar, or the opening bracket
	key   string     // its name in the object that holds it
	items []*value
	line  int
}

func (v *value) isObject() bool { return v != nil && v.token == json.Delim('{') }
func (v *value) isArray() bool  { return v != nil && v.token == json.Delim('[') }
func (v *value) isNull() bool   { return v == nil || v.token == nil }

// all returns the items of an array or the members of an object.
func (v *value) all() []*value {
	if v == nil {
		return nil
	}
	return v.items
}

func (v *value) get(key string) *value {
	for _, member := range v.all() {
		if member.key == key {
			return member
		}
	}
	return nil
}

// text returns a string, or a number as it was written; anything else gives "".
func (v *value) text() string {
	if v != nil {
		switch token := v.token.(type) {
		case string:
			return token
		case json.Number:
			return token.String()
		}
	}
	return ""
}

// literal converts v. A number that Lua cannot hold becomes a string, and inexact is called.
func (v *value) literal(inexact func()) outline.Literal {
	switch token := v.token.(type) {
	case bool:
		return outline.Bool(token)
	case string:
		return outline.String(token)
	case json.Number:
		digits := token.String()
		f, err := token.Float64()
		if err != nil || !strings.ContainsAny(digits, ".eE") && strconv.FormatFloat(f, 'f', 0, 64) != digits {
			inexact()
			return outline.String(digits)
		}
		return outline.Number(f)
	case json.Delim:
		table := outline.Table(nil, nil)
		for _, item := range v.items {
			if v.isArray() {
				table.List = append(table.List, item.literal(inexact))
			} else {
				table.Fields = append(table.Fields, outline.Field{Key: outline.String(item.key), Value: item.literal(inexact)})
			}
		}
		return table
	}
	return outline.Literal{}
}

// decoder counts lines while it reads tokens.
type decoder struct {
	*json.Decoder
	data          []byte
	counted, line int
}

func parseJSON(data []byte) (*value, error) {
	// Unmarshal reports where a syntax error is; the token reader does not.
	if err := json.Unmarshal(data, &struct{}{}); err != nil {
		if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
			line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
			return nil, plan.Errorf(line, "this is not valid JSON: %v; mend it, or export the file from the editor again", err)
		}
	}
	d := decoder{Decoder: json.NewDecoder(bytes.NewReader(data)), data: data, line: 1}
	d.UseNumber()
	return d.value(0, wholeFile)
}

// role says where a value stands. behavior3lua nests its nodes, so those have a depth limit of their own.
type role uint8

const (
	otherValue role = iota
	wholeFile
	nestedNode
	childList
)

func (r role) ofMember(key string) role {
	switch {
	case r == wholeFile && key == "root", r == childList:
		return nestedNode
	case r == nestedNode && key == "children":
		return childList
	}
	return otherValue
}

func (d *decoder) value(depth int, as role) (*value, error) {
	token, err := d.Token()
	if err != nil {
		return nil, err
	}
	offset := int(d.InputOffset())
	d.line += bytes.Count(d.data[d.counted:offset], []byte("\n"))
	d.counted = offset
	v := &value{token: token, line: d.line}
	if !v.isObject() && !v.isArray() {
		return v, nil
	}
	if depth == maxNesting {
		return nil, plan.Errorf(v.line, "values nest more than %d deep; flatten this property", maxNesting)
	}
	if as == nestedNode {
		depth = 0
	}
	seen := map[string]bool{}
	for d.More() {
		var key *value
		if v.isObject() {
			key, err = d.value(depth+1, otherValue)
			if err != nil {
				return nil, err
			}
			if seen[key.text()] {
				return nil, plan.Errorf(key.line, "%s appears twice in one object; remove or rename one", plan.Short(key.text()))
			}
			seen[key.text()] = true
		}
		item, err := d.value(depth+1, as.ofMember(key.text()))
		if err != nil {
			return nil, err
		}
		item.key = key.text()
		v.items = append(v.items, item)
	}
	_, err = d.Token()
	return v, err
}

// maxNesting bounds the nesting of the whole file, of which the format itself takes six levels.
const maxNesting = 64
