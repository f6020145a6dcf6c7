package game_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/tool/game"
)

var update = flag.Bool("update", false, "write the golden files again")

type NPC struct {
	Health int
	Mood   string
	Home   luabind.Vec
	Friend *NPC
}

func (*NPC) Say(string, ...float64) (bool, error) { return true, nil }

type dash struct {
	TopSpeed float64
	Lasts    time.Duration
}

func (*dash) Tick(luabind.NodeContext) engine.Status { return engine.Success }

func described(t *testing.T) *game.Description {
	t.Helper()
	program, err := luabind.Load(fstest.MapFS{"main.lua": {Data: []byte("return function() end")}}, "main.lua", luabind.Options{
		Classes: []luabind.Class{luabind.Expose[NPC]("health", "home", "friend", "say").Writable("mood")},
		Modules: map[string]luabind.Module{"game": {
			"nearest": func(luabind.Vec, float64) (*NPC, []int) { return nil, nil },
			"REST":    1.5, "POSTS": []luabind.Vec{{X: 1, Y: 2}}, "TITLES": map[string]string{"east gate": "Porte de l'Est é"},
		}},
		Services: map[string]luabind.Service{"move": {Start: func(*luabind.Request) {}}},
		Nodes:    []luabind.NodeKind{luabind.Leaf("dash", dash{}).Reads("target").Writes("tired")},
		Inputs:   []string{"player"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return game.Describe((*agent.Program)(program))
}

func TestTheDescriptionAndItsDefinitionsMatchTheirGoldenFiles(t *testing.T) {
	d := described(t)
	files := d.Definitions()
	files[game.DescriptionFile] = d.JSON()
	for name, got := range files {
		path := filepath.Join("testdata", name)
		if *update {
			if err := os.WriteFile(path, got, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("%s is now\n%s", name, got)
		}
	}
}

func TestADescriptionReadsBackTheSameAfterAWindowsEditor(t *testing.T) {
	written := described(t).JSON()
	d, err := game.Parse("game.json", []byte("\uFEFF"+strings.ReplaceAll(string(written), "\n", "\r\n")))
	if err != nil || !bytes.Equal(d.JSON(), written) {
		t.Fatalf("got %+v, %v", d, err)
	}
}

func TestAModLoadsWithTheGamesConstantsAndSamplesOfItsResults(t *testing.T) {
	options, printed := described(t).Options(), ""
	options.Print = func(_ *agent.Agent, line string) { printed = line }
	source := `local game = require "game" local _, list = game.nearest()
		print(game.REST, game.POSTS[1].y, game.TITLES["east gate"], list[1]) return require("bt").node { "dash", top_speed = 2 }`
	if _, err := agent.Load(fstest.MapFS{"main.lua": {Data: []byte(source)}}, "main.lua", options); err != nil || printed != "1.5\t2\tPorte de l'Est é\t1" {
		t.Errorf("got %q, %v", printed, err)
	}
}

func TestABadDescriptionIsRefusedWithItsCause(t *testing.T) {
	for source, want := range map[string]string{
		"":                                     "unexpected end",
		"null":                                 `no "version"`,
		"[]":                                   "cannot be a JSON array",
		"\xff\xfe{\x00":                        "UTF-8",
		"{\n\"version\": 1,\n}":                "game.json:3:",
		`{"version":1} {}`:                     "after top-level value",
		`{"version":2,"new":1}`:                "newer btlua",
		`{"version":1,"service":[]}`:           `unknown field "service"`,
		`{"version":1,"inputs":"a"}`:           "inputs cannot be a JSON string",
		`{"version":1,"nodes":[{"name":"a"}]}`: "children",
		`{"version":1,"nodes":[{"name":"a","children":"one"},{"name":"a","children":"one"}]}`:         "twice",
		`{"version":1,"nodes":[{"name":"a","children":"one","options":[{"name":"b","type":"int"}]}]}`: `"integer"`,
		`{"version":1,"modules":[{"name":"bt"}]}`:                                                     "cannot be called",
		`{"version":1,"modules":[{"name":"a","constants":[{"name":"b","value":"os.exit()"}]}]}`:       `the value of "b"`,
	} {
		if _, err := game.Parse("game.json", []byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestNamesStayDataInTheDefinitions(t *testing.T) {
	const name = "a\nos.exit() --"
	d := game.Description{
		Services: []string{name}, Nodes: []game.Node{{Name: name, Children: "none", Reads: []string{name}}},
		Modules: []game.Module{{Name: name}, {Name: "../up"}, {Name: "Game", Constants: []game.Constant{{Name: name, Type: "any"}}}, {Name: "game"}},
	}
	files := d.Definitions()
	for file, text := range files {
		if strings.Contains(string(text), "\nos.exit") || !filepath.IsLocal(file) || file != strings.ToLower(file) {
			t.Errorf("%s:\n%s", file, text)
		}
	}
	if len(files) != 3 {
		t.Errorf("got %d files, want the types and two modules", len(files))
	}
}
