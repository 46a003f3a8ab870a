// Package schema makes a chart's values.schema.json from a Go type, and checks
// values against one. It does not link Helm.
package schema

import (
	"reflect"
	"strings"

	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/generate"
	"github.com/chartest/chartest/internal/schemagen/gosource"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// Options adjust For. The zero value suits a chart without subcharts.
type Options struct {
	// Source is the folder of the package that declares the type. It supplies
	// what compiling loses: comments for descriptions, constants for enums, and
	// positions for errors. The types of Kubernetes and of package values need none.
	Source string

	// SubchartKeys are the top-level keys that belong to subcharts: their names
	// or aliases, and what import-values brings in. Anything is accepted there,
	// apart from the fields that the type declares.
	SubchartKeys []string

	// Plain is for a document that is not a chart's values. It leaves out the
	// keys global, enabled, tags and x-*.
	Plain bool
}

// For returns the schema of T, which is a struct or a map, as self-contained
// draft-07 JSON. Given Options.Source, these are the bytes that
// `schemagen generate` writes.
//
// Keys are those of encoding/json. A key is optional and may be null unless its
// field is tagged jsonschema:"required", and unknown keys are refused. Integers
// keep to the range of their type, typed constants make an enum, and Kubernetes
// types take what an API server takes. docs/schemas.md lists every type and tag.
//
// A type with the method JSONSchema() *jsonschema.Schema of
// github.com/invopop/jsonschema gets the schema that it returns. One that has
// MarshalJSON or UnmarshalJSON instead is an error, and so is a tag that is
// misspelt or does not fit its field.
func For[T any](opts Options) ([]byte, error) {
	root := gotype.Compiled{}.Of(reflect.TypeFor[T]()).Target()
	if err := gosource.Annotate(root, opts.Source); err != nil {
		return nil, err
	}
	return generate.Schema(root, generate.Options{SubchartKeys: opts.SubchartKeys, Plain: opts.Plain})
}

// A Violation is one reason why a schema refuses values.
type Violation struct {
	// Path leads to the value, with list indexes in decimal. For an unknown or
	// a missing key it ends with that key.
	Path []string
	// Message says what was found and what was wanted. Its wording may change.
	Message string
	// Hint explains a likely cause. It may be empty.
	Hint string
}

// String gives the path and the message on one line.
func (v Violation) String() string {
	if len(v.Path) == 0 {
		return v.Message
	}
	return strings.Join(v.Path, ".") + ": " + v.Message
}

// Validate returns every reason why a schema of any draft refuses values,
// ordered by path. The values are a map or a struct, and are taken as their JSON
// is; no defaults are merged in.
//
// An error means that there is no verdict: values do not marshal to an object,
// or the schema is invalid or refers to another document, which is never fetched.
func Validate(schema []byte, values any) ([]Violation, error) {
	compiled, err := jsonschema.Compile("schema", schema)
	if err != nil {
		return nil, err
	}
	plain, err := jsonschema.Plain(values)
	if err != nil {
		return nil, err
	}
	var violations []Violation
	for _, violation := range compiled.Check(plain) {
		violations = append(violations, Violation(violation))
	}
	return violations, nil
}
