---@meta game
-- Written by the game for the Lua language server. Changes are lost when it writes them again.

---@class game.module.game
---@field POSTS bt.Vec[]
---@field REST number
---@field TITLES table<string, string>
---@field nearest fun(arg1: bt.Vec, arg2: number): NPC?, integer[]
local module = {}

return module
