package main

import (
	"io"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/btlua/btlua/cmd/war/sim"
)

func openZones(t *testing.T, args ...string) []*zone {
	t.Helper()
	f, err := parseFlags(args, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	zones, err := f.openZones(slog.New(slog.NewTextHandler(io.Discard, nil)))
	if err != nil {
		t.Fatal(err)
	}
	return zones
}

// checkCensus wants each unit that was raised to be dead, or alive in exactly one zone.
func checkCensus(t *testing.T, zones []*zone) (summaries []sim.Summary) {
	t.Helper()
	seen, alive, immigrants := map[uint32]bool{}, 0, 0
	for _, z := range zones {
		summary := z.world.Summary()
		summaries = append(summaries, summary)
		alive += summary.Raised - summary.Fallen
		for f := range z.world.Figures() {
			if seen[f.Unit.Generation] {
				t.Errorf("unit %d is there twice", f.Unit.Generation)
			}
			seen[f.Unit.Generation] = true
			if int(f.Unit.Generation-1)%len(zones) != z.world.Zone {
				immigrants++
			}
		}
	}
	if len(seen) != alive || immigrants < alive/10 {
		t.Errorf("%d units should be alive; there are %d, and %d of them have changed zones", alive, len(seen), immigrants)
	}
	return summaries
}

// playOverNetwork runs three zones in a random order. With the odds of trouble, a message is lost or
// repeated; far more seldom, a zone crashes.
func playOverNetwork(t *testing.T, seed uint64, trouble float64) []sim.Summary {
	type letter struct {
		to int
		m  message
	}
	var inFlight []letter
	random := rand.New(rand.NewPCG(seed, 0))
	args := []string{"--units=450", "--zones=3", "--frames=500", "--checkpoint-every=50", "--checkpoints", t.TempDir()}
	zones, crashes := make([]*zone, 3), 0
	start := func(i int) {
		zones[i] = openZones(t, args...)[i]
		zones[i].send = func(to int, m message) { inFlight = append(inFlight, letter{to, m}) }
	}
	for i := range zones {
		start(i)
	}
	for slices.ContainsFunc(zones, func(z *zone) bool { return !z.done() }) {
		i := random.IntN(len(zones))
		if stepped, err := zones[i].step(); err != nil {
			t.Fatal(err)
		} else if !stepped && len(inFlight) == 0 {
			zones[i].ask()
		}
		if random.Float64() < trouble/30 {
			start(i)
			crashes++
		}
		if len(inFlight) == 0 {
			continue
		}
		n := random.IntN(len(inFlight))
		l := inFlight[n]
		if random.Float64() >= trouble {
			inFlight = slices.Delete(inFlight, n, n+1)
		}
		if random.Float64() >= trouble {
			_ = zones[l.to].receive(l.m) // it refuses a request that is very late
		}
	}
	if trouble > 0 && crashes == 0 {
		t.Error("no zone has crashed")
	}
	return checkCensus(t, zones)
}

func TestLostAndRepeatedMessagesAndCrashesChangeNothing(t *testing.T) {
	want := playOverNetwork(t, 0, 0)
	for seed := range uint64(3) {
		if got := playOverNetwork(t, seed, 0.3); !slices.Equal(got, want) {
			t.Errorf("seed %d ends with\n%v, want\n%v", seed, got, want)
		}
	}
}

func TestAZoneThatHasLostItsCheckpointIsRefusedOnce(t *testing.T) {
	z := openZones(t, "--units=100", "--zones=2")[0]
	if err := z.receive(message{From: 1, Rules: z.rules, Ask: &ask{Turn: 26, Stored: 25}}); err != nil {
		t.Fatal(err)
	}
	fromTheStart := message{From: 1, Rules: z.rules, Ask: &ask{Turn: 1}}
	if err := z.receive(fromTheStart); err == nil || !strings.Contains(err.Error(), "before frame 250") {
		t.Errorf("the first refusal is %v", err)
	}
	if err := z.receive(fromTheStart); err != nil {
		t.Errorf("it is refused again: %v", err)
	}
}

func TestARestoredZoneStillRefusesOneThatHasLostItsCheckpoint(t *testing.T) {
	args := []string{"--units=100", "--zones=2", "--checkpoints", t.TempDir()}
	for want, outbox := range map[string][]parcel{"before frame 250": {{Turn: 26}}, "before frame 260": nil} {
		z := openZones(t, args...)[0]
		z.turn, z.borders[0].outbox = 26, outbox
		if err := z.writeCheckpoint(); err != nil {
			t.Fatal(err)
		}
		err := openZones(t, args...)[0].receive(message{From: 1, Rules: z.rules, Ask: &ask{Turn: 1}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the refusal is %v, want %q", err, want)
		}
	}
}
