package engine

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"

	"github.com/btlua/btlua/engine/internal/raw"
	"github.com/btlua/btlua/engine/varint"
)

// maxStructBytes bounds a custom node's struct.
const maxStructBytes = 1 << 16

// field is one number inside a custom node's struct. Stored formats hold fields, not memory, so
// they do not depend on a platform's padding, byte order or size of int.
type field struct {
	offset, size uintptr
	kind         reflect.Kind
}

// fieldsOf flattens a type that lies at offset, or says which part of it holds a pointer.
func fieldsOf(t reflect.Type, path string, offset uintptr) ([]field, error) {
	if t.Size() > maxStructBytes {
		return nil, fmt.Errorf("%s takes %d bytes, and a node may take %d", path, t.Size(), maxStructBytes)
	}
	var fields []field
	switch kind := t.Kind(); kind {
	case reflect.Struct:
		for i := range t.NumField() {
			f := t.Field(i)
			inner, err := fieldsOf(f.Type, path+"."+f.Name, offset+f.Offset)
			if err != nil {
				return nil, err
			}
			fields = append(fields, inner...)
		}
	case reflect.Array:
		inner, err := fieldsOf(t.Elem(), path+"[]", offset)
		if err != nil || inner == nil {
			return nil, err
		}
		for i := range uintptr(t.Len()) {
			for _, f := range inner {
				fields = append(fields, field{f.offset + i*t.Elem().Size(), f.size, f.kind})
			}
		}
	case reflect.Complex64, reflect.Complex128:
		half := t.Size() / 2
		fields = []field{{offset, half, kind}, {offset + half, half, kind}}
	default:
		if kind > reflect.Float64 {
			return nil, fmt.Errorf("%s is a %s, which holds a pointer; keep it in the blackboard, or store an index", path, kind)
		}
		fields = []field{{offset, t.Size(), kind}}
	}
	return fields, nil
}

// load returns the field's bits. An int is sign-extended, as its size differs between platforms.
func (f field) load(data []uint64) uint64 {
	b := raw.Bytes(data)[f.offset:]
	switch f.size {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(binary.NativeEndian.Uint16(b))
	case 4:
		if f.kind == reflect.Int {
			return uint64(int32(binary.NativeEndian.Uint32(b)))
		}
		return uint64(binary.NativeEndian.Uint32(b))
	}
	return binary.NativeEndian.Uint64(b)
}

// store writes bits, and reports whether the field can hold them.
func (f field) store(data []uint64, bits uint64) bool {
	b := raw.Bytes(data)[f.offset:]
	switch f.size {
	case 1:
		b[0] = byte(bits)
	case 2:
		binary.NativeEndian.PutUint16(b, uint16(bits&math.MaxUint16))
	case 4:
		binary.NativeEndian.PutUint32(b, uint32(bits&math.MaxUint32))
	default:
		binary.NativeEndian.PutUint64(b, bits)
	}
	return f.load(data) == bits && (f.kind != reflect.Bool || bits <= 1)
}

func (k *kind[B]) appendStruct(out []byte, data []uint64) []byte {
	for _, f := range k.fields {
		out = binary.AppendUvarint(out, f.load(data))
	}
	return out
}

func (k *kind[B]) readStruct(r *varint.Reader, data []uint64) {
	for _, f := range k.fields {
		if !f.store(data, r.UpTo(math.MaxUint64)) {
			r.Failf("a field of %s is out of range", k.name)
		}
	}
	if k.check != nil && r.Err == nil {
		if err := k.check(data); err != nil {
			r.Failf("%s: %v", k.name, err)
		}
	}
}

// shape describes the fields' types, so that a stored layout notices a changed struct.
func (k *kind[B]) shape() string {
	shape := make([]byte, len(k.fields))
	for i, f := range k.fields {
		shape[i] = byte(f.kind)
	}
	return string(shape)
}
