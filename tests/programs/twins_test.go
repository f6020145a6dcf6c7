package programs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

// The tests here disturb an agent in ways that must change nothing, and compare it with a twin that
// was left alone.

// move saves the agent, and restores it in a program that is loaded anew.
func move(r *player) error {
	saved, err := r.agent.Save()
	if err != nil {
		return err
	}
	if err := errors.Join(r.loaded.Close(), r.start()); err != nil {
		return err
	}
	report, err := r.agent.Restore(saved, luabind.RestoreOptions{})
	if err != nil || len(report.Tasks) > 0 {
		return fmt.Errorf("restoring gave %+v, %w", report, err)
	}
	if again, err := r.agent.Save(); err != nil || !bytes.Equal(saved, again) {
		return errors.Join(errors.New("the restored agent saves as other bytes"), err)
	}
	return nil
}

// changeTier moves the agent from a compiled program to an interpreted one, or back.
func changeTier(r *player) error {
	r.options.Interpret = !r.options.Interpret
	return move(r)
}

// mispredict runs some updates and takes them back, twice from one snapshot.
func mispredict(r *player) error {
	var snapshot luabind.Snapshot
	lines, host := slices.Clone(r.lines), *r.host
	err := r.agent.Snapshot(&snapshot)
	for _, updates := range []int{2, 1} {
		for range updates {
			r.tick()
		}
		err = errors.Join(err, r.agent.Rollback(&snapshot, luabind.RestoreOptions{}))
		r.lines, *r.host = lines, host
	}
	return err
}

// tightLimits stop many programs on their way, each at a place of its own.
func tightLimits(p program) luabind.Limits {
	limits, share := roomy, len(p.source)%50
	switch len(p.source) % 3 {
	case 0:
		limits.CallInstructions = 200 + 40*share
	case 1:
		limits.UpdateBytes = 1000 + 200*share
	default:
		limits.RetainedBytes = 200 + 20*share
	}
	return limits
}

// againstTwin compares a program under options and interludes with one that has neither.
func againstTwin(name string, options luabind.Options, interludes ...func(*player) error) comparison {
	return func(p program) string {
		p.updates = min(p.updates+1, 12)
		for _, options.Limits = range []luabind.Limits{roomy, tightLimits(p)} {
			twin := play(p, luabind.Options{Limits: options.Limits})
			if text := difference("left alone", twin, name, play(p, options, interludes...)); text != "" {
				return text
			}
		}
		return ""
	}
}

func (s sample) wantMovesToChangeNothing(t *testing.T) {
	s.count = (s.count + 1) / 2 // each update loads the program
	wantNoDifference(t, s.programs(true), againstTwin("moved", luabind.Options{}, move))
}

func (s sample) wantRollbacksToChangeNothing(t *testing.T) {
	wantNoDifference(t, s.programs(true), againstTwin("rolled back", luabind.Options{}, mispredict))
}

func (s sample) wantWatchingToChangeNothing(t *testing.T) {
	watched := luabind.Options{Record: io.Discard, Trace: func(*luabind.Agent, engine.Event) {}}
	wantNoDifference(t, s.programs(true), againstTwin("recorded", watched))
}

func TestAnAgentThatMovesBeforeEveryUpdateDoesTheSame(t *testing.T) {
	usualSample().wantMovesToChangeNothing(t)
}

func TestAnAgentThatIsRolledBackBeforeEveryUpdateDoesTheSame(t *testing.T) {
	usualSample().wantRollbacksToChangeNothing(t)
}

func TestAnAgentThatIsRecordedAndTracedDoesTheSame(t *testing.T) {
	usualSample().wantWatchingToChangeNothing(t)
}

// An interpreted task cannot be saved, but the closures that an action leaves behind can.
func TestEachTierRestoresWhatTheOtherSaved(t *testing.T) {
	actions := slices.DeleteFunc(usualSample().programs(true), func(p program) bool { return p.task })
	wantNoDifference(t, actions, func(p program) string {
		p.updates = 3
		return difference("left alone", play(p, luabind.Options{}), "moved", play(p, luabind.Options{}, changeTier))
	})
}

// Under the race detector, this also finds what compiled code or the tables' shapes share unsafely.
func TestACrowdOnSeveralWorkersDoesWhatOneAgentDoes(t *testing.T) {
	printed := func(p program, agents, workers int) map[int]transcript {
		lines := map[int]transcript{}
		collect := func(a *luabind.Agent, line string) { lines[a.ID()] = append(lines[a.ID()], line) }
		loaded, err := p.load(luabind.Options{Workers: workers, Print: collect})
		for i := 0; i < agents && err == nil; i++ {
			_, err = loaded.NewAgent(luabind.AgentOptions{Seed: 1, Host: newUnit()})
		}
		if err != nil {
			t.Fatal(err)
		}
		for range 3 {
			_ = loaded.TickAll(step) // some programs fail on purpose
		}
		_ = loaded.Close()
		return lines
	}
	s := usualSample()
	s.count = (s.count + 3) / 4
	wantNoDifference(t, s.programs(false), func(p program) string {
		alone := printed(p, 1, 1)[1]
		for _, lines := range printed(p, 70, 3) {
			if text := difference("alone", alone, "in a crowd", lines); text != "" {
				return text
			}
		}
		return ""
	})
}

func TestTightLimitsStopManyProgramsOnTheirWay(t *testing.T) {
	stopped := map[string]int{"CallInstructions": 0, "UpdateBytes": 0, "RetainedBytes": 0}
	for _, p := range (sample{1, 30}).programs(true) {
		lines := play(p, luabind.Options{Limits: tightLimits(p)})
		for limit := range stopped {
			if lines.has(hitLimit+limit) && lines.has("> ") {
				stopped[limit]++
			}
		}
	}
	for limit, count := range stopped {
		if count < 2 {
			t.Errorf("%s stopped %d programs that had printed something", limit, count)
		}
	}
}
