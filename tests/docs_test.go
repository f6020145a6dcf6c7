package tests

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/gopher-lua/parse"
)

// The manual's examples are run as follows. A lua block that starts with "-- name.lua" is written
// to the page's scratch folder; any other must parse. A console block's commands are run there, and
// the lines after each must be in its output, in order. A go block must stand in a compiled file.

var (
	codeBlock  = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	codeSpan   = regexp.MustCompile("`[^`]*`")
	luaFile    = regexp.MustCompile(`^-- (\S+\.lua)\b`)
	shellWord  = regexp.MustCompile(`(?:[^\s'"]|'[^']*'|"[^"]*")+`)
	quotedPart = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)
	pageLink   = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
)

func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../docs/*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[filepath.ToSlash(path)] = string(text)
	}
	return texts
}

func TestTheManualsExamplesWork(t *testing.T) {
	goSource := allGoSource(t)
	for path, text := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "scripts"), os.DirFS("../scripts")); err != nil {
				t.Fatal(err)
			}
			for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
				switch language, code := block[1], block[2]; language {
				case "lua":
					useLuaBlock(t, dir, code)
				case "console":
					dir = runConsoleBlock(t, dir, code)
				case "go":
					if !strings.Contains(goSource, unindented(code)) {
						t.Errorf("no compiled file has this block:\n%s", code)
					}
				}
			}
		})
	}
}

func useLuaBlock(t *testing.T, dir, code string) {
	if _, err := parse.Parse(strings.NewReader(code), "block"); err != nil {
		t.Errorf("%v in:\n%s", err, code)
	}
	if name := luaFile.FindStringSubmatch(code); name != nil {
		path := filepath.Join(dir, name[1])
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(code), 0o644) != nil {
			t.Fatalf("cannot write %s", path)
		}
	}
}

// runConsoleBlock returns the folder that the block's last cd left.
func runConsoleBlock(t *testing.T, dir, code string) string {
	for _, exchange := range strings.Split("\n"+code, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(exchange, "\n")
		words := shellWord.FindAllString(strings.Replace(command, "go run ./cmd/btlua", "btlua", 1), -1)
		for i, word := range words {
			words[i] = quotedPart.ReplaceAllString(word, "$1$2")
		}
		switch words[0] {
		case "cd":
			dir = filepath.Join(dir, words[1])
		case "zip": // zip -r FILE FOLDER
			zipFolder(t, dir, words[2], words[3])
		case "btlua":
			stdout, stderr, code := btlua(t, dir, words[1:]...)
			if missing := firstMissing(stdout, stderr, shown); missing != "" || code != 0 && strings.TrimSpace(shown) == "" {
				t.Errorf("%s exits with %d and does not print %q:\n%s%s", command, code, missing, stdout, stderr)
			}
		default:
			t.Errorf("a console block can only run btlua, cd and zip, not: %s", command)
		}
	}
	return dir
}

// firstMissing follows both streams, each in its own order.
func firstMissing(stdout, stderr, shown string) string {
	for _, line := range strings.Split(shown, "\n") {
		if line = strings.TrimSpace(line); line == "" || line == "..." {
			continue
		}
		if _, rest, ok := strings.Cut(stdout, line); ok {
			stdout = rest
		} else if _, rest, ok := strings.Cut(stderr, line); ok {
			stderr = rest
		} else {
			return line
		}
	}
	return ""
}

func unindented(code string) string {
	var lines []string
	for _, line := range strings.Split(code, "\n") {
		if fields := strings.Fields(line); len(fields) > 0 {
			lines = append(lines, strings.Join(fields, " "))
		}
	}
	return strings.Join(lines, "\n")
}

// eachGoFile visits the Go files of the root module, tests included.
func eachGoFile(t *testing.T, visit func(path string, text []byte)) {
	err := fs.WalkDir(os.DirFS(".."), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "tests/bench" || path == "tests/browser" || path == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, ".go") {
			text, err := os.ReadFile("../" + path)
			visit(path, text)
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func allGoSource(t *testing.T) string {
	var all strings.Builder
	eachGoFile(t, func(_ string, text []byte) { all.WriteString(unindented(string(text)) + "\n") })
	return all.String()
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	all := pages(t)
	for path, text := range all {
		for _, link := range pageLink.FindAllStringSubmatch(codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(text, ""), ""), -1) {
			target := path
			if link[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(path), link[1]))
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !hasHeading(all[target], link[2]) {
				t.Errorf("%s links to %s#%s, which is not there", path, link[1], link[2])
			}
		}
		if path != "../README.md" && !strings.Contains(all["../README.md"], "("+strings.TrimPrefix(path, "../")+")") {
			t.Errorf("the README does not list %s", path)
		}
	}
}

func hasHeading(page, anchor string) bool {
	notInAnchor := regexp.MustCompile(`[^a-z0-9_ -]`)
	for _, line := range strings.Split(page, "\n") {
		title := strings.TrimSpace(notInAnchor.ReplaceAllString(strings.ToLower(line), ""))
		if strings.HasPrefix(line, "#") && strings.ReplaceAll(title, " ", "-") == anchor {
			return true
		}
	}
	return false
}

func importsOf(t *testing.T, path string, text []byte) []string {
	file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	var imports []string
	for _, spec := range file.Imports {
		imports = append(imports, strings.Trim(spec.Path.Value, `"`))
	}
	return imports
}
