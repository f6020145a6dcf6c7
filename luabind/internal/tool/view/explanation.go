package view

import (
	"bytes"
	"encoding/json"

	"github.com/btlua/btlua/luabind/internal/tool/explain"
)

// maxLines bounds the log of one frame.
const maxLines = 100

// part is a piece of a sentence: plain text, the name of a node, or a status.
type part struct {
	Text string `json:"text"`
	Node *int   `json:"node,omitempty"`
	Pill bool   `json:"pill,omitempty"`
}

func phraseOf(p explain.Phrase) []part {
	parts := make([]part, len(p))
	for i, piece := range p {
		parts[i] = part{Text: clip(piece.Text, maxValueBytes), Node: nodeRef(piece.Node), Pill: piece.IsStatus}
		if piece.Node >= 0 {
			parts[i].Text = clip(piece.Text, maxLabelBytes)
		}
	}
	return parts
}

func phrasesOf(list []explain.Phrase) [][]part {
	phrases := make([][]part, len(list))
	for i, p := range list {
		phrases[i] = phraseOf(p)
	}
	return phrases
}

// nodeRef is nil for -1, so that JSON leaves it out.
func nodeRef(node int) *int {
	if node < 0 {
		return nil
	}
	return &node
}

// card is an explain.Card.
type card struct {
	Node    int          `json:"node"`
	Status  string       `json:"status"`
	Why     []part       `json:"why,omitempty"`
	Tone    explain.Tone `json:"tone,omitempty"`
	Faded   bool         `json:"faded,omitempty"`
	Reading string       `json:"reading,omitempty"`
	Watched bool         `json:"watched,omitempty"`
	Blamed  bool         `json:"blamed,omitempty"`
	Score   string       `json:"score,omitempty"`
	Share   float64      `json:"share,omitempty"`
}

// summary is an explain.Summary.
type summary struct {
	Active [][]part `json:"active"`
	Result []part   `json:"result"`
	Idle   [][]part `json:"idle"`
	States [][]part `json:"states,omitempty"`
}

// line is an explain.Line, or something that was done to the agent.
type line struct {
	Event string `json:"event"`
	Text  string `json:"text"`
}

// explainer adds what a witness says to the frames of one agent. It remembers what the last frame
// had, so that the next need only carry what has changed.
type explainer struct {
	*explain.Witness
	cards   []explain.Card
	summary []byte // as JSON
}

func (e *explainer) fill(f *frame) {
	cards, changed := e.Cards(explain.State{Running: f.Running, Readings: f.Readings})
	f.Cards, f.Why, f.Headline = f.Cards[:0], nil, phraseOf(e.Headline())
	if !changed && !f.Whole {
		return
	}
	for i, c := range cards {
		if f.Whole && !c.IsBlank() || !f.Whole && !c.Equal(e.cards[i]) {
			f.Cards = append(f.Cards, card{i, c.Status, phraseOf(c.Why), c.Tone, c.Faded, c.Reading, c.Watched, c.IsCause, c.Score, c.Share})
		}
	}
	s := e.Summary()
	why := summary{phrasesOf(s.Active), phraseOf(s.Result), phrasesOf(s.Idle), phrasesOf(s.States)}
	text, _ := json.Marshal(why) // it holds nothing that fails
	if f.Whole || !bytes.Equal(text, e.summary) {
		f.Why = &why
	}
	e.cards, e.summary = cards, text
}

// log adds lines to a frame's, as far as they fit. An error or an interruption may take it to twice
// the limit.
func (f *frame) log(lines []explain.Line) {
	for _, l := range lines {
		if len(f.Log) < maxLines || len(f.Log) < 2*maxLines && l.IsAlarming() {
			f.Log = append(f.Log, line{l.Event, clip(l.Text, maxValueBytes)})
		} else {
			f.Cut = true
		}
	}
}
