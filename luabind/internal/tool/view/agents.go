package view

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
)

const (
	agentsPerPage = 50
	// maxScanned bounds the agents that one request has the game look into.
	maxScanned = 20_000
)

// agentPage is a part of the program's agents.
type agentPage struct {
	Agents []agentRow `json:"agents"`
	Next   int        `json:"next,omitempty"` // the from of the next page, if there is one
}

type agentRow struct {
	ID     int    `json:"id"`
	Status string `json:"status"`
	Active *int   `json:"active,omitempty"` // its first running leaf
}

func (v *Viewer) serveAgents(w http.ResponseWriter, r *http.Request) {
	from, err := number(r, "from", 0)
	if !accepted(w, err) {
		return
	}
	running, err := number(r, "running", -1)
	var page agentPage
	if accepted(w, err) && v.between(w, r, func(s *session) (err error) {
		page, err = s.listAgents(from, running)
		return err
	}) {
		serveJSON(w, page)
	}
}

// number reads a query parameter that counts from 0.
func number(r *http.Request, name string, absent int) (int, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return absent, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%s must be a whole number from 0, not %.40q", name, text)
	}
	return n, nil
}

// listAgents starts at an ID. Unless node is -1, it lists only the agents in which that runs.
func (s *session) listAgents(from, node int) (agentPage, error) {
	page := agentPage{Agents: []agentRow{}}
	if node >= len(s.sites) {
		return page, fmt.Errorf("there is no node %d", node)
	}
	scanned := 0
	for a := range s.program.EachAgent() {
		if a.ID() < from {
			continue
		}
		if scanned++; scanned > maxScanned || len(page.Agents) == agentsPerPage {
			page.Next = a.ID()
			break
		}
		if running, _ := a.Inspect(max(node, 0)); running || node < 0 {
			page.Agents = append(page.Agents, agentRow{a.ID(), a.Status().String(), s.firstLeaf(appendRunning(nil, a, s.sites[0]))})
		}
	}
	return page, nil
}

// firstLeaf returns where the first path through running nodes ends, or nil.
func (s *session) firstLeaf(running []int) *int {
	for i, node := range running {
		if i+1 == len(running) || !slices.Contains(s.sites[node].Children, s.sites[running[i+1]]) {
			return &node
		}
	}
	return nil
}
