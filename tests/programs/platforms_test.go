package programs

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

var peerFile = flag.String("peer", "", "a file that the first platform writes its results to, and the next ones compare theirs with")

// A change to this hash breaks lockstep between two releases.
func TestAHerdHasTheSameBitsOnEveryPlatform(t *testing.T) {
	const want = "f8fad6a08a50a6183e40cd3afd3f875f815f9935f43f87b8d51233a8d8d4691a"
	var herd *luabind.Program
	hash, moves := sha256.New(), 0
	arrive := func(r *luabind.Request) {
		moves++
		fmt.Fprintf(hash, "%x\n", r.Arg())
		if err := errors.Join(r.Agent().Set(herd.Key("position"), r.Arg()), r.Finish(engine.Success, nil)); err != nil {
			t.Error(err)
		}
	}
	herd, err := luabind.Load(os.DirFS("testdata"), "herd.lua", luabind.Options{Limits: roomy, Services: map[string]luabind.Service{"move": {Start: arrive}}})
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(20) {
		a, _ := herd.NewAgent(luabind.AgentOptions{Seed: seed})
		a.SetVec(herd.Key("position"), luabind.Vec{X: float64(seed)})
	}
	for range 400 {
		if err := herd.TickAll(time.Second / 30); err != nil {
			t.Fatal(err)
		}
		for _, a := range herd.Agents() {
			for _, name := range strings.Fields("hunger mood heading size wind label facing") {
				v, _ := a.Get(herd.Key(name))
				fmt.Fprintf(hash, "%x\n", v)
			}
		}
	}
	if got := fmt.Sprintf("%x", hash.Sum(nil)); got != want || moves < 50 {
		t.Errorf("the run has %d moves, and hashes to %s", moves, got)
	}
}

// What random programs print, where limits stop them and their saves may all change with a release,
// so they are compared between platforms and not with a constant.
func TestRandomProgramsHaveTheSameBitsOnEveryPlatform(t *testing.T) {
	if *peerFile == "" {
		t.Skip("it needs -peer")
	}
	noteSave := func(r *player) error {
		saved, err := r.agent.Save()
		r.lines = append(r.lines, fmt.Sprintf("save %x", saved))
		return err
	}
	edges, err := os.ReadFile("testdata/edges.lua")
	if err != nil {
		t.Fatal(err)
	}
	var lines transcript
	for _, p := range append(usualSample().programs(true), program{name: "edges.lua", source: string(edges), updates: 2}) {
		lines = append(lines, p.name)
		lines = append(lines, play(p, luabind.Options{}, noteSave)...)
		lines = append(lines, play(p, luabind.Options{Limits: tightLimits(p)}, noteSave)...)
	}
	ours := strings.Join(lines, "\n")
	theirs, err := os.ReadFile(*peerFile)
	if errors.Is(err, fs.ErrNotExist) {
		theirs, err = []byte(ours), os.WriteFile(*peerFile, []byte(ours), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if text := difference("here", strings.Split(ours, "\n"), "the peer", strings.Split(string(theirs), "\n")); text != "" {
		t.Fatal("the platforms differ ", text)
	}
}
