package importer

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"unicode/utf8"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/tool/importer/behavior3"
	"github.com/btlua/btlua/luabind/internal/tool/importer/luagen"
	"github.com/btlua/btlua/luabind/internal/tool/importer/mermaid"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// MaxBytes is the size of the largest file that Import reads.
const MaxBytes = 64 << 20

// Options adjusts an import.
type Options struct {
	// Tree picks the main tree: the title or id of a project's tree, or the id of a flowchart's
	// node. The default is the project's selected tree, or the flowchart's largest.
	Tree string
}

// Mod is the result of an import.
type Mod struct {
	// Files has main.lua first. No path has a folder, and no two differ only by case.
	Files []File
	// Notes are printable lines on placeholders, what was left out, and approximations.
	Notes []string
}

// File is one file of a mod.
type File struct {
	Path string
	Data []byte
}

// Import converts data, whose format it tells from the content. name is for messages.
func Import(name string, data []byte, options Options) (*Mod, error) {
	mod, err := convert(filepath.Base(name), data, options)
	if err == nil {
		return mod, nil
	}
	refusal := &problem.Error{Message: err.Error()}
	errors.As(err, &refusal)
	refusal.File = name
	return nil, refusal
}

func convert(source string, data []byte, options Options) (*Mod, error) {
	project, err := read(data, options)
	if err != nil {
		text := bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF")))
		if format := foreignFormat(text); format != "" && !mermaid.HasFence(string(text)) {
			return nil, plan.Errorf(1, "unknown format: this is %s; %s", format, plan.Formats)
		}
		return nil, err
	}
	if err := project.Check(); err != nil {
		return nil, err
	}
	files, err := luagen.Write(project, source)
	if err != nil {
		return nil, err
	}
	mod := &Mod{Notes: project.Notes()}
	for _, file := range files {
		mod.Files = append(mod.Files, File(file))
	}
	return mod, nil
}

func read(data []byte, options Options) (*plan.Project, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is larger than %d MB; export fewer trees at a time", MaxBytes>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	text := bytes.TrimSpace(data)
	switch {
	case len(text) == 0:
		return nil, errors.New("the file is empty; expected a Mermaid flowchart or a behavior3 editor file")
	case bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("the file is UTF-16 or binary; save it as UTF-8 text")
	}
	if err := checkUTF8(data); err != nil {
		return nil, err
	}
	if text[0] == '{' || text[0] == '[' && !mermaid.HasFence(string(data)) {
		return behavior3.Read(data, options.Tree)
	}
	return mermaid.Read(string(data), options.Tree)
}

func checkUTF8(data []byte) error {
	for line := 1; len(data) > 0; line++ {
		var text []byte
		text, data, _ = bytes.Cut(data, []byte("\n"))
		if !utf8.Valid(text) {
			return plan.Errorf(line, "this line is not UTF-8; save the file as UTF-8, not as GBK or another code page")
		}
	}
	return nil
}
