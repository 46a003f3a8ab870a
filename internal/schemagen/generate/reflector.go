package generate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// reflected returns what the Reflector makes of a field with this type and these keywords.
func reflected(t reflect.Type, keywords []keyword) node {
	var items []string
	for _, k := range keywords {
		items = append(items, k.name+"="+strings.ReplaceAll(k.value, ",", `\,`))
	}
	holder := reflect.StructOf([]reflect.StructField{{
		Name: "Field",
		Type: t,
		Tag:  reflect.StructTag("jsonschema:" + strconv.Quote(strings.Join(items, ","))),
	}})
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true}
	// The keywords have been checked, so the schema marshals.
	n, _ := fromInvopop(reflector.ReflectFromType(holder).Properties.Value("Field"))
	return n
}

// standIn returns a compiled type with the JSON form of t, apart from what t holds.
// It returns nil for a kind that has no JSON form.
func standIn(t *gotype.Type) reflect.Type {
	switch t.Kind {
	case reflect.Slice:
		return reflect.TypeFor[[]any]()
	case reflect.Map:
		return reflect.TypeFor[map[string]any]()
	case reflect.Array:
		return reflect.ArrayOf(max(t.Len, 0), reflect.TypeFor[struct{}]())
	}
	return gotype.Basic(t.Kind)
}

// standardKeywords takes from a tag the keywords for a JSON type, and returns
// them as the Reflector writes them.
func standardKeywords(t *tag, jsonType string) node {
	compiled := map[string]reflect.Type{
		"string": reflect.TypeFor[string](), "number": reflect.TypeFor[float64](), "array": reflect.TypeFor[[]any](),
	}[jsonType]
	keywords := t.takeIf(func(k keyword) bool { return keywordSpecs()[k.name].on == jsonType })
	if keywords == nil {
		return nil
	}
	n := reflected(compiled, keywords)
	delete(n, "type")
	delete(n, "items")
	return n
}

func fromInvopop(schema *jsonschema.Schema) (node, error) {
	data, err := json.Marshal(schema)
	if err != nil {
		return nil, err
	}
	value, err := decode(data)
	return toNode(value), err
}

func decode(data []byte) (value any, err error) {
	if !json.Valid(data) {
		return nil, fmt.Errorf("%s is not JSON", data)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// toNode gives decoded JSON the types that a node's subschemas have.
func toNode(value any) node {
	n := node{}
	if value == false {
		n["not"] = node{}
	}
	object, _ := value.(map[string]any)
	for keyword, value := range object {
		n[keyword] = value
		list, _ := value.([]any)
		members, isObject := value.(map[string]any)
		switch keyword {
		case "type":
			if name, ok := value.(string); ok {
				list = []any{name}
			}
			var names types
			for _, name := range list {
				names = append(names, fmt.Sprint(name))
			}
			if names != nil {
				n[keyword] = names
			}
		case "allOf", "anyOf", "oneOf", "prefixItems":
			var children []node
			for _, child := range list {
				children = append(children, toNode(child))
			}
			n[keyword] = children
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			var children properties
			for _, name := range sortedKeys(members) {
				children = append(children, property{name, toNode(members[name])})
			}
			n[keyword] = children
		case "items", "contains", "additionalProperties", "propertyNames", "not", "if", "then", "else":
			if isObject {
				n[keyword] = toNode(value)
			}
		}
	}
	return n
}
