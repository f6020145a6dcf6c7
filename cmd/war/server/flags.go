package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/btlua/btlua/cmd/war/sim"
)

const loopback = "127.0.0.1"

type flags struct {
	config          sim.Config
	frames          int
	with            []string
	checkpoints     string
	checkpointEvery int // frames
	peers           []string
	node            int
	bind, metrics   string
}

func parseFlags(args []string, out io.Writer) (f flags, err error) {
	set := pflag.NewFlagSet("server", pflag.ContinueOnError)
	set.SetOutput(out)
	set.IntVar(&f.config.Units, "units", 20_000, "keep about `N` units on the field")
	set.IntVar(&f.config.Zones, "zones", 6, "cut the field into `N` zones")
	set.Uint64Var(&f.config.Seed, "seed", 1, "place the units by the seed `N`")
	set.IntVar(&f.frames, "frames", 1500, "play up to frame `N`, as fast as the slowest zone can")
	set.StringArrayVar(&f.with, "with", nil, "apply the mod in the folder or zip at `PATH` to the brains; may be repeated")
	set.StringVar(&f.checkpoints, "checkpoints", "", "keep each zone's checkpoint in `DIR`, and go on from it")
	set.IntVar(&f.checkpointEvery, "checkpoint-every", 250, "write one every `N` frames")
	set.StringSliceVar(&f.peers, "peers", nil, "spread the zones over the nodes at `ADDR,...`, the same list for each")
	set.IntVar(&f.node, "node", 0, "be the peer at index `N`, from 0")
	set.StringVar(&f.bind, "bind", loopback, "listen for peers on the interface `IP`; all who reach it are trusted")
	set.StringVar(&f.metrics, "metrics", "", "serve metrics for Prometheus at `ADDR`; with no host, on loopback")
	if err := set.Parse(args); err != nil {
		return f, err
	}
	nodes := max(len(f.peers), 1)
	switch {
	case set.NArg() > 0:
		return f, fmt.Errorf("unexpected argument %q; see --help", set.Arg(0))
	case f.frames < 1 || f.frames%framesPerTurn != 0 || f.checkpointEvery < 1 || f.checkpointEvery%framesPerTurn != 0:
		return f, fmt.Errorf("--frames and --checkpoint-every take a multiple of %d, the frames of one turn", framesPerTurn)
	case f.node < 0 || f.node >= nodes:
		return f, fmt.Errorf("--node takes an index into --peers, from 0 to %d", nodes-1)
	case f.config.Zones < nodes:
		return f, errors.New("--zones must give each node at least one")
	}
	for i, peer := range f.peers {
		f.peers[i], err = withHost(strings.TrimSpace(peer))
		if err != nil {
			return f, fmt.Errorf("--peers: %w", err)
		}
		hasFixedPort := !strings.HasSuffix(f.peers[i], ":") && !strings.HasSuffix(f.peers[i], ":0")
		if !hasFixedPort || slices.Contains(f.peers[:i], f.peers[i]) {
			return f, fmt.Errorf("--peers: %s needs a fixed port of its own", f.peers[i])
		}
	}
	if f.metrics == "" {
		return f, nil
	}
	f.metrics, err = withHost(f.metrics)
	if err != nil {
		return f, fmt.Errorf("--metrics: %w", err)
	}
	return f, nil
}

// withHost puts an address that has no host, such as ":9000", on loopback.
func withHost(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", fmt.Errorf("%w; write HOST:PORT, or :PORT", err)
	}
	return net.JoinHostPort(cmp.Or(host, loopback), port), nil
}

// nodeOf gives each node a run of neighbouring zones.
func (f flags) nodeOf(zone int) int { return zone * max(len(f.peers), 1) / f.config.Zones }
