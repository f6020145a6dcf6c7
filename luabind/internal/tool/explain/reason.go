package explain

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// reason is a cause, such as "armed is false". A line tells it as it happens, in the present. A card
// may tell it long after, when it need not hold any more, and then uses the past.
type reason struct {
	present, past string // formats for say
	args          []Phrase
	fault         reading // that broke the fact in question, if any did
}

func because(present, past string, args ...Phrase) reason {
	return reason{present: present, past: past, args: args}
}

// happened is a reason that reads the same at any time.
func happened(format string, args ...Phrase) reason { return because(format, format, args...) }

const byAnError = ", by an error"

// now words the reason for the update in which it holds.
func (r reason) now() Phrase { return say(r.present+r.errorSuffix(), r.args...) }

func (r reason) errorSuffix() string {
	if r.fault.truth == isBroken && !r.fault.early {
		return byAnError
	}
	return ""
}

// falsehood says that a fact is false.
func (r readings) falsehood(fact *node) reason {
	why := because("%s is false", "%s was false", fact.label)
	why.fault = r.fault(fact)
	return why
}

// refusal says why a gate does not let its child start, or why a fact is false. If a fact is the
// cause, it also returns the part to blame.
func (r readings) refusal(n *node) (why reason, fact *node) {
	switch n.kind {
	case tree.KindOn:
		return because("no event %s", "no event %s came", plain(n.value(0))), nil
	case tree.KindCooldown:
		return because("%s is cooling", "%s was cooling", guarded(n)), nil
	case tree.KindClaim:
		if n.OperandFor("claim") != nil {
			return because("it names nothing to claim, or no slot of that is free", "it named nothing to claim, or no slot of that was free"), nil
		}
		return because("no slot of %s is free", "no slot of %s was free", n.link(n.value(0))), nil
	case tree.KindLimit:
		return because("%s is used up", "%s was used up", guarded(n)), nil
	}
	fact = r.blame(n.test())
	return r.falsehood(fact), fact
}

// pronoun stands for a gate in its own reason.
const pronoun = "it"

// guarded names what a gate without a name stands above. One line of a helper function often makes
// several such gates, so their own labels would not tell them apart.
func guarded(gate *node) Phrase {
	if child := gate.children[0]; gate.Name == "" && child.Name != "" {
		return child.label
	}
	return gate.link(pronoun)
}

// firing says that an observer reads true.
func firing(observer *node) reason {
	switch n := observer.test(); {
	case n.fact:
		return because("%s is true", "%s was true", n.label)
	case n.kind == tree.KindOn:
		return happened("the event %s came", n.link(n.value(0)))
	case n.kind == tree.KindClaim:
		return because("%s has a free slot", "%s had a free slot", n.label)
	default:
		return because("%s is ready", "%s was ready", n.label)
	}
}

// spent says why an observer that is true does not bring its branch back.
func spent(observer *node) Phrase {
	n := observer.test()
	if observer.isChoice() {
		why := opening(observer)
		return say(why.past+" already when it failed, and that must change first", why.args...)
	}
	if n.fact {
		return say("%s was already true when it failed, and must be false first", n.label)
	}
	return say("%s was already open when it failed, and must be false first", n.label)
}

// interruption says what caused an engine.Aborted.
func (r readings) interruption(t *Tree, e engine.Event) reason {
	owner := &t.nodes[e.Owner]
	switch {
	case e.Reason == engine.HaltHost:
		return happened("the game halted the agent")
	case e.Reason == engine.HaltReload:
		return happened("the tree was replaced")
	case e.Reason == engine.HaltBecome:
		return happened("the agent became another kind")
	case e.Reason == engine.HaltTimeLimit:
		return happened("%s ran out", owner.label)
	case e.Reason == engine.HaltRestart:
		return happened("%s again", firing(owner).now())
	case e.Reason == engine.HaltParallel || e.Cause < 0:
		return happened("%s ended", owner.label)
	}
	cause := &t.nodes[e.Cause]
	switch {
	case e.Reason == engine.HaltLowerPriority && (cause.fact || !owner.isReactive()):
		if owner.watches {
			return opening(cause)
		}
		return firing(cause)
	case e.Reason == engine.HaltSelf && cause.fact:
		why := r.falsehood(cause)
		if grace := tree.Seconds(owner.Source.Option("grace")); grace > 0 {
			why.present, why.past = "%s has been false for %s", "%s had been false for %s"
			why.args = append(why.args, plain(grace.String()))
		}
		return why
	}
	return happened("%s stopped at %s", owner.label, cause.label)
}

// ending says how a node ended that has no failure below it to blame.
func ending(n *node, status engine.Status) reason {
	switch {
	case status == engine.Success:
		return happened("%s succeeded", n.label)
	case status != engine.Blocked:
		return happened("%s failed", n.label)
	}
	return because("%s is blocked", "%s was blocked", n.label)
}
