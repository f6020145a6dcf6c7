package stdlib

import (
	"embed"
	"io/fs"
)

// Prefix starts the name of each of these files in errors and tracebacks.
const Prefix = "[stdlib]/"

//go:embed bt types
var files embed.FS

// FS returns the files. The module "bt.x" is bt/x.lua, and the definitions are in types.
func FS() fs.FS { return files }
