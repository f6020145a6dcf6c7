package importer

import (
	"fmt"
	"math/rand"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
)

// finish imports a tree, and runs it until it ends. It returns Running if it does not.
func finish(t *testing.T, source string) (status engine.Status, updates int) {
	t.Helper()
	mod, _ := imported(t, source)
	files := fstest.MapFS{}
	for _, file := range mod.Files {
		files[file.Path] = &fstest.MapFile{Data: file.Data}
	}
	program, err := agent.Load(files, "main.lua", agent.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, mod.Files[0].Data)
	}
	defer program.Close()
	a, err := program.NewAgent(agent.AgentOptions{})
	for status = engine.Running; err == nil && status == engine.Running && updates < 20_000; updates++ {
		status, err = a.Tick(100 * time.Millisecond)
	}
	if err != nil {
		t.Fatal(err)
	}
	return status, updates
}

func TestARetryInAPriorityLetsTheWaitAfterItFinish(t *testing.T) {
	const retry, wait = `RepeatUntilSuccess "properties": {"maxLoop": 3}, "child": "3"`, `Wait "properties": {"milliseconds": 450}`
	direct := b3Tree("t", `Priority "children": ["1", "2"]`, retry, wait, "Failer")
	inSubtree := b3Project("t", b3Tree("t", `Priority "children": ["1", "2"]`, "id-part", wait),
		b3Tree("part", `Inverter "child": "1"`, `Inverter "child": "2"`, retry, "Failer"))
	for _, source := range []string{direct, inSubtree} {
		if status, updates := finish(t, source); status != engine.Success || updates != 6 {
			t.Errorf("got %v after %d updates, from\n%s", status, updates, source)
		}
	}
}

// In behavior3, a tree of counted loops and instant leaves finishes if it has one Wait that is outside them.
func TestATreeThatFinishesInBehavior3FinishesHere(t *testing.T) {
	for seed := range int64(200) {
		random := rand.New(rand.NewSource(seed))
		pick := func(names ...string) string { return names[random.Intn(len(names))] }
		var nodes []string
		var grow func(depth int, withWait bool, count string) string
		grow = func(depth int, withWait bool, count string) string {
			id := len(nodes)
			nodes = append(nodes, "")
			node := pick("Succeeder", "Failer")
			switch shape := random.Intn(3); {
			case depth == 0 && withWait:
				node = `Wait "properties": {"milliseconds": 250}`
			case depth == 0:
			case shape == 0 && !withWait:
				node = fmt.Sprintf(`%s "properties": {"maxLoop": %s}, "child": %s`,
					pick("Repeater", "RepeatUntilFailure", "RepeatUntilSuccess"), pick("3", count), grow(depth-1, false, "2"))
			case shape == 1:
				node = `Inverter "child": ` + grow(depth-1, withWait, count)
			default:
				var children []string
				for i, waiting := 0, random.Intn(3); i < 3; i++ {
					children = append(children, grow(depth-1, withWait && i == waiting, count))
				}
				node = fmt.Sprintf(`%s "children": [%s]`, pick("Sequence", "Priority", "MemSequence"), strings.Join(children, ","))
			}
			nodes[id] = node
			return fmt.Sprintf(`"%d"`, id)
		}
		grow(3, true, pick("2", "600"))
		if status, _ := finish(t, b3Tree("t", nodes...)); status == engine.Running {
			t.Fatalf("seed %d never finishes:\n%s", seed, b3Tree("t", nodes...))
		}
	}
}
