-- Finds the ways out of a place from the floor plan alone.
local bt = require "bt"
local museum = require "museum"

local REACH = 12 -- cells from the place
local WIDEST = 3 -- cells of one doorway
local EAST, SOUTH = bt.vec(1, 0), bt.vec(0, 1)

local function is_open(cell, across) return museum.is_floor(cell + across) and museum.is_floor(cell - across) end

-- A doorway is a short gap in a wall that runs in the direction `along`. `at` is its first cell.
local function is_doorway(at, along, across)
  if museum.is_floor(at - along) then return false end
  for width = 0, WIDEST do
    local cell = at + along * width
    if not museum.is_floor(cell) then return is_open(cell, across) or is_open(at - along, across) end
    if not is_open(cell, across) then return false end
  end
  return false
end

local exits = {}

-- Lists the doorways around a place, the nearest first.
function exits.around(place)
  local found = {}
  for y = -REACH, REACH do
    for x = -REACH, REACH do
      local at = place + bt.vec(x, y)
      if museum.is_floor(at) and (is_doorway(at, EAST, SOUTH) or is_doorway(at, SOUTH, EAST)) then
        found[#found + 1] = at
      end
    end
  end
  table.sort(found, function(a, b) return a:distance(place) < b:distance(place) end)
  return found
end

return exits
