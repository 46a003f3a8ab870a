// Package schema makes a chart's values.schema.json from a Go type. It does not link Helm.
package schema

import (
	"reflect"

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
	return generate.Schema(root, generate.Options{SubchartKeys: opts.SubchartKeys})
}
