package customkind

import (
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/data"
)

// A Schema is what a CRD demands of one value. Kinds share their schemas, so nobody may change one.
type Schema struct {
	// Ref names the line of the table that stands for this schema. Lookup leaves none.
	Ref string `json:"ref,omitempty"`
	// Go is the import path and name of the type of Kubernetes that the schema describes, if there is one.
	Go string `json:"go,omitempty"`
	// Type is a word of JSON Schema, IntOrString, or "" for any value.
	Type string `json:"type,omitempty"`
	// ZeroMatters says that the field takes false or 0, and gets another value if it is left out.
	ZeroMatters bool `json:"zeroMatters,omitempty"`
	Nullable    bool `json:"nullable,omitempty"`
	Default     any  `json:"default,omitempty"`

	Enum      []any    `json:"enum,omitempty"`
	Format    string   `json:"format,omitempty"`
	Pattern   string   `json:"pattern,omitempty"`
	MinLength *int64   `json:"minLength,omitempty"`
	MaxLength *int64   `json:"maxLength,omitempty"`
	Minimum   *float64 `json:"minimum,omitempty"`
	Maximum   *float64 `json:"maximum,omitempty"`

	Items    *Schema  `json:"items,omitempty"`
	MinItems *int64   `json:"minItems,omitempty"`
	MaxItems *int64   `json:"maxItems,omitempty"`
	ListType string   `json:"listType,omitempty"`
	ListKeys []string `json:"listKeys,omitempty"`

	Fields     map[string]*Schema `json:"fields,omitempty"`
	Required   []string           `json:"required,omitempty"`
	Entries    *Schema            `json:"entries,omitempty"`
	MinEntries *int64             `json:"minEntries,omitempty"`
	MaxEntries *int64             `json:"maxEntries,omitempty"`
	// Open says that a server keeps unknown fields.
	Open bool `json:"open,omitempty"`

	// Rules are in CEL. Those that compare with an earlier object are left out.
	Rules []string `json:"rules,omitempty"`
}

// IntOrString is the Type of a value that may be either.
const IntOrString = "int-or-string"

// At returns the schema of a place beneath s, or nil if s is nil or has none.
func (s *Schema) At(path ...data.Step) *Schema {
	for _, step := range path {
		switch {
		case s == nil:
			return nil
		case step.Kind == data.Item || step.Kind == data.Each:
			s = s.Items
		case s.Entries != nil:
			s = s.Entries
		default:
			s = s.Fields[step.Name]
		}
	}
	return s
}

// Takes reports whether a string or a number is within the enum, the pattern and the limits. Its type is not judged.
func (s *Schema) Takes(value any) bool {
	if len(s.Enum) > 0 {
		return slices.ContainsFunc(s.Enum, func(choice any) bool { return fmt.Sprint(choice) == fmt.Sprint(value) })
	}
	switch value := value.(type) {
	case float64:
		return ptr.Deref(s.Minimum, value) <= value && value <= ptr.Deref(s.Maximum, value)
	case string:
		length := int64(utf8.RuneCountInString(value))
		matches, _ := regexp.MatchString(s.Pattern, value)
		return matches && ptr.Deref(s.MinLength, 0) <= length && length <= ptr.Deref(s.MaxLength, length)
	}
	return true
}
