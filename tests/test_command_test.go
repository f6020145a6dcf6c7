package tests

import (
	"strings"
	"testing"
)

const testPrelude = `local bt, t = require "bt", require "bt.test"` + "\n"

// inOrder fails unless text has the parts, one after another.
func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing, or comes too early, in:\n%s", part, text)
		}
	}
}

func TestTheTestModuleDoesWhatItsManualSays(t *testing.T) {
	stdout, stderr, code := btlua(t, "testdata/bt_test", "test")
	if code != 0 || !strings.HasSuffix(stdout, " passed, 0 failed\n") {
		t.Fatalf("exit code %d\n%s%s", code, stdout, stderr)
	}
}

func TestAFailingCaseShowsItsLineAndBothValues(t *testing.T) {
	for body, want := range map[string]string{
		`t.equal(1 + 1, 3, "sum")`:                                              "sum: got 2, want 3",
		`t.equal(0.1 + 0.2, 0.3)`:                                               "got 0.30000000000000004, want 0.3",
		`t.equal({ a = { 1, 2 } }, { a = { 1, 2, 3 } })`:                        "at .a[3]: got nil, want 3",
		`t.equal(bt.SUCCESS, "success")`:                                        `got success, want "success"`,
		`t.contains({ "a", "b" }, "c")`:                                         `{ "a", "b" } does not contain "c"`,
		`t.raises(function() end)`:                                              "raised no error",
		`t.raises(function() error "one" end, "two")`:                           `does not contain "two"`,
		`t.agent(function() t.equal(1, 2) end):tick(1)`:                         "got 1, want 2",
		`t.agent(bt.idle {}, { sead = 1 })`:                                     `did you mean "seed"`,
		`t.agent(bt.idle {}):tik(1)`:                                            `did you mean "tick"`,
		`t.agent(bt.idle {}).tick(1)`:                                           "with a colon",
		`t.agent(bt.idle {}):tick(-1)`:                                          "0 or more",
		`t.agent(bt.idle { name = "rest" }, { stubs = { rets = bt.fail {} } })`: `did you mean "rest"`,
		`t.agent("../tree.lua")`:                                                "outside the test's folder",
		`t.stub { bt.SUCCESS, true }`:                                           "a list of statuses",
		`t.case("inner", print)`:                                                "cannot declare another",
		`while true do end`:                                                     "LoadInstructions",
		`local function f() t.agent(f):tick(1) end; pcall(f)`:                   "inside each other",
		`t.agent(bt.request { "s" }, { services = { s = { start = function() t.equal(1, 2) end } } }):tick(1)`:                        "got 1, want 2",
		`local a, s = t.agent(bt.idle {}), ("x"):rep(1e6); while true do pcall(a.restore, a, s) end`:                                  "instructions in all",
		`local all, s = {}, ("x"):rep(1e6); local a = t.agent(function() all[#all + 1] = s .. #all end); while true do a:tick(1) end`: "keep more than",
	} {
		t.Run(body, func(t *testing.T) {
			t.Parallel()
			dir := folderWith(t, map[string]string{"a_test.lua": testPrelude + `t.case("bad", function() ` + body + " end)\n" + `t.case("good", function() end)`})
			stdout, _, code := btlua(t, dir, "test")
			if inOrder(t, stdout, "FAIL bad\n", "a_test.lua:2: ", want, "\n1 passed, 1 failed\n"); code != 1 {
				t.Errorf("exit code %d", code)
			}
		})
	}
}

func TestTestFilesAreFoundAtAnyDepthAndOneThatDoesNotLoadFails(t *testing.T) {
	passing := testPrelude + `t.case("fine", function() end)`
	dir := folderWith(t, map[string]string{
		"a_test.lua": passing, "dé ep/er/b_test.lua": passing, ".hidden/c_test.lua": passing,
		"broken_test.lua": "local = 1", "empty_test.lua": "", "none/tree.lua": "",
	})
	stdout, stderr, code := btlua(t, dir, "test", ".", "a_test.lua")
	inOrder(t, stderr, "broken_test.lua:1:", "empty_test.lua:1: the file has no test")
	if inOrder(t, stdout, "ok   dé ep/er/b_test.lua", "\n2 passed, 2 failed\n"); code != 1 {
		t.Errorf("exit code %d", code)
	}
	for path, want := range map[string]string{"none": "no test file", "nowhere": "no such file"} {
		if _, stderr, code := btlua(t, dir, "test", path); code != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit code %d, %s", path, code, stderr)
		}
	}
}

func TestCoverListsTheNodesThatNoCaseRan(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"tree.lua": `local bt = require "bt"
			return bt.selector {
				bt.compare { "calm", "==", true, name = "calm" },
				bt.sequence { bt.idle { name = "stubbed" }, bt.fail {}, bt.fail {} },
			}`,
		"tree_test.lua": testPrelude + `
			t.case("calm", function() t.agent("tree.lua", { blackboard = { calm = true } }):tick(1) end)
			t.case("patched", function()
				local tree = require("bt.patch").before(require "tree", "calm", bt.fail {})
				t.agent(tree, { stubs = { stubbed = t.stub { bt.SUCCESS } } }):tick(1)
			end)`,
	})
	stdout, _, code := btlua(t, dir, "test", "--cover")
	want := "ok   tree_test.lua (2)\ntree.lua:4: never ran: fail\ntree.lua:4: never ran: idle stubbed\n4 of 6 nodes ran\n2 passed, 0 failed\n"
	if stdout != want || code != 0 {
		t.Errorf("exit code %d\n%s", code, stdout)
	}
}

func TestCoverTellsApartTheNodesThatOneHelperMakes(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"tree.lua": `local bt = require "bt"
			local function rest() return bt.sequence { bt.wait { 0 } } end
			local shared = bt.succeed {}
			return bt.selector {
				bt.sequence { bt.fail {}, rest(), shared },
				bt.sequence { rest(), shared },
			}`,
		"tree_test.lua": testPrelude + `t.case("runs", function() t.agent("tree.lua"):tick(1) end)`,
	})
	stdout, _, _ := btlua(t, dir, "test", ".", dir, "--cover")
	want := "ok   tree_test.lua (1)\ntree.lua:2: never ran: sequence (under the sequence at tree.lua:5)\n" +
		"tree.lua:2: never ran: wait (under the sequence at tree.lua:5)\n7 of 9 nodes ran\n1 passed, 0 failed\n"
	if stdout != want {
		t.Error(stdout)
	}
}

func TestAFailedCaseShowsTheLeafErrorThatCameBefore(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"tree.lua":      `return function(bb) bb.hp = bb.hp - 1 end`,
		"tree_test.lua": testPrelude + `t.case("hurts", function() t.equal(t.agent("tree.lua"):tick(1), bt.SUCCESS) end)`,
	})
	if stdout, _, code := btlua(t, dir, "test"); code != 1 || !strings.Contains(stdout, "a leaf failed at tree.lua:1: ") {
		t.Errorf("exit code %d\n%s", code, stdout)
	}
}
