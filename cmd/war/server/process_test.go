package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

const asServer = "WAR_TEST_AS_SERVER"

func TestMain(m *testing.M) {
	if os.Getenv(asServer) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// process is this test binary, running as a server.
type process struct {
	t      *testing.T
	cmd    *exec.Cmd
	output *bufio.Scanner
	seen   []string
}

func start(t *testing.T, args ...string) *process {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute) // so that no await hangs
	p := &process{t: t, cmd: exec.CommandContext(ctx, os.Args[0], args...)}
	// The output goes to a file, since a pipe that is not being read would stop the server.
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append(os.Environ(), asServer+"=1"), log, log
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = p.cmd.Wait() // most are killed
		close(exited)
	}()
	p.output = bufio.NewScanner(&follower{file: log, exited: exited})
	t.Cleanup(func() {
		cancel()
		<-exited
		log.Close()
	})
	return p
}

// follower reads a growing file until its writer has exited.
type follower struct {
	file   *os.File
	offset int64
	exited <-chan struct{}
}

func (f *follower) Read(into []byte) (int, error) {
	for over := false; ; {
		n, err := f.file.ReadAt(into, f.offset)
		f.offset += int64(n)
		if n > 0 {
			return n, nil
		}
		if over {
			return 0, err
		}
		select {
		case <-f.exited:
			over = true
		case <-time.After(time.Millisecond):
		}
	}
}

// await returns the next match of pattern in the output, with its groups.
func (p *process) await(pattern string) []string {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	for p.output.Scan() {
		p.seen = append(p.seen, p.output.Text())
		if match := wanted.FindStringSubmatch(p.output.Text()); match != nil {
			return match
		}
	}
	p.t.Fatalf("%v never printed %s:\n%s", p.cmd.Args[1:], pattern, strings.Join(p.seen, "\n"))
	return nil
}

func (p *process) results(zones int) (lines []string) {
	p.t.Helper()
	for range zones {
		lines = append(lines, p.await(`^zone \d+, frame .*`)[0])
	}
	return lines
}

// kill is kill -9.
func (p *process) kill() {
	if err := p.cmd.Process.Kill(); err != nil {
		p.t.Fatal(err)
	}
	for p.output.Scan() {
		p.seen = append(p.seen, p.output.Text())
	}
}

func freeAddresses(t *testing.T, count int) (addresses []string) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

func TestThreeProcessesEndAsOneDoes(t *testing.T) {
	war := []string{"--units=1200", "--zones=6", "--frames=1500"}
	want := start(t, war...).results(6)
	for _, killed := range []bool{false, true} {
		t.Run(fmt.Sprint("killed=", killed), func(t *testing.T) {
			stored := append(slices.Clone(war), "--checkpoints", t.TempDir())
			peers := strings.Join(freeAddresses(t, 3), ",")
			startNode := func(index int) *process {
				return start(t, append(slices.Clone(stored), "--peers", peers, "--node", fmt.Sprint(index))...)
			}
			nodes := []*process{startNode(0), startNode(1), startNode(2)}
			if killed {
				nodes[1].await(`msg=stored .*frame=250`)
				nodes[1].kill()
				nodes[1] = startNode(1)
				if frame := nodes[1].await(`msg=restored .*frame=(\d+)`)[1]; frame == "1500" {
					t.Error("the war was over before the node was killed")
				}
			}
			if got := slices.Concat(nodes[0].results(2), nodes[1].results(2), nodes[2].results(2)); !slices.Equal(got, want) {
				t.Errorf("they end with\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
			checkCensus(t, openZones(t, stored...))
		})
	}
}

// writeMod makes a mod whose function has the given body.
func writeMod(t *testing.T, name, body string) string {
	folder := filepath.Join(t.TempDir(), name)
	source := `local bt, patch = require "bt", require "bt.patch" return bt.mod { function(tree) ` + body + ` end }`
	if err := os.CopyFS(folder, fstest.MapFS{"main.lua": {Data: []byte(source)}}); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestAPeerWithOtherModsIsRefusedByName(t *testing.T) {
	const same, changed = `return tree`, `return patch.replace(tree, "advance", bt.idle {})`
	with := "--with=" + writeMod(t, "calm", same)
	for theirs, reason := range map[string]string{
		"--with=" + writeMod(t, "lazy", changed): "it has the mods [base lazy], and this node has [base calm]",
		"--with=" + writeMod(t, "calm", changed): "another version of one of the mods [base calm]",
		"--seed=2":                               "Seed:2",
	} {
		addresses := freeAddresses(t, 2)
		war := []string{"--units=200", "--zones=2", "--peers", strings.Join(addresses, ",")}
		ours := start(t, append(slices.Clone(war), with)...)
		start(t, append(war, "--node=1", theirs)...)
		ours.await(`level=ERROR msg="refused a peer" zone=0 peer=` + regexp.QuoteMeta(addresses[1]) + ` .*` + regexp.QuoteMeta(reason))
	}
}

func TestAModsErrorsAreLogged(t *testing.T) {
	broken := writeMod(t, "broken", `return patch.replace(tree, "advance", function() error("no way") end)`)
	p := start(t, "--units=100", "--zones=1", "--frames=10", "--with", broken)
	p.await(`level=WARN .*zone=0 .*no way`)
	p.results(1)
}

func TestMetricsAreServedOnLoopback(t *testing.T) {
	peers := strings.Join(freeAddresses(t, 2), ",")
	war := []string{"--units=200", "--zones=2", "--frames=100", "--peers", peers}
	p := start(t, append(war, "--metrics=:0")...)
	start(t, append(war, "--node=1")...)
	address := p.await(`msg="serving metrics" address=(127\.0\.0\.1:\d+)`)[1]
	p.results(1)
	response, err := http.Get("http://" + address + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	for _, want := range []string{`war_frame{zone="0"} 100`, `war_sent_bytes_total{zone="0"} `, `btlua_instructions{kind="archer",zone="0"} `} {
		if !strings.Contains(string(text), want) {
			t.Errorf("there is no %s in\n%s", want, text)
		}
	}
}

func TestMistakesGetClearErrors(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	attempt := func(args string) error {
		return run(context.Background(), strings.Split("--units=200|--zones=2|--frames=10|"+args, "|"), io.Discard, slog.New(slog.NewTextHandler(io.Discard, nil)))
	}
	stored, damaged := t.TempDir(), t.TempDir()
	if err := attempt("--checkpoints=" + stored); err != nil {
		t.Fatal(err)
	}
	whole, _ := os.ReadFile(filepath.Join(stored, "zone-0.checkpoint"))
	if err := os.WriteFile(filepath.Join(damaged, "zone-0.checkpoint"), whole[:len(whole)/2], 0o644); err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]string{
		"--frames=15":                        "a multiple of 10",
		"--node=1":                           "from 0 to 0",
		"--peers=:1,:2,:3":                   "at least one",
		"--peers=nowhere":                    "missing port",
		"--units=10":                         "from 100 to",
		"--peers=" + taken.Addr().String():   "failed to listen",
		"--checkpoints=" + damaged:           "cut short or altered",
		"--seed=2|--checkpoints=" + stored:   "zone-0.checkpoint cannot be used",
		"--metrics=" + taken.Addr().String(): "--metrics",
	} {
		if err := attempt(args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", args, err, want)
		}
	}
}
