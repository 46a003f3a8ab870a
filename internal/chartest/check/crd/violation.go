package crd

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

// schemaViolation puts an error of the server's library in the words, and under the check, that the same fault has
// in a built-in object.
func schemaViolation(err *field.Error, object map[string]any) fault.Fault {
	f := fault.Fault{Check: fault.InvalidValue, Path: pathOf(err), Message: err.Detail}
	if _, rule, ok := strings.Cut(err.Detail, " in body "); ok {
		f.Message = rule
	}
	value := valueAt(object, err.Field)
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
		if slices.Contains([]string{"string", "integer", "number", "boolean", "array", "object"}, types[0]) {
			return fault.Mistyped(f.Path, value, fault.Either(types))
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

// valueAt follows a path as the library spells it, in which a key's own dots are not marked.
func valueAt(value any, path string) any {
	if path == "" {
		return value
	}
	switch value := value.(type) {
	case map[string]any:
		path = strings.TrimPrefix(path, ".")
		for end := len(path); end > 0; end = strings.LastIndexAny(path[:end], ".[") {
			if child, ok := value[path[:end]]; ok {
				return valueAt(child, path[end:])
			}
		}
	case []any:
		digits, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
		if i, err := strconv.Atoi(digits); err == nil && i >= 0 && i < len(value) {
			return valueAt(value[i], rest)
		}
	}
	return nil
}
