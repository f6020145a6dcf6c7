---@meta _

---An agent as the game sees it, in a world or a test.
---@class bt.WorldAgent
---@field bb bt.Blackboard Inputs can be written here too.
---@field id integer
---@field now number Its clock, in seconds.
---@field host any What its leaves see as c.agent.
local WorldAgent = {}

---Queues an event for the next update.
---@param event string
---@param payload? any
function WorldAgent:send(event, payload) end

---Stops all that is running.
function WorldAgent:halt() end

---One call of a service.
---@class bt.Request
---@field arg any
---@field agent bt.WorldAgent
local Request = {}

---Answers the request. The agent hears of it in its next update.
---@param status bt.Status
---@param result? any
function Request:finish(status, result) end

---@class bt.Service
---@field start fun(req: bt.Request)
---@field cancel? fun(req: bt.Request, why: bt.HaltReason)

---What NAME.world.lua returns: a stand-in for the game.
---@class bt.World
---@field dt? number Seconds in an update, unless --dt is given.
---@field ticks? integer How many updates to run, unless --ticks is given.
---@field host? fun(id: integer): any Makes each agent's c.agent.
---@field modules? table<string, table> What the game offers to require.
---@field services? table<string, bt.Service>
---@field update? fun(agent: bt.WorldAgent, tick: integer) Runs before each update of each agent.
