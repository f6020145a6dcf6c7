package survey_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/btlua/btlua/luabind/internal/lua/interp"
	"github.com/btlua/btlua/luabind/internal/lua/lib"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/survey"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// surveyed surveys the function that source returns, with its second result as c.args.
func surveyed(t *testing.T, source string) survey.Report {
	t.Helper()
	chunk, err := interp.Compile("leaf.lua", []byte(source), vm.Limits{}.WithDefaults())
	if err != nil {
		t.Fatal(err)
	}
	env := lib.NewEnv()
	thread := vm.NewThread(vm.Limits{}, env, nil)
	thread.BeginLoad()
	results, err := thread.Protect(chunk.Load(env))
	if err != nil {
		t.Fatal(err)
	}
	fn, args := results[0], append(results[1:], value.Value{})[0]
	env.Freeze(vm.Root{Name: "leaf", Value: fn}, vm.Root{Name: "args", Value: args})
	return survey.New(true, tree.Sample).Leaf(fn, args)
}

// summary writes the parts of a report that are not empty.
func summary(r survey.Report) string {
	var parts []string
	add := func(label string, uses []survey.Use, extra bool, names ...string) {
		for _, use := range uses {
			names = append(names, use.Name)
		}
		if extra {
			names = append(names, "*")
		}
		if len(names) > 0 {
			parts = append(parts, label+"="+strings.Join(names, ","))
		}
	}
	add("reads", r.Reads, r.ReadsAny)
	add("writes", r.Writes, r.WritesAny)
	add("mem", nil, r.MemEscapes, r.Mem...)
	add("events", r.Events, false)
	add("services", r.Services, false)
	add("members", r.Members, false)
	add("randoms", r.Randoms, false)
	add("frozen", r.FrozenWrites, false)
	add("undefined", r.UndefinedGlobals, false)
	add("assigns", r.MemberWrites, false)
	add("context", r.Context, false)
	for _, field := range r.Missing {
		add("missing", []survey.Use{field.Use}, false)
	}
	add("test", nil, r.LooksLikeTest)
	return strings.Join(parts, " ")
}

func TestASurveyReportsWhatTheSourceShows(t *testing.T) {
	for _, c := range []struct{ before, body, want string }{
		{"", "if jit and not love then bb.a = type(unpacker) end bb.b = ngx", "writes=b undefined=ngx"},
		{"local A = {} function A:new() self.__index = self end", "A:new()", ""},
		{"local CONFIG = { on = true }", "CONFIG.on = true; rawset(CONFIG, 'on', true); CONFIG.off = false", "frozen=off"},
		{"", "bb.x = bb.y + 1", "reads=y writes=x"},
		{"", "local b, m = bb, c.mem; b.x = m.n; m.k = 1", "writes=x mem=k,n"},
		{"local function add(t, k) t[k] = t[k] + 1 end", "add(bb, 'a'); add(c.mem, 'b')", "reads=a writes=a mem=b"},
		{"local function mem(c) return c.mem end", "mem(c).n = 1", "mem=n"},
		{"local name = 'door'", "bb[name .. '_open'] = true", "writes=door_open"},
		{"", "bb[c.args.key] = 1", "writes=chosen"},
		{"local DEBUG = false", "if DEBUG then bb.a = 1 else bb.b = 1 end", "writes=b"},
		{"local DEBUG = false", "if not DEBUG then return end bb.a = 1", ""},
		{"local KEYS = { 'a', 'b', 'c' }", "for _, k in ipairs(KEYS) do if k ~= 'b' then bb[k] = nil end end", "writes=a,c"},
		{"local S = { a = function(bb) bb.a = 1 end, b = function(_, c) c.mem.b = 1 end }", "S[bb.s](bb, c)", "reads=s writes=a mem=b"},
		{"local C = {} C.__index = C function C:hit(bb) bb[self.key] = 1 end local o = setmetatable({ key = 'hp' }, C)", "o:hit(bb)", "writes=hp"},
		{"local function set(bb, key) key = key or 'd'; bb[key] = 1 end", "set(bb)", "writes=d"},
		{"local function pass(f, ...) return f(...) end", "pass(function(b) b.x = 1 end, bb)", "writes=x"},
		{"", "pcall(function() c.mem.n = bb.n end)", "reads=n mem=n"},
		{"", "table.sort(bb.list, function() return c.mem.up end)", "reads=list mem=up"},
		{"", "c.mem[bb.up and 'a' or 'b'] = 1", "reads=up mem=a,b"},
		{"", "bb[bb.key] = 1", "reads=key writes=*"},
		{"", "for k in pairs(bb) do print(k) end", "reads=*"},
		{"", "bb.f(bb)", "reads=f,* writes=*"},
		{"", "c:wait(1); c:wait_for('noise'); c:request('move', c.agent.home); c.agent:wave()", "events=noise services=move members=home,wave context=wait,wait_for,request"},
		{"", "c.agent.hp = c.nwo", "mem=* members=hp assigns=hp context=nwo"},
		{"local T = {}", "T.f(); if T.g then T.g() end; local x = T.h", "missing=f"},
		{"unset = nil", "bb.x = unset", "writes=x"},
		{"local random = math.random", "return random() < 0.5", "randoms=math.random"},
		{"local n, T = 0, {}", "n = n + 1; T.x = 1; table.insert(T, 1); g = 2", "frozen=n,x,table.insert,g"},
		{"", "local t = {} t.x = missing", "undefined=missing"},
		{"", "return bb.hp < 3 and not bb.safe", "reads=hp,safe test=*"},
		{"", "return c.agent.alive", "members=alive test=*"},
		{"", "return bb.ok and 1 or 2", "reads=ok"},
		{"", "print(1) return bb.ok", "reads=ok"},
	} {
		got := summary(surveyed(t, c.before+" return function(bb, c) "+c.body+" end, { key = 'chosen' }"))
		if got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.body, got, c.want)
		}
	}
}

func TestMemEscapesWhereTheSurveyCannotFollowIt(t *testing.T) {
	for _, body := range []string{
		"function bb.t:m() c.mem[self] = 1 end", "c:other()", "(function(...) bb.m = ... end)(c.mem)", "(function(...) return arg[1].x end)(c.mem)",
		"bb.m = c.mem", "bb.c = c", "local t = { c.mem }", "c.mem[bb.k] = 1", "c.mem[1] = 1", "return c.mem",
		"local m if bb.x then m = c.mem end", "for k in pairs(c.mem) do end", "print(#c.mem)", "bb.f(c)",
		"local x = c[bb.k]", "bb.t[c.mem] = 1", "local x = bb.t + c.mem", "local x = bb.t == c.mem", "bb.o:m(c.mem)",
		"bb.f = function() return c.mem end", "c.mem.self = c.mem", "for _ in bb.f, c.mem do end",
		"local function f(k) c.mem[k] = 1; if k == 'a' then f(bb.k) end end f('a')",
		"local function pick() for _, k in ipairs(c.args) do if bb.x then return function() c.mem[k] = 1 end end end end pick()()",
	} {
		r := surveyed(t, "return function(bb, c) "+body+" end, { 'a', 1, 'b' }")
		if !r.MemEscapes {
			t.Errorf("%s: got %s", body, summary(r))
		}
	}
}

func TestALargeTableOfKeysCountsAsAnyKey(t *testing.T) {
	r := surveyed(t, "local K = {} for i = 1, 100 do K[i] = 'k' .. i end return function(bb, c) for _, k in ipairs(K) do bb[k] = c.mem[k] end end")
	if got, want := summary(r), "writes=* mem=*"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAUseHasTheLineOfItsFirstAppearance(t *testing.T) {
	r := surveyed(t, "local function f(bb)\n bb.x = 1\nend\nreturn function(bb)\n f(bb)\n bb.x = 2\nend")
	if want := (survey.Use{Name: "x", File: "leaf.lua", Line: 2}); len(r.Writes) != 1 || r.Writes[0] != want {
		t.Errorf("got %v, want %v", r.Writes, want)
	}
}

func TestHelpersThatMultiplyEndInAReportOfAnything(t *testing.T) {
	source := "local function f0(bb) return bb.x end\n"
	for i := range 30 {
		source += fmt.Sprintf("local function f%d(bb) return f%d(bb) + f%[2]d(bb) end\n", i+1, i)
	}
	if got, want := summary(surveyed(t, source+"return f30")), "reads=x,* writes=* mem=*"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
