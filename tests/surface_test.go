package tests

import (
	"cmp"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var recordSurface = flag.Bool("record-surface", false, "add what is new to testdata/surface.txt")

// TestNothingPublicIsRemovedOrChanged holds the promise that what works with one release works with
// every later one. The record only grows.
func TestNothingPublicIsRemovedOrChanged(t *testing.T) {
	const file = "testdata/surface.txt"
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	current := slices.Compact(slices.Sorted(slices.Values(slices.Concat(goSurface(t), luaSurface(t), commandSurface(t)))))
	for _, line := range recorded {
		if _, found := slices.BinarySearch(current, line); !found {
			t.Errorf("removed or changed: %s", line)
		}
	}
	if *recordSurface && !t.Failed() {
		if err := os.WriteFile(file, []byte(strings.Join(current, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range current {
		if !slices.Contains(recorded, line) {
			t.Errorf("new, and for ever once it is recorded with -record-surface: %s", line)
		}
	}
}

var (
	jsonField = regexp.MustCompile("`json:\"(\\w+)")
	route     = regexp.MustCompile(`case route == "(\w*)"`)
	errorCode = regexp.MustCompile(`"(BT\d{3})"`)
)

// jsonOf names the JSON that a package writes, where that is not the package's own name.
var jsonOf = map[string]string{"explain": "narrate", "view": "live"}

// goSurface lists exported declarations, JSON fields, routes and problem codes.
func goSurface(t *testing.T) (lines []string) {
	eachGoFile(t, func(file string, text []byte) {
		dir := path.Dir(file)
		if strings.HasSuffix(file, "_test.go") || strings.Contains(dir, "importer") || dir == "cmd/heist" {
			return
		}
		for prefix, pattern := range map[string]*regexp.Regexp{"json " + cmp.Or(jsonOf[path.Base(dir)], path.Base(dir)): jsonField, "route": route, "code": errorCode} {
			for _, match := range pattern.FindAllSubmatch(text, -1) {
				lines = append(lines, prefix+" "+string(match[1]))
			}
		}
		if strings.Contains(dir, "internal") || strings.HasPrefix(dir, "cmd/") {
			return
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, text, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(parsed)
		for _, decl := range parsed.Decls {
			for _, line := range declared(decl) {
				lines = append(lines, "go "+dir+" "+line)
			}
		}
	})
	return lines
}

func declared(decl ast.Decl) (lines []string) {
	if fn, ok := decl.(*ast.FuncDecl); ok {
		receiver := strings.Join(typesOf(fn.Recv), "")
		if receiver != "" && !ast.IsExported(strings.TrimPrefix(receiver, "*")) {
			return nil
		}
		return []string{fmt.Sprintf("func %s.%s%v%v%v", receiver, fn.Name, typesOf(fn.Type.TypeParams), typesOf(fn.Type.Params), typesOf(fn.Type.Results))}
	}
	group := decl.(*ast.GenDecl)
	for place, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for i, name := range spec.Names {
				line := fmt.Sprint(group.Tok, " ", name)
				if group.Tok == token.CONST && i < len(spec.Values) {
					line += " = " + types.ExprString(spec.Values[i])
				} else if group.Tok == token.CONST {
					line += fmt.Sprint(" at ", place)
				}
				lines = append(lines, line)
			}
		case *ast.TypeSpec:
			fields, isStruct := spec.Type.(*ast.StructType)
			if !isStruct {
				lines = append(lines, fmt.Sprintf("type %s%v %s", spec.Name, typesOf(spec.TypeParams), types.ExprString(spec.Type)))
				continue
			}
			lines = append(lines, fmt.Sprintf("type %s%v struct", spec.Name, typesOf(spec.TypeParams)))
			for _, field := range fields.Fields.List {
				for _, name := range field.Names {
					lines = append(lines, fmt.Sprintf("field %s.%s %s", spec.Name, name, types.ExprString(field.Type)))
				}
				if field.Names == nil {
					lines = append(lines, fmt.Sprintf("field %s embeds %s", spec.Name, types.ExprString(field.Type)))
				}
			}
		}
	}
	return lines
}

func typesOf(fields *ast.FieldList) (names []string) {
	if fields != nil {
		for _, field := range fields.List {
			names = append(names, slices.Repeat([]string{types.ExprString(field.Type)}, max(1, len(field.Names)))...)
		}
	}
	return names
}

var luaDeclaration = regexp.MustCompile(`(?m)^---@class (?:\(exact\) )?([\w.]+)|^---@field (\w+)|^function (\w+[.:]\w+)\(`)

// luaSurface lists what the definitions and the standard library declare. Other tests hold the
// definitions to the code.
func luaSurface(t *testing.T) (lines []string) {
	definitions, _ := filepath.Glob("../stdlib/types/*.lua")
	nested, _ := filepath.Glob("../stdlib/types/*/*.lua")
	library, _ := filepath.Glob("../stdlib/bt/*.lua") // bt.internal is not public
	for _, file := range slices.Concat(definitions, nested, library) {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		class := ""
		for _, match := range luaDeclaration.FindAllStringSubmatch(string(text), -1) {
			switch {
			case match[1] != "":
				class = match[1]
			case match[2] != "":
				lines = append(lines, "lua "+class+"."+match[2])
			default:
				lines = append(lines, "lua "+match[3]+"()")
			}
		}
	}
	return lines
}

func commandSurface(t *testing.T) (lines []string) {
	overview, _, _ := btlua(t, ".", "--help")
	for _, command := range regexp.MustCompile(`(?m)^  ([a-z]+) {2,}`).FindAllStringSubmatch(overview, -1) {
		help, _, _ := btlua(t, ".", command[1], "--help")
		lines = append(lines, "command "+command[1])
		for _, flag := range regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`).FindAllStringSubmatch(help, -1) {
			lines = append(lines, "flag "+command[1]+" "+flag[1])
		}
	}
	return lines
}
