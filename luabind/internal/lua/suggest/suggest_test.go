package suggest

import "testing"

func TestHintNamesOnlyACloseCandidate(t *testing.T) {
	candidates := []string{"sequence", "selector", "seconds", "name"}
	for name, want := range map[string]string{
		"seqeunce": `; did you mean "sequence"?`,
		"nmae":     `; did you mean "name"?`, //nolint:misspell // on purpose
		"Selector": `; did you mean "selector"?`,
		"sec":      `; did you mean "seconds"?`,
		"banana":   "",
	} {
		if got := Hint(name, candidates); got != want {
			t.Errorf("Hint(%q) = %q, want %q", name, got, want)
		}
	}
}
