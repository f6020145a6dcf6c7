package tree_test

import (
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/stdlib"
)

func definitions(t *testing.T, file string) string {
	t.Helper()
	text, err := fs.ReadFile(stdlib.FS(), "types/"+file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func captures(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// fieldsOf returns the type of each field of a class and its parents. An optional one's name ends in "?".
func fieldsOf(class, text string) map[string]string {
	fields := map[string]string{}
	block := regexp.MustCompile(`(?m)^---@class ` + regexp.QuoteMeta(class) + `(?:: (\S+))?\n((?:---@field .*\n)*)`).FindStringSubmatch(text)
	if block == nil {
		return fields
	}
	maps.Copy(fields, fieldsOf(block[1], text))
	for _, field := range regexp.MustCompile(`@field (\S+) (\S+)`).FindAllStringSubmatch(block[2], -1) {
		fields[field[1]] = field[2]
	}
	return fields
}

func TestTheDefinitionsNameWhatEachModuleHas(t *testing.T) {
	modules := tree.NewModule().Modules()
	for module, file := range map[string]string{"bt": "bt.lua", "bt.patch": "patch.lua", "bt.internal.library": "library.lua"} {
		text := definitions(t, file)
		defined := slices.AppendSeq(captures(`(?m)^function \w+\.(\w+)`, text), maps.Keys(fieldsOf(module, text)))
		var present []string
		for _, field := range tree.Fields(modules[module]()) {
			present = append(present, field.Name)
		}
		slices.Sort(defined)
		if slices.Sort(present); !slices.Equal(defined, present) {
			t.Errorf("%s defines %v, but %s has %v", file, defined, module, present)
		}
	}
}

func TestTheDefinitionsGiveEachConstructorItsValuesChildrenAndOptions(t *testing.T) {
	text := definitions(t, "bt.lua")
	for _, c := range tree.Constructors() {
		class := captures(`@param node (\S+)\n---@return bt.Node\nfunction bt\.`+string(c.Kind)+`\(`, text)
		if len(class) != 1 {
			t.Errorf("bt.%s has %d definitions", c.Kind, len(class))
			continue
		}
		fields, want := fieldsOf(class[0], text), []string{"name?"}
		for i, param := range slices.Concat(c.Values, c.Options) {
			name := param.Name
			if i < len(c.Values) {
				name = fmt.Sprintf("[%d]", i+1)
			}
			if param.Optional {
				name += "?"
			}
			want = append(want, name)
			if choices := captures(`("[^"]+")`, fields[name]); choices != nil && !slices.Equal(choices, captures(`("[^"]+")`, param.Type.Wanted)) {
				t.Errorf("bt.%s: %s is defined as %s, but must be %s", c.Kind, name, fields[name], param.Type.Wanted)
			}
		}
		next := fmt.Sprintf("[%d]", len(c.Values)+1)
		want = append(want, map[tree.Shape][]string{
			tree.OneChild: {next}, tree.FactAndChild: {"[1]", "[2]"}, tree.Children: {"[integer]"}, tree.AnyChildren: {"[string]"},
			tree.MaybeFact: {"[1]?"},
		}[c.Shape]...)
		slices.Sort(want)
		if got := slices.Sorted(maps.Keys(fields)); !slices.Equal(got, want) {
			t.Errorf("bt.%s is defined with %v, but takes %v", c.Kind, got, want)
		}
	}
}
