package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/btlua/btlua/cmd/internal/console"
	"github.com/btlua/btlua/luabind/kit"
)

// release is the version of this source.
const release = "1.0.0"

// The exit codes.
const (
	exitOK = iota
	exitFailed
	exitUsage
)

// command is one subcommand.
type command struct {
	name     string
	operands string // as in the usage line; "..." at its end allows several, and brackets none
	summary  string
	examples []string
	// define declares the flags, and returns what runs once they are parsed.
	define func(flags *pflag.FlagSet) action
}

type action func(ctx context.Context, operands []string, out kit.Output) error

func commands() []command {
	return []command{runCommand(), testCommand(), checkCommand(), benchCommand(), graphCommand(), importCommand(), newCommand(), replayCommand()}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	colour := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && console.EnableEscapes(os.Stdout)
	os.Exit(execute(ctx, os.Args[1:], kit.Output{Stdout: os.Stdout, Stderr: os.Stderr, Colour: colour, Progress: console.IsTerminal(os.Stderr)}))
}

func execute(ctx context.Context, args []string, out kit.Output) int {
	if len(args) == 0 {
		fmt.Fprint(out.Stderr, overview())
		return exitUsage
	}
	switch args[0] {
	case "--version", "version":
		return show(out, "btlua "+version()+"\n")
	case "--help", "-h", "help":
		if len(args) == 1 {
			return show(out, overview())
		}
		args = []string{args[1], "--help"}
	}
	i := slices.IndexFunc(commands(), func(c command) bool { return c.name == args[0] })
	if i < 0 {
		fmt.Fprintf(out.Stderr, "btlua: there is no command %q\n\n", args[0])
		fmt.Fprint(out.Stderr, overview())
		return exitUsage
	}
	return commands()[i].execute(ctx, args[1:], out)
}

func (c command) execute(ctx context.Context, args []string, out kit.Output) int {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {}
	run := c.define(flags)
	err := flags.Parse(args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return show(out, c.help(flags))
	case err != nil:
		err = kit.UsageError(err.Error())
	case flags.NArg() == 0 && !strings.HasPrefix(c.operands, "["), flags.NArg() > 1 && !strings.Contains(c.operands, "..."):
		err = kit.UsageError(fmt.Sprintf("it takes %s, but got %d arguments", c.operands, flags.NArg()))
	default:
		err = run(ctx, flags.Args(), out)
	}
	var usage kit.UsageError
	switch {
	case err == nil:
		return exitOK
	case errors.As(err, &usage):
		out.Report(fmt.Errorf("btlua %s: %w; see btlua %s --help", c.name, err, c.name))
		return exitUsage
	case !errors.Is(err, kit.ErrFailed):
		out.Report(err)
	}
	return exitFailed
}

// show writes text to standard output, and returns the exit code.
func show(out kit.Output, text string) int {
	if _, err := io.WriteString(out.Stdout, text); err != nil {
		out.Report(err)
		return exitFailed
	}
	return exitOK
}

func (c command) help(flags *pflag.FlagSet) string {
	w := &strings.Builder{}
	fmt.Fprintf(w, "%s\n\nUsage: btlua %s %s [flags]\n", c.summary, c.name, c.operands)
	if flags.HasFlags() {
		const boolValues = "[=true|false]" // which pflag shows after every switch
		fmt.Fprintf(w, "\nFlags:\n%s", strings.ReplaceAll(flags.FlagUsagesWrapped(100), boolValues, strings.Repeat(" ", len(boolValues))))
	}
	fmt.Fprintf(w, "\nExamples:\n  %s\n", strings.Join(c.examples, "\n  "))
	return w.String()
}

func overview() string {
	w := &strings.Builder{}
	fmt.Fprint(w, "btlua runs behavior trees that are written in Lua.\n\nUsage: btlua COMMAND [arguments]\n\nCommands:\n")
	for _, c := range commands() {
		fmt.Fprintf(w, "  %-8s%s\n", c.name, c.summary)
	}
	fmt.Fprint(w, "\nExamples:\n  btlua new mymod\n  btlua run mymod/main.lua\n  btlua test mymod\n\n"+
		"btlua COMMAND --help shows a command's flags; btlua --version shows the version.\n")
	return w.String()
}

// version adds to the release what the Go tool knows of the build, such as its commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") && info.Main.Version != "v"+release {
		return release + " (build " + info.Main.Version + ")"
	}
	return release
}
