// Package tree is the Lua module "bt": constructors that check their table and describe a node.
//
// Each constructor is declared once, in [Constructors]. Its checks follow from that declaration,
// and the editor's definitions and the node reference are tested against it. A [Node] only
// describes: package mod turns it into the engine's nodes.
package tree
