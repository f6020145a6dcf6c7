// Package save stores agents as bytes: one alone, or a whole program's in a stream.
//
// It writes an agent.Image, which names things and knows no slots, so a save does not depend on the
// platform, the process, or which leaves were compiled. docs/saving.md gives the formats.
package save
