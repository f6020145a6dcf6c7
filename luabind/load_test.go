package luabind_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

func TestALoadErrorNamesTheFileTheLineAndTheFix(t *testing.T) {
	for text, want := range map[string][]string{
		"\nreturn bt.sequence {":  {"main.lua:2: BT202"},
		"\nlocal x = 1":           {"main.lua:2: BT204", "returns nil"},
		"\nerror('no')":           {"main.lua:2: BT203 no"},
		"\nreturn bt.seqeunce {}": {"main.lua:2: BT203", `did you mean "sequence"`},
		"\nreturn walk":           {"main.lua:2: BT203", "walk"},
		"\nwhile true do end":     {"main.lua:2: BT211", "LoadInstructions"},
		"return bt.sequence {\nbt.loop { tims = 2, bt.idle {} } }":                     {"main.lua:2: BT205", `did you mean "times"`, "(at sequence/loop)"},
		"local none\nreturn bt.sequence { name = 'g', bt.idle {}, none }":              {"main.lua:2: BT206", "child 2 is nil", "(at g)"},
		"return bt.sequence { nil, bt.idle {} }":                                       {"BT206", "child 1 is nil"},
		"return bt.sequence { bt.idle }":                                               {"BT207", "braces"},
		"return bt.sequence { { bt.idle {} } }":                                        {"BT207", "plain table"},
		"return bt.wait(2)":                                                            {"BT207", "bt.wait { ... }"},
		"return bt.switch { 'job', sit = bt.idle {} }":                                 {"BT205", `give it name = "sit"`, "(at switch)"},
		"return bt.kinds { wolf = bt.idle {} }":                                        {"BT205", `give it name = "wolf"`, "(at kinds)"},
		"return bt.states { 's', bt.state { 'calm', bt.idle {} } }":                    {"BT207", `write name = "calm"`},
		"return bt.during { function() end, bt.idle {} }":                              {"BT102", "as start, update or stop"},
		"return bt.wait { seconds = 2 }":                                               {"BT205", "without a name"},
		"return bt.wait { 0/0 }":                                                       {"BT207", "seconds"},
		"return bt.wait { 3, 2 }":                                                      {"BT103", "swap"},
		"return bt.cooldown { bt.idle {} }":                                            {"BT206", "seconds"},
		"return bt.invert { bt.idle {}, bt.idle {} }":                                  {"BT102", "bt.sequence"},
		"return bt.selector { abort = 'lower', bt.idle {} }":                           {"BT207", `did you mean "lower_priority"`},
		"return bt.compare { 'hp', '<' }":                                              {"BT207", "needs a number"},
		"return bt.sequence {\nbt.when { bt.idle {}, bt.idle {} } }":                   {"main.lua:2: BT104"},
		"return bt.sequence {\nbt.when { function() end, bt.idle {} } }":               {"main.lua:2: BT107", "(at sequence/when)"},
		"return bt.node { 'dash' }":                                                    {"BT209", `"dash"`},
		"return bt.tree { inputs = { 'hp' }, function(bb)\nbb.hp = 1 end }":            {"main.lua:2: BT210", "bb.hp"},
		"return bt.tree { inputs = { 'hp' }, bt.wait_for { 'hit', into = 'hp' } }":     {"BT210"},
		"local n = bt.idle {}\nfor _ = 1, 300 do n = bt.invert { n } end return n":     {"main.lua:2: BT110", "256"},
		"local n = bt.idle {}\nfor _ = 1, 60 do n = bt.sequence { n, n } end return n": {"main.lua:2: BT111", "100000"},
		"\nreturn require 'ping'":                                                      {"pong.lua:1: BT208", "ping -> pong -> ping"},
		"\nreturn require 'pnig'":                                                      {"main.lua:2: BT208", `did you mean "ping"`},
		"\nreturn require 'ping.lua'":                                                  {"main.lua:2: BT208", "leave out the ending"},
		"\nreturn require 'broken'":                                                    {"broken.lua:3: BT202"},
		"\nreturn require '../secret'":                                                 {"main.lua:2: BT208", "own folder"},
		"\nreturn require '/secret'":                                                   {"main.lua:2: BT208", "own folder"},
		"\nreturn require 'C:\\\\x'":                                                   {"main.lua:2: BT208", "own folder"},
		"\nreturn require 'secret'":                                                    {"main.lua:2: BT208", "no such module"},
	} {
		files := modFiles("mod/main.lua", text, "mod/ping.lua", "return require 'pong'", "mod/pong.lua", "return require 'ping'",
			"mod/broken.lua", "\n\n= =", "secret.lua", "return bt.idle {}")
		p, err := luabind.Load(files, "mod/main.lua", luabind.Options{Limits: luabind.Limits{LoadInstructions: 100_000}})
		var fault *luabind.Error
		if p != nil || !errors.As(err, &fault) || !strings.HasPrefix(fault.File, "mod/") {
			t.Errorf("%s gave %v", text, err)
		}
		wantText(t, err, want...)
	}
}

func TestAllOfATreesProblemsComeAtOnce(t *testing.T) {
	_, err := luabind.Load(modFiles("main.lua", "return bt.sequence {\nbt.wait { '2' },\nbt.loop {},\nbt.priority { bt.idle {} } }"), "main.lua", luabind.Options{})
	wantText(t, err, "main.lua:2: BT207", "main.lua:3: BT102", "main.lua:4: BT105")
}

func TestAMissingFileIsNamedWithALikelyOne(t *testing.T) {
	_, err := luabind.Load(modFiles("guard.lua", ""), "gaurd.lua", luabind.Options{})
	if wantText(t, err, "gaurd.lua: BT201", `"guard.lua"`); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v is not fs.ErrNotExist", err)
	}
}

func TestALinkCannotLeadOutOfTheModsFolder(t *testing.T) {
	outside, dir := t.TempDir(), t.TempDir()
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(requireBT+text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write(filepath.Join(outside, "secret.lua"), "return bt.idle {}")
	if os.Symlink(outside, filepath.Join(dir, "door")) != nil || os.Symlink(filepath.Join(outside, "secret.lua"), filepath.Join(dir, "link.lua")) != nil {
		t.Skip("this system makes no symbolic links")
	}
	write(filepath.Join(dir, "file.lua"), "return require 'link'")
	write(filepath.Join(dir, "folder.lua"), "return require 'door.secret'")
	for _, file := range []string{"link.lua", "file.lua", "folder.lua"} {
		_, err := luabind.Load(os.DirFS(dir), file, luabind.Options{})
		wantText(t, err, "symbolic link")
	}
}

func TestAFileAsWindowsSavesItIsTheSameMod(t *testing.T) {
	const text = requireBT + "\nreturn bt.set { 'café', [[a\nb]] }\n"
	clean := modFrom(t, fstest.MapFS{"main.lua": {Data: []byte(text)}}, luabind.Options{})
	windows := must(luabind.Load(fstest.MapFS{"mes mods/é.lua": {Data: []byte("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))}}, "mes mods/é.lua", luabind.Options{}))(t)
	a := modAgent(t, windows)
	must(a.Restore(must(modAgent(t, clean).Save())(t), luabind.RestoreOptions{}))(t)
	must(a.Tick(0))(t)
	if got, _ := a.String(windows.Key("café")); got != "a\nb" {
		t.Errorf("got %q", got)
	}
}

func TestATreeOfTenThousandNodesLoadsWrittenOutOrGenerated(t *testing.T) {
	var written strings.Builder
	for i := range 2500 {
		fmt.Fprintf(&written, "bt.sequence { name = 's%d', bt.condition { function(bb) return bb.n >= %d end }, bt.wait { 0 },\nfunction(bb) bb.n = bb.n + 1 end },\n", i, i)
	}
	for _, text := range []string{
		"return bt.tree { blackboard = { n = 0 }, bt.sequence {" + written.String() + "} }",
		`local steps = {}
		for i = 0, 2499 do
		  steps[i + 1] = bt.sequence { bt.compare { "n", ">=", i }, bt.wait { 0 }, function(bb) bb.n = i + 1 end }
		end
		return bt.tree { blackboard = { n = 0 }, bt.sequence(steps) }`,
	} {
		p := modProgram(t, text, luabind.Options{})
		a := modAgent(t, p)
		status := must(a.Tick(0))(t)
		if n, _ := a.Number(p.Key("n")); status != engine.Success || n != 2500 {
			t.Errorf("%s after %v steps", status, n)
		}
	}
}

func TestTheContractComesFromNodesAndFromSource(t *testing.T) {
	p := modProgram(t, `
		local function bump(bb, key) bb[key] = bb[key] + 1 end
		local inner = bt.tree { blackboard = { hits = 5, alarms = 5 }, inputs = { "hp" }, bt.compare { "hp", "<", 3 } }
		return bt.tree { blackboard = { alarms = 0 }, bt.sequence {
		  function(bb) bump(bb, "alarms") end,
		  bt.force_success { inner },
		  bt.on { "noise", into = "spot", bt.task { function(_, c) c:request("move", c.agent.home); c:wait_for("bell") end } },
		} }`, luabind.Options{Inputs: []string{"weather"}})
	want := luabind.Contract{
		Reads: []string{"alarms", "hp"}, Writes: []string{"alarms", "spot"}, Inputs: []string{"hp", "weather"}, Defaults: []string{"alarms", "hits"},
		Events: []string{"bell", "noise"}, Services: []string{"move"}, Members: []string{"home"},
	}
	if got := p.Contract(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if alarms, ok := modAgent(t, p).Number(p.Key("alarms")); !ok || alarms != 0 {
		t.Errorf("the inner tree's default won: %v", alarms)
	}
}

func TestTasksCanBeRefusedAtLoad(t *testing.T) {
	_, err := luabind.Load(modFiles("main.lua", "\nreturn bt.task { function() end }"), "main.lua", luabind.Options{RefuseTasks: true})
	wantText(t, err, "main.lua:2: BT212")
}
