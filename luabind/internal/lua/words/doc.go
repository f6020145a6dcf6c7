// Package words knows what a Lua name looks like, and words counts and lists for messages.
package words
