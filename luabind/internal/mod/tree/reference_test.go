package tree

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheNodeReferenceHasEachConstructorWithItsOptions(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/nodes.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range Constructors() {
		row := regexp.MustCompile("(?m)^\\| `" + string(c.Kind) + "` \\|([^|]*)\\|([^|]*)\\|.*\\|$").FindStringSubmatch(string(page))
		if row == nil {
			t.Errorf("%s has no row", c.Kind)
			continue
		}
		var options []string
		for _, option := range c.Options {
			options = append(options, "`"+option.Name+"`")
		}
		if want := strings.Join(options, ", "); strings.TrimSpace(row[2]) != want && !c.Open {
			t.Errorf("%s lists the options%s, and has %s", c.Kind, row[2], want)
		}
		for _, value := range c.Values {
			if !strings.Contains(row[1], value.Name) {
				t.Errorf("%s does not list its %s", c.Kind, value.Name)
			}
		}
	}
}
