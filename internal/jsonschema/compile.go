// Package jsonschema checks values against a chart's JSON Schema, reaches the
// verdict that Helm would, and says in plain words what is wrong. A View
// tells what a schema says about one value.
package jsonschema

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	santhosh "github.com/santhosh-tekuri/jsonschema/v5"
)

// schemaURL is where Helm places a chart's schema. A fixed URL also keeps the
// working directory out of messages.
const (
	folderURL = "file:///"
	schemaURL = folderURL + "values.schema.json"
)

// A Schema is a compiled schema. It is safe for concurrent use.
type Schema struct {
	root *santhosh.Schema
	top  *Node
	// byLocation is only needed to explain a failure.
	byLocation func() map[string]*santhosh.Schema
	gaps       []Gap
}

// View returns the view of the values as a whole. Its nodes can judge values, and take a gap for the schema true.
func (s *Schema) View() View { return ViewOf(s.top) }

// An ExternalRefError says that a schema refers to another document.
type ExternalRefError struct {
	// File is the schema, and Ref the URL or file that it refers to.
	File, Ref string
}

func (e *ExternalRefError) Error() string {
	return fmt.Sprintf("%s: refers to %s, and other documents are never fetched or read; copy what it needs into the schema", e.File, e.Ref)
}

// Compile reads a schema of any draft from 4 to 2020-12. Errors start with
// file. A schema that refers to another document gives an *ExternalRefError.
func Compile(file string, data []byte) (*Schema, error) { return compile(file, data, nil) }

// compile takes other documents from others, unless that is nil.
func compile(file string, data []byte, others *outside) (schema *Schema, err error) {
	doc, err := readDocument(file, schemaURL, data)
	if err != nil {
		return nil, err
	}
	if doc.repeatedAnchor != "" {
		return nil, fmt.Errorf("%s: not a valid schema: two parts have the anchor %q", file, doc.repeatedAnchor)
	}
	// The library panics on some schemas that its metaschemas let through.
	defer func() {
		if cause := recover(); cause != nil {
			schema, err = nil, fmt.Errorf("%s: not a valid schema: %v", file, cause)
		}
	}()
	compiler := newCompiler(file, doc)
	if others != nil {
		compiler.LoadURL = others.load
		data = others.detach(schemaURL, doc, data)
	}
	if err := compiler.AddResource(schemaURL, bytes.NewReader(data)); err != nil {
		return nil, compileError(file, err)
	}
	root, err := compiler.Compile(schemaURL)
	if err != nil {
		return nil, compileError(file, err)
	}
	doc.link(root)
	if others != nil && len(others.parts) > 0 {
		root = withoutGaps(root)
	}
	return &Schema{root: root, top: doc.nodes[0], byLocation: sync.OnceValue(func() map[string]*santhosh.Schema {
		byLocation := map[string]*santhosh.Schema{}
		index(byLocation, root)
		return byLocation
	})}, nil
}

func compileError(file string, err error) error {
	if external, ok := errors.AsType[*ExternalRefError](err); ok {
		return external
	}
	if unloadable, ok := errors.AsType[*UnloadableRefError](err); ok {
		return unloadable
	}
	if invalid, ok := errors.AsType[*santhosh.ValidationError](err); ok {
		cause := deepestCause(invalid)
		return fmt.Errorf("%s: not a valid schema: at %q: %s", file, "/"+strings.Join(pathOf(cause), "/"), cause.Message)
	}
	if wrapped, ok := errors.AsType[*santhosh.SchemaError](err); ok && wrapped.Err != nil {
		err = wrapped.Err
	}
	return fmt.Errorf("%s: not a valid schema: %s", file, tidy(err))
}

// tidy takes the library's name and our made-up URL out of an error.
func tidy(err error) string {
	return strings.NewReplacer("jsonschema: ", "", schemaURL, "").Replace(err.Error())
}

// deepestCause picks one leaf, the same on every run.
func deepestCause(err *santhosh.ValidationError) *santhosh.ValidationError {
	if len(err.Causes) == 0 {
		return err
	}
	var leaves []*santhosh.ValidationError
	for _, cause := range err.Causes {
		leaves = append(leaves, deepestCause(cause))
	}
	return slices.MinFunc(leaves, func(a, b *santhosh.ValidationError) int {
		deeper := len(pathOf(b)) - len(pathOf(a))
		return cmp.Or(deeper, cmp.Compare(a.InstanceLocation+a.Message, b.InstanceLocation+b.Message))
	})
}

// index records schema and every schema that it holds or refers to.
func index(byLocation map[string]*santhosh.Schema, schema *santhosh.Schema) {
	if schema == nil || byLocation[schema.Location] != nil {
		return
	}
	byLocation[schema.Location] = schema
	for _, child := range children(schema) {
		index(byLocation, child)
	}
}

// children returns the schemas that a schema holds or refers to.
func children(schema *santhosh.Schema) []*santhosh.Schema {
	held := []any{
		schema.Ref, schema.RecursiveRef, schema.DynamicRef, schema.Not, schema.AllOf, schema.AnyOf, schema.OneOf,
		schema.If, schema.Then, schema.Else, schema.PropertyNames, schema.AdditionalProperties,
		schema.UnevaluatedProperties, schema.Items, schema.AdditionalItems, schema.PrefixItems, schema.Items2020,
		schema.Contains, schema.UnevaluatedItems,
	}
	named := slices.Concat(
		slices.Collect(maps.Values(schema.Properties)),
		slices.Collect(maps.Values(schema.PatternProperties)),
		slices.Collect(maps.Values(schema.DependentSchemas)),
	)
	held = slices.AppendSeq(append(held, named), maps.Values(schema.Dependencies))
	var all []*santhosh.Schema
	for _, child := range held {
		switch child := child.(type) {
		case *santhosh.Schema:
			if child != nil {
				all = append(all, child)
			}
		case []*santhosh.Schema:
			all = append(all, child...)
		}
	}
	return all
}
