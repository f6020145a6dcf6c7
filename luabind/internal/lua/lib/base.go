package lib

import (
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

var baseLibrary = library{
	{"_VERSION", value.String("Lua 5.1")},
	function("assert", baseAssert),
	function("error", baseError),
	function("getmetatable", baseGetmetatable),
	{"ipairs", vm.Ipairs},
	{"next", vm.Next},
	{"pairs", vm.Pairs},
	{"pcall", vm.Pcall},
	function("print", basePrint),
	function("rawequal", baseRawequal),
	function("rawget", baseRawget),
	function("rawset", baseRawset),
	function("select", baseSelect),
	function("setmetatable", baseSetmetatable),
	function("tonumber", baseTonumber),
	function("tostring", baseTostring),
	function("type", baseType),
	function("unpack", baseUnpack),
	{"xpcall", vm.Xpcall},
}

func baseAssert(t *vm.Thread, args vm.Args) value.Value {
	if !args.Any(1).Truthy() {
		return t.Throw(value.String(args.OptString(2, "assertion failed!")), 1)
	}
	return t.Return(args.From(1)...)
}

func baseError(t *vm.Thread, args vm.Args) value.Value {
	return t.Throw(args.Get(1), args.OptInt(2, 1))
}

func baseGetmetatable(_ *vm.Thread, args vm.Args) value.Value {
	table, ok := args.Any(1).Table()
	if !ok {
		return value.Value{}
	}
	if shown := vm.Metamethod(table.Value(), vm.EventMetatable); !shown.IsNil() {
		return shown
	}
	return table.Metatable().Value()
}

// baseSetmetatable lets a frozen table be given the metatable that it has.
func baseSetmetatable(t *vm.Thread, args vm.Args) value.Value {
	table := args.Table(1)
	meta, isTable := args.Get(2).Table()
	if meta != table.Metatable() {
		args.Writable(1)
	}
	if args.Len() < 2 || !isTable && !args.Get(2).IsNil() {
		args.Raisef(2, "nil or table expected")
	}
	if !vm.Metamethod(table.Value(), vm.EventMetatable).IsNil() {
		t.Raisef("cannot change a protected metatable")
	}
	if !table.Frozen() {
		table.SetMetatable(meta)
	}
	return table.Value()
}

// printInstructions is the price of a line, which keeps a loop from flooding the host's log.
const printInstructions = 100

func basePrint(t *vm.Thread, args vm.Args) value.Value {
	line := make([]byte, 0, textRoom)
	for i, v := range args.From(1) {
		v = t.ToString(v)
		if !isText(v) {
			t.Raisef("'tostring' must return a string to 'print'")
		}
		if i > 0 {
			line = addText(t, line, "\t")
		}
		line = addValue(t, line, v)
	}
	spendEach(t, printInstructions+len(line)/2, vm.StepsPerInstruction)
	if t.Hooks != nil {
		t.Hooks.Print(t, string(line))
	}
	return value.None()
}

func baseRawequal(t *vm.Thread, args vm.Args) value.Value {
	a, b := args.Any(1), args.Any(2)
	if a.IsLongText() {
		return value.Bool(t.Equal(a, b))
	}
	return value.Bool(a.RawEqual(b))
}

func baseRawget(t *vm.Thread, args vm.Args) value.Value {
	return t.RawGet(args.Table(1), args.Any(2))
}

func baseRawset(t *vm.Thread, args vm.Args) value.Value {
	t.RawSet(args.Table(1), args.Any(2), args.Any(3))
	return args.Get(1)
}

func baseTostring(t *vm.Thread, args vm.Args) value.Value { return t.ToString(args.Any(1)) }

var typeNames = func() (names [value.KindCell + 1]value.Value) {
	for kind := range names {
		names[kind] = value.String("userdata")
	}
	for _, sample := range []value.Value{{}, value.Bool(true), value.Int(0), value.String(""), value.NewTable(0, 0).Value(), vm.Next} {
		names[sample.Kind()] = value.String(sample.Type())
	}
	return names
}()

func baseType(_ *vm.Thread, args vm.Args) value.Value { return typeNames[args.Any(1).Kind()] }

func baseSelect(t *vm.Thread, args vm.Args) value.Value {
	count := args.Len() - 1
	if text, _ := args.Get(1).Text(); text == "#" {
		return value.Int(count)
	}
	first := args.Int(1)
	if first < 0 {
		first += count + 1
	}
	if first < 1 {
		args.Raisef(1, "index out of range")
	}
	return t.Return(args.From(first + 1)...)
}

func baseTonumber(t *vm.Thread, args vm.Args) value.Value {
	const baseSteps, digitSteps = 32, 8
	base := args.OptInt(2, 10)
	if base == 10 {
		if f, ok := t.ToNumber(args.Any(1)); ok {
			return value.Number(f)
		}
		return value.Value{}
	}
	digits := args.String(1)
	if base < 2 || base > 36 {
		args.Raisef(2, "base out of range")
	}
	t.Spend(baseSteps)
	spendEach(t, len(digits), digitSteps)
	digits = strings.ToLower(strings.Trim(digits, " \t\n\v\f\r"))
	if base == 16 {
		digits = strings.TrimPrefix(digits, "0x")
	}
	if n, err := strconv.ParseUint(digits, base, 64); err == nil {
		return value.Number(float64(n))
	}
	return value.Value{}
}

func baseUnpack(t *vm.Thread, args vm.Args) value.Value {
	table := args.Table(1)
	first, last := args.OptInt(2, 1), args.OptInt(3, table.Len())
	count := max(last-first+1, 0)
	if count > vm.MaxValues {
		t.Raisef("too many results to unpack (the most is %d)", vm.MaxValues)
	}
	t.ChargeValues(count)
	if items, dense := table.Items(); dense && count > 0 && first >= 1 && last <= len(items) {
		return t.Return(items[first-1 : last]...)
	}
	results := t.Results[:0]
	for i := first; i <= last; i++ {
		results = append(results, table.GetInt(i))
	}
	t.Results = results
	return t.Return(results...)
}
