---@meta _

---An agent as the game sees it, in a world or a test.
---@class bt.WorldAgent
---@field bb bt.Blackboard Inputs can be written here too.
---@field id integer
---@field now number Its clock, in seconds.
---@field host any What its leaves see as c.agent.
---@field kind string
---@field group string
---@field shared bt.Blackboard The board of its group.
local WorldAgent = {}

---Queues an event for the next update.
---@param event string
---@param payload? any
function WorldAgent:send(event, payload) end

---Stops all that is running.
function WorldAgent:halt() end

---Halts it, and lets it go on as another kind.
---@param kind string
function WorldAgent:become(kind) end

---Moves it to another group.
---@param group string
function WorldAgent:join(group) end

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
---@field agents? integer How many agents to run, unless --agents is given.
---@field host? fun(id: integer): any Makes each agent's c.agent.
---@field kind? fun(id: integer): string? Each agent's kind, unless --agents names it.
---@field group? fun(id: integer): string? Each agent's group.
---@field modules? table<string, table> What the game offers to require.
---@field services? table<string, bt.Service>
---@field frame? fun(agents: bt.WorldAgent[], tick: integer) Runs once before each update of all agents.
---@field update? fun(agent: bt.WorldAgent, tick: integer) Runs before each update of each agent.
