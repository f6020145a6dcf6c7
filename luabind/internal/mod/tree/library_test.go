package tree_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/btlua/btlua/luabind/internal/agent"
)

func TestEveryLeafOfTheLibraryShowsItsKeys(t *testing.T) {
	program, err := agent.Load(os.DirFS("../../../../stdlib/tests"), "everything.lua", agent.Options{RefuseTasks: true})
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	for _, site := range program.Sites() {
		if uses := site.Uses; uses.ReadsAny || uses.WritesAny || uses.MemEscapes {
			t.Errorf("%s hides what it uses: %+v", site.Path(), uses)
		}
	}
}

func TestALibraryErrorNamesTheLineOfATailCall(t *testing.T) {
	_, err := patched(t, `return require("bt.move").to { "a", sped = 1 }`)
	if want := `main.lua:2: BT205 move.to: there is no option "sped"; did you mean "speed"?`; !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
