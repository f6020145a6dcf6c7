package main

import (
	"bytes"
	"strings"
)

// key is a key that was pressed. The arrows arrive as w, a, s and d, and with Shift as capitals.
type key byte

const (
	keyInterrupt key = 3
	keyEnter     key = '\r'
	escape           = 0x1b
)

// splitKeys decodes what a terminal sent. The rest is the start of a sequence that is not complete.
func splitKeys(input []byte) (keys []key, rest []byte) {
	const longestSequence = 32
	for len(input) > 0 {
		switch {
		case input[0] != escape:
			keys, input = append(keys, key(input[0])), input[1:]
		case len(input) == 1:
			return keys, input
		case input[1] != '[' && input[1] != 'O':
			input = input[1:]
		default:
			end := 2 + bytes.IndexFunc(input[2:], func(r rune) bool { return r < ' ' || r >= '@' })
			if end < 2 {
				return keys, input[:min(len(input), longestSequence)]
			}
			if arrow := strings.IndexByte("ABCD", input[end]); arrow >= 0 && bytes.HasSuffix(input[:end], []byte(";2")) {
				keys = append(keys, key("WSDA"[arrow]))
			} else if arrow >= 0 {
				keys = append(keys, key("wsda"[arrow]))
			}
			input = input[end+1:]
		}
	}
	return keys, nil
}

// movement returns the order of a key that moves the thief.
func (k key) movement() (order, bool) {
	i := strings.IndexByte("dsawDSAW", byte(k))
	return order{gait: sneaking + gait(i/4), heading: i % 4 * 2}, i >= 0
}
