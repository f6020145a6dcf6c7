package mermaid

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

var (
	lineBreak  = regexp.MustCompile(`(?i)<br\s*/?>|\n`)
	assignment = regexp.MustCompile(`\w\s*=(?:[^=]|$)`)
	amount     = regexp.MustCompile(`(?i)^[^\d]*?(-?\d*\.?\d+)\s*(ms|milliseconds?|s|secs?|seconds?|mins?|minutes?|%|x|times)?\)?$`)
	comparison = regexp.MustCompile(`^(?:compare\s+|member\s+)?(\w+)\s*(==|~=|!=|<=|>=|<|>)\s*(.+?)\??$`)
)

// lines returns the lines of a label, still escaped.
func (v *vertex) lines() []string {
	lines := lineBreak.Split(v.label, -1)
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// readLabel sets n's name, function, arguments and options. The last line of a label may give
// the kind and its settings; the lines before are the name, or the function's with "()".
func (b *builder) readLabel(v *vertex, k *kind, n *plan.Node) error {
	lines := v.lines()
	if len(lines) == 0 {
		if v.id != string(k.Kind) {
			n.Name = v.id
		}
		return nil
	}
	isSettings, err := readSettings(outline.UnescapeMermaid(lines[len(lines)-1]), k, n)
	if err != nil {
		return err
	}
	if isSettings {
		lines = lines[:len(lines)-1]
	}
	title := strings.Join(lines, " ")
	if function, ok := strings.CutSuffix(title, "()"); ok && function != "" && n.NeedsFunction() {
		n.Custom = outline.UnescapeMermaid(function)
	} else if title != "" {
		n.Name = outline.UnescapeMermaid(title)
	}
	if !isSettings {
		readProse(k, n)
		if summary(n) != "" {
			b.Note(n.Place, "read the label %s as %s %s", plan.Short(n.Name), k.Kind, summary(n))
		}
	}
	return nil
}

// readSettings reads a line such as `loop times = 3` or `times = 3`. Any other is left as a name.
func readSettings(line string, k *kind, n *plan.Node) (ok bool, err error) {
	settings, hasKind := strings.CutPrefix(line+" ", string(k.Kind)+" ")
	args, options, err := outline.ParseArguments(settings)
	switch {
	case err != nil && hasKind && (assignment.MatchString(settings) || strings.HasPrefix(settings, `"`)) && !comparison.MatchString(line):
		return false, n.Errorf("cannot read the settings %s: %v", plan.Short(line), err)
	case err != nil || !hasKind && len(options) == 0:
		return false, nil
	case !hasKind && !slices.ContainsFunc(k.Options, func(p tree.Param) bool { return p.Name == options[0].Name }):
		return false, nil
	}
	n.Args = args
	for _, option := range options {
		if option.Name == "name" && option.Value.Type == outline.TypeString {
			n.Name = option.Value.Text
		} else {
			n.Options = append(n.Options, option)
		}
	}
	return true, nil
}

// readProse takes settings from a name such as "Wait 500ms", "Retry 3x" or "hp < 30".
func readProse(k *kind, n *plan.Node) {
	if k.Kind.Is(tree.Compares) {
		if groups := comparison.FindStringSubmatch(n.Name); groups != nil {
			if value, err := outline.ParseLiteral(groups[3]); err == nil {
				operator := strings.Replace(groups[2], "!", "~", 1)
				n.Args = []outline.Literal{outline.String(groups[1]), outline.String(operator), value}
			}
		}
		return
	}
	groups := amount.FindStringSubmatch(n.Name)
	if groups == nil {
		return
	}
	f, err := strconv.ParseFloat(groups[1], 64)
	if err != nil {
		return
	}
	measure := ""
	switch strings.ToLower(groups[2]) {
	case "":
	case "ms", "millisecond", "milliseconds":
		measure, f = "seconds", f/1000
	case "min", "mins", "minute", "minutes":
		measure, f = "seconds", f*60
	case "%":
		measure, f = "probability", f/100
	case "x", "times":
		measure = "times"
	default:
		measure = "seconds"
	}
	fits := func(list []tree.Param) bool {
		return len(list) > 0 && slices.Contains([]string{"seconds", "probability", "times"}, list[0].Name) &&
			cmp.Or(measure, list[0].Name) == list[0].Name
	}
	if fits(k.Values) {
		n.Args = []outline.Literal{outline.Number(f)}
	} else if fits(k.Options) {
		n.Options = []outline.Option{{Name: k.Options[0].Name, Value: outline.Number(f)}}
	}
}

func summary(n *plan.Node) string { return (&outline.Node{Args: n.Args, Options: n.Options}).Summary() }
