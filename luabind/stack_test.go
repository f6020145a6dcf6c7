package luabind_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/luabind"
)

const lich = `
return bt.priority { name = "lich",
  bt.cooldown { seconds = 5, bt.set { "shot", 1, name = "barrage" } },
  bt.when { function(bb) return bb.hurt end, bt.idle { name = "flee" } },
  bt.idle { name = "wait" },
}`

// modText is a main.lua with these options and this body of its function.
func modText(options, body string) string {
	return `local patch = require "bt.patch" return bt.mod { ` + options + ` function(tree) ` + body + ` end }`
}

func patchMod(name, options, body string, more ...string) luabind.Mod {
	return luabind.Mod{Name: name, FS: modFiles(append(more, "main.lua", modText(options, body))...)}
}

func adding(name, options string) luabind.Mod {
	return patchMod(name, options, fmt.Sprintf(`return patch.before(tree, "wait", bt.fail { name = %q })`, name))
}

func loadStack(options luabind.Options, mods ...luabind.Mod) (*luabind.Program, error) {
	options.Mods, options.Limits.WallClock, options.Limits.LoadWallClock = mods, -1, -1
	return luabind.Load(modFiles("main.lua", lich, "lib/targets.lua", `print "targets" return { nearest = 7 }`), "main.lua", options)
}

// paths lists the paths of the nodes below the root.
func paths(p *luabind.Program) string {
	var all []string
	for i := 1; p.Node(i).Kind != ""; i++ {
		all = append(all, strings.TrimPrefix(p.Node(i).Path, "lich/"))
	}
	return strings.Join(all, " ")
}

func wantNames(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestModsApplyAsGivenButAfterThoseThatTheyName(t *testing.T) {
	p := must(loadStack(luabind.Options{},
		adding("z", ""), adding("hard", `needs = { "necro", "base" }, after = { "quiet", "absent" },`), adding("quiet", ""), adding("a", ""), adding("necro", "")))(t)
	wantNames(t, "the mods", p.Mods(), "z", "quiet", "necro", "hard", "a")
	if got := paths(p); !strings.HasSuffix(got, "z quiet necro hard a wait") {
		t.Errorf("the tree is %s", got)
	}
	if base, added := p.Node(0), p.Node(6); base.Mod != "base" || added.Mod != "z" || added.File != "z:main.lua" {
		t.Errorf("the nodes are %+v and %+v", base, added)
	}
}

func TestAModThatDoesNotLoadIsNamed(t *testing.T) {
	raw := func(text string) luabind.Mod { return luabind.Mod{Name: "bad", FS: modFiles("main.lua", text)} }
	secret := patchMod("secret", "", "return tree", "util.lua", "return 1")
	for _, c := range []struct {
		mod        luabind.Mod
		code, want string
	}{
		{adding("bad", `needs = { "secrte" },`), "BT222", `bad needs "secrte", which is not among the mods; did you mean "secret"?`},
		{adding("bad", `after = { "bad" },`), "BT223", "bad -> bad"},
		{adding("bad", `need = {},`), "BT205", `did you mean "needs"?`},
		{adding("bad", `needs = "secret",`), "BT207", "a list of names"},
		{raw(`return bt.idle {}`), "BT221", "not a mod"},
		{raw(`return (`), "BT202", "bad:main.lua:1"},
		{raw(`require "secret:util" ` + modText(`after = { "secret" },`, "return tree")), "BT208", `write needs = { "secret" }`},
		{raw(`require "base:bt"`), "BT208", "no file of a mod"},
		{raw(`require "base:..x"`), "BT208", "only require files"},
		{raw(`require "base:util"`), "BT208", "the folder of base has no util.lua"},
		{raw(`require "lib.targets"`), "BT208", "no lib/targets.lua"},
		{patchMod("bad", "", `patch.remove(tree, "flee")`), "BT221", "returns nothing"},
		{patchMod("bad", "", `return patch.set(tree, "barrage", "cooldown", { second = 1 })`), "BT205", `did you mean "seconds"?`},
		{patchMod("bad", "", `return patch.set(patch.replace(tree, "wait", bt.parallel { bt.idle {} }), "wait", { master = 9 })`), "", "master"},
		{patchMod("bad", "", `while true do end`), "BT211", "LoadInstructions"},
		{luabind.Mod{Name: "bad", FS: fstest.MapFS{}}, "BT201", "bad:main.lua"},
		{luabind.Mod{Name: "bad"}, "BT220", "no FS"},
		{adding("base", ""), "BT220", "the game's own tree"},
		{adding("a:b", ""), "BT220", "without a colon"},
		{secret, "BT220", `two mods are called "secret"`},
	} {
		options := luabind.Options{Limits: luabind.Limits{LoadInstructions: 100_000}}
		_, err := loadStack(options, secret, c.mod)
		wantText(t, err, c.code, c.want)
		if found := luabind.Errors(err); len(found) != 1 || found[0].Mod != c.mod.Name {
			t.Errorf("%v does not name the mod %s", err, c.mod.Name)
		}
		var told []string
		options.LeftOut = func(mod string, why error) {
			told = append(told, mod)
			wantText(t, why, c.want)
		}
		wantNames(t, c.want, must(loadStack(options, secret, c.mod))(t).Mods(), "secret")
		wantNames(t, c.want, told, c.mod.Name)
	}
}

func TestACycleNamesItsMods(t *testing.T) {
	_, err := loadStack(luabind.Options{}, adding("a", `needs = { "b" },`), adding("b", `after = { "c" },`), adding("c", `needs = { "a" },`))
	wantText(t, err, "a -> b -> c -> a")
}

func TestAModThatIsLeftOutTakesThoseThatNeedItAndLeavesNoTrace(t *testing.T) {
	var told, printed []string
	p := must(loadStack(luabind.Options{
		LeftOut: func(mod string, why error) { told = append(told, mod+": "+why.Error()) },
		Print:   func(_ *luabind.Agent, line string) { printed = append(printed, line) },
	},
		patchMod("vandal", "", `require("base:lib.targets").nearest = 0 error "oops"`),
		adding("fan", `needs = { "vandal" },`),
		patchMod("locker", "", `return bt.tree { inputs = { "shot" }, tree }`),
		patchMod("good", `after = { "vandal" },`, `print(require("base:lib.targets").nearest) return tree`),
	))(t)
	wantNames(t, "the mods", p.Mods(), "good")
	wantNames(t, "the printed lines", printed, "targets", "7")
	for i, want := range []string{"vandal: vandal:main.lua:1: BT203 oops", `needs "vandal", which was left out`, "bb.shot is an input"} {
		if len(told) != 3 || !strings.Contains(told[i], want) {
			t.Fatalf("the host was told %q, want %q", told, want)
		}
	}
}

func TestAFaultOfTheBaseIsNoModsFault(t *testing.T) {
	for _, text := range []string{`error "oops"`, `return bt.sequence { bt.idle { name = "wait" }, bt.wait { -1 } }`} {
		_, err := luabind.Load(modFiles("main.lua", text), "main.lua", luabind.Options{
			Mods: []luabind.Mod{adding("a", "")}, LeftOut: func(mod string, _ error) { t.Errorf("%s was left out", mod) },
		})
		if found := luabind.Errors(err); len(found) != 1 || found[0].Mod != "base" {
			t.Errorf("got %v", err)
		}
	}
}

func TestEachFileRunsOnceWhoeverRequiresIt(t *testing.T) {
	user := func(name, needs string) luabind.Mod {
		return luabind.Mod{Name: name, FS: modFiles("util.lua", `return "own"`, "main.lua", `
			local needs = { "necro" }
			print(require "util", require "necro:util", require("base:lib.targets").nearest, require("base:main").name)`+modText(needs, "return tree"))}
	}
	var printed []string
	must(loadStack(luabind.Options{Print: func(_ *luabind.Agent, line string) { printed = append(printed, line) }},
		user("a", `needs = { "necro" },`), user("b", `needs = needs,`),
		patchMod("necro", "", `require "util" return tree`, "util.lua", `print "util" return "necro's"`)))(t)
	wantNames(t, "the printed lines", printed, "util", "targets", "own\tnecro's\t7\tlich", "own\tnecro's\t7\tlich")
}

func TestEachModHasItsOwnLimitsForLoading(t *testing.T) {
	var mods []luabind.Mod
	for i := range 5 {
		mods = append(mods, patchMod(fmt.Sprint("m", i), "", `for i = 1, 10000 do local _ = i + 1 end return tree`))
	}
	least := 1000
	for ; ; least *= 2 {
		if _, err := loadStack(luabind.Options{Limits: luabind.Limits{LoadInstructions: least}}, mods[0]); err == nil {
			break
		}
	}
	must(loadStack(luabind.Options{Limits: luabind.Limits{LoadInstructions: least}}, mods...))(t)
}

func TestAnErrorInAnUpdateNamesTheModWhoseNodeItIs(t *testing.T) {
	base := modFiles("main.lua", `return bt.idle { name = "wait" }`, "lib.lua", `return function() error "oops" end`)
	mod := patchMod("hard", "", `local lib = require "base:lib" return patch.replace(tree, "wait", bt.action { function() lib() end })`)
	_, err := modAgent(t, modFrom(t, base, luabind.Options{Mods: []luabind.Mod{mod}})).Tick(time.Second)
	wantText(t, err, "lib.lua:1: oops", "(in the mod hard)")
}

func TestAGameChangesItsModsWhileItRuns(t *testing.T) {
	for _, isolate := range []bool{false, true} {
		shoot := func(n int) *fstest.MapFile {
			return &fstest.MapFile{Data: []byte(requireBT + modText("", fmt.Sprintf(`return patch.set(tree, "barrage", { [2] = %d })`, n)))}
		}
		files := fstest.MapFS{"main.lua": shoot(2)}
		var recording bytes.Buffer
		p := must(loadStack(luabind.Options{Isolate: isolate, Record: &recording}, adding("old", "")))(t)
		a := modAgent(t, p)
		wantShot := func(want float64) {
			t.Helper()
			must(a.Tick(10 * time.Second))(t)
			if got, _ := a.Number(p.Key("shot")); got != want {
				t.Errorf("shot is %v, want %v", got, want)
			}
		}
		wantShot(1)
		report := must(p.SetMods([]luabind.Mod{{Name: "new", FS: files}}))(t)
		wantNames(t, "added and removed", slices.Concat(report.AddedMods, report.RemovedMods), "new", "old")
		wantShot(2)
		_, err := p.SetMods([]luabind.Mod{adding("bad", `needs = { "gone" },`)})
		wantText(t, err, "BT222")
		files["main.lua"] = shoot(3)
		must(p.Reload())(t)
		wantShot(3)
	}
}

func TestModsAddKindsAndChangeThoseOfOthers(t *testing.T) {
	kind := func(name string) string {
		return `bt.tree { name = "` + name + `", blackboard = { hp = 5 }, bt.set { "did", "` + name + `", name = "job" } }`
	}
	p := modProgram(t, `return bt.kinds { `+kind("worker")+` }`, luabind.Options{Mods: []luabind.Mod{
		patchMod("bows", `needs = { "army" },`, `return patch.set(patch.after(tree, "soldier", `+kind("archer")+`), "soldier/job", { [2] = "march" })`),
		patchMod("army", "", `return patch.after(tree, "worker", `+kind("soldier")+`)`),
		patchMod("lazy", "", `return patch.wrap(tree, "worker", function(old) return bt.sequence { old, bt.set { "did", "rest" } } end)`),
	}})
	wantNames(t, "the kinds", p.Kinds(), "worker", "soldier", "archer")
	for kind, want := range map[string]string{"worker": "rest", "soldier": "march", "archer": "archer"} {
		a := must(p.NewAgent(luabind.AgentOptions{Kind: kind}))(t)
		must(a.Tick(time.Second))(t)
		did, _ := a.String(p.Key("did"))
		if hp, _ := a.Number(p.Key("hp")); did != want || hp != 5 {
			t.Errorf("a %s did %s with %v hp", kind, did, hp)
		}
	}
}
