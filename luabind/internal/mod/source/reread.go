package source

import (
	"path"
	"strings"
)

// Reread returns what a Lua file of the folder holds now, such as an edit that did not load. The title
// is its name in errors. The result is "" if there is no such file.
func (f *Folder) Reread(title string) string {
	for _, m := range f.mods {
		if text := m.Reread(title); text != "" {
			return text
		}
	}
	name, ok := strings.CutPrefix(title, f.prefix)
	if !ok || f.fsys == nil || path.Ext(name) != ".lua" {
		return ""
	}
	text, _ := f.reopen().read(name)
	return string(text)
}
