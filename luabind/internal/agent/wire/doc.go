// Package wire reads and writes the parts that saves and recordings share: varints, strings and
// checksummed frames. docs/saving.md gives the formats.
package wire
