package check

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// Contract is mod.Contract as the JSON report has it: no list is null.
type Contract struct {
	Reads        []string `json:"reads"`
	Writes       []string `json:"writes"`
	Inputs       []string `json:"inputs"`
	Defaults     []string `json:"defaults"`
	Events       []string `json:"events"`
	Services     []string `json:"services"`
	Members      []string `json:"members"`
	SharedReads  []string `json:"shared_reads"`
	SharedWrites []string `json:"shared_writes"`
	Sends        []string `json:"sends"`
	// ReadsAny and WritesAny are set if a leaf may use keys that its source does not show.
	ReadsAny  bool `json:"reads_any"`
	WritesAny bool `json:"writes_any"`
}

func contractOf(p *agent.Program) *Contract {
	list := func(names []string) []string { return append([]string{}, names...) }
	c := p.Contract()
	contract := &Contract{
		Reads: list(c.Reads), Writes: list(c.Writes), Inputs: list(c.Inputs), Defaults: list(c.Defaults),
		Events: list(c.Events), Services: list(c.Services), Members: list(c.Members),
		SharedReads: list(c.SharedReads), SharedWrites: list(c.SharedWrites), Sends: list(c.Sends),
	}
	for _, s := range p.Sites() {
		contract.ReadsAny, contract.WritesAny = contract.ReadsAny || s.Uses.ReadsAny, contract.WritesAny || s.Uses.WritesAny
	}
	return contract
}

// Write writes the problems to stderr, and the contract to stdout.
func (r *Report) Write(stdout, stderr io.Writer) {
	for _, p := range r.Problems {
		p.write(stderr)
	}
	if r.Contract != nil {
		r.Contract.write(stdout)
	}
	if r.Mods != nil {
		r.Mods.write(stdout)
	}
	switch file := words.Printable(r.File); len(r.Problems) {
	case 0:
		fmt.Fprintf(stdout, "%s: no problems\n", file)
	case 1:
		fmt.Fprintln(stderr, "1 problem")
	default:
		fmt.Fprintf(stderr, "%d problems\n", len(r.Problems))
	}
}

func (p Problem) write(w io.Writer) {
	where, text := words.Printable(p.File), p.Message+"; "+p.Fix
	if p.Line > 0 {
		where += fmt.Sprintf(":%d", p.Line)
	}
	if p.Path != "" {
		text += " (at " + p.Path + ")"
	}
	text += problem.ModNote(p.File, p.Mod)
	fmt.Fprintf(w, "%s: %s %s\n", where, p.Code, words.Printable(text))
	if p.Source != "" {
		fmt.Fprintf(w, "%6d | %s\n", p.Line, words.Printable(strings.ReplaceAll(p.Source, "\t", " ")))
	}
}

func (c *Contract) write(w io.Writer) {
	row := func(label string, names []string, andMore bool) {
		shown := make([]string, len(names))
		for i, name := range names {
			shown[i] = words.Printable(name)
			if strings.ContainsAny(name, ", ()") || name == "" {
				shown[i] = words.LuaQuote(name)
			}
		}
		if andMore {
			shown = append(shown, "(keys that the source does not show)")
		} else if len(shown) == 0 {
			shown = []string{"(none)"}
		}
		fmt.Fprintf(w, "%-10s%s\n", label+":", strings.Join(shown, ", "))
	}
	row("reads", c.Reads, c.ReadsAny)
	row("writes", c.Writes, c.WritesAny)
	row("inputs", c.Inputs, false)
	row("events", c.Events, false)
	row("services", c.Services, false)
	row("members", c.Members, false)
	if shared := slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.SharedReads, c.SharedWrites)))); len(shared) > 0 {
		row("shared", shared, false)
	}
	if len(c.Sends) > 0 {
		row("sends", c.Sends, false)
	}
}
