// Package behavior3 reads the files of the behavior3 editor: a single tree, an exported project,
// and the editor's own .b3, which wraps a project.
package behavior3
