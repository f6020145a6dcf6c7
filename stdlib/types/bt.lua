---@meta bt

---The constructors of a behavior tree. Each takes one table, and returns an immutable node.
---@class bt
---@field SUCCESS bt.Status
---@field FAILURE bt.Status
---@field RUNNING bt.Status
---@field BLOCKED bt.Status The node cannot act now, as when a service is missing.
local bt = {}

---Makes an immutable vector. A component that is left out is 0.
---@param x? number
---@param y? number
---@param z? number
---@return bt.Vec
function bt.vec(x, y, z) end

---Stands for a key's value in bt.compare, bt.member, bt.set and bt.request.
---@param name string
---@return bt.Key
function bt.key(name) end

---@class bt.Key

---A number, the name of a key that holds one, or a function that gives one and changes nothing.
---@alias bt.Number number|string|bt.Key|bt.Leaf

---@class bt.Named
---@field name? string For traces, tests and patches.

---@class bt.Parent: bt.Named
---@field [integer] bt.Child

---@class bt.Decorator: bt.Named
---@field [1] bt.Child

---@class bt.Gate: bt.Named
---@field [1] bt.Fact
---@field [2] bt.Child

---@class bt.TreeOptions: bt.Decorator
---@field blackboard? table<string, any> The default of each key.
---@field inputs? string[] The keys that only the game writes.
---@field shared? table<string, any> Declares c.shared, with the first values of each group.

---Declares the blackboard of its child.
---@param node bt.TreeOptions
---@return bt.Node
function bt.tree(node) end

---The root of a mod with several kinds of agent. Each child is a named tree, and the first is the default.
---@param node bt.Parent
---@return bt.Node
function bt.kinds(node) end

---@class bt.SequenceOptions: bt.Parent
---@field reactive? boolean Start from the first child in every update.
---@field every? bt.Number Seconds between such starts, if it is reactive.
---@field resume? boolean After an interruption, go on at the child that was running.

---Runs its children in order, until one does not succeed.
---@param node bt.SequenceOptions
---@return bt.Node
function bt.sequence(node) end

---@class bt.SelectorOptions: bt.Parent
---@field reactive? boolean Start from the first child in every update.
---@field every? bt.Number Seconds between such starts, if it is reactive.
---@field abort? "none"|"lower_priority" "lower_priority" makes it a bt.priority.

---Tries its children in order, until one succeeds.
---@param node bt.SelectorOptions
---@return bt.Node
function bt.selector(node) end

---A selector whose higher branch interrupts a lower one when one of its facts or gates turns true.
---@param node bt.Parent
---@return bt.Node
function bt.priority(node) end

---@class bt.RandomOptions: bt.Parent
---@field weights? bt.Number[] One for each child. A child of weight 0 is never drawn.

---A selector that draws the order of its children when it starts.
---@param node bt.RandomOptions
---@return bt.Node
function bt.random_selector(node) end

---A sequence that draws the order of its children when it starts.
---@param node bt.RandomOptions
---@return bt.Node
function bt.random_sequence(node) end

---@class bt.ParallelOptions: bt.Parent
---@field success? "one"|"all"|integer How many children must succeed: "all" if left out.
---@field failure? "one"|"all"|integer How many children must fail.
---@field master? integer End when this child does, and as it did.
---@field retick? boolean Start finished children again.

---Runs all its children in each update, and halts the rest when it ends.
---@param node bt.ParallelOptions
---@return bt.Node
function bt.parallel(node) end

---@class bt.SwitchOptions: bt.Named
---@field [1] string|bt.Key|bt.Leaf A key's name, or a function that gives the name of a child.
---@field [integer] bt.Child|string|bt.Key

---Runs the child that the value names, else the one named "default", and follows changes of the value.
---@param node bt.SwitchOptions
---@return bt.Node
function bt.switch(node) end

---@class bt.UtilityOptions: bt.Parent
---@field every? bt.Number Seconds between scorings while an option runs.
---@field inertia? bt.Number What is added to the score of the running option.

---Runs the bt.option that scores highest above 0, and the next best if that fails.
---@param node bt.UtilityOptions
---@return bt.Node
function bt.utility(node) end

---@class bt.OptionOptions: bt.Named
---@field [1] bt.Number The score.
---@field [2] bt.Child

---A choice of a bt.utility.
---@param node bt.OptionOptions
---@return bt.Node
function bt.option(node) end

---@class bt.StatesOptions: bt.Named
---@field [1] string The key that holds the name of the state.
---@field [integer] bt.Node|string

---A state machine. Its children are each a bt.state, or a bt.go that applies in every state.
---@param node bt.StatesOptions
---@return bt.Node
function bt.states(node) end

---@class bt.StateOptions: bt.Parent
---@field next? string The state that follows when the child finishes.

---A named state of bt.states, with one child to run and any number of bt.go.
---@param node bt.StateOptions
---@return bt.Node
function bt.state(node) end

---@class bt.GoOptions: bt.Named
---@field [1]? bt.Fact
---@field to string The state that it leads to.
---@field on? string An event, in place of the fact.
---@field into? string The key that gets the event's payload.

---A transition of bt.states.
---@param node bt.GoOptions
---@return bt.Node
function bt.go(node) end

---@class bt.ConditionalOptions: bt.Gate
---@field abort? "none"|"self" "self" makes it a bt.when.

---Runs its child if its fact is true on entry, and otherwise fails.
---@param node bt.ConditionalOptions
---@return bt.Node
function bt.conditional(node) end

---@class bt.WhenOptions: bt.Gate
---@field grace? bt.Number Seconds for which the fact must stay false before the child is halted.

---Runs its child for as long as its fact is true.
---@param node bt.WhenOptions
---@return bt.Node
function bt.when(node) end

---@class bt.OnOptions: bt.Named
---@field [1] string The event.
---@field [2] bt.Child
---@field into? string The key that gets the payload.

---Starts its child when an event comes, and afresh when it comes again.
---@param node bt.OnOptions
---@return bt.Node
function bt.on(node) end

---@class bt.ClaimOptions: bt.Named
---@field [1] string|number|bt.Key|bt.Leaf What is claimed. A key or a function may also give an object of the game.
---@field [2] bt.Child
---@field slots? bt.Number How many of the group may hold it: 1 if left out.

---Runs its child if a slot of the claim is free, and holds that slot until the child ends.
---@param node bt.ClaimOptions
---@return bt.Node
function bt.claim(node) end

---@class bt.DuringOptions: bt.Decorator
---@field start? bt.Leaf Runs on entry.
---@field update? bt.Leaf Runs after start, and then before the interruptions of each update.
---@field every? bt.Number Seconds between calls of update.
---@field stop? fun(bb: bt.Blackboard, c: bt.Context, why: bt.StopReason) Runs once for each start.
---@field args? any The functions' c.args.

---Calls functions before, while and after its child runs, and ends as that does.
---@param node bt.DuringOptions
---@return bt.Node
function bt.during(node) end

---Swaps its child's success and failure.
---@param node bt.Decorator
---@return bt.Node
function bt.invert(node) end

---Succeeds however its child ends.
---@param node bt.Decorator
---@return bt.Node
function bt.force_success(node) end

---Fails however its child ends.
---@param node bt.Decorator
---@return bt.Node
function bt.force_failure(node) end

---@class bt.LoopOptions: bt.Decorator
---@field times? bt.Number Succeed after this many passes. It never ends if left out.
---@field stop_on? bt.Status A result of the child that ends the loop.
---@field every? bt.Number Seconds between the starts of passes, at any frame rate.

---Repeats its child, at most once an update.
---@param node bt.LoopOptions
---@return bt.Node
function bt.loop(node) end

---@class bt.RetryOptions: bt.Decorator
---@field times? bt.Number Fail after this many attempts. It never gives up if left out.

---Repeats its child until that succeeds, at most once an update.
---@param node bt.RetryOptions
---@return bt.Node
function bt.retry(node) end

---@class bt.LimitOptions: bt.Decorator
---@field times integer

---Lets its child start so many times in the agent's life, then fails.
---@param node bt.LimitOptions
---@return bt.Node
function bt.limit(node) end

---@class bt.TimeLimitOptions: bt.Decorator
---@field seconds bt.Number

---Halts its child and fails when the time is up.
---@param node bt.TimeLimitOptions
---@return bt.Node
function bt.time_limit(node) end

---@class bt.CooldownOptions: bt.Decorator
---@field seconds bt.Number
---@field key? string Cooldowns with one key share a timer.

---Fails for a while after its child succeeded or was halted.
---@param node bt.CooldownOptions
---@return bt.Node
function bt.cooldown(node) end

---@class bt.ConditionOptions: bt.Named
---@field [1] bt.Leaf
---@field args? any The function's c.args.
---@field every? number Seconds for which a reading is kept.

---Succeeds if its function returns a true value. The function must change nothing.
---@param node bt.ConditionOptions
---@return bt.Node
function bt.condition(node) end

---@class bt.CompareOptions: bt.Named
---@field [1] string The key, or the member.
---@field [2] "=="|"~="|"<"|"<="|">"|">="
---@field [3]? boolean|number|string|bt.Status|bt.Vec|bt.Key

---A condition on a blackboard key.
---@param node bt.CompareOptions
---@return bt.Node
function bt.compare(node) end

---A condition on a field or getter of the game's object for this agent.
---@param node bt.CompareOptions
---@return bt.Node
function bt.member(node) end

---@class bt.ActionOptions: bt.Named
---@field [1] bt.Leaf
---@field start? bt.Leaf Runs before the first tick.
---@field stop? fun(bb: bt.Blackboard, c: bt.Context, why: bt.StopReason) Runs once for each start.
---@field args? any The functions' c.args.

---Calls its function in each update, until that returns something other than bt.RUNNING.
---True or no value is success, and false is failure.
---@param node bt.ActionOptions
---@return bt.Node
function bt.action(node) end

---An action written top to bottom, which may wait with c:wait, c:yield, c:wait_for and c:request.
---@param node bt.ActionOptions
---@return bt.Node
function bt.task(node) end

---@class bt.WaitOptions: bt.Named
---@field [1] bt.Number Seconds.
---@field [2]? bt.Number The most seconds, for a random time between the two.

---Runs for a time, then succeeds.
---@param node bt.WaitOptions
---@return bt.Node
function bt.wait(node) end

---@class bt.WaitForOptions: bt.Named
---@field [1] string The event.
---@field into? string The key that gets the payload.

---Runs until an event comes, then succeeds.
---@param node bt.WaitForOptions
---@return bt.Node
function bt.wait_for(node) end

---@class bt.RequestOptions: bt.Named
---@field [1] string The service.
---@field [2]? bt.Leaf|boolean|number|string|table|userdata|bt.Vec|bt.Key The argument, or a function that gives it.
---@field into? string The key that gets the result.

---Starts one of the game's services, and ends as that does. Halting it cancels the request.
---@param node bt.RequestOptions
---@return bt.Node
function bt.request(node) end

---@class bt.SetOptions: bt.Named
---@field [1] string The key.
---@field [2]? any The value. Nil clears the key.

---Writes a blackboard key, and succeeds.
---@param node bt.SetOptions
---@return bt.Node
function bt.set(node) end

---@class bt.ChanceOptions: bt.Named
---@field [1] bt.Number The probability, from 0 to 1.

---Succeeds with a probability, and otherwise fails.
---@param node bt.ChanceOptions
---@return bt.Node
function bt.chance(node) end

---Succeeds at once.
---@param node bt.Named
---@return bt.Node
function bt.succeed(node) end

---Fails at once.
---@param node bt.Named
---@return bt.Node
function bt.fail(node) end

---Runs until it is halted.
---@param node bt.Named
---@return bt.Node
function bt.idle(node) end

---@class bt.NodeOptions: bt.Named
---@field [1] string The kind. Its children follow.
---@field [string] any The kind's own options.

---A kind of node that the game provides.
---@param node bt.NodeOptions
---@return bt.Node
function bt.node(node) end

---@class bt.ModOptions
---@field [1] fun(tree: bt.Node): bt.Child Gets the tree so far, and returns the new one.
---@field needs? string[] Mods that must be there. They come first, and their files can be required.
---@field after? string[] Mods that come first if they are there.

---@class bt.Mod

---What the main.lua of a mod returns that changes the game's tree.
---@param mod bt.ModOptions
---@return bt.Mod
function bt.mod(mod) end

return bt
