std = "lua51"
max_line_length = 120

-- These break Lua's rules on purpose, to test the sandbox and the leaf compiler.
exclude_files = { "luabind/internal/sandbox/testdata/cases" }

-- Definitions for editors declare functions without bodies.
files["stdlib/types"] = { unused_args = false, ignore = { "241" } }
