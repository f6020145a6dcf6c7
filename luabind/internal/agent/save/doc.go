// Package save stores agents as bytes: one alone, or a whole program's in a stream.
//
// It writes an agent.Image, which names things and knows no slots, so a save does not depend on the
// platform, the process, or how its functions were compiled. What few agents have is a section: see
// section.go. docs/saving.md gives the formats.
package save
