-- Nodes that keep the blackboard's books.
local bt = require "bt"
local library = require "bt.internal.library"
local options = require "bt.internal.options"

---@class bt.board
local board = {}

local KEY = { "key", options.key, required = true }

local function number_at(bb, key)
  local value = bb[key]
  if value ~= nil and type(value) ~= "number" then
    error("bb." .. key .. " must be a number or nil, but is a " .. type(value))
  end
  return value
end

---@class bt.board.Add: bt.Named
---@field [1] string The key.
---@field [2]? bt.Number The amount: 1 if left out.
---@field min? bt.Number
---@field max? bt.Number

---Adds to a number, keeps it between `min` and `max`, and succeeds. A key that is not set counts as 0.
---@param given bt.board.Add
---@return bt.Node
function board.add(given)
  local o = options.read("board.add", "add", given, { KEY, { "amount", options.number, default = 1 } },
    { { "min", options.number, default = -math.huge }, { "max", options.number, default = math.huge } })
  local key, amount, min, max = o.key, options.getter(o.amount), options.getter(o.min), options.getter(o.max)
  local crossed = "board.add: min is above max; swap them"
  if type(o.min) == "number" and type(o.max) == "number" and o.min > o.max then library.refuse("BT207", crossed) end
  local function add(bb, c)
    local least, most = min(bb, c), max(bb, c)
    if least > most then error(crossed) end
    bb[key] = math.max(least, math.min(most, (number_at(bb, key) or 0) + amount(bb, c)))
  end
  return bt.action { add, name = o.name }
end

---@class bt.board.Copy: bt.Named
---@field [1] string The key to read.
---@field into string The key to write.

---Copies a value to another key and succeeds. If there is none, it fails and changes nothing.
---Both keys then hold the same table, if the value is one.
---@param given bt.board.Copy
---@return bt.Node
function board.copy(given)
  local o = options.read("board.copy", "copy", given, { KEY }, { { "into", options.key, required = true } })
  local key, into = o.key, o.into
  local function copy(bb)
    if bb[key] == nil then return bt.FAILURE end
    bb[into] = bb[key]
    return bt.SUCCESS
  end
  return bt.action { copy, name = o.name }
end

---@class bt.board.Keyed: bt.Named
---@field [1] string The key.

---Runs until a key is neither nil nor false, then succeeds.
---@param given bt.board.Keyed
---@return bt.Node
function board.await(given)
  local o = options.read("board.await", "await", given, { KEY }, {})
  local key = o.key
  local function await(bb)
    if bb[key] then return bt.SUCCESS end
    return bt.RUNNING
  end
  return bt.action { await, name = o.name }
end

---Writes the agent's time to a key, for `board.recent`, and succeeds.
---@param given bt.board.Keyed
---@return bt.Node
function board.stamp(given)
  local o = options.read("board.stamp", "stamp", given, { KEY }, {})
  local key = o.key
  return bt.action { function(bb, c) bb[key] = c.now end, name = o.name }
end

---@class bt.board.Recent: bt.Named
---@field [1] string The key.
---@field seconds bt.Number

---A condition: the key was stamped less than `seconds` ago. False if it never was.
---@param given bt.board.Recent
---@return bt.Node
function board.recent(given)
  local o = options.read("board.recent", "recent", given, { KEY }, { { "seconds", options.amount, required = true } })
  local key, seconds = o.key, options.getter(o.seconds)
  local function is_recent(bb, c)
    local stamp = number_at(bb, key)
    local span = seconds(bb, c) - 0.5e-9 -- the clock counts nanoseconds, and c.now is rounded
    return stamp ~= nil and c.now - stamp < span
  end
  return bt.condition { is_recent, name = o.name }
end

return library.export("bt.board", board)
