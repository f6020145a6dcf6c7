// Package outline describes a tree as plain data, without its functions, and draws it.
//
// A Tree holds Nodes, and a Node holds its arguments and options as Literals. Text, Mermaid and
// DOT draw a Tree in time linear in its size, and show any name as text. The Mermaid form holds
// the whole outline, so the importer can read it back with UnescapeMermaid and ParseArguments.
package outline
