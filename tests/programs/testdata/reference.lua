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

local function run(source, is_task, updates)
  local globals = setmetatable(is_task and { pcall = waiting_pcall, xpcall = waiting_xpcall } or {}, { __index = _G })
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
