package leaf

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// ordering is the set of outcomes that a comparison of numbers accepts.
type ordering uint8

const (
	below ordering = 1 << iota
	equal
	above
)

func orderingOf(operator string) (accepted ordering) {
	for _, c := range operator {
		switch c {
		case '<':
			accepted |= below
		case '=':
			accepted |= equal
		case '>':
			accepted |= above
		}
	}
	return accepted
}

func (o ordering) holds(a, b float64) bool {
	if a < b {
		return o&below != 0
	}
	if a > b {
		return o&above != 0
	}
	return a == b && o&equal != 0
}

func (u *unit) compare(operator string, left, right operand, line int) operand {
	switch operator {
	case "==":
		return u.equals(left, right, line)
	case "~=":
		return u.not(u.equals(left, right, line))
	}
	accepted := orderingOf(operator)
	k, rightKnown := right.number()
	if n, ok := left.number(); ok && rightKnown {
		return known(value.Bool(accepted.holds(n, k)))
	}
	l, r := u.input(left), u.input(right)
	slow := u.fallback(line, "a, b", "return a "+operator+" b")
	if !rightKnown {
		return boolean(func(f *Frame) bool {
			a, b := l.get(f), r.get(f)
			if x, y, ok := value.Numbers(a, b); ok {
				return accepted.holds(x, y)
			}
			return slow.run(f, a, b).Truthy()
		})
	}
	result := boolean(func(f *Frame) bool {
		a := l.get(f)
		if x, ok := a.Number(); ok {
			return accepted.holds(x, k)
		}
		return slow.run(f, a, value.Number(k)).Truthy()
	})
	if s := left.shortcut.ifPlain(); s != nil {
		result.shortcut = &shortcut{slot: s.slot, compares: accepted, constant: k}
	}
	return result
}

func (u *unit) equals(left, right operand, line int) operand {
	if isScalar(left) {
		left, right = right, left
	}
	switch {
	case isScalar(right):
		return u.equalsScalar(left, right.value)
	case left.form == constant && right.form == constant && left.value.Is(right.value) && left.value.Kind() == value.KindTable:
		return known(value.Bool(true))
	}
	l, r := u.input(left), u.input(right)
	slow := u.fallback(line, "a, b", "return a == b")
	return boolean(func(f *Frame) bool {
		a, b := l.get(f), r.get(f)
		if a.RawEqual(b) {
			return true
		}
		f.Volatile = f.Volatile || a.Kind() == value.KindTable // it may get a metatable
		return hasMetatable(a) && hasMetatable(b) && slow.run(f, a, b).Truthy()
	})
}

// isScalar reports whether o is a constant whose equality no metamethod decides.
func isScalar(o operand) bool { return o.form == constant && o.value.Kind() < value.KindTable }

func (u *unit) equalsScalar(o operand, k value.Value) operand {
	if o.form == constant || o.symbolic() {
		return known(value.Bool(o.form == constant && o.value.RawEqual(k)))
	}
	in := u.input(o)
	if text, ok := k.Text(); ok {
		return boolean(func(f *Frame) bool {
			v := in.get(f)
			if v.Is(k) {
				return true
			}
			other, ok := v.Text()
			return ok && other == text
		})
	}
	return boolean(func(f *Frame) bool { return in.get(f).RawEqual(k) })
}
