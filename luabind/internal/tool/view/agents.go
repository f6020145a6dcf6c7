package view

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/btlua/btlua/luabind/internal/agent"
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
	Doing  string `json:"doing,omitempty"`  // the path to that
	Kind   string `json:"kind,omitempty"`
	Group  string `json:"group,omitempty"`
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
	if node >= len(s.tree.Nodes) {
		return page, fmt.Errorf("there is no node %d", node)
	}
	if s.recording != nil && node < 0 {
		return s.listRecorded(from), nil
	}
	scanned := 0
	for a := range s.program.EachAgent() {
		if a.ID() < from {
			continue
		}
		scanned++
		if scanned > maxScanned || len(page.Agents) == agentsPerPage {
			page.Next = a.ID()
			break
		}
		if running, _ := a.Inspect(max(node, 0)); running || node < 0 {
			page.Agents = append(page.Agents, s.rowOf(a))
		}
	}
	return page, nil
}

func (s *session) rowOf(a *agent.Agent) agentRow {
	active, path := s.sentences.Doing(a)
	return agentRow{
		ID: a.ID(), Status: a.Status().String(), Active: nodeRef(active), Doing: clip(path.String(), maxValueBytes),
		Kind: kindOf(a), Group: label(a.Group()),
	}
}

// listRecorded lists the agents of the whole recording, with the updates of those that are not there now.
func (s *session) listRecorded(from int) agentPage {
	page, lives := agentPage{Agents: []agentRow{}}, s.recording.from(from)
	if len(lives) > agentsPerPage {
		lives, page.Next = lives[:agentsPerPage], lives[agentsPerPage].ID
	}
	for _, life := range lives {
		row := agentRow{ID: life.ID, Status: "absent", Doing: fmt.Sprintf("updates %d to %d", life.First, life.Last)}
		if a, err := s.find(life.ID); err == nil {
			row = s.rowOf(a)
		}
		page.Agents = append(page.Agents, row)
	}
	return page
}
