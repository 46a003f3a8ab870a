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
	case reflect.Array:
		return reflect.ArrayOf(max(t.Len, 0), reflect.TypeFor[struct{}]())
	}
	for _, zero := range []any{
		false, "", float32(0), float64(0), map[string]any{},
		int(0), int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
	} {
		if compiled := reflect.TypeOf(zero); compiled.Kind() == t.Kind {
			return compiled
		}
	}
	return nil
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

// custom returns the schema that a compiled type's JSONSchema method gives.
func (g *generator) custom(t *gotype.Type) node {
	describer, ok := reflect.New(t.Compiled).Interface().(interface{ JSONSchema() *jsonschema.Schema })
	if !ok {
		g.failf("the JSONSchema method of %s does not return a *Schema of github.com/invopop/jsonschema", t.Name)
		return node{}
	}
	n, err := fromInvopop(describer.JSONSchema())
	if err != nil {
		g.failf("%s.JSONSchema: %v", t.Name, err)
		return node{}
	}
	prefix := g.definitionName(t, 0) + "."
	walk(n, func(n node) {
		toDraft7(n)
		ref, _ := n["$ref"].(string)
		if name, ok := strings.CutPrefix(ref, "#/$defs/"); ok {
			n["$ref"] = definitionsPrefix + prefix + name
		}
	})
	own, _ := n["$defs"].(properties)
	for _, d := range own {
		g.share(prefix+d.name, func() node { return d.schema })
	}
	delete(n, "$defs")
	return n
}

// toDraft7 respells the keywords that the Reflector's draft has and ours lacks.
func toDraft7(n node) {
	if tuple, ok := n["prefixItems"]; ok {
		if rest, ok := n["items"]; ok {
			n["additionalItems"] = rest
		}
		n["items"] = tuple
	}
	if needs, ok := n["dependentRequired"]; ok {
		n.require(node{"dependencies": needs})
	}
	if schemas, ok := n["dependentSchemas"]; ok {
		n["dependencies"] = schemas
	}
	for _, keyword := range []string{"$schema", "$id", "prefixItems", "dependentRequired", "dependentSchemas"} {
		delete(n, keyword)
	}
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
		case "properties", "patternProperties", "dependentSchemas", "$defs":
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
