package view

import "github.com/btlua/btlua/luabind/internal/agent"

// The bounds on the claims of one frame, and on the holders listed for each.
const maxClaims, maxHolders = 100, 20

// common is what the agents of a group share.
type common struct {
	Board   []entry `json:"board,omitempty"`
	Claims  []claim `json:"claims,omitempty"`
	Unshown int     `json:"unshown,omitempty"` // keys and claims that were left out
}

type claim struct {
	Value   string `json:"value"`
	Holders []int  `json:"holders"`
	Count   int    `json:"count"` // of all its holders
}

// commonOf returns nil if an open agent's kind has no use for its group.
func commonOf(a *agent.Agent, board *lister, whole bool) *common {
	p := a.Program()
	if !p.Mod().Kinds[a.KindIndex()].UsesGroup() {
		*board = nil
		return nil
	}
	group, c := p.Group(a.Group()), &common{}
	c.Board, c.Unshown = board.list(group.Board(), whole)
	claims := group.Claims()
	for _, held := range claims[:min(len(claims), maxClaims)] {
		c.Claims = append(c.Claims, claim{showWithin(held.Key, maxLabelBytes).text, held.Holders[:min(len(held.Holders), maxHolders)], len(held.Holders)})
	}
	c.Unshown += len(claims) - len(c.Claims)
	return c
}

// kindOf returns "" in a program with only one.
func kindOf(a *agent.Agent) string {
	if len(a.Program().Mod().Kinds) == 1 {
		return ""
	}
	return label(a.Kind())
}
