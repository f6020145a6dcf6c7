// Command btlua runs, tests and checks behavior trees that are written in Lua, with no game at hand.
package main
