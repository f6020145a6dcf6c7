package sandbox

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

const (
	valueBytes    = 16
	functionBytes = 64
	upvalueBytes  = 56
	frameBytes    = 80
	// A string of this length is counted once, however many places hold it.
	sharedStringBytes = 256
)

// Sizer estimates the bytes that values keep alive. It counts each table once, and nothing that is frozen.
type Sizer struct {
	env      *Env
	bytes    int
	seen     map[lua.LValue]bool
	upvalues map[*lua.Upvalue]bool
	pending  []lua.LValue
}

// NewSizer returns a Sizer that has counted nothing.
func NewSizer(env *Env) *Sizer {
	return &Sizer{env: env, seen: map[lua.LValue]bool{}, upvalues: map[*lua.Upvalue]bool{}}
}

// Add counts v and all that it reaches.
func (s *Sizer) Add(v lua.LValue) {
	s.reach(v)
	for len(s.pending) > 0 {
		last := len(s.pending) - 1
		v, s.pending = s.pending[last], s.pending[:last]
		s.visit(v)
	}
}

// AddCoroutine counts a waiting coroutine's stacks and variables.
func (s *Sizer) AddCoroutine(co *Coroutine) {
	for _, f := range co.fibers {
		s.count(fiberBytes + f.extraBytes() + topFrame(f.L).depth()*frameBytes)
		s.Add(f.handler)
		for frame, level := topFrame(f.L), 0; frame.exists(); frame, level = frame.caller(), level+1+frame.tailCalls() {
			s.addFrame(f.L, level, frame.varargs())
		}
	}
}

func (s *Sizer) addFrame(L *lua.LState, level, varargs int) {
	frame, _ := L.GetStack(level)
	fn, _ := L.GetInfo("f", frame, lua.LNil)
	s.Add(fn)
	// The extra arguments lie just below the first local.
	for i := 1 - varargs; ; i++ {
		name, value := L.GetLocal(frame, i)
		if name == "" {
			return
		}
		s.Add(value)
	}
}

// Bytes returns the total so far.
func (s *Sizer) Bytes() int { return s.bytes }

func (s *Sizer) count(bytes int) { s.bytes += min(bytes, largestLimit+largestLimit/2-s.bytes) }

func (s *Sizer) reach(v lua.LValue) {
	text, isText := v.(lua.LString)
	switch {
	case isText && len(text) < sharedStringBytes:
		s.count(valueBytes + len(text))
	case (isText || holdsValues(v)) && !s.seen[v]:
		s.seen[v] = true
		s.pending = append(s.pending, v)
	}
}

func (s *Sizer) visit(v lua.LValue) {
	switch v := v.(type) {
	case lua.LString:
		s.count(len(v))
	case *lua.LTable:
		s.visitTable(v)
	case *lua.LFunction:
		s.count(functionBytes)
		for _, upvalue := range v.Upvalues {
			if !s.upvalues[upvalue] && !s.env.frozenUpvalues[upvalue] {
				s.upvalues[upvalue] = true
				s.count(upvalueBytes)
				s.reach(upvalue.Value())
			}
		}
	case holder:
		s.count(functionBytes)
		for _, held := range v.Holds() {
			s.reach(held)
		}
	}
}

func (s *Sizer) visitTable(t *lua.LTable) {
	if s.env.IsFrozen(t) {
		return
	}
	keys := keysEver(t)
	s.count(syntax.TableBytes + arrayRoom(t)*valueBytes + min(keys, 1)*syntax.HashBytes + keys*syntax.KeyBytes)
	if keys > liveKeys(t) {
		s.count(deletedKeyBytes(t))
	}
	for key, value := t.Next(lua.LNil); key != lua.LNil; key, value = t.Next(key) {
		s.reach(key)
		s.reach(value)
	}
	s.reach(Metatable(t))
	for _, handler := range forwardedHandlers(t) {
		s.count(hiddenBytes / len(forwardedEvents))
		s.reach(handler)
	}
}
