---@meta bt.internal.library

---For the standard library alone. It may change in any version.
---@class (private) bt.internal.library
local library = {}

---Returns a module whose unknown fields are errors, and whose constructors always know the line that called them.
---@generic T
---@param name string
---@param constructors T
---@return T
function library.export(name, constructors) end

---Returns `; did you mean "x"?` for the closest of the names, or "".
---@param name any
---@param names string[]
---@return string
function library.hint(name, names) end

---Raises an error at the innermost line outside the standard library.
---@param code "BT205"|"BT206"|"BT207"
---@param message string
function library.refuse(code, message) end

---In a leaf: returns a field of the c.mem of the nearest bt.during above it.
---@param field string
---@return any
function library.kept(field) end

return library
