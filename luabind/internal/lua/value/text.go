package value

import (
	"hash/maphash"
	"math"
	"strconv"
	"unsafe"
)

// ShortText is the length up to which a string is hashed when it is made, and compared at no charge.
const ShortText = 64

// hashSeed differs between processes, so that no script can choose keys that collide. The order
// of a table's keys does not depend on it.
var (
	hashSeed   = maphash.MakeSeed()
	hashFactor = maphash.String(hashSeed, "") | 1
)

const hashMask = 1<<24 - 1

// String returns s as a Value, which shares its bytes. s is shorter than 4 GiB.
func String(s string) Value {
	v := Value{unsafe.Pointer(unsafe.StringData(s)), uint64(KindString) | uint64(len(s))<<32}
	switch {
	case s == "":
		v.p = unsafe.Pointer(&unitMark)
	case len(s) <= ShortText:
		v.n |= maphash.String(hashSeed, s) & hashMask << 8
	}
	return v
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
