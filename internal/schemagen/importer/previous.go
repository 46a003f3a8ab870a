package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/textfile"
)

// A previousSchema is the values.schema.json that a chart had before the import.
//
// It is read as plain JSON, because a compiler would refuse all of it for one
// reference to another document.
type previousSchema struct {
	document map[string]any
	// budget bounds the references that are followed, since a few can stand for very many.
	budget int
}

// An oldSchema is one of the subschemas that all apply to a place.
type oldSchema struct {
	of *previousSchema
	// keywords has a "$ref" only if that could not be followed.
	keywords map[string]any
	// via holds the references that led here.
	via []string
}

// readPrevious reads from the folder, in case .helmignore hides the file. It returns nil if there is none.
func readPrevious(dir string) (*previousSchema, error) {
	path := filepath.Join(dir, chartschema.FileName)
	raw, err := textfile.Read(path, textfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	text := textfile.Text(raw)
	schema := &previousSchema{budget: 20_000}
	if err := json.Unmarshal(text, &schema.document); err != nil {
		return nil, fmt.Errorf("%s: not a JSON schema: %w; mend or remove it", path, err)
	}
	return schema, nil
}

func (s *previousSchema) top() []oldSchema {
	if s == nil {
		return nil
	}
	return oldSchema{of: s, via: []string{"#"}}.resolve(s.document)
}

// resolve returns a subschema together with those that it refers to, or lists in allOf.
func (o oldSchema) resolve(subschema any) []oldSchema {
	keywords, ok := subschema.(map[string]any)
	if subschema == false {
		keywords = map[string]any{"not": map[string]any{}}
	} else if !ok {
		return nil
	}
	o.keywords = maps.Clone(keywords)
	found := []oldSchema{o}
	parts, _ := keywords["allOf"].([]any)
	delete(o.keywords, "allOf")
	for _, part := range parts {
		found = append(found, o.resolve(part)...)
	}
	ref, _ := keywords["$ref"].(string)
	if target, ok := o.of.follow(ref); ok && !slices.Contains(o.via, ref) {
		delete(o.keywords, "$ref")
		o.via = append(slices.Clip(o.via), ref)
		found = append(found, o.resolve(target)...)
	}
	return found
}

func (s *previousSchema) follow(ref string) (target any, ok bool) {
	pointer, local := strings.CutPrefix(ref, "#/")
	pointer, err := url.PathUnescape(pointer)
	if !local || err != nil || s.budget == 0 {
		return nil, false
	}
	s.budget--
	steps := strings.Split(pointer, "/")
	for i, step := range steps {
		steps[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
	}
	return data.Get(s.document, steps...)
}

// keys returns the keys that the schema describes or requires.
func (o oldSchema) keys() []string {
	properties, _ := o.keywords["properties"].(map[string]any)
	return slices.AppendSeq(o.words("required"), maps.Keys(properties))
}

func (o oldSchema) property(name string) []oldSchema {
	properties, _ := o.keywords["properties"].(map[string]any)
	return o.resolve(properties[name])
}

func (o oldSchema) members(of data.Shape) []oldSchema {
	keyword := "items"
	if of == data.Object {
		keyword = "additionalProperties"
	}
	if subschema, _ := o.keywords[keyword].(map[string]any); len(subschema) > 0 {
		return o.resolve(subschema)
	}
	return nil
}

// words returns the string or strings that a keyword holds.
func (o oldSchema) words(keyword string) []string {
	list, ok := o.keywords[keyword].([]any)
	if !ok {
		list = []any{o.keywords[keyword]}
	}
	var found []string
	for _, item := range list {
		if word, ok := item.(string); ok {
			found = append(found, word)
		}
	}
	return found
}

// alternatives returns the branches of anyOf and oneOf.
func (o oldSchema) alternatives() []oldSchema {
	var found []oldSchema
	for _, keyword := range []string{"anyOf", "oneOf"} {
		branches, _ := o.keywords[keyword].([]any)
		for _, branch := range branches {
			found = append(found, o.resolve(branch)...)
		}
	}
	return found
}

// shapes returns the types that the schema allows, or none if it does not say.
func (o oldSchema) shapes() (s data.Shape) {
	for _, name := range o.words("type") {
		s |= data.ShapeNamed(name) &^ data.Null
	}
	if s != 0 {
		return s
	}
	enum, _ := o.keywords["enum"].([]any)
	for _, value := range enum {
		s |= shapeOf(value)
	}
	for _, branch := range o.alternatives() {
		s |= branch.shapes()
	}
	return s
}

// constraints returns, sorted, the keywords that can refuse a value.
func (o oldSchema) constraints() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(o.keywords)), func(keyword string) bool {
		value := o.keywords[keyword]
		switch keyword {
		case "additionalProperties", "items", "properties", "required":
			return value == true || isBlank(value)
		case "uniqueItems":
			return value != true
		case "anyOf", "oneOf":
			// A choice of bare types is no more than "type".
			return !slices.ContainsFunc(o.alternatives(), func(branch oldSchema) bool {
				return slices.ContainsFunc(branch.constraints(), func(k string) bool { return k != "type" })
			})
		}
		return !slices.Contains(strings.Fields(`$ref $dynamicRef type enum const format pattern minLength maxLength minimum maximum
			exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems contains prefixItems additionalItems unevaluatedItems minProperties
			maxProperties patternProperties propertyNames unevaluatedProperties dependencies dependentRequired dependentSchemas if not`), keyword)
	})
}
