// Package words knows what a Lua name looks like, and quotes, counts and lists for messages.
package words
