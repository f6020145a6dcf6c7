// Package behavior3 reads the files of the behavior3 editor: a single tree, an exported project, and the editor's
// own .b3, which wraps a project. These list their nodes by id. It also reads the trees of behavior3lua, which nest
// their nodes, and in which the same names mean other things.
package behavior3
