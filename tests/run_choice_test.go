package tests

import (
	"strings"
	"testing"
)

func TestAChoiceThatStartsOverSaysWhyItFindsNothing(t *testing.T) {
	const when = `bt.when { name = "a", function(bb) return bb.job == "a" end, bt.idle {} }`
	for tree, want := range map[string]string{
		`bt.switch { name = "work", "job", bt.idle { name = "a" } }`:  "2 failure work: job names no case",
		`bt.utility { name = "work", bt.option { 1, ` + when + ` } }`: "2 failure work: no option scores above 0",
		`bt.switch { name = "work", "job", ` + when + ` }`:            "2 failure work: job names no case",
	} {
		stdout, _, _ := runTree(t, "return "+tree, "", strings.Fields("--set job=a --set job=b@2")...)
		inOrder(t, squeezed(stdout), want)
	}
}

func TestCloseScoresHaveTheDigitsThatTellThemApart(t *testing.T) {
	const tree = `return bt.utility { inertia = 0.1,
		bt.option { "a", bt.idle { name = "a" } }, bt.option { "b", bt.idle { name = "b" } } }`
	for flags, want := range map[string]string{
		"--set a=0.501 --set b=0.504":   "choose b 0.504 beat a 0.501\n",
		"--set a=0.7 --set b=0.8001@2":  "choose b 0.8001 beat a 0.7000 + 0.1000\n",
		"--set a=0.5 --set b=0.5":       "choose a 0.50 beat b 0.50\n",
		"--set a=0.55 --set b=0.8234@2": "choose b 0.82 beat a 0.55 + 0.10\n",
	} {
		stdout, _, _ := runTree(t, tree, "", strings.Fields("--ticks 2 "+flags)...)
		inOrder(t, squeezed(stdout), want)
	}
}
