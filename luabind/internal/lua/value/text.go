package value

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"strconv"
	"unsafe"
)

// ShortText is the length up to which a string is hashed when it is made, and compared at no charge.
const ShortText = 64

// hashSeed differs between processes, so that no script can choose keys that collide. The order
// of a table's keys does not depend on it.
var (
	hashSeed    = maphash.MakeSeed()
	hashFactor  = maphash.String(hashSeed, "") | 1
	hashSecrets = [2]uint64{maphash.String(hashSeed, "first"), maphash.String(hashSeed, "last")}
)

const hashMask = 1<<24 - 1

// String returns s as a Value, which shares its bytes. s is shorter than 4 GiB.
func String(s string) Value {
	v := Value{unsafe.Pointer(unsafe.StringData(s)), uint64(KindString) | uint64(len(s))<<32}
	switch {
	case s == "":
		v.p = unsafe.Pointer(&unitMark)
	case len(s) <= 16:
		v.n |= hashWord(s) & hashMask << 8
	case len(s) <= ShortText:
		v.n |= maphash.String(hashSeed, s) & hashMask << 8
	}
	return v
}

// hashWord hashes 1 to 16 bytes, several times as fast as package maphash. Two loads that may overlap
// cover them all, and each is hidden behind a secret before the two are multiplied.
func hashWord(s string) uint64 {
	var first, last uint64
	switch b := unsafe.Slice(unsafe.StringData(s), len(s)); {
	case len(b) >= 8:
		first, last = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[len(b)-8:])
	case len(b) >= 4:
		first, last = uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[len(b)-4:]))
	default:
		first = uint64(b[0]) | uint64(b[len(b)/2])<<8 | uint64(b[len(b)-1])<<16
	}
	high, low := bits.Mul64(first^hashSecrets[0], last^hashSecrets[1])
	return mix(high^low+uint64(len(s))) >> 40
}

// Bytes returns b as a string without copying it. Nothing may write to b afterwards.
func Bytes(b []byte) Value { return String(unsafe.String(unsafe.SliceData(b), len(b))) }

func (v Value) text() string { return unsafe.String((*byte)(v.p), int(v.n>>32)) }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return v.has(KindString) }

// Text returns v if it is a string, and "" otherwise.
func (v Value) Text() (string, bool) {
	if !v.IsString() {
		return "", false
	}
	return v.text(), true
}

// EqualText is RawEqual for a w that is known to be a string.
func (v Value) EqualText(w Value) bool {
	return v.n == w.n && (v.p == w.p || !v.IsNumber() && v.text() == w.text())
}

// NumberText prints a number as Lua 5.1 does, with "%.14g". Every NaN is "nan".
func NumberText(f float64) string { return string(AppendNumber(make([]byte, 0, 24), f)) }

// AppendNumber appends NumberText(f).
func AppendNumber(text []byte, f float64) []byte {
	switch {
	case f != 0 && math.Abs(f) < 1e14 && f == float64(int64(f)):
		return strconv.AppendInt(text, int64(f), 10)
	case math.IsNaN(f):
		return append(text, "nan"...)
	case math.IsInf(f, 1):
		return append(text, "inf"...)
	case math.IsInf(f, -1):
		return append(text, "-inf"...)
	}
	return strconv.AppendFloat(text, f, 'g', 14, 64)
}

// IsLongText reports whether v is a string of more than ShortText bytes.
func (v Value) IsLongText() bool { return v.has(KindString) && v.n>>32 > ShortText }

// TextHash is equal for equal strings, and quick. That of a long one is only its length.
func (v Value) TextHash() uint32 { return uint32(v.n>>8) + uint32(v.n>>32) }
