package importer

import (
	"path"
	"reflect"
	"slices"
	"strconv"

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
	// samples are the chart's own values, its examples and the templates' fallbacks.
	samples []any
	// prints are the uses that write the value into a manifest.
	prints []usage.Use
	// showsQuotes says that the chart writes a number in quotes.
	showsQuotes bool
}

func gather(p *place) *evidence {
	e := &evidence{samples: slices.Concat(p.own, p.examples)}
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
			e.demanded |= otherBranch(v, use)
		}
	}
	// join prints a string as it is, so a chart that shows no list may mean one.
	if p.passesThrough("join") && !(e.given | e.blank).Has(data.Collections) {
		e.demanded |= data.String
	}
	e.unquote(p)
	// The existing schema is wrong if it gives another shape to the list or map that the value becomes.
	if aimed := e.targetShapes(); aimed.Has(data.Collections) && !p.has(usage.Lost) {
		e.stated &= aimed | e.given | e.demanded
	}
	return e
}

// otherBranch returns the shape that a loop is written for, if a test of the value's kind keeps the other from it.
func otherBranch(v *usage.Value, use usage.Use) data.Shape {
	switch {
	case use.How != usage.Ranged:
	case rulesOut(use.Guard, v, "slice"):
		return data.Object
	case rulesOut(use.Guard, v, "map"):
		return data.Array
	}
	return 0
}

// rulesOut reports whether a condition holds only if v is not of a kind.
func rulesOut(c *usage.Cond, v *usage.Value, kind string) bool {
	switch {
	case c == nil:
		return false
	case c.Op == usage.And:
		return rulesOut(c.X, v, kind) || rulesOut(c.Y, v, kind)
	}
	return c.Op == usage.Not && c.X.Op == usage.IsKind && c.X.Value == v && c.X.Const == kind
}

// unquote takes the chart's strings for numbers if they all spell one and are printed bare into an integer field.
func (e *evidence) unquote(p *place) {
	isWord := func(value any) bool {
		text, _ := value.(string)
		_, err := strconv.Atoi(text)
		return text != "" && err != nil
	}
	if p.has(usage.Encoded) || p.isMember() || e.stated != 0 || slices.ContainsFunc(p.own, isWord) {
		return
	}
	if e.given.Has(data.String) && len(e.targetsOf(data.Integer)) > 0 {
		e.given, e.showsQuotes = e.given&^data.String|data.Integer, true
	}
}

// lands reports whether some print of the value has a landing that passes a test.
func (e *evidence) lands(test func(*usage.Landing) bool) bool {
	return slices.ContainsFunc(e.prints, func(u usage.Use) bool { return u.Landing != nil && test(u.Landing) })
}

// hasOwnWords reports whether templates look for a string, such as "-", that need not suit the field.
func (e *evidence) hasOwnWords() bool {
	return slices.ContainsFunc(e.constants, func(c any) bool { return shapeOf(c) == data.String && c != "" })
}

func isNote(use usage.Use) bool { return path.Base(use.Template) == "NOTES.txt" }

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
		e.samples = append(e.samples, use.Const)
	case use.Func == "printf":
		// It prints any scalar, if badly, and charts are careless with its verbs.
	case slices.Contains([]string{"float64", "addf", "subf", "mulf", "divf", "maxf", "minf", "ceil", "floor", "round"}, use.Func):
		e.hinted |= data.Number
	case use.Wants == data.Number:
		e.hinted |= data.Integer
	default:
		e.demanded |= use.Wants
	}
	if use.How == usage.Printed && !isNote(use) && use.PassesOn() {
		e.prints = append(e.prints, use)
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
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return data.ShapeNamed(kubetypes.JSONTypes(t)...) &^ data.Null
}
