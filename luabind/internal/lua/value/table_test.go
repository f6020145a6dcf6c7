package value

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strconv"
	"testing"
)

// model is a table as a map. Strings go by their text, since two copies of one are different Values.
type model map[any]Value

func modelKey(key Value) any {
	if text, ok := key.Text(); ok {
		return text
	}
	return key
}

func (m model) set(key, v Value) {
	if m[modelKey(key)] = v; v.IsNil() {
		delete(m, modelKey(key))
	}
}

// randomStore picks keys as a script of one of several kinds would.
func randomStore(random *rand.Rand, seed uint64, step, length int) (key, v Value) {
	key, v = Int(random.IntN([]int{10, 100, 400, 1e7}[seed%4])-2), Int(step)
	switch {
	case seed%3 == 0 && step%2 == 0: // a queue with gaps
		return Int(length + 1 + random.IntN(1+int(seed))), v
	case random.IntN(4) == 0:
		key = String(key.String())
	}
	if random.IntN(3) == 0 {
		v = Value{}
	}
	return key, v
}

func TestATableBehavesAsAMapWhateverItsKeys(t *testing.T) {
	for seed := range uint64(72) {
		random, table, want := rand.New(rand.NewPCG(seed, 0)), NewTable(0, 0), model{}
		for step := range 1500 {
			key, v := randomStore(random, seed, step, table.Len())
			table.Set(key, v)
			want.set(key, v)
			if table.Get(key) != v {
				t.Fatalf("seed %d: %v was not stored", seed, key)
			}
			if border := table.Len(); !want[Int(border+1)].IsNil() || border > 0 && want[Int(border)].IsNil() {
				t.Fatalf("seed %d: %d is no border", seed, border)
			}
			if step%500 == 499 {
				drain(t, table, want, random)
			}
		}
	}
}

// drain checks that a traversal in the manner of next meets each key once while it clears most of them.
func drain(t *testing.T, table *Table, want model, random *rand.Rand) {
	t.Helper()
	left := maps.Clone(want)
	for key := (Value{}); ; {
		cursor := table.CursorAfter(key)
		var v Value
		if key, v, _ = table.Next(&cursor); key.IsNil() {
			break
		}
		if left[modelKey(key)] != v {
			t.Fatalf("met %v = %v, want %v", key, v, left[modelKey(key)])
		}
		left.set(key, Value{})
		if random.IntN(8) > 0 {
			table.Set(key, Value{})
			want.set(key, Value{})
		}
	}
	if len(left) != 0 {
		t.Fatalf("missed %d keys", len(left))
	}
}

func TestACopyAndARestoredTableGoOnAsTheOriginalDoes(t *testing.T) {
	for seed := range uint64(48) {
		random, table := rand.New(rand.NewPCG(seed, 1)), NewTable(0, 0)
		var twins []*Table
		for step := range 1200 {
			if step%100 == 0 {
				copied, restored := NewTableLike(table), NewTable(0, 0)
				copied.CopyFrom(table, nil)
				table.Contents().Fill(restored)
				twins = []*Table{copied, restored}
			}
			key, v := randomStore(random, seed, step, table.Len())
			if step/300%2 == 1 && step%3 > 0 { // empty it again from the front
				key, _, _ = table.Next(&Cursor{})
				v = Value{}
			}
			if key.IsNil() {
				continue
			}
			cost := table.Set(key, v)
			for i, twin := range twins {
				if twin.Set(key, v) != cost || twin.Size() != table.Size() || step%100 == 99 && !reflect.DeepEqual(entries(twin), entries(table)) {
					t.Fatalf("seed %d, step %d: twin %d differs after %v = %v", seed, step, i, key, v)
				}
			}
		}
	}
}

func entries(table *Table) (texts []string) {
	for key, v := range table.All() {
		texts = append(texts, Describe(key), Describe(v))
	}
	return texts
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestDeletingKeysGivesMemoryBack(t *testing.T) {
	const count, kept = 100_000, 10
	for name, key := range map[string]func(i int) Value{
		"indices":     Int,
		"far indices": func(i int) Value { return Int(1000 * i) },
		"names":       func(i int) Value { return String("k" + strconv.Itoa(i)) },
	} {
		queue, emptied, before := NewTable(0, 0), NewTable(0, 0), liveBytes()
		for i := 1; i <= count; i++ {
			queue.Set(key(kept+i), Bool(true))
			queue.Set(key(i), Value{})
			emptied.Set(key(i), Bool(true))
		}
		for i := 1; i <= count; i++ {
			emptied.Set(key(i), Value{})
		}
		if grown := liveBytes() - before; grown > 100_000 || queue.Size() > 5000 || emptied.Size() != TableBytes {
			t.Errorf("%s: the heap grew by %d bytes; the sizes are %d and %d", name, grown, queue.Size(), emptied.Size())
		}
	}
}

func TestEqualValuesAreOneKey(t *testing.T) {
	long := string(make([]byte, 3*ShortText))
	for _, others := range []int{0, 50} {
		table := NewTable(0, 0)
		for i := range others {
			table.Set(Number(float64(i)+0.5), Bool(true))
		}
		at, zero := Vec{X: 1}, 0.0
		for i, pair := range [][2]Value{
			{Number(zero), Number(-zero)}, {Borrow(&at), Vector(Vec{X: 1, Y: -zero})},
			{String("ab"), Bytes([]byte("ab"))}, {String(long), Bytes([]byte(long))}, {Bool(false), Bool(false)},
		} {
			table.Set(pair[0], Int(i))
			at.Z = float64(i) // a borrowed key must have been kept
			if table.Get(pair[1]) != Int(i) {
				t.Errorf("beside %d others, %s is not found", others, Describe(pair[1]))
			}
		}
	}
}

func TestSimilarNamesSpreadOverTheHashes(t *testing.T) {
	const count = 1 << 14
	for _, prefix := range []string{"", "k", "unit ", "the northern", "a name of more than sixteen bytes "} {
		hashes, buckets := map[uint32]bool{}, map[uint64]bool{}
		for i := range count {
			name := String(prefix + strconv.Itoa(i))
			hashes[name.TextHash()], buckets[name.hash()>>49] = true, true
		}
		if len(hashes) < count*99/100 || len(buckets) < count*3/4 {
			t.Errorf("%q: %d hashes in %d buckets", prefix, len(hashes), len(buckets))
		}
	}
}
