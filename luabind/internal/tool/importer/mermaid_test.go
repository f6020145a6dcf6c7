package importer

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
)

const td = "flowchart TD\n"

func handWrittenCharts() []conversion {
	const pair = "sequence:a[action:b action:c]"
	return []conversion{
		{"chained links", td + "a:::sequence --> b:::invert --> c:::action", "sequence:a[invert:b[action:c]]", ""},
		{"ampersands share children", td + "r:::selector --> a:::sequence & b:::parallel --> c & d",
			"selector:r[sequence:a[action:c action:d] parallel:b[action:c action:d]]", "without a kind"},
		{"semicolons and no spaces", "graph LR;a:::sequence-->b;a-->c;", pair, ""},
		{"every link", td + "a:::sequence --- b\na -.-> c\na ==> d\na --o e\na --x f\na ----> g\na ~~~ z\na e1@--> h\ne1@{ animate: true }",
			"sequence:a[action:b action:c action:d action:e action:f action:g action:h]", `unattached nodes "z";`},
		{"link labels", td + "a:::sequence -->|first; |b\na -- then-go --> c", pair, `label "then-go"`},
		{"numbered links", td + "a:::sequence -. 10 .-> c\na == \"2\" ==> b", pair, ""},
		{"links across lines", td + "a:::sequence\n --> b\na -->\n c", pair, ""},
		{"nodes called o and x", td + "a:::sequence --> o\no-->x:::invert\nx-->y\nclass o loop", "sequence:a[loop:o[invert:x[action:y]]]", ""},
		{"every shape", td + `a:::sequence --> b(1) & c([2]) & d[[3]] & e[(4)] & f((5)) & g>6] & h{7} & i{{8}} & j[/9/] & k[\10/]` +
			` & l(((11))) & m@{ shape: rect, label: "12" } & n[/"13"\] & p["` + "`14`" + `"]`,
			"sequence:a[action:1 action:2 action:3 action:4 action:5 action:6 action:7 action:8 action:9 action:10 action:11 " +
				"action:12 action:13 action:14]", ""},
		{"class statements", td + "class a sequence\na --> b & c\nclass b, c action,blue;\nclassDef blue fill:#00f;\nstyle a color:red", pair, ""},
		{"subgraphs and comments", td + "%% a --> z\nsubgraph s [One; two]\ndirection LR\na:::sequence --> b %% why\nend\na --> c\n" +
			"click a \"x;y\"\naccTitle: T; U\naccDescr {\nz --> a\n}", pair, ""},
		{"front matter, a BOM and CRLF", "\uFEFF---\r\ntitle: x\r\n---\r\n%%{init: {\r\n}}%%\r\ngraph TD\r\na:::sequence --> b & c\r\n", pair, ""},
		{"Markdown", "[Home](x)\n```mermaid\npie\n```\n```mermaid\ngraph TD\na:::sequence --> b & c\n```\n```mermaid\ngraph TD\nz\n```", pair, "but the first"},
		{"the first chart that is a tree", "```mermaid\ngraph LR\nedit --> run --> edit\n```\n```mermaid\ngraph LR\nx --> y\n```\n" +
			"```mermaid\ngraph TD\na:::sequence --> b & c\n```", pair, "no behavior tree: there is a cycle"},
		{"a kind on the first line", "graph TD\n  a[Selector] --> b[Sequence:<br/>Run away]\n  b --> c[Action: flee]",
			"selector:Selector[sequence:Sequence: Run away[action:Action: flee]]", ""},
		{"a kind on a leaf", "graph TD\n  a[Sequence] --> b[Condition: awake]\n  a --> c[Action: walk]",
			"sequence:Sequence[condition:Condition: awake action:Action: walk]", ""},
		{"other ways to write a kind", td + `a["**Selector**<br>Repeat it"] --> b[Sequence：打] --> c[Condition<br>near] & d[Wait: 2s] & e[Wait: for me] & f[Condition] & g[Wait: 2 min]`,
			"selector:**Selector** Repeat it[sequence:Sequence：打[condition:Condition near wait:Wait: 2s(2) action:Wait: for me action:Condition wait:Wait: 2 min(120)]]", ""},
		{"punctuation in ids", td + "a/b:::sequence-->a? & x.y! & c+1 & ns:go\na/b-.->50%%% why\nclass c+1 idle",
			"sequence:a/b[condition:a? action:x.y! idle:c+1 action:ns:go action:50]", ""},
		{"the usual custom names", td + "a:::AlwaysSucceed --> b:::AlwaysFail", "force_success:a[fail:b]", ""},
		{"other spellings", td + "a:::Fallback --> b:::randomSequence --> c:::force-success --> 巡逻",
			"selector:a[random_sequence:b[force_success:c[action:巡逻]]]", ""},
		{"kinds in labels", td + "s((Start)) --> a[?] --> b[Sequence: fight] --> c[Near?]",
			"selector:?[sequence:Sequence: fight[condition:Near?]]", "marks the start"},
		{"settings", td + `a["patrol<br>reactive = true"]:::sequence --> b["wait 1, 3"]:::wait & c[wait for me]:::action`,
			"sequence:patrol(reactive = true)[wait(1, 3) action:wait for me]", ""},
		{"settings in prose", td + "a[Retry 3x]:::retry --> b[Max 250 ms]:::timeout --> c:::sequence --> d[hp != 0]:::compare & e[30%]:::chance",
			`retry:Retry 3x(times = 3)[time_limit:Max 250 ms(seconds = 0.25)[sequence:c[compare:hp != 0("hp", "~=", 0) chance:30%(0.3)]]]`, "as an input"},
		{"missing settings", td + "a:::cooldown --> noise:::on --> w:::wait", `cooldown:a(seconds = 1)[on:noise("noise")[wait:w(1)]]`, "lacked a setting"},
		{"an empty composite", td + "a:::sequence --> b:::selector & c:::set", pair, "without children"},
		{"a priority with nothing to watch", td + "a:::priority --> b & c", "selector:a[action:b action:c]", "plain selector"},
		{"a gate with no selector", td + "a:::when --> b:::action & c", "selector[when:a[condition:b action:c]]", "needs a selector"},
		{"a gate with no fact", td + "a:::conditional --> b", "conditional[condition:a action:b]", "as its fact"},
		{"a custom composite", td + "a:::utility_selector --> b & c:::acton", "selector:a[action:b action:c]", `did you mean "action"`},
		{"labels in any script", td + "a:::sequence --> b[Vérifier?] & c[Бежать 2] & d[にげる 道]",
			"sequence:a[condition:Vérifier? action:Бежать 2 action:にげる 道]", "leaves.lua: vérifier, бежать_2, にげる_道"},
		{"an unreachable child", td + "a:::selector --> b:::succeed & c", "selector:a[succeed:b action:c]", ""},
	}
}

func TestHandWrittenChartsAreRead(t *testing.T) { checkConversions(t, handWrittenCharts()) }

// ladder links each level to the next, once or twice.
func ladder(levels int, links string) string {
	var b strings.Builder
	for i := range levels {
		fmt.Fprintf(&b, "n%d:::sequence --> "+links+"\n", i, i+1)
	}
	return td + b.String()
}

func TestABadChartIsRefusedWithItsLineAndCause(t *testing.T) {
	crowd := strings.Repeat("a & ", 500) + "a"
	checkRefusals(t, map[string]string{
		"input: the file is empty":       " \n",
		"input: the file is UTF-16":      "\xff\xfeg\x00r\x00",
		"input:2: this line is not UTF":  td + "a[\xd1\xb2\xc2\xdf]",
		"input:1: unknown format":        "<root><BehaviorTree/></root>",
		"the flowchart has no nodes":     td,
		"input:3: expected a link":       td + "a --> b\nb -> c",
		"input:2: expected a node's id":  td + "a --> ;",
		"input:2: the closing ] is":      td + "a[one\nb[two]",
		`input:2: the closing " is`:      td + `a["one]`,
		"points both ways":               td + "a <--> b",
		"input:4: node \"s\": this is a": td + "subgraph s\nend\na:::sequence --> s",

		`cycle: node "b" -> node "c" -> node "d" -> node "b"`: td + "a:::sequence --> b --> c --> d --> b",
		`cycle: node "z" -> node "z"`:                         td + "a:::sequence --> b\nz --> z",
		`input:5: node "a": it has children but no kind`:      "# T\n\n```mermaid\ngraph TD\na --> b & c\n```",
		`no kind "sequnce"; did you mean "sequence"?`:         td + "a:::sequnce --> b",
		"both a sequence and a selector":                      td + "a:::sequence --> b\nclass a selector",
		"invert takes one child, but has 2":                   td + "a:::invert --> b & c",
		"action takes no children":                            td + "a:::action --> b",
		"a wait cannot be part of one":                        td + "a:::conditional --> b:::wait & c",
		`no option "tims"; did you mean "times"?`:             td + `a["loop tims = 3"]:::loop --> b`,
		"times must be a whole number":                        td + `a["loop times = 1.5"]:::loop --> b`,
		"cannot read the settings":                            td + `a["loop times = os.exit()"]:::loop --> b`,
		"success must be from 1 to 1":                         td + `a["success = 2"]:::parallel --> b`,
		"weights must list":                                   td + `a["weights = { 1, 2 }"]:::random_selector --> b`,
		"input:2: cannot read the inputs":                     td + "%% btlua inputs = { hp }\na",
		"only the game may write":                             td + "%% btlua inputs = { 'hp' }\na[\"set 'hp', 1\"]:::set",
		"more than 200 levels":                                ladder(200, "n%d"),
		"more than 100000 nodes":                              ladder(100, "n%d & n%[2]d"),
		"more than 200000 nodes, links":                       td + crowd + " --> " + crowd,
	})
}

func TestTheTreeOptionPicksAChartsRoot(t *testing.T) {
	source := []byte(td + "a:::sequence --> b & c\nother:::invert --> d")
	mod, err := Import("input", source, Options{Tree: "other"})
	if err != nil {
		t.Fatal(err)
	}
	if tree, err := evaluate(mod); err != nil || sketch(tree.Root) != "invert:other[action:d]" {
		t.Errorf("got %v and\n%s", err, mod.Files[0].Data)
	}
	if _, err := Import("input", source, Options{Tree: "othre"}); err == nil || !strings.Contains(err.Error(), `did you mean "other"`) {
		t.Errorf("got %v", err)
	}
}

func FuzzImport(f *testing.F) {
	for _, c := range slices.Concat(handWrittenCharts(), behavior3Trees(), nestedTrees()) {
		f.Add(c.source)
	}
	f.Add(td + "%% btlua blackboard = { a = { 1, [2.5] = bt.vec(1, 2), b = opaque('x') } }\n" +
		`a["go()<br/>task args = { function, bt.RUNNING, '\065' }, stop = function"]:::task`)
	f.Fuzz(func(t *testing.T, source string) {
		mod, err := Import("input", []byte(source), Options{})
		if err != nil {
			mod = &Mod{Notes: []string{err.Error()}}
		} else if _, err := evaluate(mod); err != nil {
			t.Fatalf("%v\n%s", err, mod.Files[0].Data)
		}
		for _, line := range mod.Notes {
			if strings.ContainsFunc(line, unicode.IsControl) {
				t.Errorf("%q has a control character", line)
			}
		}
	})
}

func TestAModTooLargeToLoadIsRefused(t *testing.T) {
	var leaves strings.Builder
	for i := range 19_001 {
		fmt.Fprintf(&leaves, "a-->n%d\n", i)
	}
	checkRefusals(t, map[string]string{
		"19000 different placeholders": td + "a:::sequence\n" + leaves.String(),
		"more than 25000 children":     td + "a:::sequence --> b" + strings.Repeat("&b", 25_000),
		"main.lua would be larger":     td + `a["set 'k', '` + strings.Repeat("x", 4<<20) + `'"]:::set`,
	})
}
