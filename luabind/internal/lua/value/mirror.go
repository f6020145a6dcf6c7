package value

import lua "github.com/yuin/gopher-lua"

// scannedEntries is how many keys are quicker to scan than to hash.
const scannedEntries = 8

// Mirror holds the contents of a frozen table as Values, so that reading them allocates nothing.
type Mirror struct {
	// Items and then Entries are the contents in the order of pairs. Items has the keys from 1 up.
	Items   []Value
	Entries []Entry

	names   map[string]Value
	numbers map[float64]Value
	others  map[lua.LValue]Value
}

// Entry is a key and its value.
type Entry struct{ Key, Value Value }

// Mirrored returns t as a Value that carries an empty Mirror. Fill it before the Value is read.
func Mirrored(t *lua.LTable) Value { return Value{ref: &Ref{KindTable, t, &Mirror{}}} }

// Mirror returns the mirror that v carries, or nil.
func (v Value) Mirror() *Mirror {
	if v.ref == nil {
		return nil
	}
	return v.ref.mirror
}

// Add appends the table's next entry.
func (m *Mirror) Add(key, v Value) {
	n, isNumber := key.Number()
	if isNumber && n == float64(len(m.Items)+1) && m.Entries == nil {
		m.Items = append(m.Items, v)
		return
	}
	m.Entries = append(m.Entries, Entry{key, v})
	if name, ok := key.Text(); ok {
		put(&m.names, name, v)
	} else if isNumber {
		put(&m.numbers, n, v)
	} else {
		put(&m.others, key.Lua(), v)
	}
}

func put[K comparable](into *map[K]Value, key K, v Value) {
	if *into == nil {
		*into = map[K]Value{}
	}
	(*into)[key] = v
}

// Get returns the value at key, without metamethods.
func (m *Mirror) Get(key Value) Value {
	if n, ok := key.Number(); ok {
		if i := int(n); float64(i) == n && uint(i-1) < uint(len(m.Items)) {
			return m.Items[i-1]
		}
		return m.numbers[n]
	}
	if key.Kind() != KindString {
		if m.others == nil {
			return Value{}
		}
		return m.others[key.Lua()]
	}
	if len(m.Entries) <= scannedEntries {
		for i := range m.Entries {
			if m.Entries[i].Key.Is(key) {
				return m.Entries[i].Value
			}
		}
	}
	name, _ := key.Text()
	return m.names[name]
}
