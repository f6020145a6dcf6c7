-- The brains of both armies. Each kind of unit has a tree with its name.
local bt = require "bt"

return bt.kinds {
  require "units.recruit",
  require "units.veteran",
  require "units.archer",
  require "units.medic",
  require "units.captain",
  require "units.scout",
}
