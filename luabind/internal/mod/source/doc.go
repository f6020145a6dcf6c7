// Package source finds and compiles a mod's files, and is Lua's require.
//
// A [Folder] reads nothing outside the mod's folder and compiles each file once. A [Loader] runs
// those files in one Env.
package source
