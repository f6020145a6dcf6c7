package kit

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing/fstest"
	"text/template"

	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/check"
)

//go:embed template_patch
var newPatchMod embed.FS

// patchPlan fills in the template of a patch mod. Before and Around are names in quotes, or "".
type patchPlan struct{ Key, Before, Around string }

// patchMod returns the files of a new mod in dir that changes the tree at base, and its next steps.
func patchMod(dir, base string) (fs.FS, []string, error) {
	loaded, err := modWithoutGame(nil, base, "", "")
	if err != nil {
		return nil, nil, err
	}
	program, faults, err := loaded.Examine()
	if err != nil {
		return nil, nil, err
	} else if !check.Drawable(faults) {
		return nil, nil, faults
	}
	absoluteDir, err := filepath.Abs(dir)
	if err != nil {
		return nil, nil, err
	}
	if err := source.CheckName(filepath.Base(absoluteDir)); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", dir, err)
	}
	way, err := pathFrom(absoluteDir, base)
	if err != nil {
		return nil, nil, err
	}
	settings, err := newMod.ReadFile("template/.luarc.json")
	if err != nil {
		return nil, nil, err
	}
	written := fstest.MapFS{baseFile: {Data: []byte(way + "\n")}, ".luarc.json": {Data: settings}}
	plan := planPatch(program.Sites())
	plan.Key = keyFor(filepath.Base(absoluteDir))
	for _, page := range template.Must(template.ParseFS(newPatchMod, "template_patch/*")).Templates() {
		var text bytes.Buffer
		if err := page.Execute(&text, plan); err != nil {
			return nil, nil, err
		}
		written[strings.TrimSuffix(page.Name(), ".tmpl")] = &fstest.MapFile{Data: text.Bytes()}
	}
	if strings.Contains(way, " ") {
		way = `"` + way + `"`
	}
	return written, []string{fmt.Sprintf("run %s --with . --set %s=true@5", way, plan.Key), "check " + way + " --with .", "test ."}, nil
}

// pathFrom returns the way from an absolute folder to a path, with forward slashes.
func pathFrom(dir, path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if relative, err := filepath.Rel(dir, absolute); err == nil { // it fails across drives
		return filepath.ToSlash(relative), nil
	}
	return filepath.ToSlash(absolute), nil
}

var notInKey = regexp.MustCompile(`[^a-z0-9]+`)

// keyFor gives each mod a key of its own, so that two new mods work together.
func keyFor(name string) string {
	return strings.TrimSuffix("pause_"+strings.Trim(notInKey.ReplaceAllString(strings.ToLower(name), "_"), "_"), "_")
}

// planPatch finds where a new branch runs first: before the first branch of a root that chooses among
// branches, or else around the root. Of several kinds, it takes the first.
func planPatch(sites []*mod.Site) patchPlan {
	uses := map[string]int{}
	for _, s := range sites {
		uses[s.Name]++
	}
	isUnique := func(s *mod.Site) bool { return s.Name != "" && uses[s.Name] == 1 }
	root := sites[0]
	if root.Kind == tree.KindKinds {
		root = root.Children[0]
	}
	top := root
	for top.Kind == tree.KindLoop {
		top = top.Children[0]
	}
	if kind := top.Kind; kind == tree.KindPriority || kind == tree.KindSelector {
		s := top.Children[0]
		for !isUnique(s) && len(s.Children) > 0 && !s.Kind.IsComposite() {
			s = s.Children[len(s.Children)-1]
		}
		if isUnique(s) {
			return patchPlan{Before: words.LuaQuote(s.Name)}
		}
	}
	if isUnique(root) {
		return patchPlan{Around: words.LuaQuote(root.Name)}
	}
	return patchPlan{}
}
