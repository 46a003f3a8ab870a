package generate

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/schemagen/notation"
)

// beside returns the first of the markers beside m that has one of these names.
func (m marker) beside(names ...string) (marker, bool) {
	i := slices.IndexFunc(m.others, func(other marker) bool { return slices.Contains(names, other.name) })
	if i < 0 {
		return marker{}, false
	}
	return m.others[i], true
}

func (m marker) limit(name string, limit node, on ...string) []keyword {
	m.opens = slices.Contains([]string{"enum", "pattern", "format", "minimum", "maximum", "minLength", "maxLength"}, name)
	k := m.limiting(name, limit, on...)
	k.depth = m.depth
	return []keyword{k}
}

// number returns the argument of a marker, which must be right for the keyword name.
func (m marker) number(name string) (json.Number, error) {
	text, _, _ := strings.Cut(m.argument, "//")
	text = strings.TrimSpace(text)
	return json.Number(text), keywordSpecs()[name].check(text)
}

func (m marker) isOn() bool { return m.argument != "false" }

func figure(name string, on ...string) markerSpec {
	return markerSpec{read: func(m marker) ([]keyword, error) {
		value, err := m.number(name)
		if err != nil {
			return nil, err
		}
		return m.limit(name, node{name: value}, on...), nil
	}}
}

// bound reads Minimum or Maximum, which OpenAPI makes exclusive with a switch beside it.
func bound(name, exclusiveMarker string) markerSpec {
	return markerSpec{read: func(m marker) ([]keyword, error) {
		value, err := m.number(name)
		if err != nil {
			return nil, err
		}
		written := name
		if other, ok := m.beside(validation + exclusiveMarker); ok && other.isOn() {
			written = "e" + exclusiveMarker[1:]
		}
		return m.limit(name, node{written: value}, "integer", "number"), nil
	}}
}

func exclusive(boundMarker string) markerSpec {
	return markerSpec{read: func(m marker) ([]keyword, error) {
		if _, ok := m.beside(validation+boundMarker, "k8s:"+strings.ToLower(boundMarker)); !ok && m.isOn() {
			return nil, fmt.Errorf("it is a switch for a %s marker beside it, and there is none", boundMarker)
		}
		return nil, nil
	}}
}

func readUniqueItems(m marker) ([]keyword, error) {
	if !m.isOn() {
		return nil, nil
	}
	return m.limit("uniqueItems", node{"uniqueItems": true}, "array"), nil
}

func readListType(m marker) ([]keyword, error) {
	switch kind, _ := notation.Text(m.argument); kind {
	case "set":
		return readUniqueItems(m)
	case "map":
		keywords, _ := readUniqueItems(m)
		return keywords, errors.New("draft-07 can refuse an item that is there twice, but not two items with one key")
	}
	return nil, nil
}

func readPattern(m marker) ([]keyword, error) {
	pattern, err := notation.Text(m.argument)
	if err == nil {
		err = checkPattern(pattern)
	}
	if err != nil {
		return nil, err
	}
	return m.limit("pattern", node{"pattern": pattern}, "string"), nil
}

func readFormat(m marker) ([]keyword, error) {
	name, err := notation.Text(m.argument)
	if err != nil {
		return nil, err
	}
	// A server passes over the dashes in a format's name.
	limit, known := serverFormats()[strings.ReplaceAll(name, "-", "")]
	switch {
	case !known:
		return nil, errors.New("draft-07 has no such format")
	case len(limit) == 0:
		return nil, nil
	}
	return m.limit("format", limit), nil
}

func readEnum(m marker) ([]keyword, error) {
	choices, err := notation.List(m.argument)
	if err != nil {
		return nil, err
	}
	return m.limit("enum", node{"enum": choices}, "string", "integer", "number", "boolean"), nil
}

func readType(m marker) ([]keyword, error) {
	name, err := notation.Text(m.argument)
	if _, isIntOrString := m.beside(validation + "XIntOrString"); isIntOrString || err != nil {
		return nil, err
	}
	if name == "" {
		return m.limit(statedType, node{}), nil
	}
	if err := checkChoice(name, valueTypes()); err != nil {
		return nil, err
	}
	return m.limit(statedType, node{"type": types{name}}), nil
}

// stating reads a marker that gives a value these JSON types, or any. Schemaless leaves it to a marker beside it.
func stating(only string, of ...string) markerSpec {
	return markerSpec{only: only, read: func(m marker) ([]keyword, error) {
		if of != nil {
			return m.limit(statedType, node{"type": types(of)}), nil
		}
		stated := node{}
		if _, ok := m.beside(validation + "XIntOrString"); ok {
			stated["type"] = types{"integer", "string"}
		} else if other, ok := m.beside(validation + "Type"); ok {
			if name, _ := notation.Text(other.argument); valueTypes().has(name) {
				stated["type"] = types{name}
			}
		}
		return m.limit(schemaless, stated), nil
	}}
}

func readEmbedded(m marker) ([]keyword, error) {
	named := func() node { return node{"type": types{"string"}, "minLength": 1} }
	limit := node{"allOf": []node{{
		"type":       types{"object", "null"},
		"required":   []string{"apiVersion", "kind"},
		"properties": properties{{"apiVersion", named()}, {"kind", named()}},
	}}}
	return slices.Concat(m.limit(preserved, node{}), m.limit("embedded", limit, "object")), nil
}

// readRequired follows controller-gen, for which kubebuilder's markers go before Kubernetes', and optional
// before required. A server fills in a default before it looks for a required field, so one with a default is not.
func readRequired(m marker) ([]keyword, error) {
	stronger := []string{validation + "Optional", "kubebuilder:default", "default"}
	if m.name != validation+"Required" {
		stronger = append(stronger, "optional", "k8s:optional")
	}
	if _, overruled := m.beside(stronger...); overruled {
		return nil, nil
	}
	return []keyword{m.keyword("required", "true")}, nil
}

func noted(name string) func(marker) ([]keyword, error) {
	return func(m marker) (keywords []keyword, err error) {
		if m.data, err = notation.Value(m.argument); err != nil {
			return nil, err
		}
		return []keyword{m.keyword(name, m.argument)}, nil
	}
}

func readJSONDefault(m marker) (keywords []keyword, err error) {
	if _, overruled := m.beside("kubebuilder:default"); overruled {
		return nil, nil
	}
	if m.data, err = decode([]byte(m.argument)); err != nil {
		return nil, err
	}
	return []keyword{m.keyword("default", m.argument)}, nil
}

func readTitle(m marker) ([]keyword, error) {
	title, err := notation.Text(m.argument)
	if err != nil {
		return nil, err
	}
	return m.limit("title", node{"title": title}), nil
}

func keyGroup(rules ...string) markerSpec {
	return markerSpec{only: "type", read: func(m marker) ([]keyword, error) {
		listed, err := notation.List(m.argument)
		if err != nil {
			return nil, err
		}
		var keys []string
		for _, key := range listed {
			keys = append(keys, fmt.Sprint(key))
		}
		var keywords []keyword
		for _, rule := range rules {
			keywords = append(keywords, m.keyword(rule, strings.Join(keys, ";")))
		}
		return keywords, nil
	}}
}

func unsayable(why string) markerSpec {
	return markerSpec{read: func(marker) ([]keyword, error) { return nil, errors.New(why) }}
}
