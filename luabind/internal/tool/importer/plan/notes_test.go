package plan

import (
	"slices"
	"testing"
)

func TestANoteNamesEachPlaceOnce(t *testing.T) {
	var p Project
	for _, line := range []int{2, 2, 3, 2} {
		p.Note(Place{What: "a node", Line: line}, "it has no kind")
	}
	if got := p.Notes(); !slices.Equal(got, []string{"it has no kind (a node on line 2, a node on line 3)"}) {
		t.Errorf("got %q", got)
	}
}
