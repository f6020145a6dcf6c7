package vm

import (
	"testing"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

func list(items ...Value) *value.Table { return value.NewList(items) }

func TestALongChainIsCopiedAndSized(t *testing.T) {
	const links = 50_000
	var chain Value
	for range links {
		chain = list(chain, value.Int(1)).Value()
	}
	copied, bytes := Copy(chain)
	sizer := NewSizer(nil)
	sizer.Add(chain)
	sizer.Add(copied)
	if want := links * (value.TableBytes + 2*value.ItemBytes); bytes != want || sizer.Bytes() != 2*want {
		t.Errorf("the copy cost %d and both have %d, want %d each", bytes, sizer.Bytes(), want)
	}
}

func TestACopierKnowsWhatToLeave(t *testing.T) {
	frozen, meta, replaced := list(), list(), list()
	frozen.Freeze()
	closure := value.NewFunction(CodeOf(Next.AsFunction()), 1)
	closure.Upvalues[0] = new(value.Cell).Value()
	original := list(frozen.Value(), closure.Value(), Next, replaced.Value())
	original.SetMetatable(meta)
	replace := func(v Value) (Value, bool) { return value.Int(7), v == replaced.Value() }
	for literal, want := range map[bool][4]bool{false: {true, false, true, false}, true: {false, true, true, true}} {
		c := Copier{Literal: literal, Replace: replace}
		copied := c.Copy(original.Value()).AsTable()
		same := func(i int) bool { return copied.GetInt(i) == original.GetInt(i) }
		if got := [4]bool{same(1), same(2), same(3), copied.Metatable() == meta}; got != want || copied.GetInt(4) != value.Int(7) {
			t.Errorf("Literal is %v: it left %v, want %v", literal, got, want)
		}
		if c.Copy(original.Value()) != copied.Value() {
			t.Error("one table was copied twice")
		}
		if c.Reset(); c.Copy(original.Value()) == copied.Value() {
			t.Error("Reset forgot nothing")
		}
	}
}

func TestCopyingWhatCannotChangeAllocatesNothing(t *testing.T) {
	frozen, c := list(), Copier{}
	frozen.Freeze()
	values := []Value{value.Int(1), value.String("a"), frozen.Value(), Next}
	if allocations := testing.AllocsPerRun(10, func() {
		c = Copier{}
		for _, v := range values {
			c.Copy(v)
		}
	}); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestASizerLeavesOutWhatItSkipped(t *testing.T) {
	given, sizer := list(value.String(string(make([]byte, 10_000)))), NewSizer(nil)
	sizer.Skip(given.Value())
	own := list(given.Value(), given.GetInt(1))
	if sizer.Add(own.Value()); sizer.Bytes() != own.Size() {
		t.Errorf("%d bytes, want %d", sizer.Bytes(), own.Size())
	}
}
