package tests

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/kit"
)

// zipFolder makes a zip in dir that holds a folder of dir.
func zipFolder(t *testing.T, dir, file, folder string) {
	t.Helper()
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	err := fs.WalkDir(os.DirFS(dir), folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		to, err := w.Create(name)
		if err == nil {
			_, err = to.Write(text)
		}
		return err
	})
	if err = errors.Join(err, w.Close()); err == nil {
		err = os.WriteFile(filepath.Join(dir, file), data.Bytes(), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func modMain(options, body string) string {
	return "local bt, patch = require 'bt', require 'bt.patch'\nreturn bt.mod { " + options + " function(tree)\n  return " + body + "\nend }\n"
}

func lichFiles() map[string]string {
	return map[string]string{
		"lich/main.lua": `local bt = require "bt"
return bt.loop { bt.priority { name = "lich",
  bt.cooldown { seconds = 5, bt.action { name = "barrage", function() print "barrage" end } },
  bt.idle { name = "wait" },
} }`,
		"lich/main.world.lua": `return { dt = 1, ticks = 12 }`,
		"lich/main_test.lua": `local t = require "bt.test"
t.case("it raises the dead", function()
  local lich = t.agent("main.lua")
  for _ = 1, 2 do lich:tick(1) end
  t.contains(lich:running(), "raise")
end)`,
		"mods/nécro mod/main.lua": modMain("", `patch.before(tree, "wait", bt.action { name = "raise", function() return bt.RUNNING end })`),
		"mods/hard/main.lua":      modMain(`needs = { "nécro mod" },`, `patch.set(tree, "barrage", "cooldown", { seconds = 2 })`),
		"mods/easy/main.lua":      modMain("", `patch.before(patch.set(tree, "barrage", "cooldown", { seconds = 20 }), "wait", bt.chance { 0.5 })`),
	}
}

func TestEveryToolTakesModsAndNamesThem(t *testing.T) {
	dir := folderWith(t, lichFiles())
	zipFolder(t, filepath.Join(dir, "mods"), "hard.zip", "hard")
	with := func(args ...string) string {
		return succeeds(t, dir, append(args, "lich", "--with", "mods/hard.zip", "--with", "mods/nécro mod/")...)
	}
	if plain, hard := succeeds(t, dir, "run", "lich", "--quiet"), with("run", "--quiet"); len(hard) <= len(plain) {
		t.Errorf("the lich fires\n%s\nand in hard mode\n%s", plain, hard)
	}
	inOrder(t, with("run", "--record", "run.rec"), "raise  [nécro mod]")
	inOrder(t, with("run", "--json"), `"mod":"base"`, `"file":"mods/nécro mod/main.lua","line":3,"mod":"nécro mod"`)
	inOrder(t, with("graph"), "cooldown seconds = 2", "raise: action  [nécro mod]")
	inOrder(t, with("check"), "nécro mod, hard", `hard sets seconds of the cooldown around "barrage" (mods/hard.zip/hard/main.lua:3)`, "no problems")
	inOrder(t, with("test"), "1 passed")
	inOrder(t, with("bench", "--json", "--agents", "1", "--ticks", "3"), `"mod":"nécro mod"`)
	if err := os.RemoveAll(filepath.Join(dir, "mods")); err != nil {
		t.Fatal(err)
	}
	inOrder(t, succeeds(t, dir, "replay", "run.rec"), "all match")
}

func TestCheckWarnsWhereTheOrderOfModsDecides(t *testing.T) {
	dir := folderWith(t, lichFiles())
	args := []string{"check", "lich", "--with", "mods/nécro mod", "--with", "mods/hard", "--with", "mods/easy"}
	checkCommandSays(t, dir, args, 1,
		`mods/easy/main.lua:3: BT330 easy sets seconds of the cooldown around "barrage", and hard sets seconds`,
		`put "hard" in the after of easy`, `nécro mod and easy add branches before "wait"`)
	checkCommandSays(t, dir, append(args, "--json"), 1, `"severity":"warning"`, `"order":["nécro mod","hard","easy"]`, `"neighbours":[[{"mod":"nécro mod"`)
}

func TestAMistakeWithModsSaysWhatToDo(t *testing.T) {
	dir := folderWith(t, lichFiles())
	checkCommandSays(t, dir, []string{"run", "mods/easy"}, 1, "BT204", "--with")
	checkCommandSays(t, dir, []string{"run", "lich", "--with", "mods/none", "--watch"}, 1, "there is no such folder or zip")
	checkCommandSays(t, dir, []string{"run", "lich", "--with", "lich/main_test.lua"}, 1, "a mod is a folder or a .zip file")
	checkCommandSays(t, dir, []string{"check", "lich", "--with", "mods/hard"}, 1, "mods/hard/main.lua:2: BT222", "2 | return bt.mod")
	checkCommandSays(t, dir, []string{"new", "other", "--for", "nowhere"}, 1, "BT201")
	zipFolder(t, dir, "easy.zip", "mods/easy")
	checkCommandSays(t, dir, []string{"run", "easy.zip"}, 1, "this is a zip", "--with")
	checkCommandSays(t, dir, []string{"new", "mods/base", "--for", "lich"}, 1, `cannot be called "base"`)
	checkCommandSays(t, dir, []string{"run", "lich", "--with", "mods"}, 1, "BT201", "a mod has main.lua at its top")
	checkCommandSays(t, dir, []string{"run", "lich", "--with", ""}, 1, "a mod's path is empty")
}

func TestAFileOrFolderInAnotherCaseIsSuggested(t *testing.T) {
	files := lichFiles()
	files["capital/Main.lua"] = modMain("", "tree")
	files["folder/main.lua"], files["folder/Tactics/util.lua"] = modMain("", `require "tactics.util"`), ""
	dir := folderWith(t, files)
	checkCommandSays(t, dir, []string{"run", "lich", "--with", "capital"}, 1, `did you mean "Main.lua"?`+"\n")
	checkCommandSays(t, dir, []string{"run", "lich", "--with", "folder"}, 1, `did you mean "Tactics"?`)
}

func TestAModIsNotBlamedForANodeThatAnEarlierMistakeLost(t *testing.T) {
	base := fstest.MapFS{"main.lua": {Data: []byte(lichFiles()["lich/main.lua"])}}
	modOf := func(name, body string) luabind.Mod {
		return luabind.Mod{Name: name, FS: fstest.MapFS{"main.lua": {Data: []byte(modMain("", body))}}}
	}
	var leftOut []string
	program, err := luabind.Load(base, "main.lua", luabind.Options{
		Mods: []luabind.Mod{
			modOf("broken", `bt.time_limit { 3, tree }`),
			modOf("sound", `patch.set(tree, "barrage", "cooldown", { seconds = 2 })`),
		},
		LeftOut: func(mod string, _ error) { leftOut = append(leftOut, mod) },
	})
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	if !slices.Equal(leftOut, []string{"broken"}) || !slices.Equal(program.Mods(), []string{"sound"}) {
		t.Errorf("%v are left out, and %v loaded", leftOut, program.Mods())
	}
}

func TestAModsTestsReachTheBaseAndTheModsBesideItOnly(t *testing.T) {
	files := lichFiles()
	files["mods/hard/btlua-base.txt"] = "\ufeff\"..\\..\\lich\"\r\n"
	files["mods/hard/main_test.lua"] = `local t = require "bt.test"
t.case("with its need", function()
  local lich = t.agent("base", { with = { ".", "../nécro mod" }, stubs = { barrage = t.stub { require("bt").FAILURE } } })
  lich:tick(1)
  t.contains(lich:running(), "raise")
end)
t.case("mistakes", function()
  t.raises(function() t.agent("base", { with = { "." } }) end, "needs")
  t.raises(function() t.agent("base", { with = "." }) end, "a list")
  t.raises(function() t.agent("base", { with = { "../../lich" } }) end, "out of the test's reach")
  t.raises(function() t.agent(require("bt").idle {}, { with = { "." } }) end, "loaded already")
end)`
	files["mods/easy/main_test.lua"] = `require("bt.test").agent("base")`
	files["mods/blank/main_test.lua"], files["mods/blank/btlua-base.txt"] = files["mods/easy/main_test.lua"], "\n"
	dir := folderWith(t, files)
	checkCommandSays(t, dir, []string{"test", "mods/blank"}, 1, "btlua-base.txt is empty")
	inOrder(t, succeeds(t, dir, "test", "mods/hard"), "2 passed")
	inOrder(t, succeeds(t, filepath.Join(dir, "mods", "hard"), "test"), "2 passed")
	checkCommandSays(t, dir, []string{"test", "mods/easy"}, 1, "btlua-base.txt")
}

func TestANewPatchModPassesItsTestOnAnyBase(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"bare.lua":       `return function() return true end`,
		"game.lua":       `require "museum" return require("bt").sequence { name = 'a "root"', require("bt").wait { 1 } }`,
		"kinds.lua":      `local bt = require "bt" return bt.kinds { bt.tree { name = "worker", bt.idle {} }, bt.tree { name = "soldier", bt.idle {} } }`,
		"game.world.lua": `return { modules = { museum = {} } }`,
	})
	scripts, _ := filepath.Abs("../scripts")
	for i, base := range []string{"bare.lua", "game.lua", "kinds.lua", filepath.Join(scripts, "guard.lua"), filepath.Join(scripts, "boss.lua"), filepath.Join(scripts, "timid_guard.lua")} {
		mod := "mods/mon modèle " + string(rune('a'+i))
		inOrder(t, succeeds(t, dir, "new", mod, "--for", base), "--with .")
		inOrder(t, succeeds(t, dir, "test", mod), "1 passed, 0 failed")
		inOrder(t, succeeds(t, dir, "check", base, "--with", mod), "no problems")
	}
}

func TestTheToolsReadFromAnFS(t *testing.T) {
	files := fstest.MapFS{}
	for name, text := range lichFiles() {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	var text strings.Builder
	ctx, out := context.Background(), kit.Output{Stdout: &text, Stderr: &text}
	source := &kit.Source{FS: files, With: []string{"mods/nécro mod"}}
	if err := errors.Join(
		kit.Run(ctx, "lich", kit.RunOptions{Setup: kit.Setup{Source: source}}, out),
		kit.Check("lich/main.lua", kit.CheckOptions{Source: source}, out),
		kit.Graph("lich", kit.GraphOptions{Source: source}, out),
		kit.Test(ctx, []string{"."}, kit.TestOptions{Source: source}, out),
	); err != nil {
		t.Error(err)
	}
	inOrder(t, text.String(), "raise", "after 12 updates", "no problems", "raise: action", "1 passed")
}

func TestAPatchWhoseResultIsDroppedIsNotListedAsAChange(t *testing.T) {
	files := lichFiles()
	files["mods/idle/main.lua"] = modMain("", `patch.remove(tree, "barrage") and tree`)
	output := succeeds(t, folderWith(t, files), "check", "lich", "--with", "mods/idle")
	if !strings.Contains(output, "mods:     idle") || strings.Contains(output, "changes:") {
		t.Error(output)
	}
}
