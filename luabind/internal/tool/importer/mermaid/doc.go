// Package mermaid reads a flowchart whose nodes carry btlua's kinds as classes.
//
// document.go finds the chart in its file, and chart.go, vertex.go and link.go parse it into
// vertices and edges. roots.go picks the tree, label.go reads what a label says, kinds.go checks
// that against the constructors, and build.go and context.go make a tree that loads.
package mermaid
