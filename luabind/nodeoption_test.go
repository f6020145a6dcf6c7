package luabind_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

type blessing struct{ MaxHPBonus int }

func (b *blessing) Tick(luabind.NodeContext) engine.Status {
	if b.MaxHPBonus == 5 {
		return engine.Success
	}
	return engine.Failure
}

func TestANodesOptionIsSpelledAsAHostFieldIs(t *testing.T) {
	for options, refusal := range map[string]string{
		"max_hp_bonus = 5": "", "max_hpbonus = 5": "", "max_hp_bonus = 5, max_hpbonus = 5": "two spellings", "max_hp_bonu = 5": `"max_hp_bonus"?`,
	} {
		files := fstest.MapFS{"main.lua": {Data: []byte(`return require("bt").node { "bless", ` + options + " }")}}
		program, err := luabind.Load(files, "main.lua", luabind.Options{Nodes: []luabind.NodeKind{luabind.Leaf("bless", blessing{})}})
		if err != nil || refusal != "" {
			if err == nil || refusal == "" || !strings.Contains(err.Error(), refusal) {
				t.Errorf("%s: got %v", options, err)
			}
			continue
		}
		agent, err := program.NewAgent(luabind.AgentOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if status, err := agent.Tick(0); status != engine.Success {
			t.Errorf("%s: got %v and %v", options, status, err)
		}
	}
}
