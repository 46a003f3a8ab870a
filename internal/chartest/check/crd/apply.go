package crd

import (
	"maps"
	"slices"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
)

// ApplyFaults returns what server-side apply refuses in a custom resource, and a create drops without a word: nulls,
// and a status of the wrong types. The faults name no check.
func (version *Version) ApplyFaults(fields map[string]any) (faults []fault.Fault) {
	v, err := version.compiled()
	if err != nil {
		return nil
	}
	walk(nil, fields, v.shape, func(path data.Path, value any, schema *structural.Structural) {
		isDropped := version.hasStatus && path[0].Name == "status"
		isTyped := schema.Type != "" || schema.XIntOrString
		switch {
		case isDropped:
			if value != nil && schema.Type != "" && !mergesAs(value, schema.Type) {
				faults = append(faults, fault.Mistyped(path, value, schema.Type))
			}
		case value == nil && isTyped && !schema.Nullable && schema.Default.Object == nil:
			faults = append(faults, fault.Fault{Path: path, Message: "the field is null, and its CRD does not allow that",
				Hint: "Leave the key out when there is no value; `with` around it does that."})
		}
	})
	return faults
}

// mergesAs is as lenient as the server's merge, which takes any number for an integer.
func mergesAs(value any, schemaType string) bool {
	switch value.(type) {
	case string:
		return schemaType == "string"
	case bool:
		return schemaType == "boolean"
	case []any:
		return schemaType == "array"
	case map[string]any:
		return schemaType == "object"
	}
	return schemaType == "integer" || schemaType == "number"
}

// walk visits each value below one that has a schema. The metadata of a resource has rules of its own.
func walk(path data.Path, value any, schema *structural.Structural, visit func(data.Path, any, *structural.Structural)) {
	descend := func(path data.Path, value any, schema *structural.Structural) {
		if schema != nil {
			visit(path, value, schema)
			walk(path, value, schema, visit)
		}
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			descend(path.Item(i), item, schema.Items)
		}
	case map[string]any:
		isResource := len(path) == 0 || schema.XEmbeddedResource
		for _, name := range slices.Sorted(maps.Keys(value)) {
			switch property, isNamed := schema.Properties[name]; {
			case isResource && name == "metadata":
			case isNamed:
				descend(path.Key(name), value[name], &property)
			case schema.AdditionalProperties != nil:
				descend(path.Key(name), value[name], schema.AdditionalProperties.Structural)
			}
		}
	}
}
