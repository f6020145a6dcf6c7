package luabind_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/btlua/btlua/luabind"
)

// The files of a mod that requires one of them from a folder.
const (
	packedMain = requireBT + `local name = require "lib.name" return bt.mod { function(tree) return bt.selector { bt.fail { name = name }, tree } end }`
	packedLib  = `return "packed"`
)

// zipOf makes a zip of pairs of name and text.
func zipOf(t *testing.T, pairs ...string) []byte {
	t.Helper()
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for i := 0; i < len(pairs); i += 2 {
		must(must(w.Create(pairs[i]))(t).Write([]byte(pairs[i+1])))(t)
	}
	must(0, w.Close())(t)
	return data.Bytes()
}

func loadFolder(t *testing.T, options luabind.Options, folder fs.FS) (*luabind.Program, error) {
	t.Helper()
	return loadStack(options, must(luabind.FindMods(folder))(t)...)
}

func wantPacked(t *testing.T, p *luabind.Program, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	} else if !strings.Contains(paths(p), "packed") {
		t.Errorf("the tree is %s", paths(p))
	}
}

func TestZipsLoadAsPlayersHaveThem(t *testing.T) {
	for _, files := range [][]string{
		{"main.lua", packedMain, "lib/name.lua", packedLib},
		{"./main.lua", "\ufeff" + packedMain + "\r\n", "./lib/name.lua", packedLib},
		{"hard-1.2/", "", "hard-1.2/main.lua", packedMain, "hard-1.2/lib/name.lua", packedLib, "README.txt", "hello"},
		{`hard\`, "", `hard\main.lua`, packedMain, `hard\lib\name.lua`, packedLib},
		{"hard/main.lua", packedMain, "hard/lib/name.lua", packedLib, "__MACOSX/hard/._main.lua", "\x00\x05", ".DS_Store", "\x00"},
		{"d\x82j\x85/main.lua", packedMain, "d\x82j\x85/lib/name.lua", packedLib},
	} {
		data := zipOf(t, files...)
		p, err := loadFolder(t, luabind.Options{}, fstest.MapFS{"déjà vu.ZIP": {Data: data}})
		wantPacked(t, p, err)
		p, err = loadStack(luabind.Options{}, luabind.Mod{Name: "hard", FS: must(zip.NewReader(bytes.NewReader(data), int64(len(data))))(t)})
		wantPacked(t, p, err)
	}
}

func TestABadZipIsRefusedByName(t *testing.T) {
	const limit = 20_000
	filled := func(count, size int, ending string) []byte {
		var pairs []string
		for i := range count {
			pairs = append(pairs, fmt.Sprint(i, ending), strings.Repeat(" ", size))
		}
		return zipOf(t, pairs...)
	}
	var lying bytes.Buffer // it says that its entry is huge, and has no data that could be unpacked
	w := zip.NewWriter(&lying)
	must(w.CreateRaw(&zip.FileHeader{Name: "main.lua", Method: zip.Deflate, UncompressedSize64: 1 << 40}))(t)
	must(0, w.Close())(t)
	for want, data := range map[string][]byte{
		"cannot be unpacked":       zipOf(t, "main.lua", packedMain)[:40],
		"leads out":                zipOf(t, `..\main.lua`, packedMain),
		"twice":                    zipOf(t, "a/b.lua", "", `a\b.lua`, ""),
		"in the zip is too large":  filled(1, limit+1, ".lua"),
		"Lua files would unpack":   filled(5, limit, ".lua"),
		"the zip would unpack":     filled(1, 17*limit, ".png"),
		"16 times SourceBytes":     lying.Bytes(),
		"more than 1000 Lua files": filled(1001, 0, ".lua"),
		"zip file is larger":       make([]byte, 17*limit),
	} {
		_, err := loadFolder(t, luabind.Options{Limits: luabind.Limits{SourceBytes: limit}}, fstest.MapFS{"hard.zip": {Data: data}})
		wantText(t, err, "hard: BT220", want)
	}
}

func TestFindModsListsFoldersAndZipsAndReloadReadsThemAgain(t *testing.T) {
	idle := []byte(requireBT + modText("", "return tree"))
	folder := fstest.MapFS{
		"b/main.lua": {Data: idle}, "a.zip": {Data: zipOf(t, "main.lua", string(idle))}, "a-c/a-c/main.lua": {Data: idle},
		"notes.txt": {}, ".git/config": {}, "__MACOSX/x": {}, "._a.zip": {},
	}
	p := must(loadFolder(t, luabind.Options{}, folder))(t)
	wantNames(t, "the mods", p.Mods(), "a", "a-c", "b")
	folder["a.zip"].Data = zipOf(t, "main.lua", packedMain, "lib/name.lua", packedLib)
	_, err := p.Reload()
	wantPacked(t, p, err)
}

// unlisted opens files only, as an archive of a game's assets may.
type unlisted struct {
	files   fs.FS
	refusal error
}

func (u unlisted) Open(name string) (fs.File, error) {
	if !strings.HasSuffix(name, ".lua") {
		return nil, u.refusal
	}
	return u.files.Open(name)
}

func TestAModLoadsFromCloudStorageAndFromAnFSThatCannotList(t *testing.T) {
	plain := fstest.MapFS{"main.lua": {Data: []byte(packedMain)}, "lib/name.lua": {Data: []byte(packedLib)}}
	cloud := fstest.MapFS{
		"main.lua": {Data: []byte(packedMain), Mode: fs.ModeIrregular}, "lib": {Mode: fs.ModeDir | fs.ModeIrregular},
		"lib/name.lua": {Data: []byte(packedLib), Mode: fs.ModeIrregular},
	}
	for _, files := range []fs.FS{cloud, unlisted{plain, fs.ErrNotExist}, unlisted{plain, fs.ErrPermission}} {
		p, err := loadStack(luabind.Options{}, luabind.Mod{Name: "hard", FS: files})
		wantPacked(t, p, err)
	}
	must(luabind.Load(unlisted{modFiles("ai/main.lua", lich), fs.ErrInvalid}, "ai/main.lua", luabind.Options{}))(t)
}

func TestAModsFolderMayBeALinkButHoldsNone(t *testing.T) {
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }
	must(0, os.CopyFS(dir, fstest.MapFS{"work/main.lua": {Data: []byte(packedMain)}, "work/lib/name.lua": {Data: []byte(packedLib)}, "mods/notes.txt": {}}))(t)
	if err := os.Symlink(at("work"), at("mods/hard")); err != nil {
		t.Skip(err)
	}
	p, err := loadFolder(t, luabind.Options{}, os.DirFS(at("mods")))
	wantPacked(t, p, err)
	must(0, os.Rename(at("work/lib"), at("outside")))(t)
	must(0, os.Symlink(at("outside"), at("work/lib")))(t)
	for _, files := range []fs.FS{os.DirFS(at("mods/hard")), unlisted{os.DirFS(at("mods/hard")), fs.ErrPermission}} {
		_, err = loadStack(luabind.Options{}, luabind.Mod{Name: "hard", FS: files})
		wantText(t, err, "lib is a symbolic link")
	}
}
