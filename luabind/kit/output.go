package kit

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// ErrFailed is returned for failures that were already written to the Output, such as a script's
// errors or a failed test.
var ErrFailed = errors.New("it failed")

// UsageError is an option that makes no sense.
type UsageError string

func (e UsageError) Error() string { return string(e) }

// Output is where a tool writes. Stdout and Stderr must be set.
type Output struct {
	Stdout, Stderr io.Writer
	// Colour allows escape codes on Stdout, and Progress a line that is rewritten on Stderr.
	Colour, Progress bool
}

// Report writes an error to Stderr, with control characters escaped, and with its traceback if it
// is a script's.
func (o Output) Report(err error) {
	var faults problem.List
	var fault *problem.Error
	switch {
	case errors.As(err, &faults):
	case errors.As(err, &fault):
		faults = problem.List{fault}
	default:
		for _, line := range strings.Split(err.Error(), "\n") {
			fmt.Fprintln(o.Stderr, words.Printable(line))
		}
	}
	for _, fault := range faults {
		fmt.Fprintln(o.Stderr, words.Printable(fault.Error()))
		for i, frame := range fault.Traceback {
			if i > 0 || frame.File != fault.File || frame.Line != fault.Line {
				fmt.Fprintf(o.Stderr, "    called from %s:%d\n", words.Printable(frame.File), frame.Line)
			}
		}
	}
}

// checked runs a tool, and fails if its output could not be written. The tool need not look at each write.
func (o Output) checked(tool func(out Output) error) error {
	stdout := &stickyWriter{to: o.Stdout}
	o.Stdout = stdout
	err := tool(o)
	if stdout.err != nil && (err == nil || errors.Is(err, ErrFailed)) {
		return stdout.err
	}
	return err
}

// stickyWriter keeps the first error, and writes nothing after it.
type stickyWriter struct {
	to  io.Writer
	err error
}

func (w *stickyWriter) Write(data []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.to.Write(data)
	}
	return n, w.err
}
