---@meta _

-- The globals that a mod has. .luarc.json turns the language server's own list off, so that it
-- flags those that the sandbox leaves out, such as loadstring.

---@class _G
_G = {}

_VERSION = "Lua 5.1"

---Raises an error if the value is nil or false, and otherwise returns its arguments.
---@generic T
---@param value? T
---@param message? any
---@param ... any
---@return T
---@return any ...
function assert(value, message, ...) end

---Raises an error. Level 2 names the caller's line.
---@param message any
---@param level? integer
function error(message, level) end

---@param value any
---@return table
function getmetatable(value) end

---Iterates over list[1], list[2] and so on, up to the first nil.
---@generic T: table, V
---@param list T
---@return fun(list: V[], i?: integer): integer, V
---@return T
---@return integer i
function ipairs(list) end

---Returns the entry after a key, or the first for nil.
---@generic K, V
---@param t table<K, V>
---@param key? K
---@return K?
---@return V?
function next(t, key) end

---Iterates over the list part, then over the other keys in the order in which they were first set.
---@generic T: table, K, V
---@param t T
---@return fun(t: table<K, V>, key?: K): K, V
---@return T
function pairs(t) end

---Calls a function, and returns true and its results, or false and its error. It cannot catch a limit.
---@param fn function
---@param ... any
---@return boolean ok
---@return any result
---@return any ...
function pcall(fn, ...) end

---Hands a line to the game.
---@param ... any
function print(...) end

---@param a any
---@param b any
---@return boolean
function rawequal(a, b) end

---@param t table
---@param key any
---@return any
function rawget(t, key) end

---@param t table
---@param key any
---@param value any
---@return table
function rawset(t, key, value) end

---Returns a module of btlua, of the game, or of a mod.
---@param name string
---@return unknown
function require(name) end

---Returns the arguments from an index on, or their number for "#".
---@param index integer|"#"
---@param ... any
---@return any
function select(index, ...) end

---@param t table
---@param metatable? table
---@return table
function setmetatable(t, metatable) end

---@overload fun(text: string, base: integer): integer
---@param value any
---@return number?
function tonumber(value) end

---@param value any
---@return string
function tostring(value) end

---@param value any
---@return "nil"|"boolean"|"number"|"string"|"table"|"function"|"userdata"
function type(value) end

---Returns the items of a list as separate values.
---@generic T
---@param list T[]
---@param first? integer
---@param last? integer
---@return T ...
function unpack(list, first, last) end

---Like pcall, but passes an error through the handler.
---@param fn function
---@param handler function
---@return boolean ok
---@return any result
---@return any ...
function xpcall(fn, handler) end

---Operations on 32 bits, as in LuaJIT. Results are signed. `require "bit"` gives the same table.
bit = {}

---Returns the lowest 32 bits of a number.
---@param x number
---@return integer
function bit.tobit(x) end

---@param x number
---@return integer
function bit.bnot(x) end

---Reverses the order of the four bytes.
---@param x number
---@return integer
function bit.bswap(x) end

---@param x number
---@param ... number
---@return integer
function bit.band(x, ...) end

---@param x number
---@param ... number
---@return integer
function bit.bor(x, ...) end

---@param x number
---@param ... number
---@return integer
function bit.bxor(x, ...) end

---@param x number
---@param places number
---@return integer
function bit.lshift(x, places) end

---Shifts right, and fills with zeros.
---@param x number
---@param places number
---@return integer
function bit.rshift(x, places) end

---Shifts right, and keeps the sign.
---@param x number
---@param places number
---@return integer
function bit.arshift(x, places) end

---Rotates left.
---@param x number
---@param places number
---@return integer
function bit.rol(x, places) end

---Rotates right.
---@param x number
---@param places number
---@return integer
function bit.ror(x, places) end

---Returns 8 hexadecimal digits, or so many. A negative count gives capitals.
---@param x number
---@param digits? integer
---@return string
function bit.tohex(x, digits) end
