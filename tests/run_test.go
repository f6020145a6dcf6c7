package tests

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const runPrelude = `local bt = require "bt"; `

// runTree runs the tree that source returns, with a world unless that is "".
func runTree(t *testing.T, source, world string, flags ...string) (stdout, stderr string, code int) {
	t.Helper()
	files := map[string]string{"tree.lua": runPrelude + source}
	if world != "" {
		files["tree.world.lua"] = runPrelude + world
	}
	return btlua(t, folderWith(t, files), append([]string{"run", "tree.lua"}, flags...)...)
}

// squeezed drops the padding of each line.
func squeezed(text string) string {
	var lines []string
	for _, line := range strings.Split(strings.TrimSpace(text), "\n") {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return strings.Join(lines, "\n")
}

func TestARunTellsWhatChangedAndWhy(t *testing.T) {
	for _, c := range []struct{ name, tree, world, flags, want string }{
		{"a takeover and a gate that lets go",
			`local function sees(bb) return bb.seen end
			return bt.priority { bt.when { sees, bt.idle { name = "chase" }, name = "alert" }, bt.loop { bt.idle {}, name = "patrol" } }`,
			"", "--ticks 9 --set seen=true@3 --set seen=nil@7", `
			1 refuse alert: sees is false
			1 start patrol
			1 start idle (tree.lua:2)
			3 input seen = true
			3 fire sees is true
			3 interrupt patrol > idle (tree.lua:2) (lower_priority): sees is true
			3 start alert
			3 start chase
			7 input seen = nil
			7 interrupt alert > chase (self): sees is false
			7 refuse alert: sees is false
			7 start patrol
			7 start idle (tree.lua:2)
			running after 9 updates`},
		{"a fact that was already true",
			`return bt.priority { bt.sequence { bt.compare { "hp", "<", 5 }, bt.fail { name = "heal" }, name = "mend" }, bt.idle { name = "rest" } }`,
			"", "--ticks 5 --set hp=1", `
			1 input hp = 1
			1 fact hp < 5 is true
			1 failure heal
			1 failure mend
			1 spent mend cannot fire: hp < 5 was already true when it failed, and must be false first
			1 start rest
			running after 5 updates`},
		{"repeats are folded",
			`return bt.loop { bt.action { name = "count", function(bb) bb.n = (bb.n or 0) + 1 end } }`,
			"", "", `
			1 success count
			1 set n = 1
			2 set n = 2
			1000 set n = 1000, after 998 more changes
			1000 repeat 999 more times: success count
			running after 1000 updates; --ticks runs more or fewer`},
		{"a reactive sequence, a time limit and a missing service",
			`return bt.selector { bt.sequence { reactive = true, bt.compare { "ok", "~=", false }, bt.idle { name = "a" } },
			bt.time_limit { bt.idle { name = "b" }, seconds = 1, name = "short" }, bt.request { "fly", name = "c" }, name = "all" }`,
			"", "--dt 500ms --set ok=false@2", `
			1 start all
			1 fact ok ~= false is true
			1 start a
			2 input ok = false
			2 fact ok ~= false is false
			2 interrupt a (self): ok ~= false is false
			2 start short
			2 start b
			4 interrupt b (time_limit): short ran out
			4 failure short
			4 blocked c: there is no service "fly"; a world can offer it
			4 failure all
			failure after 4 updates`},
		{"a world's object, module and service",
			`local game = require "game"
			return bt.task { name = "job", function(bb, c)
				print("before", game.twice(c.agent.hp), game.version)
				c.agent:say("hello")
				c.agent.hp = 1
				print(c:request("scan", { c.agent }))
				print(c:wait_for("bell"))
			end }`,
			`local asked
			return { dt = 1, host = function(id) return { hp = 10 * id, say = function(self, text) print(text, self.hp) end } end,
				modules = { game = { twice = function(n) return 2 * n end, version = 3 } },
				services = { scan = { start = function(req) asked = req end } },
				update = function(agent, tick)
					if tick == 2 then asked:finish(bt.SUCCESS, asked.arg[1] == agent.host and agent.host.hp) end
					if tick == 3 then agent:send("bell", agent.now) end
				end }`, "", `
			1 start job
			1 print before 20 3
			1 print hello 10
			1 request job: scan { object }
			2 answer job: scan gave success, with 1
			2 print success 1
			2 wait job: for the event "bell"
			3 event bell = 2
			3 print 2
			3 success job
			success after 3 updates`},
		{"agents share lines, and each ends with its root",
			`return bt.action { name = "work", function(_, c) return c.id > 3 and c.now < 2 and bt.RUNNING or c.id ~= 2 end }`,
			"", "--agents 5 --dt 1", `
			1 agents 1,3 success work
			1 agent 2 failure work
			1 agents 4-5 start work
			2 agents 4-5 success work
			4 success, 1 failure after 2 updates`},
		{"a cooldown, a limit and an event that comes again",
			`return bt.priority { bt.on { "hit", bt.idle { name = "reel" }, name = "hurt" },
			bt.loop { bt.selector { bt.cooldown { bt.succeed { name = "slam" }, seconds = 9 }, bt.limit { bt.wait { 0.2 }, times = 1, name = "once" }, bt.idle { name = "rest" } } } }`,
			"", "--ticks 9 --send hit@6 --send hit@9", `
			1 refuse hurt: no event "hit"
			1 success slam
			2 refuse cooldown (tree.lua:2): slam is cooling
			2 start once
			2 start wait (tree.lua:2)
			4 success wait (tree.lua:2)
			4 success once
			5 refuse once: it is used up
			5 start rest
			6 event hit
			6 fire the event "hit" came
			6 interrupt rest (lower_priority): the event "hit" came
			6 start hurt
			6 start reel
			9 event hit
			9 interrupt reel (restart): the event "hit" came again
			9 start reel
			running after 9 updates`},
		{"a task that is stuck", `return bt.task { name = "miner", function(_, c) c:request("dig"); c:wait_for("go") end }`, "", "--ticks 3", `
			1 start miner
			1 answer miner: there is no service "dig"; a world can offer it
			1 wait miner: for the event "go"
			running after 3 updates`},
		{"a compound fact, and a start that follows its own interruption",
			`local function armed(bb) return bb.armed end
			return bt.priority { bt.when { bt.selector { armed, bt.invert { bt.compare { "safe", "~=", false } } }, bt.fail { name = "miss" }, name = "fight" },
			bt.idle { name = "patrol" } }`, "", "--ticks 3 --set armed=true@2", `
			1 refuse fight: (armed or not (safe ~= false)) is false
			1 start patrol
			2 input armed = true
			2 fire (armed or not (safe ~= false)) is true
			2 interrupt patrol (lower_priority): (armed or not (safe ~= false)) is true
			2 failure miss
			2 failure fight
			2 spent fight cannot fire: (armed or not (safe ~= false)) was already true when it failed, and must be false first
			2 start patrol
			running after 3 updates`},
		{"a misspelled key", `return bt.compare { "hunger", ">", 1, name = "hungry" }`, "", "--set hungre=2", `
			0 note --set: the tree does not mention "hungre"; did you mean "hunger"?
			1 input hungre = 2
			1 fact hungry is false
			failure after 1 update`},
	} {
		t.Run(c.name, func(t *testing.T) {
			stdout, stderr, code := runTree(t, c.tree, c.world, strings.Fields(c.flags)...)
			if squeezed(stdout) != squeezed(c.want) || stderr != "" || code != 0 {
				t.Errorf("exit code %d\n%s%s", code, stdout, stderr)
			}
		})
	}
}

func TestAFactThatRaisesIsNotToldAsMerelyFalse(t *testing.T) {
	stdout, _, _ := runTree(t, `local function hurt(bb) return bb.hp < 30 end
		return bt.priority { bt.when { hurt, bt.idle { name = "run" }, name = "flee" }, bt.idle {} }`, "", "--ticks", "2", "--set", "hp=10", "--set", "hp=nil@2")
	if want := "2 interrupt flee > run (self): hurt is false, by an error\n2 refuse flee: hurt is false, by an error\n"; !strings.Contains(squeezed(stdout), want) {
		t.Error(stdout)
	}
}

func TestQuietPrintsTheScriptsBytesAndNarrationEscapesThem(t *testing.T) {
	tree := `print "loading"; return bt.action { name = "\27[2J", function(_, c) print(c.id, "\27[1m\255\r\nx") end }`
	if stdout, _, _ := runTree(t, tree, "", "--quiet", "--ticks", "2"); stdout != "loading\n"+strings.Repeat("1\t\x1b[1m\xff\r\nx\n", 2) {
		t.Errorf("quiet: %q", stdout)
	}
	if stdout, _, _ := runTree(t, tree, ""); strings.ContainsAny(stdout, "\x1b\r") || !strings.Contains(stdout, `\x1b[1m\xff\r`) {
		t.Errorf("narrated: %q", stdout)
	}
}

func TestSetReadsLiteralsAndBareText(t *testing.T) {
	const tree = `return function(bb) local v = bb.v; print(type(v) == "table" and v[1].x + v.n or v, type(v)) end`
	for text, want := range map[string]string{
		"true": "true\tboolean", "nil": "nil\tnil", "-3e2@1": "-300\tnumber", `"3"`: "3\tstring", `"a@2"`: "a@2\tstring",
		"me@home=far": "me@home=far\tstring", "two words@1": "two words\tstring", "function": "function\tstring",
		"vec(1,2,3)": "vec(1, 2, 3)\tuserdata", "{ vec(1,2), n = 2 }": "3\ttable", "5@2": "nil\tnil",
	} {
		if stdout, stderr, _ := runTree(t, tree, "", "--quiet", "--set", "v="+text); stdout != want+"\n" {
			t.Errorf("%s gave %q %s", text, stdout, stderr)
		}
	}
}

func TestBadFlagsAreUsageErrors(t *testing.T) {
	for _, flags := range []string{
		"--set v", "--set =1", "--set v=", "--set v=1@0", "--set v=1@soon", "--set v=a@-1", "--set v@2=1", "--set v={1", `--set v="a`,
		"--set v=vec(a)", "--set v={function}", "--set v=1@99999999999", "--send @2", "--send e@", "--ticks 0", "--ticks x", "--dt -1",
		"--dt NaN", "--dt 1e300", "--seed -1", "--agents 0", "--agents 1000001", "--workers 257", "--json --quiet", "--record tree.lua", "--record --quiet",
	} {
		if stdout, stderr, code := runTree(t, "return bt.succeed {}", "", strings.Fields(flags)...); code != 2 || stdout != "" || stderr == "" {
			t.Errorf("%s: exit code %d\n%s%s", flags, code, stdout, stderr)
		}
	}
}

func TestEachAgentGetsTheNextSeed(t *testing.T) {
	const tree = `return function() print(math.random(1e9)) end`
	both, _, _ := runTree(t, tree, "", "--quiet", "--seed", "7", "--agents", "2")
	first, _, _ := runTree(t, tree, "", "--quiet", "--seed", "7")
	second, _, _ := runTree(t, tree, "", "--quiet", "--seed", "8")
	if both != first+second || first == second {
		t.Errorf("together %q, apart %q and %q", both, first, second)
	}
}

func TestTheOutputDoesNotDependOnHowAgentsRun(t *testing.T) {
	const tree = `return bt.priority { bt.when { function(bb) return (bb.x or 0) > 0.8 end, bt.set { "x", 0 } },
		bt.sequence { function(bb, c) bb.x = math.random(); c.agent.runs = c.agent.runs + 1; print(c.agent.take and c.agent:take()) end, bt.wait { 0.1, 0.3 } } }`
	for _, world := range []string{
		`return { host = function() return { runs = 0 } end }`,
		`local pile = 0; return { host = function() return { runs = 0, take = function() pile = pile + 1; return pile end } end }`,
	} {
		for _, format := range []string{"--json", "--seed=1"} {
			want, _, _ := runTree(t, tree, world, format, "--agents=300", "--ticks=8")
			for _, how := range []string{"--workers=3", "--interpret", "--isolate"} {
				if got, stderr, code := runTree(t, tree, world, format, "--agents=300", "--ticks=8", how); got != want || code != 0 {
					t.Errorf("%s %s: exit code %d, %d bytes against %d\n%s", format, how, code, len(got), len(want), stderr)
				}
			}
		}
	}
}

func TestJSONHasOneObjectForEachLine(t *testing.T) {
	const tree = `return bt.priority { bt.on { "hit", bt.succeed {}, name = "ouch" }, bt.idle { name = "rest" }, name = "top" }`
	text, _, _ := runTree(t, tree, "", "--send", "hit=3@2")
	stdout, _, _ := runTree(t, tree, "", "--send", "hit=3@2", "--json")
	for _, line := range strings.Split(strings.TrimSpace(stdout), "\n") {
		if !json.Valid([]byte(line)) || strings.Count(stdout, "\n") != strings.Count(text, "\n") {
			t.Fatalf("%s\n%s", stdout, text)
		}
	}
	inOrder(t, stdout, `{"update":2,"agent":1,"event":"event","text":"hit = 3","name":"hit","value":"3"}`,
		`"event":"interrupt"`, `"node":"top/rest","file":"tree.lua","line":1,"reason":"lower_priority","cause":"top/ouch"}`,
		`{"update":2,"event":"end","text":"success after 2 updates","status":"success","statuses":{"success":1}}`)
}

func TestARepeatedErrorIsShownOnceAndCounted(t *testing.T) {
	stdout, stderr, code := runTree(t, `return bt.action { name = "bad", function() error "boom" end }`, "", "--ticks", "50", "--agents", "3")
	if stderr != "tree.lua:1: boom (at bad, agent 1)\ntree.lua:1: this failed 149 more times (at bad)\n" || code != 1 {
		t.Errorf("exit code %d\n%s", code, stderr)
	}
	inOrder(t, stdout, "bad, by an error", "3 failure after 50 updates, with 150 errors\n")
	if _, stderr, _ := runTree(t, `return function(_, c) error(c.now) end`, "", "--ticks", "50", "--quiet"); strings.Count(stderr, "\n") != 4 {
		t.Errorf("a changing message:\n%s", stderr)
	}
}

func TestAWorldsErrorNamesItsLineAndNothingInItHangs(t *testing.T) {
	const tree = `return bt.loop { bt.sequence { function(_, c) return c.agent == nil or c.agent:go() end, bt.request { "s" } } }`
	for world, want := range map[string]string{
		`return {`:                                             "",
		`return 3`:                                             "the world returns 3",
		`return { updat = print }`:                             `did you mean "update"`,
		`return { ticks = 0.5 }`:                               "a whole number",
		`return { dt = -1 }`:                                   "0 or more",
		`return { host = {} }`:                                 "must be a function",
		`return { services = { s = {} } }`:                     "services.s.start",
		`return { modules = { bt = {} } }`:                     "cannot be called",
		`return require "nothing"`:                             "no nothing.lua",
		`while true do end`:                                    "Load",
		`return { host = function() return 1 end }`:            "must be a table",
		`return { update = function(a) a.hp = 1 end }`:         "agent.bb",
		`return { update = function(a) a.bb.f = print end }`:   "cannot pass",
		`return { update = function() while true do end end }`: "CallInstructions",
		`return { services = { s = { start = function() while true do end end } } }`:                                          "CallInstructions",
		`return { services = { s = { start = function(req) req:finish("done") end } } }`:                                      "bt.SUCCESS",
		`return { host = function() return { go = function() while true do end end } end }`:                                   "CallInstructions",
		`return { host = function() return { go = function() error "stuck" end } end }`:                                       "stuck",
		`local all, s = {}, ("x"):rep(1e6); return { update = function() for _ = 1, 9 do all[#all + 1] = s .. #all end end }`: "keeps more than",
	} {
		if _, stderr, code := runTree(t, tree, world); code != 1 || !strings.Contains(stderr, "tree.world.lua:1: ") || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit code %d\n%s", world, code, stderr)
		}
	}
}

func TestAWorldElsewhereRequiresTheModsFilesAndMayHaltAnAgent(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"mod/names.lua": `return { greeting = "hi" }`,
		"mod/main.lua":  runPrelude + `return bt.action { function() return bt.RUNNING end, stop = function(_, c, why) c.agent:say(why) end }`,
		"other/w.lua": `return { ticks = 3, update = function(agent, tick) if tick == 2 then agent:halt() end end,
			host = function() return { say = function(_, why) print(require("names").greeting, why) end } end }`,
	})
	if stdout, stderr, code := btlua(t, dir, "run", "mod", "--world", "other/w.lua", "--quiet"); stdout != "hi\thost\nhi\thost\n" || code != 0 {
		t.Errorf("exit code %d\n%s%s", code, stdout, stderr)
	}
}

func TestARecordedRunReplaysAndAFailedLoadKeepsTheOldRecording(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"tree.lua": runPrelude + `local game = require "game"
			return bt.sequence { bt.request { "move", bt.vec(1, 0, 0) }, function(bb, c) bb.friend = c.agent:meet(game.roll(), bb.n) end }`,
		"tree.world.lua": `return { modules = { game = { roll = function() return math.random(9) end } },
			host = function() return { meet = function() return { wave = print } end } end, update = function(a, tick) a.bb.n = { tick } end }`,
	})
	if _, stderr, code := btlua(t, dir, "run", "tree.lua", "--agents", "2", "--ticks", "20", "--record", "run.rec"); code != 0 {
		t.Fatal(stderr)
	}
	if err := os.Remove(filepath.Join(dir, "tree.world.lua")); err != nil {
		t.Fatal(err)
	}
	if _, stderr, code := btlua(t, dir, "run", "tree.lua", "--record", "run.rec"); code != 1 {
		t.Fatalf("without its world: exit code %d\n%s", code, stderr)
	}
	if stdout, stderr, code := btlua(t, dir, "replay", "run.rec"); code != 0 {
		t.Errorf("exit code %d\n%s%s", code, stdout, stderr)
	}
}
