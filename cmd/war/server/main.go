// Server plays the war of package sim in zones, each of which is an actor of Proto.Actor. They run
// in one process, or are spread over several. docs/scaling.md describes it.
package main

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/btlua/btlua/cmd/war/sim"
	"github.com/btlua/btlua/luabind"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	err := run(ctx, os.Args[1:], os.Stdout, log)
	stop()
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		log.Error(err.Error())
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer, log *slog.Logger) error {
	f, err := parseFlags(args, out)
	if err != nil {
		return err
	}
	zones, err := f.openZones(log)
	if err != nil {
		return err
	}
	m := newMetrics()
	if f.metrics != "" {
		listener, err := net.Listen("tcp", f.metrics)
		if err != nil {
			return fmt.Errorf("--metrics: %w", err)
		}
		server := &http.Server{Handler: m.handler, ReadHeaderTimeout: time.Minute}
		defer server.Close()
		go func() { _ = server.Serve(listener) }() // it ends with Close
		log.Info("serving metrics", "address", listener.Addr())
	}
	n, err := f.startNode(log)
	if err != nil {
		return err
	}
	defer n.stop()
	outcomes := make(chan outcome, len(zones))
	for _, z := range zones {
		a := &zoneActor{zone: z, pidOf: n.pidOf, outcomes: outcomes, metrics: m}
		if err := n.spawn(actorName(z.world.Zone), a); err != nil {
			return err
		}
	}
	if err := report(ctx, outcomes, len(zones), out); err != nil {
		return err
	}
	if len(f.peers) > 1 {
		log.Info("done, and staying for peers that still need parcels; interrupt it when all are done")
		<-ctx.Done()
	}
	return nil
}

// openZones starts, or restores, the zones of this node.
func (f flags) openZones(log *slog.Logger) (zones []*zone, err error) {
	if f.checkpoints != "" {
		if err := os.MkdirAll(f.checkpoints, 0o755); err != nil {
			return nil, err
		}
	}
	var others []luabind.Mod
	for _, path := range f.with {
		other, err := modAt(path)
		if err != nil {
			return nil, fmt.Errorf("--with %s: %w", path, err)
		}
		others = append(others, other)
	}
	mod, err := sim.LoadMod("", others...)
	if err != nil {
		return nil, err
	}
	for index := range f.config.Zones {
		if f.nodeOf(index) != f.node {
			continue
		}
		z := &zone{
			log: log.With("zone", index), lastTurn: f.frames / framesPerTurn, checkpointEvery: f.checkpointEvery / framesPerTurn,
		}
		if f.checkpoints != "" {
			z.checkpointPath = filepath.Join(f.checkpoints, actorName(index)+".checkpoint")
		}
		z.world, err = sim.New(mod, f.config, index)
		if err == nil {
			err = z.open()
		}
		if err != nil {
			return nil, err
		}
		zones = append(zones, z)
	}
	return zones, nil
}

// modAt returns a folder or a zip under the name that it has for every peer, however its path is written.
func modAt(path string) (luabind.Mod, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return luabind.Mod{}, err
	}
	name := filepath.Base(path)
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return luabind.Mod{Name: name, FS: os.DirFS(path)}, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return luabind.Mod{}, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	return luabind.Mod{Name: strings.TrimSuffix(name, filepath.Ext(name)), FS: archive}, err
}

// report waits for the outcome of each zone, and prints them in order.
func report(ctx context.Context, outcomes <-chan outcome, count int, out io.Writer) error {
	var all []outcome
	for len(all) < count {
		select {
		case <-ctx.Done():
			return errors.New("interrupted before the last frame")
		case o := <-outcomes:
			if o.err != nil {
				return fmt.Errorf("zone %d: %w", o.zone, o.err)
			}
			all = append(all, o)
		}
	}
	slices.SortFunc(all, func(a, b outcome) int { return a.zone - b.zone })
	for _, o := range all {
		fmt.Fprintf(out, "zone %d, %v\n", o.zone, o.summary)
	}
	return nil
}
