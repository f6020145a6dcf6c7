---@meta _

---An immutable vector. Two are equal if their components are.
---@class bt.Vec: userdata
---@field x number
---@field y number
---@field z number
---@operator add(bt.Vec): bt.Vec
---@operator sub(bt.Vec): bt.Vec
---@operator mul(number): bt.Vec
---@operator div(number): bt.Vec
---@operator unm: bt.Vec
local Vec = {}

---@return number
function Vec:length() end

---@return number
function Vec:length_squared() end

---Returns the direction with length 1. A zero vector stays zero.
---@return bt.Vec
function Vec:normalized() end

---@param other bt.Vec
---@return number
function Vec:distance(other) end

---@param other bt.Vec
---@return number
function Vec:dot(other) end

---@param other bt.Vec
---@return bt.Vec
function Vec:cross(other) end

---Returns the point between this one, at 0, and the other, at 1.
---@param other bt.Vec
---@param share number
---@return bt.Vec
function Vec:lerp(other, share) end

---Returns the vector shortened to `most`, if it is longer.
---@param most number
---@return bt.Vec
function Vec:clamped(most) end

---bt.SUCCESS, bt.FAILURE, bt.RUNNING or bt.BLOCKED.
---@class bt.Status: userdata

---An immutable part of a tree. One node can stand in several places.
---@class bt.Node
---@field kind string Its constructor's name.
---@field name? string

---An agent's data, by key.
---@class bt.Blackboard
---@field [string] any

---The game's object for an agent. A game's definitions add its members.
---@class bt.Agent
---@field [string] any

---A leaf's view of its node and of the update.
---@class bt.Context
---@field mem table This node's memory for this run.
---@field args any The node's option args.
---@field agent bt.Agent
---@field id integer The agent's number, from 1.
---@field kind string The name of the agent's kind.
---@field group string The name of the agent's group.
---@field shared bt.Blackboard The group's board. The tree must declare it with `shared`.
---@field dt number The seconds since the last update.
---@field now number The agent's clock, in seconds.
local Context = {}

---In a task: goes on after a time.
---@param seconds number
---@param most? number The most seconds, for a random time between the two.
function Context:wait(seconds, most) end

---In a task: goes on in the next update.
function Context:yield() end

---In a task: goes on when an event comes, or when the time is up.
---@param event string
---@param seconds? number
---@return any payload
---@return "timeout"? timeout
function Context:wait_for(event, seconds) end

---In a task: starts one of the game's services, and goes on when that ends.
---@param service string
---@param argument? any
---@return bt.Status status
---@return any result
function Context:request(service, argument) end

---Lists the payloads of an event in this update, in the order sent: true for one without.
---@param event string
---@return any[]
function Context:events(event) end

---Lists the IDs in the agent's group, in ascending order.
---@return integer[]
function Context:members() end

---Sends an event to an agent, for its next update. An ID that is gone is ignored.
---@param id integer
---@param event string
---@param payload? any
function Context:send(id, event, payload) end

---Sends an event to the other members of the group.
---@param event string
---@param payload? any
function Context:broadcast(event, payload) end

---Moves the agent to a group when this frame ends.
---@param group string
function Context:join(group) end

---Halts the tree when this frame ends, and goes on as another kind.
---@param kind string
function Context:become(kind) end

---@alias bt.Leaf fun(bb: bt.Blackboard, c: bt.Context): any

---A node, or a function as an action.
---@alias bt.Child bt.Node|bt.Leaf

---A condition, a function as one, or an invert, sequence or selector made only of those.
---@alias bt.Fact bt.Node|bt.Leaf

---@alias bt.HaltReason "lower_priority"|"self"|"parallel"|"time_limit"|"restart"|"host"|"reload"|"become"

---@alias bt.StopReason bt.HaltReason|"success"|"failure"|"blocked"|"error"
