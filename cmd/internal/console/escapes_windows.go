package console

import (
	"os"

	"golang.org/x/sys/windows"
)

// EnableEscapes reports whether f is a terminal that obeys escape codes. A Windows console must be asked to.
func EnableEscapes(f *os.File) bool {
	const wanted = windows.ENABLE_PROCESSED_OUTPUT | windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING
	var mode uint32
	handle := windows.Handle(f.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil && windows.SetConsoleMode(handle, mode|wanted) == nil
}
