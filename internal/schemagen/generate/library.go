package generate

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// A Library is a chart whose templates read the top-level values of the chart that uses it.
type Library struct {
	Schema *jsonschema.Node
	// Skipped are the top-level keys that only make sense under the library's own key.
	Skipped []string
	// Supplied are defaults that the library's templates lay under the chart's values. Their keys are not required.
	Supplied map[string]any
}

// maxJoinDepth ends the joining of two recursive types. Below it, both apply as they are.
const maxJoinDepth = 12

// Libraries returns the libraries that a chart's type names, each in the tag of a blank field.
func Libraries(root *gotype.Type) []string {
	var names types
	for _, f := range root.Target().Fields {
		if f.Name == "_" {
			tg, _ := parseTag(f.Tag.Get("jsonschema")) // Building the struct reports what is wrong.
			names = names.with(tg.takeList("library")...)
		}
	}
	return names
}

// namesLibraries reports whether addLibraries takes care of a keyword. One in an embedded struct fits nowhere.
func (g *generator) namesLibraries(k keyword) bool {
	first, _, _ := strings.Cut(k.value, ";")
	return k.name == "library" && slices.Contains(Libraries(g.root), first)
}

// addLibraries gives a finished document the rules of the libraries that its type names.
func (g *generator) addLibraries(document node, open func(name string) (Library, error)) {
	for _, name := range Libraries(g.root) {
		if open == nil {
			g.failf("library=%s: the library is found among a chart's dependencies, and no chart is named here; "+
				"run 'schemagen generate CHART', or use specs.Schema in a Go suite", name)
			continue
		}
		library, err := open(name)
		if err != nil {
			g.failf("library=%s: %v", name, err)
			continue
		}
		walk(document, isolateRef)
		definitions, _ := document["definitions"].(properties)
		t := &transcriber{library: name, definitions: definitions, names: map[*jsonschema.Node]string{}}
		rules := t.inlined(library.Schema, library.Supplied)
		if t.err != nil {
			g.failf("library=%s: %v", name, t.err)
			continue
		}
		joiner{t.definitions}.joinTop(document, rules, library.Skipped)
		if len(t.definitions) > 0 {
			slices.SortFunc(t.definitions, func(a, b property) int { return strings.Compare(a.name, b.name) })
			document["definitions"] = t.definitions
		}
		for _, d := range t.definitions {
			g.share(d.name, func() node { return d.schema })
		}
	}
}

// A joiner makes one schema of a chart's and a library's. Both hold, and a key that either declares is let in.
type joiner struct{ definitions properties }

// joinTop leaves it to the chart whether unknown keys are refused, unless the library describes them.
func (j joiner) joinTop(document, rules node, skipped []string) {
	rules = j.withoutReferences(rules)
	declared, _ := rules["properties"].(properties)
	rules["properties"] = slices.DeleteFunc(slices.Clone(declared), func(p property) bool {
		return slices.Contains(skipped, p.name)
	})
	others, describesOthers := rules["additionalProperties"].(node)
	delete(rules, "additionalProperties")
	description := document["description"]
	maps.Copy(document, j.joinParts(document, rules, 0))
	if description == nil {
		delete(document, "description")
	}
	if describesOthers && len(others) > 0 {
		document["additionalProperties"] = others
	}
}

func (j joiner) join(own, theirs node, depth int) node {
	if own == nil || theirs == nil {
		return node{}.withAll(own).withAll(theirs)
	}
	a, b := j.withoutReferences(own), j.withoutReferences(theirs)
	switch {
	case depth > maxJoinDepth:
	case j.wraps(a):
		return a.withAll(node{"else": j.join(a["else"].(node), theirs, depth+1)})
	case j.wraps(b):
		return b.withAll(node{"else": j.join(own, b["else"].(node), depth+1)})
	case hasParts(a) && hasParts(b):
		return j.joinParts(a, b, depth)
	}
	both := maps.Clone(own)
	both.require(theirs)
	return both
}

func hasParts(n node) bool {
	_, isMap := n["additionalProperties"].(node)
	_, isList := n["items"].(node)
	return isMap || isList || n["properties"] != nil
}

// wraps reports whether n is an object or a list with an exception, such as a template, around it.
func (j joiner) wraps(n node) bool {
	inner, hasElse := n["else"].(node)
	if !hasElse || n["then"] != nil {
		return false
	}
	inner = j.withoutReferences(inner)
	return hasParts(inner) || inner["else"] != nil
}

// joinParts joins two schemas key by key. All else that the library asks goes into an allOf.
func (j joiner) joinParts(own, theirs node, depth int) node {
	joined, rest := maps.Clone(own), maps.Clone(theirs)
	ownOthers, _ := own["additionalProperties"].(node)
	theirOthers, _ := theirs["additionalProperties"].(node)
	if declared := j.joinNamed(own, theirs, "properties", ownOthers, theirOthers, depth); declared != nil {
		joined["properties"] = declared
	}
	if patterns := j.joinNamed(own, theirs, "patternProperties", nil, nil, depth); patterns != nil {
		joined["patternProperties"] = patterns
	}
	if own["additionalProperties"] == false || theirs["additionalProperties"] == false {
		joined["additionalProperties"] = false
	} else if theirOthers != nil {
		joined["additionalProperties"] = j.join(ownOthers, theirOthers, depth+1)
	}
	if theirItems, isList := theirs["items"].(node); isList {
		ownItems, _ := own["items"].(node)
		joined["items"] = j.join(ownItems, theirItems, depth+1)
		delete(rest, "items")
	}
	if joined["description"] == nil && rest["description"] != nil {
		joined["description"] = rest["description"]
	}
	for _, keyword := range []string{"properties", "patternProperties", "additionalProperties", "title", "description"} {
		delete(rest, keyword)
	}
	if string(format(node{"type": rest["type"]})) == string(format(node{"type": own["type"]})) {
		delete(rest, "type")
	}
	if len(rest) > 0 {
		joined.require(rest)
	}
	return joined
}

// joinNamed joins the schemas under a keyword by name. Where one side lacks a name, its schema for others applies.
func (j joiner) joinNamed(own, theirs node, keyword string, ownOthers, theirOthers node, depth int) properties {
	mine, _ := own[keyword].(properties)
	yours, _ := theirs[keyword].(properties)
	var joined properties
	for _, p := range slices.Concat(mine, yours) {
		a, b := mine.find(p.name), yours.find(p.name)
		if a == nil {
			a = ownOthers
		}
		if b == nil {
			b = theirOthers
		}
		if len(b) == 0 {
			b = nil
		}
		if joined.find(p.name) == nil {
			joined = append(joined, property{p.name, j.join(a, b, depth+1)})
		}
	}
	return joined
}

// withoutReferences returns a copy of n with the definition that it refers to written out, where that means the same.
func (j joiner) withoutReferences(n node) node {
	n = maps.Clone(n)
	for range maxJoinDepth {
		site := maps.Clone(n)
		ref, _ := site["$ref"].(string)
		delete(site, "$ref")
		if all, _ := site["allOf"].([]node); ref == "" && len(all) == 1 && len(all[0]) == 1 {
			ref, _ = all[0]["$ref"].(string)
			delete(site, "allOf")
		}
		target := j.definitions.find(strings.TrimPrefix(ref, definitionsPrefix))
		if target == nil || hasParts(site) {
			break
		}
		n = maps.Clone(target)
		for _, note := range []string{"title", "description", "default", "examples", "deprecated"} {
			if value, isSet := site[note]; isSet {
				n[note] = value
				delete(site, note)
			}
		}
		if len(site) > 0 {
			n.require(site)
		}
	}
	return n
}
