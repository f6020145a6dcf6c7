package engine

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"

	"github.com/btlua/btlua/engine/varint"
)

// ErrFormat is wrapped by the errors for stored bytes that are damaged, foreign or too new.
var ErrFormat = varint.ErrFormat

// format frames stored bytes: a magic, a version, the body, and a CRC-32 of all that. Data is
// written in the oldest version that can hold it.
type format struct {
	magic, what string
	newest      uint64
}

func (f format) open(out []byte, version uint64) []byte {
	return varint.Append(append(out, f.magic...), version)
}

// seal ends the data that starts at out[start].
func seal(out []byte, start int) []byte {
	return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out[start:]))
}

// reader checks the frame, and returns a reader of the body.
func (f format) reader(data []byte) (r *varint.Reader, version uint64) {
	r = &varint.Reader{}
	end := len(data) - crc32.Size
	if !bytes.HasPrefix(data, []byte(f.magic)) || end <= len(f.magic) {
		r.Failf("this is not %s", f.what)
		return r, 0
	}
	r.Rest = data[len(f.magic):end]
	version = r.UpTo(math.MaxUint64)
	if version == 0 || version > f.newest {
		r.Failf("it is %s of version %d, and this release reads up to %d", f.what, version, f.newest)
	} else if binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		r.Failf("its checksum is wrong for %s of version %d: it was cut short or altered", f.what, version)
	}
	return r, version
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
