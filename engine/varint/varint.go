// Package varint reads and writes the numbers and strings that btlua's stored formats are made of.
// The engine and the Lua binding share it; a game has no need to import it.
package varint

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// ErrFormat is engine.ErrFormat.
var ErrFormat = errors.New("unreadable data")

// Append appends each value as an unsigned varint.
func Append(out []byte, values ...uint64) []byte {
	for _, v := range values {
		out = binary.AppendUvarint(out, v)
	}
	return out
}

// AppendText appends the length of s, then its bytes.
func AppendText(out []byte, s string) []byte { return append(Append(out, uint64(len(s))), s...) }

// Reader consumes Rest. It keeps its first error, and returns zeroes from then on.
type Reader struct {
	Rest []byte
	Err  error
}

// Failf notes an error that wraps ErrFormat, unless there is one already.
func (r *Reader) Failf(format string, args ...any) {
	if r.Err == nil {
		r.Rest, r.Err = nil, fmt.Errorf("%w: %s", ErrFormat, fmt.Sprintf(format, args...))
	}
}

// UpTo reads a number from 0 to most.
func (r *Reader) UpTo(most uint64) uint64 {
	v, n := binary.Uvarint(r.Rest)
	switch {
	case n <= 0:
		r.Failf("a part of it ends too early")
	case v > most:
		r.Failf("a number in it is out of range")
	default:
		r.Rest = r.Rest[n:]
		return v
	}
	return 0
}

// Count reads the length of a list whose items take at least a byte each.
func (r *Reader) Count() int {
	n := int(r.UpTo(uint64(len(r.Rest))))
	if n > len(r.Rest) {
		r.Failf("a part of it ends too early")
		return 0
	}
	return n
}

// Text reads what AppendText wrote.
func (r *Reader) Text() string {
	n := r.Count()
	s := string(r.Rest[:n])
	r.Rest = r.Rest[n:]
	return s
}

// Finish returns the first error, or one if bytes are left over.
func (r *Reader) Finish() error {
	if len(r.Rest) > 0 {
		r.Failf("a part of it goes on after its end")
	}
	return r.Err
}
