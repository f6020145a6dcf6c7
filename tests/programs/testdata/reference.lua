-- Runs programs from the standard input in lua5.1, as run_test.go does in btlua. Each follows a line
-- "--task N" or "--action N", where N is the most updates that it gets.

-- Lua 5.1 cannot wait inside pcall, so this runs the function as a coroutine and passes its waits on.
local plain_pcall = pcall
local function pass_waits(thread, ...)
  if coroutine.status(thread) == "dead" then return ... end
  coroutine.yield()
  return pass_waits(thread, coroutine.resume(thread))
end

local function waiting_pcall(f, ...)
  if type(f) ~= "function" or debug.getinfo(f, "S").what == "C" then return plain_pcall(f, ...) end
  local thread = coroutine.create(f)
  return pass_waits(thread, coroutine.resume(thread, ...))
end

local function waiting_xpcall(f, handler)
  local function handle(ok, ...)
    if ok then return true, ... end
    return false, (handler((...)))
  end
  return handle(waiting_pcall(f))
end

-- LuaJIT's bit library, for whole numbers.
local function signed(n) return (n + 2 ^ 31) % 2 ^ 32 - 2 ^ 31 end
local function bitwise(rule)
  local function fold(a, b, ...)
    if not b then return a end
    local sum = 0
    for i = 0, 31 do
      if rule(math.floor(a / 2 ^ i) % 2 + math.floor(b / 2 ^ i) % 2) then sum = sum + 2 ^ i end
    end
    return fold(signed(sum), ...)
  end
  return fold
end

local bit = {
  tobit = signed,
  band = bitwise(function(ones) return ones == 2 end),
  bor = bitwise(function(ones) return ones > 0 end),
  bxor = bitwise(function(ones) return ones == 1 end),
  bnot = function(n) return -1 - n end,
  lshift = function(n, by) return signed(n % 2 ^ (32 - by % 32) * 2 ^ (by % 32)) end,
  rshift = function(n, by) return signed(math.floor(n % 2 ^ 32 / 2 ^ by)) end,
  arshift = function(n, by) return math.floor(n / 2 ^ by) end,
  tohex = function(n) return ("%08x"):format(n % 2 ^ 32) end,
}
function bit.rol(n, by) return bit.bor(bit.lshift(n, by), bit.rshift(n, 32 - by)) end

local function run(source, is_task, updates)
  local globals = setmetatable(is_task and { pcall = waiting_pcall, xpcall = waiting_xpcall } or {}, { __index = _G })
  globals.bit = bit
  local leaf = setfenv(assert(loadstring(source, "=leaf.lua")), globals)()
  local bb, c, thread = {}, { mem = {}, dt = 1, args = { step = 2 } }, coroutine.create(leaf)
  function c.yield() coroutine.yield() end
  function c.wait(_, seconds) for _ = 1, seconds do coroutine.yield() end end
  for update = 1, updates do
    print("update " .. update)
    c.now = update
    local ok, message = coroutine.resume(thread, unpack(is_task and update > 1 and {} or { bb, c }))
    if not ok then
      local line = type(message) == "string" and message:match "^leaf.lua:(%d+):"
      print("error at line " .. (line or debug.getinfo(thread, 1, "l").currentline))
    end
    if coroutine.status(thread) == "dead" then
      if is_task then return end
      thread, c.mem = coroutine.create(leaf), {}
    end
  end
end

for kind, updates, source in io.read "*a":gmatch "%-%-(%a+) (%d+)\n(.-)\n%-%-end\n" do
  run(source, kind == "task", tonumber(updates))
  print "--end"
end
