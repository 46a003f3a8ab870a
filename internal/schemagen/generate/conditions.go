package generate

import (
	"maps"
	"slices"
	"strings"
)

// admitConditions returns a document that lets in the switch of each subchart, and names the key that leads to it.
func (g *generator) admitConditions(document node, conditions []string) node {
	conditions = slices.Sorted(slices.Values(conditions))
	for _, condition := range conditions {
		path := strings.Split(condition, ".")
		if declared, _ := document["properties"].(properties); declared.find(path[0]) == nil {
			document["properties"] = declared.set(path[0], switchAt(path[1:]))
		}
	}
	for _, condition := range conditions {
		document = g.admit(document, strings.Split(condition, "."))
	}
	return document
}

// admit returns a schema like n that lets in a subchart's switch at path. What n declares
// stays as it is. Definitions are copied and not changed, since other keys may share them.
func (g *generator) admit(n node, path []string) node {
	if len(path) == 0 {
		return n
	}
	if ref, ok := n["$ref"].(string); ok {
		return g.admitBehind(n, g.named[strings.TrimPrefix(ref, definitionsPrefix)], path)
	}
	n = maps.Clone(n)
	for _, branch := range []string{"then", "else"} {
		// These are the shapes of a value. A rule has no else.
		if inner, ok := n[branch].(node); ok && n["else"] != nil {
			n[branch] = g.admit(inner, path)
		}
	}
	// A library's rules may stand beside the chart's, or behind a reference that has been set apart.
	if all, ok := n["allOf"].([]node); ok {
		all = slices.Clone(all)
		for i, part := range all {
			all[i] = g.admit(part, path)
		}
		n["allOf"] = all
	}
	key := path[0]
	declared, _ := n["properties"].(properties)
	rest, isMap := n["additionalProperties"].(node)
	switch {
	case declared.find(key) != nil:
		n["properties"] = declared.set(key, g.admit(declared.find(key), path[1:]))
		return n
	case n["additionalProperties"] == false:
		n["properties"] = declared.set(key, switchAt(path[1:]))
	case isMap && len(path) > 1 && g.typesOf(rest).has("object"):
		n["properties"] = declared.set(key, g.admit(rest, path[1:]))
	case isMap && (len(path) > 1 || !g.typesOf(rest).has("boolean")):
		n["properties"] = declared.set(key, rest.unless(node{"type": switchAt(path[1:])["type"]}))
	}
	if names, ok := n["propertyNames"].(node); ok {
		n["propertyNames"] = names.unless(node{"const": key})
	}
	return n
}

// admitBehind is admit for a site that refers to d. It keeps the reference if d lets the switch in already.
func (g *generator) admitBehind(site node, d *definition, path []string) node {
	if d == nil {
		return site
	}
	admitting := g.admit(d.schema, path)
	if slices.Equal(format(admitting), format(d.schema)) {
		return site
	}
	beside := maps.Clone(site)
	delete(beside, "$ref")
	for keyword, value := range site {
		if isNote(keyword) || keyword == "examples" || keyword == "type" {
			admitting[keyword] = value
			delete(beside, keyword)
		}
	}
	return conjoin(admitting, beside)
}

// switchAt returns the schema of a key that exists only for the switch at path below it.
func switchAt(path []string) node {
	if len(path) > 0 {
		return node{"description": blockNote, "type": types{"object", "null"}}
	}
	return node{"description": switchNote, "type": types{"boolean", "null"}}
}
