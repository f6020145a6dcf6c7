package check

import (
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/mod"
)

// crowd checks the use of kinds and of c.shared.
type crowd struct {
	leaves
	sharedKeys   []string // written or declared, sorted
	anySharedKey bool
}

func newCrowd(l leaves, contract mod.Contract) crowd {
	m := l.program.Mod()
	return crowd{
		leaves: l, sharedKeys: slices.Sorted(slices.Values(slices.Concat(contract.SharedWrites, fieldNames(m.SharedDefaults)))),
		anySharedKey: slices.ContainsFunc(m.Sites, func(s *mod.Site) bool { return s.Uses.WritesAnyShared }),
	}
}

func (c crowd) check(s *mod.Site) {
	m := c.program.Mod()
	for _, use := range s.Uses.Kinds {
		if _, err := m.KindNamed(use.Name); err != nil {
			c.reportUse(s, use, codeUnknownKind, func() (string, string) { return fmt.Sprintf("there is no kind %q", use.Name), m.KindAdvice(use.Name) })
		}
	}
	if !m.KindOf(s).HasShared {
		c.refuseShared(s)
		return
	}
	for _, use := range s.Uses.SharedReads {
		if _, isKey := slices.BinarySearch(c.sharedKeys, use.Name); !isKey && !c.anySharedKey {
			c.reportUse(s, use, codeNeverWritten, func() (string, string) {
				return fmt.Sprintf("the key %q of c.shared is read, but never written or declared", use.Name),
					c.didYouMean(use.Name, c.sharedKeys, "give it a first value, such as false, in bt.tree's shared")
			})
		}
	}
}

func (c crowd) refuseShared(s *mod.Site) {
	for _, use := range s.Uses.Context {
		if use.Name == "shared" {
			c.reportUse(s, use, codeNoShared, func() (string, string) {
				return "c.shared is not declared for this kind of agent", "add shared = {} to its bt.tree"
			})
		}
	}
}
