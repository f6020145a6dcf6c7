---@meta _
-- Written by the game for the Lua language server. Changes are lost when it writes them again.
---@diagnostic disable: duplicate-doc-field

---@class NPC
---@field friend NPC? # Read-only.
---@field health integer # Read-only.
---@field home bt.Vec # Read-only.
---@field mood string
---@field say fun(self: NPC, arg1: string, ...: number): boolean

---@class bt.Agent: NPC
---@field friend NPC? # Read-only.
---@field health integer # Read-only.
---@field home bt.Vec # Read-only.
---@field mood string
---@field say fun(self: bt.Agent, arg1: string, ...: number): boolean

---@class bt.Context
---@field request fun(self: bt.Context, service: "move", arg?: any): bt.Status, any

---@class bt.Blackboard
---@field player any # An input: only the game writes it.

---@class bt.NodeOptions
---@field top_speed? number # An option of "dash".
---@field lasts? number # An option of "dash".
---@field target? string # The key that "dash" uses in place of this one.
---@field tired? string # The key that "dash" uses in place of this one.
