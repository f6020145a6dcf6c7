// Package source finds and compiles a mod's files, and is Lua's require.
//
// A [Folder] reads nothing outside the mod's folder and compiles each file once. A [Loader] runs
// those files in one Env. A [Mod] is a folder or a [Zip] that changes another tree, the base. Once
// they are loaded, the base's Folder holds those of its mods, and answers for their files too.
package source
