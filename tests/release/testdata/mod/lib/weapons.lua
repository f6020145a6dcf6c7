local SECRET = { "secret" }
local M = { list = { { "sword" }, { "bow" } } }
function M.secret() return SECRET end
return M
