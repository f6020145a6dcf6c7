package words

import "testing"

func TestAKeywordIsAWordButNoName(t *testing.T) {
	for text, want := range map[string][2]bool{
		"hp": {true, true}, "_Max2": {true, true}, "end": {true, false}, "goto": {true, false},
		"": {}, "2nd": {}, "a-b": {}, "a[": {}, "café": {},
	} {
		if got := [2]bool{IsWord(text), IsName(text)}; got != want {
			t.Errorf("%q as a word and a name: got %v, want %v", text, got, want)
		}
	}
}

func TestCountsAndListsReadAsEnglish(t *testing.T) {
	for want, got := range map[string]string{
		"0 updates": Count(0, "update"), "1 update": Count(1, "update"),
		"": List(nil), "a": List([]string{"a"}), "a, b and c": List([]string{"a", "b", "c"}),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
