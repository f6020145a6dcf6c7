package programs

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

// forgery holds a task that waits, and its save without the frame's length and checksum.
type forgery struct {
	*player
	header, body []byte
}

// newForgery plays the task of a seed up to its longest save. It returns nil if the task never waits.
func newForgery(t testing.TB, seed uint64) *forgery {
	limits := luabind.Limits{CallInstructions: 20_000, WallClock: -1, LoadWallClock: -1}
	r := &player{program: generate(seed, true, seed%2 == 0), options: luabind.Options{Limits: limits}, host: newUnit()}
	if err := r.start(); err != nil {
		t.Fatal(err)
	}
	var longest []byte
	for i := 0; i < 6 && r.tick() == engine.Running; i++ {
		saved, err := r.agent.Save()
		if err != nil {
			t.Fatal(err)
		}
		if len(saved) > len(longest) {
			longest = saved
		}
	}
	if longest == nil {
		return nil
	}
	const headerSize = len("BTSV") + 1
	_, lengthSize := binary.Uvarint(longest[headerSize:])
	return &forgery{r, longest[:headerSize], longest[headerSize+lengthSize : len(longest)-crc32.Size]}
}

// wantNoPanic restores a changed body and plays on. It reports whether the task kept its place.
func (f *forgery) wantNoPanic(t *testing.T, body []byte) bool {
	saved := slices.Concat(binary.AppendUvarint(bytes.Clone(f.header), uint64(len(body))), body)
	report, err := f.agent.Restore(binary.LittleEndian.AppendUint32(saved, crc32.ChecksumIEEE(body)), luabind.RestoreOptions{})
	if err != nil {
		return false
	}
	f.lines = nil
	for range 3 {
		f.tick()
	}
	_, _ = f.agent.Save()
	if f.lines.has("panicked") {
		t.Fatalf("%s, restored from %x: %q", f.name, body, f.lines)
	}
	return len(report.Tasks) == 0
}

func (s sample) wantForgeriesToDoNoHarm(t *testing.T) {
	resumed := 0
	for seed := s.first; seed < s.first+uint64(s.count); seed++ {
		f, dice := newForgery(t, seed), rand.New(rand.NewPCG(seed, 0))
		for i := 0; i < 150 && f != nil; i++ {
			body := bytes.Clone(f.body)
			at := dice.IntN(len(body))
			body[at] = []byte{body[at] + 1, body[at] - 1, byte(dice.IntN(20)), body[dice.IntN(len(body))]}[i%4]
			if f.wantNoPanic(t, body) && !bytes.Equal(body, f.body) {
				resumed++
			}
		}
	}
	if resumed < s.count {
		t.Errorf("only %d forged tasks were resumed", resumed)
	}
}

func TestAForgedTaskCannotPanicOrHang(t *testing.T) { usualSample().wantForgeriesToDoNoHarm(t) }

func FuzzForgedTasks(f *testing.F) {
	var forgeries []*forgery
	for seed := range uint64(16) {
		if next := newForgery(f, seed); next != nil {
			f.Add(uint(len(forgeries)), next.body)
			forgeries = append(forgeries, next)
		}
	}
	f.Fuzz(func(t *testing.T, which uint, body []byte) {
		forgeries[which%uint(len(forgeries))].wantNoPanic(t, body)
	})
}
