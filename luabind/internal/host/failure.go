package host

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// memberError is what went wrong in the game, in a modder's words.
type memberError struct {
	text  string
	cause error
}

func (e *memberError) Error() string { return e.text }
func (e *memberError) Unwrap() error { return e.cause }

// failure names the member that err came from. It leaves nil as it is, and a limit of the meter too.
func failure(label string, err error) error {
	if err == nil || isLimit(err) {
		return err
	}
	return &memberError{label + ": " + err.Error(), err}
}

func isLimit(err error) bool {
	_, ok := err.(*vm.Error) //nolint:errorlint // A wrapped one is another agent's, passed on by the game.
	return ok
}

// Panic is the cause of the error that a panic in the game becomes.
type Panic struct {
	// Value is what was given to panic.
	Value any
	stack []uintptr
}

// Error shows the value and the Go stack. Mods never see it.
func (p *Panic) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "panic: %v", p.Value)
	for frames, more := runtime.CallersFrames(p.stack), len(p.stack) > 0; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		fmt.Fprintf(&text, "\n%s\n\t%s:%d", frame.Function, frame.File, frame.Line)
	}
	return text.String()
}

// Unwrap returns Value if it is an error.
func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

// crash must be called from the deferred function that recovered, while the stack is still there.
func crash(label string, recovered any) error {
	const keptFrames = 32
	stack := make([]uintptr, keptFrames)
	stack = stack[:runtime.Callers(0, stack)]
	isPanic := func(pc uintptr) bool { return runtime.FuncForPC(pc-1).Name() == "runtime.gopanic" }
	cause := &Panic{recovered, stack[max(0, slices.IndexFunc(stack, isPanic)):]}
	return &memberError{label + ": the game's own code failed" + panicHint(recovered), cause}
}

// panicHint is what a mod may read of a panic: no address, and none of Go's type names.
func panicHint(recovered any) string {
	switch recovered.(type) {
	case runtime.Error:
		text := fmt.Sprint(recovered)
		for _, plain := range []string{"index out of range", "slice bounds out of range", "divide by zero", "nil pointer", "nil map"} {
			if strings.Contains(text, plain) {
				return ": " + plain
			}
		}
	case string, error:
		return ": " + fmt.Sprint(recovered)
	}
	return ""
}
