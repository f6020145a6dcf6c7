package core

import (
	"strings"

	"github.com/btlua/btlua/stdlib"
)

// blameUser moves the error of a standard library's leaf to the line that made the node, as that is
// the one which a modder can mend.
func (s *Site) blameUser(e *Error) {
	if file, _ := s.position(); strings.HasPrefix(file, stdlib.Prefix) && strings.HasPrefix(e.File, stdlib.Prefix) {
		e.File, e.Line, e.Traceback = s.Source.File, s.Source.Line, nil
	}
}
