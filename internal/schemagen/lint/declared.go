package lint

import (
	"maps"
	"slices"

	santhosh "github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/chartest/chartest/internal/data"
)

// declared is all the schemas that speak of one value, whichever branch they are in. Asking the
// schema rather than the Go type leaves the meaning of tags to the generator.
type declared []*santhosh.Schema

func unfold(schemas ...*santhosh.Schema) declared {
	var d declared
	for len(schemas) > 0 {
		s := schemas[0]
		if schemas = schemas[1:]; s == nil || slices.Contains(d, s) {
			continue
		}
		d = append(d, s)
		schemas = slices.Concat(schemas, s.AllOf, s.AnyOf, s.OneOf, []*santhosh.Schema{s.Ref, s.Then, s.Else})
		// The generator widens a type with an "if" that has only an "else".
		if s.Then == nil {
			schemas = append(schemas, s.If)
		}
	}
	return d
}

func (d declared) descend(pick func(*santhosh.Schema) any) declared {
	var below []*santhosh.Schema
	for _, s := range d {
		if child, ok := pick(s).(*santhosh.Schema); ok {
			below = append(below, child)
		}
	}
	return unfold(below...)
}

// named returns the schemas of a key that is declared by name, or none.
func (d declared) named(key string) declared {
	return d.descend(func(s *santhosh.Schema) any { return s.Properties[key] })
}

func (d declared) items() declared {
	return d.descend(func(s *santhosh.Schema) any { return s.Items })
}

func (d declared) entries() declared {
	return d.descend(func(s *santhosh.Schema) any { return s.AdditionalProperties })
}

func (d declared) step(step data.Step) declared {
	switch {
	case step.Kind == data.Each:
		return append(d.items(), d.entries()...)
	case step.Kind == data.Keys:
		return nil
	case len(d.named(step.Name)) > 0:
		return d.named(step.Name)
	}
	return d.entries()
}

func (d declared) keys() []string {
	keys := map[string]bool{}
	for _, s := range d {
		for key := range s.Properties {
			keys[key] = true
		}
	}
	return slices.Sorted(maps.Keys(keys))
}

// types returns the JSON types other than null, or none if any will do.
func (d declared) types() []string {
	var types []string
	for _, s := range d {
		types = append(types, s.Types...)
	}
	slices.Sort(types)
	return slices.DeleteFunc(slices.Compact(types), func(name string) bool { return name == "null" })
}

// refuses reports whether no value may have a key.
func (d declared) refuses(key string) bool {
	if types := d.types(); len(types) > 0 && !slices.Contains(types, "object") {
		return true
	}
	closed := false
	for _, s := range d {
		closed = closed || s.AdditionalProperties == false
		for pattern := range s.PatternProperties {
			if pattern.MatchString(key) {
				return false
			}
		}
	}
	return closed && len(d.named(key)) == 0
}
