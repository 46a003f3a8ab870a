package crd

import (
	"cmp"
	"fmt"
	"maps"
	"regexp/syntax"
	"slices"
	"sync"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/kube"
)

// keywords gives the JSON type of each keyword that a CRD's schema may use, or "" if it takes several.
var keywords = sync.OnceValue(func() map[string]string {
	types := map[string]string{}
	for jsonType, names := range map[string][]string{
		"": {"default", "example", "items", "additionalProperties"},
		"string": {
			"description", "title", "type", "format", "pattern", "x-kubernetes-list-type", "x-kubernetes-map-type",
		},
		"number":  {"maximum", "minimum", "multipleOf"},
		"integer": {"maxLength", "minLength", "maxItems", "minItems", "maxProperties", "minProperties"},
		"boolean": {
			"exclusiveMaximum", "exclusiveMinimum", "uniqueItems", "nullable", "x-kubernetes-preserve-unknown-fields",
			"x-kubernetes-embedded-resource", "x-kubernetes-int-or-string",
		},
		"array":  {"enum", "required", "allOf", "anyOf", "oneOf", "x-kubernetes-list-map-keys", "x-kubernetes-validations"},
		"object": {"properties", "not", "externalDocs"},
	} {
		for _, name := range names {
			types[name] = jsonType
		}
	}
	return types
})

// schemaWalk finds the slips that make a server refuse a schema, and the parts that need a closer look. It works on
// the parsed text: converting a whole schema for the server's library takes a hundred times as long.
type schemaWalk struct {
	path   data.Path
	faults []fault.Fault
	parts  []part
}

func walkSchemas(schemas []map[string]any) []*schemaWalk {
	var walks []*schemaWalk
	for i, schema := range schemas {
		if schema == nil {
			continue
		}
		w := &schemaWalk{path: data.PathOf("spec", "versions").Item(i).Key("schema", "openAPIV3Schema")}
		if got := data.At[string](schema, "type"); got != "" && got != "object" {
			w.fail(w.path.Key("type"), "got %s, want object at the top of a schema", fault.Quote(got))
		}
		w.node(w.path, schema, true, place{isRoot: true, repeats: 1})
		w.metadata(w.path.Key("properties", "metadata"), data.At[map[string]any](schema, "properties", "metadata"))
		walks = append(walks, w)
	}
	return walks
}

// schemaFaults, like a server, turns to rules and defaults only in a schema that is otherwise sound.
func (c *Cache) schemaFaults(w *schemaWalk, v kube.Version) []fault.Fault {
	if len(w.faults) > 0 {
		return w.faults
	}
	var faults []fault.Fault
	var cost float64
	for _, p := range w.parts {
		verdict := c.judge(p, v)
		cost += verdict.cost
		for _, f := range verdict.faults {
			f.Path = p.path.With(f.Path...)
			faults = append(faults, f)
		}
	}
	if cost > schemaCostLimit {
		faults = append(faults, fault.Fault{Check: fault.CRDSchema, Path: w.path, Hint: costHint, Message: fmt.Sprintf(
			"the estimated cost of all rules is %.3g times what a server allows one schema", cost/schemaCostLimit)})
	}
	// The library tries a default both as a new value and as an unchanged one.
	sortFaults(faults)
	return slices.CompactFunc(faults, func(a, b fault.Fault) bool {
		return a.Message == b.Message && slices.Equal(a.Path, b.Path)
	})
}

func sortFaults(faults []fault.Fault) {
	slices.SortFunc(faults, func(a, b fault.Fault) int {
		return cmp.Or(cmp.Compare(a.Path.String(), b.Path.String()), cmp.Compare(a.Message, b.Message))
	})
}

func (w *schemaWalk) fail(path data.Path, format string, args ...any) {
	w.faults = append(w.faults, fault.Fault{Check: fault.CRDSchema, Path: path, Message: fmt.Sprintf(format, args...)})
}

// node judges one schema and those under it. The server overlooks unknown keywords under items and
// additionalProperties, so there it is not strict.
func (w *schemaWalk) node(path data.Path, value any, strict bool, at place) {
	schema, ok := value.(map[string]any)
	if !ok && value != nil {
		w.faults = append(w.faults, fault.Mistyped(path, value, "object"))
		return
	}
	w.keywords(path, schema, strict)
	w.shape(path, schema)
	w.listType(path, schema)
	if !at.inMap {
		w.defaultValue(path, schema)
	}
	earlier := len(w.parts)
	extra := schema["additionalProperties"]
	if properties := data.At[map[string]any](schema, "properties"); properties != nil {
		path, most := path.Key("properties"), bound(schema, "maxProperties")
		isResource := data.At[bool](schema, "x-kubernetes-embedded-resource")
		for name, property := range properties {
			w.node(path.Key(name), property, strict, at.property(name, isResource, extra != nil, most))
		}
	}
	if items := schema["items"]; items != nil {
		listType := data.At[string](schema, "x-kubernetes-list-type")
		w.node(path.Key("items"), items, false, at.item(bound(schema, "maxItems"), listType))
	}
	if extra != nil && data.ShapeOf(extra) != data.Boolean {
		w.node(path.Key("additionalProperties"), extra, false, at.entry(bound(schema, "maxProperties")))
	}
	if schema["default"] != nil || schema[rulesKeyword] != nil {
		// It takes in the parts beneath it.
		w.parts = append(w.parts[:earlier], part{path, schema, at})
	}
}

func bound(schema map[string]any, keyword string) *int64 {
	if most, found := schema[keyword].(int64); found {
		return new(most)
	}
	return nil
}

// metadata judges what a schema says of its resource's own metadata, where it may restrict only the names.
func (w *schemaWalk) metadata(path data.Path, schema map[string]any) {
	for name := range data.At[map[string]any](schema, "properties") {
		if name != "name" && name != "generateName" {
			w.fail(path.Key("properties", name), "a schema may describe only name and generateName of the metadata")
		}
	}
	if data.At[string](schema, "description") != "" {
		w.fail(path.Key("description"), "may not be set for the metadata")
	}
	if got := data.At[string](schema, "type"); got != "" && got != "object" {
		w.fail(path.Key("type"), "got %s, want object", fault.Quote(got))
	}
}

func (w *schemaWalk) keywords(path data.Path, schema map[string]any, strict bool) {
	types := keywords()
	for name, value := range schema {
		want, known := types[name]
		switch {
		case !known && (strict || name == "$ref"):
			w.fail(path.Key(name), "a CRD's schema has no keyword %s%s", fault.Quote(name),
				suggest.DidYouMean(name, slices.Collect(maps.Keys(types))))
		case want != "" && !fits(value, want):
			w.faults = append(w.faults, fault.Mistyped(path.Key(name), value, want))
		}
	}
}

// shape applies the chief rules for a structural schema.
func (w *schemaWalk) shape(path data.Path, schema map[string]any) {
	switch jsonType := data.At[string](schema, "type"); jsonType {
	case "object", "string", "integer", "number", "boolean":
	case "array":
		if schema["items"] == nil {
			w.fail(path.Key("items"), "required when type is array")
		}
	case "":
		if !data.At[bool](schema, "x-kubernetes-int-or-string") && !data.At[bool](schema, "x-kubernetes-preserve-unknown-fields") {
			w.fail(path.Key("type"), "required unless x-kubernetes-preserve-unknown-fields or x-kubernetes-int-or-string is true")
		}
	default:
		w.fail(path.Key("type"), "got %s, want object, array, string, integer, number or boolean", fault.Quote(jsonType))
	}
	if extra := schema["additionalProperties"]; extra != nil && extra != true && len(data.At[map[string]any](schema, "properties")) > 0 {
		w.fail(path.Key("additionalProperties"), "may not be set together with properties")
	}
	if data.At[bool](schema, "uniqueItems") {
		w.fail(path.Key("uniqueItems"), "may not be true: use x-kubernetes-list-type")
	}
	if schema["x-kubernetes-preserve-unknown-fields"] == false {
		w.fail(path.Key("x-kubernetes-preserve-unknown-fields"), "must be true or left out")
	}
	for i, name := range data.At[[]any](schema, "required") {
		if _, ok := name.(string); !ok && name != nil {
			w.faults = append(w.faults, fault.Mistyped(path.Key("required").Item(i), name, "string"))
		}
	}
	for i, rule := range data.At[[]any](schema, "x-kubernetes-validations") {
		if fields, _ := rule.(map[string]any); data.At[string](fields, "rule") == "" {
			w.fail(path.Key("x-kubernetes-validations").Item(i).Key("rule"), "required, as a string")
		}
	}
	if pattern := data.At[string](schema, "pattern"); pattern != "" {
		if _, err := syntax.Parse(pattern, syntax.Perl); err != nil {
			w.fail(path.Key("pattern"), "%v", err)
		}
	}
}

func fits(value any, jsonType string) bool {
	got := data.NarrowShapeOf(value).String()
	return got == jsonType || got == "null" || (got == "integer" && jsonType == "number")
}

func (w *schemaWalk) listType(path data.Path, schema map[string]any) {
	listType, typed := schema["x-kubernetes-list-type"].(string)
	keys := data.At[[]any](schema, "x-kubernetes-list-map-keys")
	if typed && listType != "atomic" && listType != "set" && listType != "map" {
		w.fail(path.Key("x-kubernetes-list-type"), "got %s, want atomic, set or map", fault.Quote(listType))
	} else if (listType == "map") != (len(keys) > 0) {
		w.fail(path.Key("x-kubernetes-list-map-keys"), "must be set exactly when x-kubernetes-list-type is map")
	}
	item := data.At[map[string]any](schema, "items")
	for i, key := range keys {
		name, _ := key.(string)
		property := data.At[map[string]any](item, "properties", name)
		if property == nil || (property["default"] == nil && !slices.Contains(data.At[[]any](item, "required"), any(name))) {
			w.fail(path.Key("x-kubernetes-list-map-keys").Item(i), "must name a property of the items that is required or has a default")
		}
	}
}

func (w *schemaWalk) defaultValue(path data.Path, schema map[string]any) {
	value := schema["default"]
	if value == nil {
		return
	}
	if jsonType := data.At[string](schema, "type"); jsonType != "" && !fits(value, jsonType) {
		w.faults = append(w.faults, fault.Mistyped(path.Key("default"), value, jsonType))
	} else if enum := data.At[[]any](schema, "enum"); len(enum) > 0 && fault.Scalar(value) != "" && !slices.Contains(enum, value) {
		w.fail(path.Key("default"), "got %s, which is not in enum", fault.Scalar(value))
	}
}
