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
	// what compiling loses: comments for descriptions, kubebuilder markers, constants for
	// enums, and positions for errors. The types of Kubernetes and of package values need none.
	Source string

	// SubchartKeys are the top-level keys that belong to subcharts: their names
	// or aliases, and what import-values brings in. Anything is accepted there,
	// apart from the fields that the type declares.
	SubchartKeys []string

	// Conditions are the paths, such as features.db, that Chart.yaml names to
	// switch subcharts on and off. Each is accepted, wherever it points.
	Conditions []string

	// Omitted, if it is set, is called for each thing that the source says and the schema does not.
	Omitted func(Omission)
}

// An Omission is a marker or a rule of a validate tag that the schema cannot
// carry, or a constant that seems to belong to an enum and is left out of it.
type Omission struct {
	// File and Line are zero without Options.Source.
	File string
	Line int
	// Message names it and says why. Its wording may change.
	Message string
}

// For returns the schema of T, which is a struct or a map, as self-contained
// draft-07 JSON. Given Options.Source, these are the bytes that
// `schemagen generate` writes.
//
// Keys are those of encoding/json. A key is optional and may be null unless its
// field is tagged jsonschema:"required", and unknown keys are refused. Integers
// keep to the range of their type, typed constants make an enum, and Kubernetes
// types take what an API server takes. docs/reference/tags.md lists every type and tag.
//
// Kubebuilder's markers and the validate tags of go-playground/validator count
// too, and so do the methods JSONSchema, JSONSchemaExtend, JSONSchemaAlias,
// JSONSchemaProperty and GetFieldDocString of github.com/invopop/jsonschema. A type
// that has UnmarshalJSON and neither such a method nor markers is an error, and so is a
// jsonschema tag that is misspelt or does not fit its field.
//
// For sees no chart, so a type that takes a library's rules with library= is an error too.
// Use specs.Schema or `schemagen generate` for such a type.
func For[T any](opts Options) ([]byte, error) {
	root := gotype.Compiled{}.Of(reflect.TypeFor[T]()).Target()
	if err := gosource.Annotate(root, opts.Source); err != nil {
		return nil, err
	}
	if opts.Omitted != nil {
		for _, omission := range generate.Omissions(root) {
			opts.Omitted(Omission(omission))
		}
	}
	return generate.Schema(root, generate.Options{SubchartKeys: opts.SubchartKeys, Conditions: opts.Conditions})
}
