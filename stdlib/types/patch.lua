---@meta bt.patch

---Changes a tree by the names of its nodes, and returns a new tree. "a/b" names the b inside a.
---@class bt.patch
local patch = {}

---Adds a branch before the one that holds the named node, in the nearest composite above that.
---@param tree bt.Child
---@param name string
---@param node bt.Child
---@return bt.Node
---@nodiscard
function patch.before(tree, name, node) end

---Adds a branch after the one that holds the named node, in the nearest composite above that.
---@param tree bt.Child
---@param name string
---@param node bt.Child
---@return bt.Node
---@nodiscard
function patch.after(tree, name, node) end

---Puts a node in the place of the named one. If it has no name, it takes that one.
---@param tree bt.Child
---@param name string
---@param node bt.Child
---@return bt.Node
---@nodiscard
function patch.replace(tree, name, node) end

---Puts what `around` makes of the named node in its place.
---@param tree bt.Child
---@param name string
---@param around fun(old: bt.Node): bt.Child
---@return bt.Node
---@nodiscard
function patch.wrap(tree, name, around) end

---Takes out the named node, with the gates and decorators around it.
---@param tree bt.Child
---@param name string
---@return bt.Node
---@nodiscard
function patch.remove(tree, name) end

---Returns the named node.
---@param tree bt.Child
---@param name string
---@return bt.Node
---@nodiscard
function patch.find(tree, name) end

---Changes options of the named node, or of the nearest node of a kind around it. A positional value
---goes by its number, as in `{ [1] = 3 }`.
---@param tree bt.Child
---@param name string
---@param options table<string|integer, any>
---@return bt.Node
---@overload fun(tree: bt.Child, name: string, kind: string, options: table<string|integer, any>): bt.Node
---@nodiscard
function patch.set(tree, name, options) end

---Says whether the tree has a node of that name.
---@param tree bt.Child
---@param name string
---@return boolean
---@nodiscard
function patch.has(tree, name) end

return patch
