// Package graph turns a loaded tree into an outline, which package outline draws.
package graph
