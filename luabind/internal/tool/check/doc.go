// Package check finds a mod's problems without running its agents.
//
// Loading finds what stops a mod from starting (BT1xx and BT2xx). This package adds what the
// survey of the leaves and the shape of the tree show (BT3xx), and writes the report.
// docs/checking.md explains every code.
package check
