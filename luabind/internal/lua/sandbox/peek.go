package sandbox

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// This file reads fields that gopher-lua does not export. It writes none.
var (
	tableType = reflect.TypeFor[lua.LTable]()
	stateType = reflect.TypeFor[lua.LState]()
	frameType = stateType.Field(currentFrameField).Type.Elem()

	arrayField        = fieldIndex(tableType, "array")
	keysField         = fieldIndex(tableType, "keys")
	stringsField      = fieldIndex(tableType, "strdict")
	othersField       = fieldIndex(tableType, "dict")
	currentFrameField = fieldIndex(stateType, "currentFrame")
	registersField    = fieldIndex(stateType, "reg")
	valuesField       = fieldIndex(stateType.Field(registersField).Type.Elem(), "array")
	parentField       = fieldIndex(frameType, "Parent")
	functionField     = fieldIndex(frameType, "Fn")
	pcField           = fieldIndex(frameType, "Pc")
	depthField        = fieldIndex(frameType, "Idx")
	wantedField       = fieldIndex(frameType, "NRet")
	tailCallsField    = fieldIndex(frameType, "TailCall")
	protoField        = fieldIndex(reflect.TypeFor[lua.LFunction](), "Proto")
	fileField         = fieldIndex(reflect.TypeFor[lua.FunctionProto](), "SourceName")
	linesField        = fieldIndex(reflect.TypeFor[lua.FunctionProto](), "DbgSourcePositions")
	codeField         = fieldIndex(reflect.TypeFor[lua.FunctionProto](), "Code")
)

func fieldIndex(t reflect.Type, name string) int {
	field, _ := t.FieldByName(name)
	return field.Index[0]
}

func tableField(t *lua.LTable, field int) reflect.Value {
	return reflect.ValueOf(t).Elem().Field(field)
}

// ArrayLen counts positional slots, the trailing nils of a constructor included: { a, nil } has 2.
func ArrayLen(t *lua.LTable) int { return tableField(t, arrayField).Len() }

// keysEver counts the keys outside the positional slots, deleted ones included.
func keysEver(t *lua.LTable) int { return tableField(t, keysField).Len() }

func liveKeys(t *lua.LTable) int {
	return tableField(t, stringsField).Len() + tableField(t, othersField).Len()
}

func registerCount(L *lua.LState) int {
	return reflect.ValueOf(L).Elem().Field(registersField).Elem().Field(valuesField).Len()
}

// callFrame is one call on a thread's stack.
type callFrame struct{ fields reflect.Value }

func topFrame(L *lua.LState) callFrame {
	return callFrame{reflect.ValueOf(L).Elem().Field(currentFrameField).Elem()}
}

func (f callFrame) exists() bool      { return f.fields.IsValid() }
func (f callFrame) caller() callFrame { return callFrame{f.fields.Field(parentField).Elem()} }
func (f callFrame) depth() int        { return int(f.fields.Field(depthField).Int()) + 1 }
func (f callFrame) tailCalls() int    { return int(f.fields.Field(tailCallsField).Int()) }
func (f callFrame) isLua() bool       { return f.proto().IsValid() }

// wanted is how many results the caller takes, or lua.MultRet.
func (f callFrame) wanted() int { return int(f.fields.Field(wantedField).Int()) }

func (f callFrame) proto() reflect.Value {
	return f.fields.Field(functionField).Elem().Field(protoField).Elem()
}

func (f callFrame) pc() int { return max(int(f.fields.Field(pcField).Int())-1, 0) }

// position is where a Lua frame stands.
func (f callFrame) position() Frame {
	proto := f.proto()
	return Frame{File: proto.Field(fileField).String(), Line: int(proto.Field(linesField).Index(f.pc()).Int())}
}

// operation is the lua.OP_ constant that a Lua frame is running.
func (f callFrame) operation() int {
	return syntax.Operation(uint32(f.proto().Field(codeField).Index(f.pc()).Uint()))
}

func (f callFrame) firstRegister() int { return int(f.fields.FieldByName("LocalBase").Int()) }

// varargs counts the extra arguments of a Lua frame.
func (f callFrame) varargs() int {
	proto := f.proto()
	if proto.FieldByName("IsVarArg").Uint() == 0 {
		return 0
	}
	return max(int(f.fields.FieldByName("NArgs").Int())-int(proto.FieldByName("NumParameters").Uint()), 0)
}

func arrayRoom(t *lua.LTable) int { return tableField(t, arrayField).Cap() }

// deletedKeyBytes adds up the strings that t remembers as keys but no longer holds.
func deletedKeyBytes(t *lua.LTable) int {
	keys, bytes := tableField(t, keysField), 0
	for i := range keys.Len() {
		if key := keys.Index(i).Elem(); key.Kind() == reflect.String && t.RawGetString(key.String()) == lua.LNil {
			bytes = min(bytes+key.Len(), largestLimit)
		}
	}
	return bytes
}
