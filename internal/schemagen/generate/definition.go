package generate

import (
	"fmt"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/kube/kubetypes"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

const definitionsPrefix = "#/definitions/"

// A mode is a set of ways in which a tag loosens or tightens a type and the types within it.
type mode uint8

const (
	// partial demands no field. It ends at a nested list, which is never merged.
	partial mode = 1 << iota
	// templated lets a template stand in for any constrained string.
	templated
	// open takes unknown keys in one object.
	open
	// shared takes unknown keys in nested objects too, because other charts write there.
	shared
	// literal refuses Helm's placeholders in every string.
	literal
)

// A variant is a type in a mode. Each one has a definition of its own.
type variant struct {
	t    *gotype.Type
	mode mode
}

// A definition is an entry under "definitions".
type definition struct {
	name   string
	types  types
	schema node
	// nullable says that some use takes null. The uses in strict then have to refuse it themselves.
	nullable bool
	strict   []node
	// climbing are the rules that name a key outside the definition, which each use has to find.
	climbing []rule
}

// ref returns a schema that refers to d.
func (d *definition) ref(nullable bool) node {
	site := node{"$ref": definitionsPrefix + d.name}
	if nullable {
		d.nullable = true
	} else {
		d.strict = append(d.strict, site)
	}
	return site
}

// define returns the definition of a variant, and builds it at first use.
func (g *generator) define(t *gotype.Type, m mode, of types, build func(mode) node) *definition {
	if !m.isLiteral() {
		m &^= literal
	}
	for _, loosening := range []mode{partial, templated} {
		if m&loosening != 0 && !loosens(t, loosening, map[*gotype.Type]bool{}) {
			m &^= loosening
		}
	}
	if d, ok := g.definitions[variant{t, m}]; ok {
		g.climbing = append(g.climbing, d.climbing...)
		return d
	}
	d := g.reserve(g.definitionName(t, m), of)
	g.definitions[variant{t, m}] = d
	before := len(g.climbing)
	d.schema = build(m)
	d.climbing = slices.Clone(g.climbing[before:])
	if t.Doc != "" && d.schema["description"] == nil {
		d.schema["description"] = t.Doc
	}
	return d
}

// share returns the definition of a schema that stands for no Go type.
func (g *generator) share(name string, build func() node) *definition {
	if g.named[name] == nil {
		schema := build()
		of, _ := schema["type"].(types)
		g.reserve(name, of).schema = schema
	}
	return g.named[name]
}

// reserve adds an empty definition, with a number after name if that is taken.
func (g *generator) reserve(name string, of types) *definition {
	d := &definition{name: name, types: of}
	for n := 2; g.named[d.name] != nil; n++ {
		d.name = fmt.Sprint(name, "-", n)
	}
	g.named[d.name] = d
	return d
}

func (g *generator) finishDefinitions() properties {
	var all properties
	for _, name := range sortedKeys(g.named) {
		d := g.named[name]
		if d.nullable {
			d.schema.allow(types{"null"})
			for _, site := range d.strict {
				site["type"] = d.types
			}
		}
		all = append(all, property{name, d.schema})
	}
	return all
}

// loosens reports whether a mode changes the schema of t, so that it needs a variant.
func loosens(t *gotype.Type, m mode, seen map[*gotype.Type]bool) bool {
	if t = t.Target(); seen[t] {
		return false
	}
	seen[t] = true
	if m == templated && (len(t.Constants) > 0 || wellKnown(t) != "") {
		return true
	}
	if t.HasHook() || constrains(m, "", t.Markers) {
		return true
	}
	if t.Elem != nil {
		return (m == templated || t.Kind == reflect.Map) && loosens(t.Elem, m, seen)
	}
	for _, field := range t.Fields {
		if constrains(m, tagText(t, field), field.Markers) || field.Tag.Get("validate") != "" {
			return true
		}
		if field.Type != nil && loosens(field.Type, m, seen) {
			return true
		}
	}
	return false
}

// constrains reports whether a tag or markers may ask for something that a mode lifts.
func constrains(m mode, text string, markers []gotype.Marker) bool {
	for _, marker := range markers {
		if strings.HasPrefix(marker.Text, validation) || strings.HasSuffix(marker.Text, "required") {
			return true
		}
	}
	if m == partial {
		return strings.Contains(text, "required")
	}
	return strings.Contains(text, "=") || strings.Contains(text, "literal")
}

var (
	packagePrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w./~%-]*\.`) })
	word          = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\]|\w+`) })
)

// definitionName is Probe for a type of the root's package, corev1.Probe for
// another's, Range-int32 for a generic type, and Probe.partial for a variant.
func (g *generator) definitionName(t *gotype.Type, m mode) string {
	words := word().FindAllString(packagePrefix().ReplaceAllString(t.Name, ""), -1)
	for i, w := range words {
		// Source and reflection spell some type arguments differently.
		if same, ok := map[string]string{"[]": "list", "interface": "any", "byte": "uint8", "rune": "int32"}[w]; ok {
			words[i] = same
		}
	}
	name := strings.Join(words, "-")
	if t.PkgPath != g.root.PkgPath {
		qualifier := path.Base(t.PkgPath)
		if t.Compiled != nil && kubetypes.Owns(t.Compiled) && strings.HasPrefix(qualifier, "v") {
			qualifier = path.Base(path.Dir(t.PkgPath)) + qualifier
		}
		name = strings.Join(word().FindAllString(qualifier, -1), "") + "." + name
	}
	for bit, suffix := range []string{".partial", ".tpl", ".open", ".shared", ".literal"} {
		if m&(1<<bit) != 0 {
			name += suffix
		}
	}
	return name
}
