package mod

import (
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Origin says where a function is written. It holds for as long as that file stays the same.
type Origin struct {
	File    string
	Text    uint32 // a digest of the file
	Ordinal int
}

// noteFile gives a chunk a name that no prefix changes.
func (m *Mod) noteFile(chunk *vm.Chunk, name string) {
	if m.files == nil {
		m.files, m.chunks = map[*vm.Chunk]Origin{}, map[Origin]*vm.Chunk{}
	}
	text := strings.ReplaceAll(m.Source(chunk.Name), "\r\n", "\n")
	origin := Origin{File: name, Text: digestText(text)}
	m.files[chunk], m.chunks[origin] = origin, chunk
}

// OriginOf returns where a function is written. It is not ok unless that is in a frozen mod's own files.
func (m *Mod) OriginOf(proto *vm.Proto) (Origin, bool) {
	origin, ok := m.files[proto.Chunk]
	origin.Ordinal = proto.Ordinal
	return origin, ok && m.Frozen
}

// ProtoAt finds the function that OriginOf described. It is nil if the function is gone, or was not
// compiled because nothing can make it any more.
func (m *Mod) ProtoAt(origin Origin) *vm.Proto {
	chunk := m.chunks[Origin{File: origin.File, Text: origin.Text}]
	if chunk == nil || !m.Frozen || origin.Ordinal < 1 || origin.Ordinal >= len(chunk.Protos) {
		return nil
	}
	if proto := chunk.Protos[origin.Ordinal]; proto.Code != nil {
		return proto
	}
	return nil
}
