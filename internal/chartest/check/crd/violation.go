package crd

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// schemaViolation puts an error of the server's library in the words, and under the check, that the same fault has
// in a built-in object.
func schemaViolation(err *field.Error, object map[string]any) fault.Fault {
	f := fault.Fault{Check: fault.InvalidValue, Path: pathOf(err, object), Message: err.Detail}
	if _, rule, ok := strings.Cut(err.Detail, " in body "); ok {
		f.Message = rule
	}
	value, _ := data.Get(object, f.Path.Names()...)
	switch err.Type {
	case field.ErrorTypeRequired:
		f.Check, f.Message = fault.RequiredField, "required, but missing"
		return f
	case field.ErrorTypeDuplicate:
		f.Check, f.Message = fault.DuplicateItem, err.ErrorBody()
		return f
	case field.ErrorTypeTypeInvalid:
		want, _, _ := strings.Cut(strings.TrimPrefix(f.Message, "must be of type "), ":")
		types := strings.Split(want, ",")
		if data.ShapeNamed(types[0]).Has(data.Scalars | data.Collections) {
			return fault.Mistyped(f.Path, value, finding.Either(types))
		}
		f.Message = "must have the format " + want
	case field.ErrorTypeNotSupported:
		f.Check = fault.UnsupportedValue
	case field.ErrorTypeTooLong, field.ErrorTypeTooMany:
		f.Check = fault.OutOfRange
	default:
		if strings.HasPrefix(f.Message, "should be greater than") || strings.HasPrefix(f.Message, "should be less than") {
			f.Check = fault.OutOfRange
		}
	}
	if got := fault.Scalar(value); got != "" {
		f.Message = "got " + got + ": " + f.Message
	}
	return f
}

func pathOf(err *field.Error, object map[string]any) data.Path {
	if err.Field == "" || err.Field == "<nil>" {
		return nil
	}
	return follow(object, err.Field, err.Type == field.ErrorTypeRequired)
}

// follow reads a path as the server's libraries spell it: a key comes after a dot or in brackets, and its own dots are
// not marked. So the object decides where each ends. What the object lacks is one key if lacksOnlyLast is set.
func follow(object any, text string, lacksOnlyLast bool) data.Path {
	value, keys := object, []string{}
	for text != "" {
		key, rest, found := cutKey(value, text)
		if !found {
			break
		}
		value, _ = data.Get(value, key)
		keys, text = append(keys, key), rest
	}
	path := data.PathIn(object, keys...)
	if text = strings.TrimPrefix(text, "."); text == "" {
		return path
	}
	if rest, err := data.ParsePath(text); err == nil && !lacksOnlyLast {
		return path.With(rest...)
	}
	return path.Key(strings.Trim(text, "[]"))
}

// cutKey cuts the longest key or index of parent from the start of text.
func cutKey(parent any, text string) (key, rest string, found bool) {
	for end := len(text); end > 0; end = strings.LastIndexAny(text[:end], ".[") {
		step := text[:end]
		for _, key := range []string{strings.TrimPrefix(step, "."), strings.TrimSuffix(step[1:], "]")} {
			isSpelling := step == key || step == "."+key || step == "["+key+"]"
			if _, found := data.Get(parent, key); found && isSpelling {
				return key, text[end:], true
			}
		}
	}
	return "", "", false
}
