---@meta bt.test

---Tests for trees. It exists in the files that `btlua test` runs.
---@class bt.test
---@field mover bt.Service A stand-in for the service "move".
local t = {}

---Declares a test.
---@param name string
---@param body function
function t.case(name, body) end

---Fails the test unless the two are equal. Tables are compared by what they hold.
---@param got any
---@param want any
---@param note? string
function t.equal(got, want, note) end

---Fails the test unless a list has the item, or a string has the text.
---@param whole any[]|string|nil
---@param item any
---@param note? string
function t.contains(whole, item, note) end

---Fails the test unless the function raises an error that contains the text.
---@param body function
---@param text? string
function t.raises(body, text) end

---@class bt.test.Script: bt.Named
---@field [integer] bt.Status|boolean

---Makes a leaf whose nth call gives the nth result. The last one repeats. With booleans, it is a condition.
---@param script bt.test.Script
---@return bt.Node
function t.stub(script) end

---@class bt.test.AgentOptions
---@field seed? integer
---@field blackboard? table<string, any>
---@field host? any What the leaves see as c.agent.
---@field kind? string
---@field group? string

---For a crowd, the first five are the defaults of its agents.
---@class bt.test.Options
---@field seed? integer
---@field blackboard? table<string, any>
---@field host? any What the leaves see as c.agent.
---@field kind? string
---@field group? string
---@field world? string The file of a world, which plays the game's part as it does in btlua run.
---@field services? table<string, bt.Service>
---@field modules? table<string, table> What the game offers to require.
---@field stubs? table<string, bt.Child> What replaces each named node.
---@field with? string[] Mods to apply: folders or zips in the test's folder or beside it. "." is the test's own.

---Makes an agent of a tree, or of a file that is loaded as the game would load it. The file "base" is
---the one that btlua-base.txt names.
---@param tree bt.Child|string
---@param options? bt.test.Options
---@return bt.test.Agent
function t.agent(tree, options) end

---@class bt.test.Agent: bt.WorldAgent
local Agent = {}

---Runs one update.
---@param dt? number Seconds.
---@return bt.Status status
---@return string? error The message, if a leaf failed with one.
function Agent:tick(dt) end

---Runs updates for some time. An error of a leaf fails the test.
---@param seconds number
---@param dt? number The seconds of one update: the world's, or 0.1.
---@return bt.Status status
function Agent:run(seconds, dt) end

---Returns the names of the running nodes, outermost first.
---@return string[]
function Agent:running() end

---Returns what the named nodes did in the last update, as "start walk" or "halt walk self".
---@return string[]
function Agent:trace() end

---@return string saved
function Agent:save() end

---@param saved string From any agent of the same tree.
function Agent:restore(saved) end

---Loads a tree for several agents, which can be in groups. The options are also the defaults of each.
---@param tree bt.Child|string
---@param options? bt.test.Options
---@return bt.test.Crowd
function t.crowd(tree, options) end

---@class bt.test.Crowd
local Crowd = {}

---Adds an agent.
---@param options? bt.test.AgentOptions
---@return bt.test.Agent
function Crowd:agent(options) end

---Returns its agents, in the order of their IDs.
---@return bt.test.Agent[]
function Crowd:agents() end

---Updates every agent once. An error of a leaf fails the test.
---@param dt? number Seconds.
function Crowd:tick(dt) end

---Updates every agent for some time. An error of a leaf fails the test.
---@param seconds number
---@param dt? number The seconds of one update: the world's, or 0.1.
function Crowd:run(seconds, dt) end

---Returns the board of a group, to read and to write.
---@param group? string
---@return bt.Blackboard
function Crowd:shared(group) end

---@return string saved
function Crowd:save() end

---@param saved string From any crowd of the same tree.
function Crowd:restore(saved) end

return t
