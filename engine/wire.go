package engine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"time"
)

// ErrFormat is wrapped by the errors for stored bytes that are damaged, foreign or too new.
var ErrFormat = errors.New("unreadable data")

// format frames stored bytes: a magic, a version, the body, and a CRC-32 of all that.
type format struct {
	magic, what string
	version     uint64
}

func (f format) open(out []byte) []byte {
	return binary.AppendUvarint(append(out, f.magic...), f.version)
}

// seal ends the data that starts at out[start].
func seal(out []byte, start int) []byte {
	return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out[start:]))
}

func (f format) reader(data []byte) *reader {
	r := &reader{}
	end := len(data) - crc32.Size
	if !bytes.HasPrefix(data, []byte(f.magic)) || end <= len(f.magic) {
		r.fail("this is not %s", f.what)
		return r
	}
	r.rest = data[len(f.magic):end]
	if version := r.uint(); version == 0 || version > f.version {
		r.fail("it is %s of version %d, and this release reads up to %d", f.what, version, f.version)
	} else if binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		r.fail("its checksum is wrong: it was cut short or altered")
	}
	return r
}

// reader keeps its first error, and returns zeroes from then on.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.rest, r.err = nil, fmt.Errorf("%w: %s", ErrFormat, fmt.Sprintf(format, args...))
	}
}

func (r *reader) uint() uint64 {
	v, n := binary.Uvarint(r.rest)
	if n <= 0 {
		r.fail("it ends too early")
		return 0
	}
	r.rest = r.rest[n:]
	return v
}

func (r *reader) upTo(most uint64) uint64 {
	v := r.uint()
	if v > most {
		r.fail("a number in it is out of range")
		return 0
	}
	return v
}

// count reads the length of a list whose items take at least a byte each.
func (r *reader) count() int { return int(r.upTo(uint64(max(0, len(r.rest)-1)))) }

func (r *reader) time() time.Duration { return time.Duration(r.upTo(math.MaxInt64)) }

func (r *reader) string() string {
	n := r.count()
	if n > len(r.rest) {
		r.fail("it ends too early")
		return ""
	}
	s := string(r.rest[:n])
	r.rest = r.rest[n:]
	return s
}

func (r *reader) finish() error {
	if len(r.rest) > 0 {
		r.fail("it goes on after its end")
	}
	return r.err
}

func appendUints(out []byte, values ...uint64) []byte {
	for _, v := range values {
		out = binary.AppendUvarint(out, v)
	}
	return out
}

func appendString(out []byte, s string) []byte { return append(appendUints(out, uint64(len(s))), s...) }

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
