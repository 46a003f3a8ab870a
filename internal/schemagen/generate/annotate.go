package generate

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// isNote reports whether a keyword describes a field and constrains nothing.
func isNote(name string) bool {
	return slices.Contains([]string{"title", "description", "default", "example", "deprecated", "readOnly", "writeOnly"}, name)
}

// annotate adds to a field's schema its description, default and other notes.
func (g *generator) annotate(n node, mb member, notes *tag, of, itemTypes types) {
	description := cmp.Or(mb.Tag.Get("jsonschema_description"), mb.Doc)
	// A struct's comment is on its definition.
	if target := mb.Type.Target(); description == "" && target.Kind != reflect.Struct {
		description = target.Doc
	}
	if description != "" {
		n["description"] = description
	}
	if strings.HasPrefix(description, "Deprecated: ") || strings.Contains(description, "\nDeprecated: ") {
		n["deprecated"] = true
	}
	g.addBorrowedNotes(n, notes, of)
	if texts := notes.take("default"); texts != nil {
		n["default"] = g.sample(n, "default", texts, of, itemTypes)
	}
	var examples []any
	for _, text := range notes.take("example") {
		examples = append(examples, g.sample(n, "example", []string{text}, of, itemTypes))
	}
	if examples != nil {
		n["examples"] = examples
	}
	for _, k := range notes.keywords {
		if n[k.name] = k.value; keywordSpecs()[k.name].check == nil {
			n[k.name] = true
		}
	}
	g.addExtras(n, mb.Tag.Get("jsonschema_extras"))
}

// addBorrowedNotes adds the default and the example that markers give.
func (g *generator) addBorrowedNotes(n node, notes *tag, of types) {
	for _, k := range notes.takeIf(func(k keyword) bool { return k.loan != nil }) {
		value := k.loan.data
		// A marker spells an empty list as {} too.
		if object, ok := value.(map[string]any); ok && len(object) == 0 && of.has("array") && !of.has("object") {
			value = []any{}
		}
		if k.name == "example" {
			n["examples"] = []any{value}
		} else {
			n["default"] = value
		}
		g.samples = append(g.samples, sample{g.where, k.name, n, value, k.loan})
	}
}

// sample reads a default or an example, and notes that schema must accept it.
// For a list, each text is an item; a list or an object may also be written as JSON.
func (g *generator) sample(schema node, keyword string, texts []string, of, itemTypes types) any {
	parse := func(text string, of types) any {
		if of.has("array") && strings.HasPrefix(text, "[") || of.has("object") && strings.HasPrefix(text, "{") {
			if value, err := decode([]byte(text)); err == nil {
				return value
			}
		}
		value, _ := parseScalar(text, of)
		return value
	}
	value := parse(texts[0], of)
	_, isList := value.([]any)
	switch {
	case of.has("array") && (len(texts) > 1 || !isList && !of.has("string")):
		var items []any
		for _, text := range texts {
			items = append(items, parse(text, itemTypes))
		}
		value = items
	case len(texts) > 1:
		g.failf("%s is given twice", keyword)
	}
	g.samples = append(g.samples, sample{g.where, keyword, schema, value, nil})
	return value
}

// addExtras copies keywords of the user's own into a schema. A repeated one becomes a list.
func (g *generator) addExtras(n node, text string) {
	extras := map[string][]any{}
	for _, item := range splitItems(text) {
		name, text, ok := strings.Cut(item, "=")
		_, isTagKeyword := keywordSpecs()[name]
		switch {
		case !ok || name == "":
			g.failf("%q in jsonschema_extras: want name=value", item)
		case isTagKeyword && !isNote(name):
			g.failf("%s belongs in the jsonschema tag, where it is checked", name)
		case !isNote(name) && strings.Contains(keywordOrder, " "+name+" "):
			g.failf("%s cannot be set through jsonschema_extras", name)
		default:
			value, _ := parseScalar(text, valueTypes())
			extras[name] = append(extras[name], value)
		}
	}
	for name, values := range extras {
		if n[name] = values; len(values) == 1 {
			n[name] = values[0]
		}
	}
}
