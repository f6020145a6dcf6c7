package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/engine/varint"
)

// maxFrame is the most bytes in one frame: one agent, or one step of a recording.
const maxFrame = 64 << 20

// ErrCut is the error for data that ends inside a frame.
var ErrCut = Errorf("it is cut short")

// Errorf makes an error that wraps engine.ErrFormat.
func Errorf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", engine.ErrFormat, fmt.Sprintf(format, args...))
}

// Format is a kind of file: its magic, its version, then frames.
type Format struct {
	Magic   string
	What    string // completes "this is not ..."
	Version uint64
}

// Header returns the bytes that a file starts with.
func (f Format) Header() []byte { return binary.AppendUvarint([]byte(f.Magic), f.Version) }

// Open checks the header, and returns the frames that follow.
func (f Format) Open(from io.Reader) (*Stream, error) {
	r := bufio.NewReaderSize(from, 512)
	magic := make([]byte, len(f.Magic))
	if _, err := io.ReadFull(r, magic); err != nil && !isEnd(err) {
		return nil, err
	}
	version, err := binary.ReadUvarint(r)
	switch {
	case string(magic) != f.Magic || err != nil || version == 0:
		return nil, Errorf("this is not %s", f.What)
	case version > f.Version:
		return nil, Errorf("it is %s of version %d, and this release reads up to %d; use a newer btlua", f.What, version, f.Version)
	}
	return &Stream{Version: version, from: r}, nil
}

// Stream is the frames of a file.
type Stream struct {
	Version uint64

	from   *bufio.Reader
	buffer []byte
	frame  Reader
}

// End returns an error unless all frames were read.
func (s *Stream) End() error {
	if _, err := s.from.Peek(1); !errors.Is(err, io.EOF) {
		return Errorf("it goes on after its end")
	}
	return nil
}

func isEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// AppendFrame appends the length of body, body, and its CRC-32.
func AppendFrame(out, body []byte) ([]byte, error) {
	if len(body) > maxFrame {
		return out, fmt.Errorf("it would take %d bytes, and the limit is %d", len(body), maxFrame)
	}
	out = append(binary.AppendUvarint(out, uint64(len(body))), body...)
	return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(body)), nil
}

// Next returns a reader of the next frame's body, which is valid until the next call. Its error is io.EOF
// if there is none.
func (s *Stream) Next() (*Reader, error) {
	r := s.from
	if _, err := r.Peek(1); err != nil {
		return nil, err
	}
	length, err := binary.ReadUvarint(r)
	if isEnd(err) {
		return nil, ErrCut
	}
	if err != nil || length > maxFrame {
		return nil, Errorf("a part of it claims to be over the limit of %d bytes", maxFrame)
	}
	if err := s.fill(int(length) + crc32.Size); isEnd(err) {
		return nil, ErrCut
	} else if err != nil {
		return nil, err
	}
	body, sum := s.buffer[:length], s.buffer[length:]
	if binary.LittleEndian.Uint32(sum) != crc32.ChecksumIEEE(body) {
		return nil, Errorf("its checksum is wrong: it was altered")
	}
	s.frame = Reader{varint.Reader{Rest: body}}
	return &s.frame, nil
}

// fill reads size bytes into the buffer, which grows with what is really there.
func (s *Stream) fill(size int) error {
	const firstPiece = 4096
	for s.buffer = s.buffer[:0]; len(s.buffer) < size; {
		read := len(s.buffer)
		piece := min(size-read, max(read, firstPiece))
		s.buffer = slices.Grow(s.buffer, piece)[:read+piece]
		if _, err := io.ReadFull(s.from, s.buffer[read:]); err != nil {
			return err
		}
	}
	return nil
}

// Writer builds a frame's body.
type Writer struct{ Bytes []byte }

// Uint writes varints.
func (w *Writer) Uint(values ...uint64) { w.Bytes = varint.Append(w.Bytes, values...) }

// Int writes numbers that are not negative.
func (w *Writer) Int(values ...int) {
	for _, v := range values {
		w.Uint(uint64(v))
	}
}

// Bool writes 0 or 1.
func (w *Writer) Bool(b bool) {
	if b {
		w.Uint(1)
	} else {
		w.Uint(0)
	}
}

// Float writes eight bytes. Every NaN is written alike, as platforms make different ones.
func (w *Writer) Float(f float64) {
	if math.IsNaN(f) {
		f = math.NaN()
	}
	w.Bytes = binary.LittleEndian.AppendUint64(w.Bytes, math.Float64bits(f))
}

// Text writes a length and bytes.
func (w *Writer) Text(s string) { w.Bytes = varint.AppendText(w.Bytes, s) }

// Reader reads a frame's body, and adds the kinds of field that only the binding stores.
type Reader struct{ varint.Reader }

// Fail notes any error, unless there is one already.
func (r *Reader) Fail(err error) {
	if r.Err == nil {
		r.Rest, r.Err = nil, err
	}
}

// Uint reads a varint.
func (r *Reader) Uint() uint64 { return r.UpTo(math.MaxUint64) }

// Int reads a number from 0 to most.
func (r *Reader) Int(most int) int { return int(r.UpTo(uint64(max(most, 0)))) }

// Each reads a count, and calls item that often or until there is an error.
func (r *Reader) Each(item func()) {
	for n := r.Count(); n > 0 && r.Err == nil; n-- {
		item()
	}
}

// Bool reads what Writer.Bool wrote.
func (r *Reader) Bool() bool { return r.Int(1) == 1 }

// Float reads what Writer.Float wrote.
func (r *Reader) Float() float64 {
	if b := r.take(8); b != nil {
		return math.Float64frombits(binary.LittleEndian.Uint64(b))
	}
	return 0
}

// Bytes is Text without the copy.
func (r *Reader) Bytes() []byte { return r.take(r.Count()) }

func (r *Reader) take(n int) []byte {
	if n > len(r.Rest) {
		r.Failf("a part of it ends too early")
		return nil
	}
	b := r.Rest[:n]
	r.Rest = r.Rest[n:]
	return b
}
