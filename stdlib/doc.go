// Package stdlib embeds the Lua modules that every mod can require, and the definitions that give
// editors completion and type checking. docs/stdlib.md describes the modules.
package stdlib
