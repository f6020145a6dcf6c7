package main

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

const headlessFrames = 180 * framesPerSecond

// playHeadless lets the autopilot play until it wins or time is up, and tells what changed.
func playHeadless(ctx context.Context, g *game, out, errOut io.Writer) error {
	tell := func(format string, args ...any) {
		fmt.Fprintf(out, "%6.2fs  %s\n", g.elapsed().Seconds(), printable(fmt.Sprintf(format, args...)))
	}
	states, failures := map[int]string{}, map[string]bool{}
	tell("the thief enters %s", g.level().name)
	for g.Frame < headlessFrames && !g.won() && ctx.Err() == nil {
		if g.Outcome != playing {
			g.proceed()
			tell("the thief enters %s", g.level().name)
		}
		gems := len(g.Gems)
		g.step(g.autopilot())
		prints, faults := g.news()
		for _, line := range prints {
			tell("print: %s", line)
		}
		for _, fault := range faults {
			if text := printable(fault.Error()); !failures[text] {
				failures[text] = true
				fmt.Fprintln(errOut, text)
			}
		}
		for agent, body := range g.onDuty() {
			if state := g.stateOf(agent); state != states[agent.ID()] {
				states[agent.ID()] = state
				tell("%s: %s", body.Name, state)
			}
		}
		if len(g.Gems) < gems {
			tell("the thief takes a gem, %d left", len(g.Gems))
		}
		if g.Outcome != playing {
			tell("the thief: %s", g.Outcome)
		}
	}
	saved, err := g.encode()
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "result: %s in %s; %s; checksum %08x\n", g.Outcome, g.level().name, g.score(), crc32.ChecksumIEEE(saved))
	if len(failures) > 0 {
		return errors.New("the mod had errors")
	}
	return ctx.Err()
}
