package mod

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// NodeOption is an exported field of a NodeKind's struct, under its name in snake case.
type NodeOption struct {
	Name string
	// Type is "boolean", "number", "integer" or "bt.Vec". A time.Duration is a number of seconds.
	Type  string
	field int
}

// optionNamed returns the name of the option that a tree's spelling means, or "". Underscores do not matter, so
// HPBonus is both hp_bonus and hpbonus.
func (k *NodeKind) optionNamed(spelling string) (name string) {
	for _, option := range k.Options {
		if option.Name == spelling {
			return spelling
		}
		if strings.ReplaceAll(option.Name, "_", "") == strings.ReplaceAll(spelling, "_", "") {
			name = option.Name
		}
	}
	return name
}

// OptionsOf lists the options of a kind's struct.
func OptionsOf(t reflect.Type) []NodeOption {
	if t.Kind() != reflect.Struct {
		return nil
	}
	var options []NodeOption
	for i := range t.NumField() {
		if field := t.Field(i); field.IsExported() && optionType(field.Type) != "" {
			options = append(options, NodeOption{words.SnakeCase(field.Name), optionType(field.Type), i})
		}
	}
	return options
}

func optionType(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[value.Vec]():
		return "bt.Vec"
	case t == reflect.TypeFor[time.Duration]() || zero.CanFloat():
		return "number"
	case zero.CanInt() || zero.CanUint():
		return "integer"
	case t.Kind() == reflect.Bool:
		return "boolean"
	}
	return ""
}

// Set stores v in the option's field of a struct, or says why it does not fit.
func (o NodeOption) Set(fields reflect.Value, v value.Value) error {
	field := fields.Field(o.field)
	truth, isBool := v.Bool()
	vec, isVec := v.Vec()
	number, isNumber := v.Number()
	isWhole := isNumber && o.Type == "integer" && number == math.Trunc(number) && math.Abs(number) <= 1<<53
	switch {
	case isBool && o.Type == "boolean":
		field.SetBool(truth)
	case isVec && o.Type == "bt.Vec":
		field.Set(reflect.ValueOf(vec))
	case isNumber && field.CanFloat() && !math.IsNaN(number) && !field.OverflowFloat(number):
		field.SetFloat(number)
	case isNumber && field.CanInt() && o.Type == "number" && number >= 0:
		field.SetInt(int64(tree.Seconds(v)))
	case isWhole && field.CanInt() && !field.OverflowInt(int64(number)):
		field.SetInt(int64(number))
	case isWhole && field.CanUint() && number >= 0 && !field.OverflowUint(uint64(number)):
		field.SetUint(uint64(number))
	case isNumber && (o.Type == "integer" || o.Type == "number"):
		return fmt.Errorf("%s must be %s in the range that the game allows, but is %s", o.Name, o.wanted(), value.Describe(v))
	default:
		return fmt.Errorf("%s must be %s, but is %s", o.Name, o.wanted(), value.Describe(v))
	}
	return nil
}

func (o NodeOption) wanted() string {
	return map[string]string{"boolean": "true or false", "number": "a number", "integer": "a whole number", "bt.Vec": "a bt.vec"}[o.Type]
}

// Check says why v does not fit the option's Type. It serves a kind that has no struct.
func (o NodeOption) Check(v value.Value) error {
	var fields struct {
		Bool    bool
		Number  float64
		Integer int64
		Vec     value.Vec
	}
	o.field = max(0, slices.Index([]string{"boolean", "number", "integer", "bt.Vec"}, o.Type))
	return o.Set(reflect.ValueOf(&fields).Elem(), v)
}
