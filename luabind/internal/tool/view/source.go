package view

import (
	"fmt"
	"net/http"
	"strings"
)

// An excerpt has so many lines before and after the one that was asked for.
const linesBefore, linesAfter = 1, 4

type excerpt struct {
	First int      `json:"first"`
	Lines []string `json:"lines"`
}

// serveSource shows the text that the program loaded. It opens no file.
func (v *Viewer) serveSource(w http.ResponseWriter, r *http.Request) {
	line, err := number(r, "line", 1)
	file, source := r.URL.Query().Get("file"), ""
	if accepted(w, err) && v.between(w, r, func(s *session) error {
		source = s.program.Source(file)
		if source == "" {
			return fmt.Errorf("the program has loaded no file %.200q", file)
		}
		return nil
	}) {
		serveJSON(w, excerptOf(source, line))
	}
}

func linesOf(source string) []string {
	return strings.Split(strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "").Replace(source), "\n"), "\n")
}

func excerptOf(source string, line int) excerpt {
	lines := linesOf(source)
	line = min(line, len(lines))
	e := excerpt{First: max(line-linesBefore, 1)}
	for _, text := range lines[e.First-1 : min(line+linesAfter, len(lines))] {
		e.Lines = append(e.Lines, clip(text, maxLabelBytes))
	}
	return e
}
