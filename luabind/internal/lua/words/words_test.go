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

func TestQuoteKeepsOrdinaryTextAndEscapesWhatHides(t *testing.T) {
	const wales = "\U0001F3F4\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F"
	for _, plain := range []string{"👩\u200d🚒", "🏳\ufe0f\u200d🌈", "見張り\u3000交代", "می\u200cرود", wales} {
		if got := Quote(plain); got != `"`+plain+`"` {
			t.Errorf("%q became %s", plain, got)
		}
	}
	for text, want := range map[string]string{
		"a\u200db": `"a\u200db"`, "é\u200d": `"é\u200d"`, "a\U000E0067": `"a\U000e0067"`, "\u202e\u009b\u2028": `"\u202e\u009b\u2028"`, "\"\\\n\xff": `"\"\\\n\xff"`,
	} {
		if got := Quote(text); got != want {
			t.Errorf("%q became %s", text, got)
		}
	}
}

func TestSnakeCaseSplitsAtEachWord(t *testing.T) {
	for name, want := range map[string]string{"MaxHP": "max_hp", "HPBonus": "hp_bonus", "IDs": "ids", "X2": "x2", "A_B": "a_b", "Pos2D": "pos2_d"} {
		if got := SnakeCase(name); got != want {
			t.Errorf("%s became %s, want %s", name, got, want)
		}
	}
}
