package generate

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// hooked returns the schema of a type that hasOwnSchema.
func (g *generator) hooked(t *gotype.Type, tg *tag, m mode, nullable bool) node {
	switch hooks := t.Hooks; {
	case hooks == nil:
		g.failf("%s has a %s method, which this command does not run", t.Name, t.Methods[0])
	case hooks.Problem != "":
		g.failf("%s has no schema, as %s", t.Name, hooks.Problem)
	case hooks.Alias != nil && g.inlining[t]:
		g.failf("the JSONSchemaAlias method of %s must return a value of another type", t.Name)
	case hooks.Alias != nil:
		g.inlining[t] = true
		defer delete(g.inlining, t)
		return g.shape(hooks.Alias.Target(), tg, m, nullable)
	case hooks.Schema != nil:
		return g.custom(t, nodeOf(hooks.Schema), tg, nullable)
	default:
		return g.custom(t, nodeOf(hooks.Extended), tg, nullable)
	}
	return refused(tg)
}

// hasOwnSchema reports whether the hooks of t replace the schema that it would have, or have failed.
func hasOwnSchema(t *gotype.Type) bool {
	hooks := t.Hooks
	if hooks == nil {
		return t.HasHook()
	}
	if hooks.Problem != "" || hooks.Alias != nil || hooks.Schema != nil {
		return true
	}
	return isReplaced(nodeOf(hooks.Reflected), nodeOf(hooks.Extended))
}

// isReplaced reports whether a hook has made a schema one of another type, so that nothing of ours still holds.
func isReplaced(before, after node) bool {
	return !reflect.DeepEqual(before["type"], after["type"]) || before["$ref"] != after["$ref"]
}

// nodeOf reads a schema that invopop has marshalled.
func nodeOf(data json.RawMessage) node {
	value, _ := decode(data) // Without data, the schema is empty.
	return toNode(value)
}

func (g *generator) custom(t *gotype.Type, n node, tg *tag, nullable bool) node {
	g.adopt(t, n)
	g.constrain(n, g.typesOf(n), tg)
	if nullable {
		return n.unless(node{"type": types{"null"}})
	}
	return n
}

// adopt makes a schema from a hook of t part of ours: in our draft, and with our definitions.
func (g *generator) adopt(t *gotype.Type, n node) node {
	prefix := g.definitionName(t, 0) + "."
	own, _ := n["$defs"].(properties)
	borrowed := map[string][]node{}
	walk(n, func(n node) {
		toDraft7(n)
		ref, _ := n["$ref"].(string)
		name, ok := strings.CutPrefix(ref, "#/$defs/")
		if top, _, _ := strings.Cut(name, "/"); ok && own.find(top) != nil {
			n["$ref"] = definitionsPrefix + prefix + name
		} else if ok {
			borrowed[name] = append(borrowed[name], n)
		}
	})
	for _, d := range own {
		g.share(prefix+d.name, func() node { return d.schema })
	}
	delete(n, "$defs")
	// The Reflector defines every type that it meets under its bare name, and a hook may count on that.
	for _, name := range sortedKeys(borrowed) {
		all := slices.Concat(t.Reachable(), g.root.Reachable())
		i := slices.IndexFunc(all, func(other *gotype.Type) bool { return other.Name == name })
		if i < 0 {
			g.failf("a hook of %s refers to the definition %s, and no field has such a type", t.Name, name)
			continue
		}
		of, build := valueTypes(), func(mode) node { return g.shape(all[i], &tag{}, 0, false) }
		if isPlainStruct(all[i]) {
			of, build = types{"object"}, func(m mode) node { return g.object(all[i], m, nil) }
		}
		for _, site := range borrowed[name] {
			delete(site, "$ref")
			site.require(g.define(all[i], 0, of, build).ref(false))
		}
	}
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

// extend makes in our schema of t the changes that its JSONSchemaExtend makes in the Reflector's,
// but for the keywords that own has.
func (g *generator) extend(n node, t *gotype.Type, own *tag, m mode, nullable bool) {
	if t.Hooks == nil || t.Hooks.Extended == nil {
		return
	}
	before, after := nodeOf(t.Hooks.Reflected), nodeOf(t.Hooks.Extended)
	for _, schema := range []node{before, after} {
		maps.DeleteFunc(schema, func(keyword string, _ any) bool { return own.has(keyword) })
	}
	g.patch(n, t, before, after, m, nullable)
}

func (g *generator) patch(n node, t *gotype.Type, before, after node, m mode, nullable bool) {
	changed := node{}
	for _, keyword := range sortedKeys(maps.Clone(before).withAll(after)) {
		inner, isOurs := n[keyword].(node)
		was, wasSchema := before[keyword].(node)
		is, isSchema := after[keyword].(node)
		switch {
		case reflect.DeepEqual(before[keyword], after[keyword]):
		case keyword == "properties":
			g.patchProperties(n, t, before, after, m)
		case keyword == "required":
			patchRequired(n, before, after, m)
		case isOurs && wasSchema && isSchema && !isReplaced(was, is):
			g.patch(inner, t, was, is, m, g.typesOf(inner).has("null"))
		case after[keyword] == nil:
			delete(n, keyword)
		default:
			changed[keyword] = after[keyword]
		}
	}
	// Only these keywords can refuse null, or stand in the way of our rules.
	apart := node{}
	for keyword, value := range g.adopt(t, changed) {
		if slices.Contains([]string{"const", "not", "if", "then", "else", "oneOf", "anyOf", "allOf"}, keyword) {
			apart[keyword] = value
		} else {
			n[keyword] = value
		}
	}
	if len(apart) > 0 {
		n.require(apart.unless(node{"type": types{"null"}}))
	}
	if nullable && changed["enum"] != nil {
		n.allow(nil, nil)
	}
}

func (g *generator) patchProperties(n node, t *gotype.Type, before, after node, m mode) {
	declared, _ := n["properties"].(properties)
	were, _ := before["properties"].(properties)
	are, _ := after["properties"].(properties)
	required, _ := n["required"].([]string)
	declared = slices.DeleteFunc(declared, func(p property) bool {
		return were.find(p.name) != nil && are.find(p.name) == nil
	})
	for _, p := range are {
		was, ours, nullable := were.find(p.name), declared.find(p.name), !slices.Contains(required, p.name)
		switch {
		case reflect.DeepEqual(was, p.schema):
		case ours != nil && was != nil && !isReplaced(was, p.schema):
			g.patch(ours, t, was, p.schema, m, nullable)
		default:
			replacement := g.custom(t, p.schema, &tag{}, nullable)
			if description := cmp.Or(p.schema["description"], ours["description"]); description != nil {
				replacement["description"] = description
			}
			declared = declared.set(p.name, replacement)
		}
	}
	n["properties"] = declared
}

func patchRequired(n, before, after node, m mode) {
	were, _ := before["required"].([]any)
	are, _ := after["required"].([]any)
	required, _ := n["required"].([]string)
	required = slices.DeleteFunc(required, func(key string) bool {
		return slices.Contains(were, any(key)) && !slices.Contains(are, any(key))
	})
	for _, added := range are {
		if key, _ := added.(string); m&partial == 0 && !slices.Contains(required, key) {
			required = append(required, key)
			n.require(node{"properties": properties{{key, node{"type": valueTypes()}}}})
		}
	}
	if n["required"] = required; len(required) == 0 {
		delete(n, "required")
	}
}
