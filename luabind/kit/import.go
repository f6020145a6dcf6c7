package kit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/tool/check"
	"github.com/btlua/btlua/luabind/internal/tool/importer"
)

// maxListed is how many files or places an import lists of one sort.
const maxListed = 10

// ImportOptions configure Import.
type ImportOptions struct {
	// Out is the mod's folder, which is made if need be. It must be set.
	Out string
	// Tree picks the main tree: a project's tree by title or id, or a flowchart's node by id.
	Tree string
	// Force replaces files that are in the way.
	Force bool
}

// Import turns a Mermaid flowchart or a behavior3 editor file into a mod, and prints its notes.
// If any file is in the way, it writes nothing.
func Import(path string, options ImportOptions, out Output) error {
	return out.checked(func(out Output) error { return importMod(path, options, out) })
}

func importMod(path string, options ImportOptions, out Output) error {
	if options.Out == "" {
		return UsageError("name the mod's folder with --out DIR")
	}
	data, err := readAtMost(disk, path, importer.MaxBytes)
	if err != nil {
		return err
	}
	mod, err := importer.Import(path, data, importer.Options{Tree: options.Tree})
	if err != nil {
		return err
	}
	if err := refuseOverwrite(mod, options); err != nil {
		return err
	}
	marked := check.MarkUnreachable(mod)
	files := map[string][]byte{}
	for _, file := range mod.Files {
		files[file.Path] = file.Data
	}
	if err := replaceFiles(options.Out, files); err != nil {
		return err
	}
	inMod := func(file string) string { return words.Printable(filepath.Join(options.Out, file)) }
	for _, file := range mod.Files {
		fmt.Fprintln(out.Stdout, "wrote", inMod(file.Path))
	}
	for _, note := range mod.Notes {
		fmt.Fprintln(out.Stdout, "note:", note)
	}
	for _, p := range marked[:min(len(marked), maxListed)] {
		fmt.Fprintf(out.Stdout, "note: %s:%d: %s; it is kept, and marked so that btlua check ignores it\n", inMod(p.File), p.Line, p.Message)
	}
	if len(marked) > maxListed {
		fmt.Fprintf(out.Stdout, "note: %d more lines are marked so\n", len(marked)-maxListed)
	}
	return nil
}

// refuseOverwrite names the files that are in the way.
func refuseOverwrite(mod *importer.Mod, options ImportOptions) error {
	var problems []error
	for _, file := range mod.Files {
		target := filepath.Join(options.Out, file.Path)
		switch info, err := os.Lstat(target); {
		case err != nil:
		case info.IsDir():
			return fmt.Errorf("%s is a folder, so nothing was written; choose another --out", target)
		case !options.Force && len(problems) < maxListed:
			problems = append(problems, fmt.Errorf("%s already exists", target))
		}
	}
	if problems == nil {
		return nil
	}
	return errors.Join(append(problems, errors.New("nothing was written; choose another --out, or overwrite with --force"))...)
}
