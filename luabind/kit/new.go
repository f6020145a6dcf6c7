package kit

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/stdlib"
)

//go:embed all:template
var newMod embed.FS

// editorFolder holds the definitions and the standard library's sources. The template's
// .luarc.json names it.
const editorFolder = ".btlua"

// NewOptions configure New.
type NewOptions struct {
	// For is the file or folder of a tree. If it is set, the new mod patches that tree, and has no world.
	For string
}

// New starts a mod in dir, which is made if need be: main.lua, its world, a test, and what the Lua
// language server needs. If any of these is in the way, it writes nothing.
func New(dir string, options NewOptions, out Output) error {
	return out.checked(func(out Output) error { return startMod(dir, options, out) })
}

func startMod(dir string, options NewOptions, out Output) error {
	if dir == "" {
		return UsageError("name the mod's folder")
	}
	template, err := fs.Sub(newMod, "template")
	steps := []string{"run main.lua", "check main.lua", "test ."}
	if options.For != "" {
		template, steps, err = patchMod(dir, options.For)
	}
	if err != nil {
		return err
	}
	names, err := fs.Glob(template, "*")
	if err != nil {
		return err
	}
	names = append(names, editorFolder)
	if err := refuseExisting(dir, names); err != nil {
		return err
	}
	if err := os.CopyFS(dir, template); err != nil {
		return aboutFile(err)
	}
	if err := os.CopyFS(filepath.Join(dir, editorFolder), stdlib.FS()); err != nil {
		return aboutFile(err)
	}
	inMod := func(name string) string { return words.Printable(filepath.Join(dir, name)) }
	for _, name := range names {
		fmt.Fprintln(out.Stdout, "wrote", inMod(name))
	}
	fmt.Fprintf(out.Stdout, "\nOpen %s in your editor. In that folder, try:\n", inMod(""))
	for _, step := range steps {
		fmt.Fprintln(out.Stdout, "  btlua", words.Printable(step))
	}
	return nil
}

func refuseExisting(dir string, names []string) error {
	var problems []error
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			problems = append(problems, fmt.Errorf("%s already exists", filepath.Join(dir, name)))
		}
	}
	if problems == nil {
		return nil
	}
	return errors.Join(append(problems, errors.New("nothing was written; choose another folder"))...)
}
