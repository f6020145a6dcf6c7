package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheBinaryNeedsNoFilesBesideIt(t *testing.T) {
	dir := folderWith(t, map[string]string{"main.lua": `return require("bt.move").to { require("bt").vec(1) }`})
	if stdout, stderr, code := btlua(t, dir, "run", "main.lua"); code != 0 || !strings.Contains(stdout, "success") {
		t.Errorf("exit %d: %s%s", code, stdout, stderr)
	}
	if stdout, _, code := btlua(t, dir, "--version"); code != 0 || !regexp.MustCompile(`^btlua \d+\.\d+\.\d+`).MatchString(stdout) {
		t.Errorf("exit %d: %s", code, stdout)
	}
}

func TestAnOutsideModuleRunsTheREADMEsExampleWithTwoDependencies(t *testing.T) {
	var example string
	for _, block := range codeBlock.FindAllStringSubmatch(pages(t)["../README.md"], -1) {
		if block[1] == "go" {
			example = block[2]
		}
	}
	root, _ := filepath.Abs("..")
	sums, err := os.ReadFile("../go.sum")
	if err != nil {
		t.Fatal(err)
	}
	dir := folderWith(t, map[string]string{
		"go.mod": "module game\n\ngo 1.23\n\nrequire github.com/btlua/btlua v0.0.0\n\nreplace github.com/btlua/btlua => \"" + filepath.ToSlash(root) + "\"\n",
		"go.sum": string(sums),
		"main.go": `package main
			import ("fmt"; "log"; "testing/fstest"; "time"; "github.com/btlua/btlua/luabind"; _ "github.com/btlua/btlua/luabind/kit")
			func main() { Example() }
			` + example,
	})
	goTool := func(args ...string) string {
		cmd := exec.Command("go", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", args, err, output)
		}
		return string(output)
	}
	if got := goTool("run", "-mod=mod", "."); got != "Ada: Halt!\nsuccess <nil>\n" {
		t.Errorf("it printed %q", got)
	}
	for _, module := range strings.Fields(goTool("list", "-mod=mod", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", ".")) {
		if !regexp.MustCompile(`^game$|/btlua$|/gopher-luar?$`).MatchString(module) {
			t.Errorf("a game depends on %s", module)
		}
	}
}
