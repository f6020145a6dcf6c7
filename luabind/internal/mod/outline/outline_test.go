package outline

import (
	"math"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

func guard() Tree {
	return Tree{
		Blackboard: []Option{{"home", Vec(1, 2, 0)}},
		Inputs:     []string{"player"},
		Root: &Node{Kind: "priority", Name: "guard", File: "guard.lua", Line: 4, Children: []*Node{
			{Kind: "when", Options: []Option{{"grace", Number(1)}}, Children: []*Node{
				{Kind: "condition", Label: "sees"},
				{Kind: "request", Args: []Literal{String("move"), Function()}},
			}},
			{Kind: "wait", Name: "rest", Args: []Literal{Number(0.5)}},
		}},
	}
}

func TestEachFormatDrawsTheGuard(t *testing.T) {
	for got, want := range map[string]string{
		Text(guard()): `guard: priority
├─ when grace = 1
│  ├─ sees(): condition
│  └─ request "move", function
└─ rest: wait 0.5

blackboard = { home = bt.vec(1, 2, 0) }
inputs = { "player" }
`,
		Mermaid(guard()): `flowchart TD
  %% btlua blackboard = { home = bt.vec(1, 2, 0) }
  %% btlua inputs = { "player" }
  n1["guard<br/>priority"]:::priority
  n2{{"when grace = 1"}}:::when
  n1 --> n2
  n3(["sees()<br/>condition"]):::condition
  n2 -.-> n3
  n4("request #quot;move#quot;, function"):::request
  n2 --> n4
  n5("rest<br/>wait 0.5"):::wait
  n1 --> n5
`,
		DOT(guard()): `digraph tree {
  ordering=out;
  node [fontname="Helvetica"];
  label="blackboard = { home = bt.vec(1, 2, 0) }\ninputs = { \"player\" }";
  n1 [label="guard\npriority", shape=box, tooltip="guard.lua:4"];
  n2 [label="when grace = 1", shape=hexagon];
  n1 -> n2;
  n3 [label="sees()\ncondition", shape=ellipse];
  n2 -> n3 [style=dashed];
  n4 [label="request \"move\", function", shape=box, style=rounded];
  n2 -> n4;
  n5 [label="rest\nwait 0.5", shape=box, style=rounded];
  n1 -> n5;
}
`} {
		if got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func FuzzANameStaysText(f *testing.F) {
	for _, name := range []string{"a\nb", "\x1b[2J\r", `"]; x -> y; z["`, `\`, "<img src=x>", "%%{init}%%", "#35; &lt;", "\xff\u202e",
		"`**b**`", `$$x$$ fa:fa-car \n #NoBreak;`, " 巡逻 ", strings.Repeat("长", 9000)} {
		f.Add(name)
	}
	mermaidNode := regexp.MustCompile("^  n1\\(\"[^\"<>&`%*:\\\\]+<br/>idle\"\\):::idle$")
	dotNode := regexp.MustCompile(`^  n1 \[label=("([^"\\]|\\["\\n])*"( \+ )?)+, shape=box, style=rounded\];$`)
	f.Fuzz(func(t *testing.T, name string) {
		tree := Tree{Root: &Node{Kind: "idle", Name: name + "."}}
		text, mermaid, dot := strings.Split(Text(tree), "\n"), strings.Split(Mermaid(tree), "\n"), strings.Split(DOT(tree), "\n")
		if len(text) != 2 || !mermaidNode.MatchString(mermaid[2]) || !dotNode.MatchString(dot[3]) {
			t.Errorf("the name broke out of\n%q\n%q\n%q", text, mermaid, dot)
		}
		if all := text[0] + mermaid[2] + dot[3]; !utf8.ValidString(all) || strings.ContainsFunc(all, unicode.IsControl) {
			t.Errorf("%q is not printable", all)
		}
		if back := UnescapeMermaid(escapeMermaid(name)); back != name {
			t.Errorf("Mermaid gave back %q", back)
		}
		if back, err := ParseLiteral(words.LuaQuote(name)); err != nil || back.Text != name {
			t.Errorf("Lua gave back %q and %v", back.Text, err)
		}
	})
}

func TestALiteralIsReadAsItIsWritten(t *testing.T) {
	for source, l := range map[string]Literal{
		"nil":                  {},
		"-0":                   Number(math.Copysign(0, -1)),
		"0.30000000000000004":  Number(math.Nextafter(0.3, 1)),
		"1e+300":               Number(1e300),
		"-math.huge":           Number(math.Inf(-1)),
		"0/0":                  Number(math.NaN()),
		`"\0001\n\"é"`:         String("\x001\n\"é"),
		"bt.BLOCKED":           Status("blocked"),
		`opaque("NPC")`:        Opaque("NPC"),
		"{ {}, function }":     Table([]Literal{Table(nil, nil), Function()}, nil),
		`{ ["end"] = true }`:   Record(nil, []Option{{"end", Bool(true)}}),
		"{ [2.5] = false }":    Table(nil, []Field{{Number(2.5), Bool(false)}}),
		"bt.vec(1, -2, 1e-09)": Vec(1, -2, 1e-9),
	} {
		back, err := ParseLiteral(source)
		if l.String() != source || err != nil || back.String() != source || back.Type != l.Type {
			t.Errorf("%s is written as %s, and read as %s with %v", source, l, back, err)
		}
	}
}

func TestWhatIsNotALiteralIsRefused(t *testing.T) {
	for _, source := range []string{"", "os.exit()", "1 + 1", "inf", `"open`, `"\300"`, `"\q"`, "{ 1", "{ 1 2 }", "{ a = 1, a = 2 }",
		"{ [nil] = 1 }", "bt.vec(1, 2, 3, 4)", "bt.vec(x = 1)", "opaque()", strings.Repeat("{", 1000)} {
		if l, err := ParseLiteral(source); err == nil {
			t.Errorf("%q was read as %s", source, l)
		}
	}
}
