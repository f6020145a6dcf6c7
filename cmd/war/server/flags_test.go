package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEachPeerNeedsAFixedPortOfItsOwn(t *testing.T) {
	for peers, want := range map[string]string{
		":9001, :9002":         "127.0.0.1:9001 127.0.0.1:9002",
		":9001,127.0.0.1:9001": "127.0.0.1:9001 needs a fixed port of its own",
		":9001,:0":             "127.0.0.1:0 needs a fixed port",
		":9001,:":              "127.0.0.1: needs a fixed port",
		"9001":                 "write HOST:PORT, or :PORT",
	} {
		f, err := parseFlags([]string{"--peers", peers}, io.Discard)
		got := strings.Join(f.peers, " ")
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("--peers %s gives %q, want %q", peers, got, want)
		}
	}
}

func TestAModIsTheSameAsAFolderAndAsAZip(t *testing.T) {
	folder := writeMod(t, "calm", "return tree")
	zipped := filepath.Join(t.TempDir(), "calm.zip")
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	if err := errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close(), os.WriteFile(zipped, data.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
	want := openZones(t, "--units=100", "--zones=1", "--with", folder)[0]
	for _, path := range []string{zipped, folder + "/."} {
		got := openZones(t, "--units=100", "--zones=1", "--with", path)[0]
		if difference := got.rules.differenceFrom(want.rules); difference != "" || !slices.Equal(got.world.Program().Mods(), []string{"calm"}) {
			t.Errorf("%s gives the mods %v: %s", path, got.world.Program().Mods(), difference)
		}
	}
}
