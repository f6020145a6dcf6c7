package pattern

// byteSet has a bit for each byte.
type byteSet [4]uint64

func (s *byteSet) has(c byte) bool { return s[c>>6]>>(c&63)&1 != 0 }

func (s *byteSet) add(first, last byte) {
	for low := int(first); low <= int(last); low = (low | 63) + 1 {
		high := min(low|63, int(last))
		s[low>>6] |= (1<<(high-low+1) - 1) << (low & 63)
	}
}

func (s *byteSet) meets(t *byteSet) bool { return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3] != 0 }

func (s byteSet) union(t byteSet) byteSet {
	return byteSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s byteSet) inverse() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// classes gives what each byte means after a %.
var classes = func() (sets [256]byteSet) {
	for c := range sets {
		sets[c].add(byte(c), byte(c))
	}
	for letter, ranges := range map[byte]string{
		'a': "azAZ", 'c': "\x00\x1f\x7f\x7f", 'd': "09", 'l': "az", 'p': "!/:@[`{~",
		's': "\t\r  ", 'u': "AZ", 'w': "azAZ09", 'x': "afAF09", 'z': "\x00\x00",
	} {
		var set byteSet
		for i := 0; i < len(ranges); i += 2 {
			set.add(ranges[i], ranges[i+1])
		}
		sets[letter], sets[letter-'a'+'A'] = set, set.inverse()
	}
	return sets
}()

func class(c byte) byteSet { return classes[c] }
