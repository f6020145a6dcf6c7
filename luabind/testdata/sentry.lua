-- sentry.lua
local bt = require "bt"

local function shout(_, c) c.agent:shout("To arms!") end

return bt.priority {
  bt.when { bt.compare { "alarm", "==", true }, bt.sequence { shout, bt.wait { 5 } } },
  bt.idle {},
}
