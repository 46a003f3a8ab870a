package importer

import (
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// evidence is what a place says of its shape, by how far each source is trusted.
type evidence struct {
	// targets are the types of the Kubernetes fields that the value becomes, without pointers.
	targets  []reflect.Type
	landings []*usage.Landing
	// given are the shapes of the chart's own values, and blank those of its
	// empty ones, which often mean only "not set".
	given, blank data.Shape
	// demanded are the shapes that templates handle, and stated those of the existing schema.
	demanded, stated data.Shape
	// tested are those that templates ask for by name, as with kindIs.
	tested data.Shape
	// hinted come from comments and from the templates' fallbacks.
	hinted data.Shape
	// constants are what templates compare the value with.
	constants []any
}

func gather(p *place) *evidence {
	e := &evidence{}
	if p.within != nil {
		e.aim(p.within)
	}
	for _, value := range p.own {
		if isBlank(value) {
			e.blank |= shapeOf(value)
		} else {
			e.given |= shapeOf(value)
		}
	}
	for _, value := range p.examples {
		if !isBlank(value) {
			e.hinted |= shapeOf(value)
		}
	}
	if p.doc != nil {
		e.hinted |= statedShape(p.doc.Type)
	}
	for _, old := range p.old {
		e.stated |= old.shapes()
	}
	for _, v := range p.uses {
		for _, field := range v.Fields {
			// A key that is looked for in several values need not be in this one.
			if len(field.Uses) == 0 || slices.ContainsFunc(field.Uses, func(u usage.Use) bool { return u.How == usage.Read && !u.Maybe }) {
				e.demanded |= data.Object
			}
		}
		for _, use := range v.Uses {
			e.read(use)
		}
	}
	return e
}

func (e *evidence) read(use usage.Use) {
	switch {
	case use.How == usage.KindTested:
		kind, _ := use.Const.(string)
		e.tested |= map[string]data.Shape{"string": data.String, "map": data.Object, "slice": data.Array, "bool": data.Boolean, "float64": data.Number}[kind]
		e.demanded |= e.tested
	case use.How == usage.Compared && use.Const != nil:
		e.constants = append(e.constants, use.Const)
		if use.Func == "eq" && use.Const != "" {
			e.demanded |= shapeOf(use.Const)
		} else {
			e.hinted |= shapeOf(use.Const)
		}
	case use.How == usage.Defaulted && !isBlank(use.Const):
		e.hinted |= shapeOf(use.Const)
	case use.Func == "printf":
		// It prints any scalar, if badly, and charts are careless with its verbs.
	case slices.Contains([]string{"float64", "addf", "subf", "mulf", "divf", "maxf", "minf", "ceil", "floor", "round"}, use.Func):
		e.hinted |= data.Number
	case use.Wants == data.Number:
		e.hinted |= data.Integer
	default:
		e.demanded |= use.Wants
	}
	if l := use.Landing; l != nil {
		if target := l.Target(); target != nil {
			e.aim(target)
			e.landings = append(e.landings, l)
		} else if l.Form == usage.Source {
			e.demanded |= data.String
		}
	}
}

// aim adds a target. Of one type in two versions of an API, the first is kept.
func (e *evidence) aim(target reflect.Type) {
	for target.Kind() == reflect.Pointer {
		target = target.Elem()
	}
	if shapesOfType(target) != 0 && !slices.ContainsFunc(e.targets, func(known reflect.Type) bool { return known.String() == target.String() }) {
		e.targets = append(e.targets, target)
	}
}

func (e *evidence) targetShapes() (s data.Shape) {
	for _, target := range e.targets {
		s |= shapesOfType(target)
	}
	return s
}

// known returns the shapes that the type has to accept.
func (e *evidence) known() data.Shape { return e.given | e.demanded | e.stated }

func isBlank(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || value == ""
}

// statedShape returns the shape for a type's name in a comment.
func statedShape(name string) data.Shape {
	// A "[string]" after @param only says how to print the default.
	return map[string]data.Shape{
		"bool": data.Boolean, "boolean": data.Boolean, "int": data.Integer, "integer": data.Integer, "float": data.Number, "number": data.Number,
		"list": data.Array, "array": data.Array, "object": data.Object, "map": data.Object, "dict": data.Object,
	}[name]
}

// shapesOfType returns the JSON types of a predeclared or a Kubernetes type, or none if it takes any.
func shapesOfType(t reflect.Type) data.Shape {
	return data.ShapeNamed(kubetypes.JSONTypes(t)...) &^ data.Null
}
