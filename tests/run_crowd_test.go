package tests

import (
	"strings"
	"testing"
)

func TestARunCanShowSomeAgentsAndNodes(t *testing.T) {
	const tree = `return bt.parallel {
		bt.sequence { name = "work", function(bb, c) bb.id = c.id print("dig", c.id) end, bt.idle { name = "dig" } },
		bt.loop { bt.succeed { name = "hum" } } }`
	for flags, want := range map[string]string{
		"--agent 2 --quiet":     "dig 2",
		"--agent 1,3 --quiet":   "dig 1\ndig 3",
		"--agent 3 --node dig":  "1 agent 3 start dig\n3 running after 4 updates",
		"--node hum":            "1 agents 1-3 success hum\n4 agents 1-3 repeat 3 more times: success hum\n3 running after 4 updates",
		"--agent 2 --node work": "1 agent 2 start work\n1 agent 2 print dig 2\n1 agent 2 success action (tree.lua:2)\n1 agent 2 start dig\n3 running after 4 updates",
		"--agent 4":             "--agent 4: the IDs of this run are from 1 to 3",
		"--node worx":           `--node: the tree does not mention "worx"; did you mean "work"?`,
		"--node hum --quiet":    "keep one",
	} {
		stdout, stderr, code := runTree(t, tree, "", strings.Fields("--agents 3 --ticks 4 "+flags)...)
		if code == 0 && squeezed(stdout) != want || code != 0 && !strings.Contains(stderr, want) {
			t.Errorf("%s exits with %d:\n%s%s\nwant\n%s", flags, code, stdout, stderr, want)
		}
	}
}

func TestARunSpawnsKindsAndGroups(t *testing.T) {
	const tree = `local function say(_, c) print(c.kind .. "/" .. c.group) end
		return bt.kinds { bt.tree { name = "soldier", say }, bt.tree { name = "worker", say } }`
	const world = `return { agents = 2, kind = function(id) return id == 2 and "worker" or nil end,
		group = function(id) return "g" .. id end, frame = function(agents, tick) print(#agents, tick) end }`
	for flags, want := range map[string]string{
		"":                            "2 1\nsoldier/g1\nworker/g2",
		"--agents 1":                  "1 1\nsoldier/g1",
		"--agents worker=1,soldier=2": "3 1\nworker/g1\nsoldier/g2\nsoldier/g3",
		"--agents wroker=1":           `did you mean "worker"?`,
		"--agents worker=x":           "as in soldier=4,worker=2",
		"--agents worker":             "as in soldier=4,worker=2",
		"--agents worker=0":           "from 1 to 1000000",
	} {
		stdout, stderr, code := runTree(t, tree, world, strings.Fields("--quiet "+flags)...)
		if code == 0 && squeezed(stdout) != want || code != 0 && !strings.Contains(stderr, want) {
			t.Errorf("%s exits with %d:\n%s%s\nwant\n%s", flags, code, stdout, stderr, want)
		}
	}
}

func TestTheEndOfAKindIsToldOnce(t *testing.T) {
	stdout, _, _ := runTree(t, `return bt.kinds { bt.fail { name = "ghost" } }`, "")
	if want := "1 failure ghost\nfailure after 1 update"; squeezed(stdout) != want {
		t.Errorf("got\n%s\nwant\n%s", stdout, want)
	}
}

func TestSettingAKeyOfTheGroupsBoardGetsANote(t *testing.T) {
	const tree = `return bt.tree { shared = {}, function(bb, c) bb.hp = c.shared.hp or c.shared.alarm end }`
	for key, wantNote := range map[string]bool{"alarm": true, "c.shared.alarm": true, "c.shared.hp": true, "hp": false} {
		stdout, _, _ := runTree(t, tree, "", "--set", key+"=1")
		if strings.Contains(stdout, "does not reach c.shared") != wantNote {
			t.Errorf("--set %s gives\n%s", key, stdout)
		}
	}
}
