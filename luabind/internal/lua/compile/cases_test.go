package compile_test

// pure lists leaves that run without allocating. Each line is one body.
const pure = `
bb.n = bb.n + 1; bb.m = bb.n - 2; bb.out = bb.n * bb.m / 3 % 5 ^ 2
c.mem.t = (c.mem.t or 0) + 1; if c.mem.t >= 2 then return bt.SUCCESS end return bt.RUNNING
local b, m = bb, c.mem; m.k = b.n; b.out = m.k; return bt.RUNNING
bb.out = bump(bb, "n") * 10 + bump(c.mem, "n"); return bt.RUNNING
bb.out = bb.n + bump(bb, "n") + bb.n
bb[CONFIG.key] = CONFIG.speed * 2 + CONFIG.limits.high + c.args.step
bb.out = floor(c.now / c.dt) + c.id
bb.n, bb.m = bb.m, bb.n
local a, b = bb.n, bb.m; if bb.yes then a, b = b, a end bb.out = a * 10 + b
local a, b, d = two(bb.n, bb.m); bb.out, bb.m, bb.n = a, b, d
local a, b, d, e = some(bb.n % 3); bb.out, bb.m, bb.x, bb.y = a, b, d, e; bb.n = bb.n + 1
bb.out = (some(bb.n % 3)); bb.n = bb.n + 1
bb.out = math.max(-1, some(bb.n % 2 + 1), 0) + math.min(bb.n, bb.m) + math.abs(bb.m) + math.sqrt(bb.n)
bb.out = clamp(bb.n, 0, 4) + clamp(7, bb.m, 5); bb.n = bb.n + 1
bb.out, bb.m = find(LIST, bb.n); bb.n = bb.n + 1
bb.out = select("#", same(bb.n, nil, nil)) + select(2, bb.n, bb.m)
bb.out = bb.no or bb.missing or bb.n and bb.m; bb.x = bb.no and 1; bb.y = not bb.missing
bb.out = bb.s == "idle" and "busy" or "idle"; bb.s = bb.out
bb.out = NAN; bb.x = bb.out == bb.out; bb.y = bb.out >= 1; if bb.out <= 1 then bb.n = 0 end
bb.x = -bb.zero; bb.y = bb.x * 1; bb.out = bb.x - 0; bb.n = bb.x + -ZERO; bb.m = 1 / bb.x
bb.out = bb.zero / -1; bb.x = math.ceil(bb.zero - 0.5); bb.y = bb.x ^ 3; for i = bb.x, 0 do bb.m = i end
bb.v = bb.v + bt.vec(bb.n, 1) * 2 - CONFIG.home / 4; bb.out = 2 * -bb.v
bb.out = bb.v.x + bb.v.y + bb.v.z + CONFIG.home.y + bb.v:length() + bb.v:length_squared() + bb.v:dot(bb.v)
bb.out = bb.v:normalized():cross(CONFIG.home):clamped(0.5):lerp(bb.v, 0.25); bb.x = bb.v:distance(bb.out)
bb.out = bb.v == bt.vec(3, 4); bb.x = bb.v ~= bb.v * 2
local sum = 0; for i = 1, bb.n * 9, 2 do sum = sum + i end bb.out = sum
local sum = 0; for i = 0.3, 0.1, -0.1 do sum = sum + i; i = 0 end bb.out = sum
for i = 1, 3 do for j = 1, bb.n do if j == i then break end bb.m = bb.m + j end if i == bb.n then break end end
local i = 0; while true do i = i + 1; if i > bb.n then bb.out = i return bt.FAILURE end end
local i = 0; repeat local done = i >= bb.n; i = i + 1 until done; bb.out = i
for _, key in ipairs(KEYS) do bb[key] = (bb[key] or 0) + 1 end
local sum = 0; for i, stop in ipairs(ROUTE) do sum = sum + i * stop.at.x + stop.pause end bb.out = sum
local last; for k, v in pairs(LONG) do last = k; bb.n = bb.n + v end bb.out = last
for k, v in pairs(CONFIG.limits) do bb.out = k; bb.n = bb.n * v end
bb.out = ROUTE[bb.n % #ROUTE + 1].at; bb.x = LIST[bb.m]; bb.y = CONFIG[bb.yes]; bb.n = bb.n + CONFIG[bb.zero + 2.5]
bb.out = SWORD:reaches(bb.n); SWORD:hit(bb); bb.n = bb.n + 1
local state = STATES[bb.s]; if state then bb.out, bb.x = state(bb, c) end return bt.RUNNING
bb.out = (STATES[bb.s] or STATES.idle)(bb, c)
c.mem[bb.yes and "a" or "b"] = 1; bb.out = c.mem[bb.no and "b" or "a"]
bb.out = type(bb.v); bb.x = type(bb.missing); bb.y = type(bb.s) == "string"; assert(bb.yes, "no")
bb.out = math.random() + math.random(6) + math.random(-2, bb.n)
c.agent.health = c.agent.health - 1; bb.out = c.agent.position.x + c.agent.health
c.agent:hurt(bb.n * 2); bb.out = math.max(0, c.agent:hurt(clamp(bb.n, 0, 1))); bb.x = world.half(bb.n)
`

// mixed lists leaves that allocate, meet unusual operands or end in an error.
const mixed = `
local a, b, n = bb.v, bb.v * 2, bb.n; bb.out = a:distance(b) + b:distance(same(a)); bb.x = { a:distance(same(b, 1)) }; bb.y = a:distance(n)
local state = STATES[bb.s] or same; bb.out = state(bb, c, 1); local o = bb.yes and SWORD or bb.t; o:hit(bb); o.hit(bb.t, bb)
bb.out = adder(bb.n)(bb.m)
local total = 0; local function add(n) total = total + n end add(bb.n) add(bb.m) bb.out = total
local x = bb.n; local f = adder(x); if bb.yes then x = 0 end bb.out = f(x)
bb.out = LONG[bb.s]; bb.x = #bb.s + #CONFIG.name; bb.y = CONFIG.name .. "_" .. 1.5
local function at(x, y) return { x = x, y = y } end local p = at(bb.n, bb.m); bb.out = p.x * p.y + (p.z or 0)
local function speed(opts) opts = opts or {} return opts.speed or 1 end bb.out = speed() + speed({ speed = bb.n })
for i, v in ipairs({ bb.n, bb.no, bb.missing, 4 }) do bb.out = i; bb.x = v end bb.y = #{ 1, 2 } + ({ two(1, bb.n) })[1]
return
return nil
return none()
return some(bb.n % 3)
return (none())
return bb.n
return bb.missing + 1
bb.out = 1 - bb.s
bb.out = bb.digits * 2 + -bb.digits; bb.x = floor(bb.digits); bb.y = bb.digits < "2"
bb.out = bb.n < bb.s
bb.out = bb.missing >= 1
bb.out = bb.missing.field
bb.missing.field = bump(bb, "n")
bb.missing:method(bump(bb, "n"))
bb.missing(bump(bb, "n"))
bb.out = #bb.n
bb.out = bb.v + 1
bb.out = bb.v.w
bb.v.x = 1
bb.out = bb.v:distance(bb.n)
bb.out = bb.v:lerp(bb.v)
bb.out = bb.v:length((function() bb.n = 0 end)()); bb.x = bb.v:length((select(2, bump(bb, "m"))))
local function change() bb.n = 0 end bb.out = bb.v:length(change())
bb.out = bb.v:length(1) + bb.v.length(bb.v)
bb.out = bt.vec(1, bb.missing)
bb.out = bt.vec(some(bb.n % 3)); bb.n = bb.n + 1
bb.out = math.floor(none())
bb.out = math.max(1, some(bb.n % 3)); bb.n = bb.n + 1
bb.out = math.random(bb.zero)
bb.out = math.random(1.5, bb.digits)
bb.out = MAGIC + bb.n - MAGIC * 2 / MAGIC % MAGIC ^ -MAGIC .. #MAGIC; bb.x = MAGIC.field; MAGIC.field = MAGIC(1, 2)
bb.out, bb.x, bb.y, bb.m = MAGIC == OTHER, MAGIC < OTHER, MAGIC >= OTHER, MAGIC == MAGIC
bb.out = "n=" .. bb.n .. bb.s; bb.x = string.format("%5.2f", bb.n); bb.y = bb.s:upper():sub(2); print(tostring(bb.v))
bb.out = "n=" .. bb.missing
bb.t.count = (bb.t.count or 0) + 1; bb.t[#bb.t + 1] = bb.n; table.insert(bb.t, 1, 0); bb.out = bb.t[2]
bb.t[5e7] = 1; bb.out = bb.t[5e7]; for k, v, w in pairs(bb.t) do print(k, v, w); bb.t[k] = nil end
bb.t[bb.missing] = 1
table.insert(bb.t, bb.n); table.insert(bb.t, bb.missing); print(table.insert(bb.t, 1)); table.insert(LIST, 1)
table.insert(bb.s, 1)
bb.out = { [1] = 5, 6, [2] = 7, nil, [5e7] = 8, x = nil, y = 1, x = 2 }; bb.x = #bb.out; bb.y = { [bb.missing] = 1 }
bb.out = { x = some(2) }; bb.x = { some(2), (some(2)) }; bb.y = { [NAN] = 1 }
for i, v in ipairs(bb.t) do print(i, v) end for k, v in next, bb.t do print(k, v) end
for k, v in pairs(HOLES) do print(k, v) end for k, v in ipairs(HOLES) do print(k, v) end bb.out = HOLES[bb.zero + 1e6]
for word in string.gmatch("a b", "%a") do print(word) end
for _ in ipairs(bb.missing) do end
for _ in bb.t do end
for _ = 1, bb.missing do end
bb.out = { bb.n, x = bb.m, [bb.s] = 1, some(bb.n % 3) }; bb.x = {}; bb.n = bb.n + 1
bb.out = setmetatable({ damage = 1 }, Weapon):reaches(bb.n)
local t = { n = bb.n }; local u = { t }; u[1].n = 5; bb.out = t.n; bb.x = #{ 1, bb.missing }
CONFIG.speed = 1
local t = bb.yes and CONFIG or bb.t; t.speed = 1
bb[("GIVEN"):lower()] = 1
bb[bb.s] = 1; bb.out = bb[bb.s]
bb.out = bb[bb.n]
bb.out = bt.DONE
bb.out = undefined
c.mem[bb.n] = 1; bb.n = bb.n + 1; bb.out = c.mem; return bt.RUNNING
error("broken " .. bb.n)
error({ code = 1 })
return error("plain", 0)
blame("the caller's fault")
assert(bb.no)
bb.out, bb.x = assert(bb.n, "unused"); assert(bb.missing, "needed")
bb.out, bb.x = pcall(error, "caught")
STATES[bb.s](bb, c); return bt.RUNNING
c.agent:hurt(bb.s)
c.agent:hurt(-1)
c.agent:hrut(bump(bb, "n"))
c.agent.position = bb.v
bb.out = c.agent.secret
bb.out, bb.x = c.agent:split(bb.n); bb.y = world.half(c.agent:hurt(1)); bb.m = c.agent
bb.out = world.half(bb.missing)
bb.out = world.root(bb.n); bb.x = world.root(bb.m)
bb.out, bb.x = STATES[bb.s](bb, c, some(bb.n % 3)); return bt.RUNNING
bb.out = (bb.yes and same or two)(some(bb.n % 3)); bb.x = (bb.no and two or floor)(bb.n)
bb.out = rawget(STATES, "idle") == STATES[bb.s]; bb.x = type(rawget(STATES, "idle")); bb.y = type(function() end)
bb.out = STATES[bb.s] == STATES.idle and LONG["k" .. bb.n] + ROUTE[bb.n].at.x
bb.o = setmetatable({ x = 1 }, Weapon); bb.out = bb.o.range + bb.o.x; bb.x = bb.o.other; bb.y = bb.o:reaches(bb.n + 1)
bb.o = {}; setmetatable(bb.o, { __index = bb.o }); bb.out = bb.o.x
bb.out = bb.v:distance(bt.vec(clamp(bb.n + 1, 0, 2), bump(bb, "m"))); bb.x = bb.s:lerp(1, 2)
bb.out = math.max(1, 2, bb.digits); bb.x = math.min(1, 2, bb.s)
local function first(...) return (...) end bb.out = first(bb.n, 1); for _, v in ipairs({ 1, nil, 2 }) do print(v) end
repeat bb.n = bb.n + 1 until true; while false do bb.n = 0 end bb.out = ({ 1 })[2]
bb.out = factorial(bb.n)
bb.f = function() end
pcall(function() bb.n = 1 end)
function bb.f() end
bb.t.owner = bb
for k in pairs(bb) do print(k) end
ZERO = 1
(bb.yes and c.mem or bb.t).n = 1
function bb.t:m() return self end
c.count = 1
c:wait(1)
bb.out = c.memory
bb.out = c[bb.s]
error('x', 3)
bb.out = same(c.agent:hurt(1))
local function f(...) return arg.n end f()
local n = 1 local function f() n = 2 return 1 end bb.out = n + f()
print(c, bb, c.mem)
bb.out = c.agent.health
local n = 1 local function f() n = n + 1 return n end bb.out = { n, f(), n .. f(), n % f(), n < f(), n }
local fs = {} for i = 1, 3 do local j = i fs[i] = function() j = j + i return j end end bb.out = fs[2]() + fs[2]() + fs[3]()
local function count(n) if n == 0 then return "done" end return count(n - 1) end bb.out = count(2000)
local function deep(n) return 1 + deep(n + 1) end bb.out = pcall(deep, 1)
bb.out = { pcall(same, 1, nil, 3) }; bb.x = { xpcall(blame, function(e) return e .. "!" end) }
bb.out = { a = 1, b = bb.missing, d = 3 }; bb.out.b = 2; bb.x = { a = nil }; bb.x.b = 1; bb.x.a = 2
bb.out = (undefined or 1) + (_G.other or 2); bb.x = type(undefined); if undefined == nil then bb.y = not undefined end
Weapon.__index = Weapon; CONFIG.speed = 2.5; bb.out = bit.band(bb.n, 6) + bit.bor(1, 2, bb.n)
for i, v in ipairs(bb.t) do i = i + 1; v = i; bb.out = v end for k, v, w in pairs(CONFIG.limits) do k = w; bb.x = v end
local a, t = 1, { 5, 6 }; t[a], a = a + 1, 2; a, t[a] = 3, 4; bb.out = t
bb.out = bb.yes and bump(bb, "n") or bump(bb, "m"); bb.x = bb.n + (bb.no and factorial(2) or factorial(3))
bb.out = select(-1, 1, 2) .. (function(...) return select(bb.n, ...) .. (select(-1, ...)) end)(1, 2, 3, 4)
`
