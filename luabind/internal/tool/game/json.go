package game

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
)

// MaxBytes is the size of the largest description that Parse reads.
const MaxBytes = 32 << 20

// JSON returns the description's file.
func (d *Description) JSON() []byte {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(d) // it holds only strings, numbers and booleans
	return b.Bytes()
}

// Parse reads what JSON writes. name is for messages.
func Parse(name string, data []byte) (*Description, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	d, err := parse(data)
	if err == nil {
		return d, nil
	}
	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	offset := int64(-1)
	if errors.As(err, &syntax) {
		offset = syntax.Offset
	} else if errors.As(err, &mistyped) {
		offset, err = mistyped.Offset, fmt.Errorf("%s cannot be a JSON %s", strings.TrimSuffix("the description's "+mistyped.Field, "'s "), mistyped.Value)
	}
	if offset >= 0 {
		name += fmt.Sprintf(":%d", 1+bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")))
	}
	return nil, fmt.Errorf("%s: this is no usable description of a game: %s", name, strings.TrimPrefix(err.Error(), "json: "))
}

func parse(data []byte) (*Description, error) {
	switch {
	case len(data) > MaxBytes:
		return nil, fmt.Errorf("it is larger than %d MB", MaxBytes>>20)
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return nil, errors.New("it is not UTF-8; save it as UTF-8, not as UTF-16 or a code page")
	}
	var head struct {
		Version int `json:"version"`
	}
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return nil, err
	case head.Version > version:
		return nil, fmt.Errorf("it has version %d, and this btlua reads version %d; use a newer btlua", head.Version, version)
	case head.Version < 1:
		return nil, errors.New(`it has no "version"; get ` + DescriptionFile + " from the game")
	}
	d, decoder := &Description{}, json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(d); err != nil {
		return nil, err
	}
	return d, d.validate()
}

// validate refuses what no game could have written, and what would be misread.
func (d *Description) validate() error {
	var modules, kinds []string
	for _, m := range d.Modules {
		modules = append(modules, m.Name)
		if m.Name == "bt" || strings.HasPrefix(m.Name, "bt.") {
			return fmt.Errorf("a module cannot be called %q", m.Name)
		}
		for _, c := range m.Constants {
			if _, err := outline.ParseLiteral(c.Value); err != nil {
				return fmt.Errorf("the value of %q in module %q: %w", c.Name, m.Name, err)
			}
		}
	}
	for _, n := range d.Nodes {
		kinds = append(kinds, n.Name)
		if _, ok := shapes()[n.Children]; !ok {
			return fmt.Errorf(`the children of node %q must be "none", "one" or "many"`, n.Name)
		}
		for _, option := range n.Options {
			if !slices.Contains([]string{"boolean", "number", "integer", "bt.Vec"}, option.Type) {
				return fmt.Errorf(`the type of %q in node %q must be "boolean", "number", "integer" or "bt.Vec"`, option.Name, n.Name)
			}
		}
	}
	return errors.Join(checkNames("module", modules), checkNames("node", kinds), checkNames("service", d.Services), checkNames("input", d.Inputs))
}

func checkNames(what string, names []string) error {
	seen := map[string]bool{}
	for _, name := range names {
		switch {
		case name == "" && (what == "module" || what == "node"):
			return fmt.Errorf("a %s has no name", what)
		case seen[name]:
			return fmt.Errorf("the %s %q is listed twice", what, name)
		}
		seen[name] = true
	}
	return nil
}
