package programs

// Programs are grown from templates, in which $ and a letter stand for a random piece:
//
//	N a number     S a string    C a condition   A any value    T a table      F a function
//	L a list       Y a key       I an index      P a pattern    O an object    M an operand of Magic
//	V the varargs  K a numeral   W many numerals H a small helper's result     U a vector
//	X a statement  B a block     G a function's body            Q a body that cannot wait
//	E a statement that fails, or may        m a module-level function, with its fixed arguments
//
// The letters n, s, a, t, f and u are variables of those types.
type grammar map[byte][]string

// plainLua has what Lua 5.1 defines. It keeps clear of the documented differences: negative zero,
// the length of a table with holes, the order of pairs, inexact maths, and the places where
// btlua reads a variable before a call that changes it, and Lua 5.1 after.
var plainLua = grammar{
	'N': {
		"$n", "$n", "$n", "$K", "$K", "($n + $K)", "($n - $n)", "$N + $N", "$N - $N", "($N + $N)", "($N * $N % 97)", "(id($N) % 7)",
		"($n % -3)", "($N / 4)", "(($N) / (math.abs($N) + 1))", "(-($N) + 0)", "(($n % 9) ^ 2)", "(2 ^ floor($n % 5))", "(1 - 2 * 3)",
		"($A and $N or $N)", "($C and $n or $n)", "($n or $N)", "(id($N, $L))", "select('#', $L)", "#($S)", "#bb.list", "#LIST",
		"floor($N)", "(math.ceil($N) + 0)", "math.max($N, $N)", "math.min($N, $N, $N)", "math.sqrt(math.abs($N))",
		"(math.fmod($N, 5) + 0)", "(select(2, math.modf($N)) + 0)", "(tonumber($A or '') or 0)", "('12' + $N)", "($n * '2')",
		"(($S):find($P) or 0)", "(($S):byte($I) or 0)", "string.len($S)", "(bb.list[$I] or $N)", "(LIST[$N] or $N)",
		"CONFIG.speed", "CONFIG.limits.low", "RANGE", "c.dt", "c.now", "c.args.step", "bb[CONFIG.key]",
		"clamp($N, $N, $N)", "adder($N)($N)", "(swap($N, $N))", "sum_to($n % 6)", "bump(bb, 'count')", "bump(c.mem, 'count')",
		"(find(LIST, $N) or 0)", "$H", "$H", "($O):power($N)", "($O).level", "table.maxn(bb.list)",
		"(MAGIC + $M)", "($M - MAGIC)", "(MAGIC * $M)", "($M / MAGIC)", "(MAGIC % $M)", "($M ^ MAGIC)", "(-MAGIC)",
		"(bb.n + poke(bb, 'n', $N))", "(c.mem.n - poke(c.mem, 'n', $N) + c.mem.n)", "step_of(c.args)", "step_of(args_of(c))", "memory_of(c).n",
		"ROUTE[$C and 1 or 2][2]", "STATES[$C and 'idle' or 'busy'](bb, c, $N)", "({x = $N, y = $N}).y", "({$N, $N})[2]", "select('#', $V)",
		"(function(x) return x + $n end)($N)", "fold(LIST, $N, function(x, y) return x + y + $n end)", "(even($n % 5) and 1 or 0)",
		"(n0 - (function(...) n0 = $N return 1 end)())", "(n0 * 0.5 + n0 + id($N, (function(...) n0 = n0 + 1 end)()))", "math.max(n0, (function(...) n0 = n0 + 9 return 0 end)())",
		"#(s0 .. (function(...) s0 = $S return '' end)())", "(n0 < (function(...) n0 = n0 - 1 return n0 + 0.5 end)() and 1 or 2)",
		"bit.band(whole($N), 0xff)", "(bit.bxor(whole($N), whole($N), -1) % 999)", "bit.bor(whole($n), 5)", "(bit.lshift(whole($N), $I) % 997)",
		"bit.rshift(whole($n), 28)", "bit.arshift(bit.bnot(whole($N)), 2)", "(bit.rol(whole($N), 30) % 991)", "bit.tobit(2 ^ 32 + whole($N))",
		"(math.ldexp(math.frexp($n), 2))", "table.getn(LIST)", "(tonumber('ff', 16) - $N)", "(($n % 7 + 1) % 0.75)",
	},
	'S': {
		"$s", "$s", "$s", "'a'", "'b c'", "''", "'(x1)'", "CONFIG.name", "($S .. $S):sub(1, 9)", "($s .. $n .. $S):sub(-9)",
		"($S):upper()", "string.lower($S)", "($S):sub($I, $I)", "($S):rep($I):sub(1, 9)", "($S):reverse()", "type($A)", "tostring($N)",
		"($A and $S or $S)", "string.char(97 + floor($n % 26), 32)", "table.concat(bb.list, ','):sub(1, 9)", "table.concat({$S, $N}, $s):sub(-9)",
		"(($S):gsub($P, '<%0>'):sub(1, 9))", "(($S):gsub('%a', {a = $S, b = false}):sub(1, 9))",
		"(($S):gsub('%a', function(...) $Q end, 2) and $s)", "(($S):gsub('(%a)(.?)', swap):sub(1, 9))",
		"('%5.2f|%-3d|%g|%s'):format($n % 9, $n % 9, $n % 9 / 7, $S):sub($I):sub(-9)", "('%q%x'):format($s, floor($n % 99)):sub(-9)",
		"(MAGIC .. $s .. 1)", "(1 .. $s .. MAGIC):sub(-9)", "tostring(MAGIC)", "(bb.s .. poke(bb, 's', $S)):sub(-9)", "('k' .. floor($n % 4))", "bit.tohex(whole($N))", "type(NEVER_SET)",
	},
	'C': {
		"$N < $N", "$n <= $K", "$K > $n", "$N >= $N", "$n == $n", "$S <= $S", "$S > $S", "$s == 'a'", "($A) == ($A)", "$a ~= $a", "$a == nil",
		"not ($A)", "not ($C)", "$a", "true", "false", "nil", "($C and $C)", "($C or $C)", "rawequal($A, $A)", "type($a) == 'number'",
		"MAGIC == OTHER", "MAGIC ~= $T", "MAGIC < OTHER", "MAGIC >= OTHER", "setmetatable({$N}, OnlyLess) <= setmetatable({$N}, OnlyLess)",
		"next($t) == nil", "getmetatable($T) == Magic", "not ($N < $N)", "$n ~= $N", "type($A) ~= 'table'", "$t == $t", "$f == $f", "CONFIG.speed > 9",
		"(NEVER_SET and NEVER_SET.x)", "NEVER_SET == nil", "not NEVER_SET", "_G.NEVER_SET", "(NEVER_SET or $C)",
	},
	'A': {
		"$a", "$a", "$a", "$a", "$n", "$s", "nil", "true", "false", "$K", "($N)", "($N)", "$S", "($C)", "($T)", "($F)", "($V)",
		"($A and $A)", "($A or $A)", "($A and $A or $A)", "(($A or $A) and $A)", "($C and $C or $C)", "(not $A)",
		"$t[$Y]", "$t[$Y]", "$t.x", "($T).y", "rawget($t, $Y)", "CONFIG[$Y]", "bb.missing", "getmetatable(setmetatable({}, OnlyLess))",
		"($f($L))", "($f($L))", "(($F)($L))", "($m$L))", "(($O):pass($L))", "(MAGIC($L))", "(none())", "(($S):match($P))",
		"(setmetatable({}, {__index = function(...) $Q end})[$Y])", "(setmetatable({}, {__index = $T})[$Y])",
		"(setmetatable({}, {__add = function(...) $Q end}) + $M)", "($s .. setmetatable({}, {__concat = function(...) $Q end}))",
		"(setmetatable({}, {__call = function(...) $Q end})($L))",
	},
	'Y': {"'x'", "'y'", "'z'", "1", "2", "3", "$I", "$s", "floor($n * 37 % 300)", "floor($n % 6)", "1000000", "0.5"},
	'T': {
		"$t", "$t", "$t", "{}", "{$L}", "{x = $A, y = $A}", "{y = $A, x = $A, z = $N}", "{x = $A, $L}", "{$A, y = $f($L)}", "{[id($Y)] = $A, y = $A}",
		"{$A, [2] = $A, [70] = $A; $L}", "{x = $A, x = $A}", "($A and $t or $T)", "setmetatable({$L}, Magic)", "{$W $L}", "{$W x = $A, y = $f()}",
	},
	'L': {
		"$A", "$A", "$A, $A", "$A, $L", "$f($L)", "$m$L)", "$V", "$A, $V", "id()", "none()", "swap($L)", "unpack($t, 1, 3)", "unpack(bb.list)",
		"select(2, $A, $L)", "select(-1, $A, $L)", "($S):find($P)", "($S):byte(1, 3)", "find(LIST, $N)", "count_down($n % 4, $L)", "($O):pass($L)",
		"caught(pcall($F, $L))", "caught(pcall(pcall, id, $L))", "assert($N, $L)",
	},
	'O': {"HERO", "setmetatable({}, Base)", "setmetatable({}, Heir):raise()", "setmetatable({level = $N}, $C and Base or Heir)", "Pupil:new{}", "Scholar:new{level = $N}"},
	'M': {"$n", "$s", "$K", "OTHER", "true", "$a"},
	'P': {"'a'", "'%a+'", "'(.)(.-)%s'", "'^.?'", "'[^a]*$'", "'%b()'", "'()%f[%w]'", "'(%w)%1'", "''"},
	'I': {"1", "2", "3", "0", "-1", "-2"},
	'K': {"0", "1", "1", "2", "3", "7", "010", "0x1F", "2.5", "1e2", "255", "0.1"},
	'X': {
		"$n = $N", "$n = $N", "$n = $n + 1", "$s = $S", "$a = $A", "$a = $A", "$t = $T", "$f = $F", "$a = $f($L)", "$a = $V",
		"$n, $n = $n, $n", "$n, $a, $s = $N, $A, $S", "$a, $a, $a = $L", "$a, $a = $A", "$a = $A, $L", "$a, id($t).x, $n = $a, $a, $n",
		"id($t)[id($Y)], $a, id($t).y = $L", "$t[$Y] = $A", "$t[$Y] = $N", "$t.x = $f($L)", "$t.y = $A", "$t[$s] = ($f($L))", "$t[$Y] = nil", "$t.x = nil",
		"do local z = {x = $N, y = $A} z.x = z.x + $N if $C then z.y = $A end show(z.x, z.y, z.z) if $C then $t = z end end",
		"do local z = {$N, $N} z[#z + 1] = $N table.insert(z, $N) show(table.remove(z), #z, z[$I]) end",
		"do local z = $n if $C then z = $A end show(z) z = $N show(z + 1) end",
		"do local z = $N for _ = 1, 2 do show(z) z = $C and z or $S end end",
		"do local z = 0 local function add(x) z = z + x return z end add($N) bb.later[#bb.later + 1] = function() return z end show(add($N), z) end",
		"do local z = bb z.n = $N show(z.n, bb.n) end", "do local z = c.mem z.a = $A show(c.mem.a) end", "poke($C and bb or c.mem, 'a', $A)",
		"do local z = {} local y = setmetatable({}, z) show(y.x) z.__index = $T show(y.x) z.__index = nil show(y.x) end",
		"do local z = $O show(z:power(1)) if z ~= HERO then z.power = id end show(z:power(2)) end",
		"t0.x = (function(...) t0 = $T return $A end)()", "show(t0[(function(...) t0 = $T return $Y end)()])", "f0((function(...) f0 = $F return $L end)())",
		"rawset($t, $Y, $A)", "setmetatable({}, {__newindex = $T})[$Y] = $A", "setmetatable({}, {__newindex = function(...) $Q end}).x = $A",
		"setmetatable($t, $C and Magic or nil)",
		"show($L)", "show($L)", "show($N, $A)", "show($n, $s, $a, $a)", "dump($T)", "$f($L)", "$m$L)", "bb.later[#bb.later + 1] = $F",
		"if $A then$B end", "if $C then$B else$B end", "if $C and $A or $C then$B elseif not $A then$B else$B end", "do$B end",
		"show(caught(pcall(function(...) $G end, $L)))", "show(caught(pcall(function() $E end)))", "show(caught(pcall(function() $E end)))",
		"show(xpcall(function(...) $G end, function(e) return select(2, caught(false, e)) end))",
		"show(xpcall(function() $E end, function(e) caught(false, e) return $n, 1 end))",
		"table.insert(bb.list, $n % 10)", "table.insert(bb.list, 1, $K)", "bb.list[#bb.list + 1] = $K", "bb.list[#bb.list] = nil",
		"show(table.remove(bb.list, 1))", "show(table.remove(bb.list))", "table.sort(bb.list)",
		"do local z = {$N, $N, $N} table.sort(z, function(x, y) return x > y end) show(unpack(z)) end",
		"do local z = $t for k in next, z do z[k] = nil end dump(z) end",
		"do local z, count = $t, 0 for k, v in pairs(z) do count = count + 1 if type(v) == 'number' then z[k] = nil end end show(count) end",
		"do local z = $t for i = $I, floor($n % 40), 1 + floor($n % 3) do rawset(z, i, i % 7 > 0 and i or nil) end end",
		"do local z = $t for i = 1, floor($n % 30) do rawset(z, 'k' .. i, i) rawset(z, 'k' .. i - 9, nil) end end",
		"do local z = $t for i = floor($n % 20), 1, -1 do rawset(z, i, $a) end end",
	},
	'E': {
		"error($S .. ' was raised here')", "error($T)", "error()", "error('raised without place', 0)", "error($C)", "blame('blamed on caller')",
		"assert($A, 'assertion did fail')", "assert($A)", "show($a + $N)", "show($N * $a)", "show(-$a + 0)", "show($a .. $S)", "show($S .. $a)",
		"show($a < $n)", "show($s >= $a)", "show(#$n)", "show(($a).x.y)", "$n.x = $A", "bb.missing.x = $A", "$t[nil] = $A", "id({})[0 / 0] = 1",
		"$n($L)", "bb.missing($L)", "HERO:missing($L)", "CONFIG.limits.missing($L)", "$s:missing()", "show(floor($a))", "show(string.rep($t, 2))",
		"for _ = 1, $t do end", "for _ in $n do end", "for _ in ipairs($n) do end", "setmetatable(setmetatable({}, OnlyLess), {})",
		"table.concat({$t})", "table.sort({1, 'a', 2}, function(x, y) return x < y end)", "show(adder($a)(1))", "show(clamp($n, $t, 1))", "show(string.format('%d', $t))",
	},
}

// waits adds the ways in which a task waits in the middle of something.
var waits = grammar{
	'N': {"(pause(c, $N))", "(pause(c, $N))", "(c:yield() or $N)", "(c:wait($n % 2 >= 1 and 2 or 0) or $n)", "descend(c, $n % 3)", "(n0 + (function(...) n0 = $N return pause(c, 1) end)())"},
	'S': {"(pause(c, $S))", "(c:yield() or $s)"},
	'C': {"(pause(c, $C))", "(c:yield())"},
	'A': {"(pause(c, $L))", "(pause(c, $L))", "(c:yield())"},
	'U': {"(pause(c, $U))", "(c:yield() or $u)"},
	'T': {"(pause(c, $T))", "{$A, c:yield()}"},
	'L': {"pause(c, $L)", "pause(c, $L)", "c:yield()", "pcall(c.yield, c)", "pcall(pause, c, $L)"},
	'X': {"c:yield()", "c:yield()", "c:yield()", "c:wait(1)", "c:wait(2)", "pause(c)", "if $C then c:yield() end"},
	'E': {"c:yield() $E", "c:yield() $E", "error((pause(c, $T)))"},
}

// extensions adds what only btlua has or defines, so programs with it are not compared with lua5.1.
var extensions = grammar{
	'N': {
		"(-($N))", "($N * $N)", "($N / $N)", "($N % $N)", "(($N) ^ ($N))", "math.random(3)", "math.random()", "math.sin($N)", "math.exp($n % 9)",
		"math.atan2($N, $N)", "#$t", "#setmetatable({}, {__len = function() return $n end})", "$U.x", "$U:length()", "$U:distance($U)", "$U:dot($U)",
		"c.agent.health", "c.agent:hurt($n % 5)", "game.half($N)", "c.id", "#c.agent:trail()",
	},
	'U': {
		"bt.vec($N, $N)", "bt.vec(1, 2, 3)", "c.agent.position", "$u", "$u", "$u", "($C and $u or $U)", "(id($U))", "poke(bb, 'u', $U)", "({$U})[1]", "($U + $U)", "($U - $U)", "($U * ($N))", "($U / ($N))",
		"(-$U)", "$U:normalized()", "$U:lerp($U, $N)", "$U:clamped(2)", "$U:cross($U)",
	},
	'A': {"$U", "$U", "bt.RUNNING", "c.agent", "(0 / 0)", "c.mem[$S]", "bb['key ' .. $s]", "(next($t))", "c.agent:trail()[$I]"},
	'C': {"$U == $U", "c.agent == $a"},
	'L': {"unpack($t)", "c.agent:split($N)", "next($t)"},
	'X': {
		"$u = $U", "$u = $U", "$u, $u = $u, $u", "$a = $u", "show($u, $U, $u)", "$t.x = $u", "for _ = 1, 150 do $u = $u + bt.vec(1) end",
		"do local z = $u bb.later[#bb.later + 1] = function() return z end end", "poke(c.mem, 'u', $U)",
		"c.agent.health = $n % 50", "c.mem['key ' .. $s] = $A", "bb['key ' .. $s] = $A", "for k, v in pairs($T) do show(k, v) end",
		"for _, z in ipairs(c.agent:trail()) do c.agent:hurt(1) show(z, c.agent:trail()[1], $A) end",
		"do local z = c.agent:trail() c.agent:hurt(1)$B show(#z, z[1], c.agent:trail()[1]) end",
		"do local z = c.agent:trail() bb.later[#bb.later + 1] = function() return z[1] end end",
		"table.insert($t, $A)", "show(table.remove($t))", "print($A, $L)", "do local z = $C and c.mem or $t z.x = $N end",
	},
	'E': append([]string{
		"show($U + $n)", "c.agent:hurt($a)", "c.agent.missing = 1", "show(undefined_name + 1)", "$U.x = 1", "math.random($a)",
		"c.dt = 1", "error($u)",
	}, frozenWrites...),
}

// frozenWrites fail because they would change the mod.
var frozenWrites = []string{"LIST[1] = 9", "RANGE = 9", "table.insert(LIST, 9)", "HERO:raise()", "c.args.step = 9"}

// ends has a production for each letter that ends the recursion.
var ends = map[byte]string{
	'N': "$n", 'S': "$s", 'C': "$a", 'A': "$a", 'Y': "2", 'T': "$t", 'L': "$a", 'O': "HERO", 'U': "$u",
}

// helperBodies are those of small module-level functions of two numbers, which a compiler may inline.
var helperBodies = []string{
	"return x + y", "return x < y and x or y", "if x > y then return x - y end return y", "local z = x * 2 x = y return z + x",
	"x, y = y, x return x - y, x", "for i = 1, 3 do if i > x then return i end y = y + i end return y", "return (swap(x, y))",
	"local function f() x = x + 1 return x end f() return f() + y", "while x > 9 and x < 999 do x = x / 2 end return x",
}
