package interp

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// This file reads two fields that gopher-lua does not export: the current call, and the registers.
// It writes neither.

// frame has the layout of one call on gopher-lua's stack.
type frame struct {
	Idx        int
	Fn         *lua.LFunction
	Parent     *frame
	Pc         int
	Base       int
	LocalBase  int
	ReturnBase int
	NArgs      int
	NRet       int
	TailCall   int
}

// registry has the layout of the start of gopher-lua's registers.
type registry struct {
	array []lua.LValue
	top   int
}

var (
	frameField, knowsFrame       = stateField("currentFrame", reflect.TypeFor[frame]())
	registryField, knowsRegistry = stateField("reg", reflect.TypeFor[registry]())
	framesAreKnown               = knowsFrame && knowsRegistry
)

// stateField finds a field of a state, and reports whether what it points at starts as mirror does.
func stateField(name string, mirror reflect.Type) (index int, ok bool) {
	field, found := reflect.TypeFor[lua.LState]().FieldByName(name)
	if !found || field.Type.Kind() != reflect.Pointer || field.Type.Elem().Kind() != reflect.Struct {
		return 0, false
	}
	for _, want := range reflect.VisibleFields(mirror) {
		got, found := field.Type.Elem().FieldByName(want.Name)
		if !found || got.Offset != want.Offset || got.Type != want.Type && got.Type != field.Type {
			return 0, false
		}
	}
	return field.Index[0], true
}

func topFrame(L *lua.LState) *frame {
	return (*frame)(reflect.ValueOf(L).Elem().Field(frameField).UnsafePointer())
}

// registers returns those that are in use. One may be Go's nil.
func registers(L *lua.LState) []lua.LValue {
	r := (*registry)(reflect.ValueOf(L).Elem().Field(registryField).UnsafePointer())
	return r.array[:r.top]
}

// isLua reports whether f runs a function of a script.
func (f *frame) isLua() bool { return !f.Fn.IsG && f.Fn != resumer }

func (f *frame) instruction() uint32 { return f.Fn.Proto.Code[max(f.Pc-1, 0)] }

// operation is the lua.OP_ constant that a frame of Lua is running.
func (f *frame) operation() int {
	op, _, _, _ := syntax.Decode(f.instruction())
	return op
}

func (f *frame) isIterating() bool { return f.isLua() && f.operation() == lua.OP_TFORLOOP }

// site is where a frame of Lua stands.
func (f *frame) site() vm.Site {
	return vm.Site{Chunk: fileOf(f.Fn).chunk, Line: f.Fn.Proto.DbgSourcePositions[max(f.Pc-1, 0)]}
}
