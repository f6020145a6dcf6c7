std = "lua51"
max_line_length = 120

-- These break Lua's rules on purpose, to test the sandbox.
exclude_files = { "luabind/internal/lua/interp/testdata/cases" }

-- Definitions for editors declare functions without bodies.
files["stdlib/types"] = { unused_args = false, ignore = { "241" } }
files["stdlib/types/globals.lua"] = { ignore = { "121" }, globals = { "bit" } }

-- Tests keep each case on one line. The leaf compiler's prelude is the first half of a file.
files["**/*_test.lua"] = { max_line_length = 140 }
files["**/testdata/**"] = { max_line_length = 140 }
files["luabind/internal/lua/compile/testdata/prelude.lua"] = { unused = false }
