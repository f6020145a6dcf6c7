//go:build !windows

package console

import "os"

// EnableEscapes reports whether f is a terminal that obeys escape codes.
func EnableEscapes(f *os.File) bool { return IsTerminal(f) }
