package generate

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// inString is the keyword for the json option "string".
const inString = "inString"

// isQuotable reports whether the json option "string" has an effect on a field of this type.
func isQuotable(t *gotype.Type) bool {
	if t.Kind == reflect.Pointer && t.Name == "" {
		t = t.Elem
	}
	hasMethods := t.Has("UnmarshalJSON") || t.Has("UnmarshalText") || t.HasHook()
	return gotype.Basic(t.Kind) != nil && t.Problem == "" && !hasMethods
}

// spelt returns the constraints of a string that holds the JSON of a value of t.
func spelt(t *gotype.Type) node {
	var choices []any
	for _, constant := range t.Constants {
		choices = append(choices, scalar(constant))
	}
	switch {
	case choices != nil:
		return node{"enum": choices}
	case t.Kind == reflect.Bool:
		return node{"enum": []any{"true", "false"}}
	case t.Kind == reflect.Float32 || t.Kind == reflect.Float64 || wellKnown(t) == number:
		return matching(`-?[0-9]+(\.[0-9]*)?([eE][+-]?[0-9]+)?`, "a number in quotes")
	case t.Kind == reflect.String:
		return matching(`"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u`+hex+`{4})*"`, "text that has double quotes of its own")
	}
	return wholeNumerals(t.Kind, "", " in quotes")
}

// wholeNumerals matches the decimal numbers that an integer kind holds. One that has a sign may start with plus.
func wholeNumerals(kind reflect.Kind, plus, after string) node {
	most := uint64(math.MaxUint64) >> (64 - gotype.Basic(kind).Bits())
	if kind >= reflect.Uint {
		return matching(numeralsBetween(0, most), fmt.Sprintf("a whole number from 0 to %d%s", most, after))
	}
	most /= 2
	pattern := fmt.Sprintf(`(%s%s|-0*%d)`, "["+plus+"-]?", numeralsBetween(0, most), most+1)
	return matching(pattern, fmt.Sprintf("a whole number from -%d to %d%s", most+1, most, after))
}

// numeralsBetween returns a pattern for the numbers from least, which is 0 or 1, to most, which is 10 or more.
func numeralsBetween(least, most uint64) string {
	digits := strconv.FormatUint(most, 10)
	choices := []string{fmt.Sprintf(`[%d-9][0-9]{0,%d}`, least, len(digits)-2), digits}
	for i, digit := range digits {
		lowest := '0'
		if i == 0 {
			lowest = '1'
		}
		if digit > lowest {
			choices = append(choices, fmt.Sprintf(`%s[%c-%c][0-9]{%d}`, digits[:i], lowest, digit-1, len(digits)-1-i))
		}
	}
	return `0*(` + strings.Join(choices, "|") + `)`
}
