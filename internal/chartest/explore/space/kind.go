package space

import (
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
)

// A kind is the shape of a value, and what tells so.
type kind struct {
	// shape is data.Collections if nothing tells a list from a map.
	shape data.Shape
	evidence
	// anyScalar says that the value is only known to be printed, so that a number would do for the string.
	anyScalar bool
	// source marks a string that a template writes out as YAML.
	source bool
}

func byDefault() evidence { return sure("its default has that shape") }
func byLanding() evidence { return sure("Kubernetes takes that where it lands") }
func bySchema() evidence  { return sure("the schema describes it so") }
func byExample() evidence { return sure("the chart has an example of that shape") }
func byUse() evidence     { return sure("the templates use it so") }

// findKind weighs the default, the landing, the schema, the examples and the use. The key's name has no part in it.
func (k *Knob) findKind() kind {
	source := k.isSource()
	found, isBlock := k.blockKind(source)
	switch {
	case k.Schema.isScalar() && !source:
		found = k.scalarKind()
	case k.Elem != nil && data.ShapeOf(k.Base) == data.String && !source:
		found = k.scalarKind()
	case k.Elem != nil:
		found = kind{shape: k.CollectionShape(), evidence: byUse()}
	case !isBlock:
		found = k.scalarKind()
	}
	found.source = source
	return found
}

// isScalar reports whether the value is a scalar of a shape, and no YAML in a string.
func (k *Knob) isScalar(shape data.Shape) bool { return k.kind.shape.Has(shape) && !k.kind.source }

// ScalarShape returns the shape that the value has if it is a scalar.
func (k *Knob) ScalarShape() data.Shape { return k.scalarKind().shape }

func (k *Knob) isSource() bool {
	mayBeText := IsEmpty(k.Base) || data.ShapeOf(k.Base) == data.String || k.Value.Has(usage.KindTested)
	return mayBeText && slices.ContainsFunc(k.landings, func(l *usage.Landing) bool {
		// Nobody changes the case of YAML, so that is a word on a line of its own.
		changesCase := slices.Contains(l.Via, "lower") || slices.Contains(l.Via, "upper")
		return l.Form == usage.Source && !changesCase
	})
}

// blockKind returns the kind of a value that is a list or a map.
func (k *Knob) blockKind(source bool) (found kind, isBlock bool) {
	is := func(shape data.Shape, e evidence) (kind, bool) {
		return kind{shape: shape, evidence: e}, shape.Has(data.Collections)
	}
	v, base, landed, inSchema := k.Value, data.ShapeOf(k.Base), ShapeOfType(k.Type), k.Schema.shapes()
	isEncoded := v.Has(usage.Encoded)
	isInPrintedBlock := k.Parent.Landing != nil && k.Landing == nil
	switch {
	case !IsUnset(k.Base):
		return is(base, byDefault())
	case len(k.Fields) > 0:
		return is(data.Object, byUse())
	case source && !isEncoded:
		return kind{}, false
	case k.Misplaced:
		return *k.misfit, true
	case !landed.Has(data.Collections) && base.Has(data.Collections) && isEncoded && !k.hasCarelessDefault():
		return is(base, byDefault())
	case landed != data.Unknown && (len(inSchema) == 0 || slices.Contains(inSchema, landed)):
		return is(landed, byLanding())
	case v.Has(usage.Printed) && !isEncoded && !isInPrintedBlock:
		return is(v.Implied(), byUse())
	case k.Base != nil:
		return is(base, byDefault())
	case len(inSchema) > 0:
		return is(inSchema[0], bySchema())
	case len(k.examples) > 0:
		return is(data.ShapeOf(k.examples[0]), byExample())
	case k.isEntryByName() && len(k.Parent.Elem.Fields) > 0:
		return is(data.Object, guessed("it is taken to be like the other entries of its map"))
	case v.Implied() != data.Unknown || !isEncoded:
		return is(v.Implied(), byUse())
	}
	return is(data.Collections, guessed("nothing in the chart shows whether it is a list or a map"))
}

// hasCarelessDefault reports whether nothing but an empty default speaks for a block, where all the fields that the
// value fills are Kubernetes' own and take a scalar.
func (k *Knob) hasCarelessDefault() bool {
	mayTakeBlock := func(l *usage.Landing) bool {
		isScalar := l.Owner != nil && ShapeOfType(l.Type).Has(data.Scalars)
		return !isScalar || l.Form != usage.Structure || l.Partial || takesAnyText(l)
	}
	return k.Type != nil && len(k.examples) == 0 && !k.lands(mayTakeBlock)
}

// isEntryByName reports whether the key is one that a template picks out of a map that it also loops over.
func (k *Knob) isEntryByName() bool { return k.IsField() && k.Parent.Elem != nil }

func (k *Knob) scalarKind() kind {
	v, base, landed := k.Value, data.ShapeOf(k.Base), ShapeOfType(k.Type)
	isOnlyTested := k.IsField() && !v.Whole() && !v.Has(usage.Converted, usage.Compared, usage.Required)
	switch {
	case v.Step.Kind == data.Keys:
		return kind{shape: data.String, evidence: byUse()}
	case k.Base == false && landed == data.String && isName(k.Landing):
		// Here false only means none.
		return kind{shape: data.String, evidence: byLanding()}
	case k.Base == false && landed == data.Number:
		return kind{shape: landed, evidence: byLanding()}
	case !IsUnset(k.Base):
		return kind{shape: base, evidence: byDefault()}
	case landed == data.Boolean || landed == data.Number:
		return kind{shape: landed, evidence: byLanding()}
	case len(k.Schema.shapes()) > 0:
		return kind{shape: k.Schema.shapes()[0] & data.Scalars, evidence: bySchema()}.orString()
	case base == data.String:
		return kind{shape: base, evidence: byDefault()}
	case v.Implied().Has(data.Scalars):
		return kind{shape: v.Implied(), evidence: byUse()}
	case len(k.examples) > 0 && data.ShapeOf(k.examples[0]).Has(data.Scalars):
		return kind{shape: data.ShapeOf(k.examples[0]), evidence: byExample()}
	case base.Has(data.Collections) && v.Has(usage.Printed):
		return kind{shape: data.String, evidence: shaped("it is printed as text, though its default is a block")}
	case landed == data.String:
		return kind{shape: landed, evidence: byLanding()}
	case isOnlyTested && k.isEntryByName() && !k.hasUse(IsEmptinessTest):
		return kind{shape: data.String, evidence: guessed("it is taken to be like the other entries of its map")}
	case isOnlyTested && k.isInBlock():
		return kind{shape: data.Boolean, evidence: guessed("it is taken for a flag because a template tests it")}
	case isOnlyTested:
		return kind{shape: data.Boolean, evidence: sure("the templates only test it")}
	}
	return kind{shape: data.String, evidence: sure("the templates use it as a scalar"), anyScalar: true}
}

// orString makes a string of a value that is printed as a scalar, though the schema names a block first.
func (k kind) orString() kind {
	if k.shape == data.Unknown {
		return kind{shape: data.String, evidence: guessed("it is printed as text, though the schema has a block")}
	}
	return k
}

// isInBlock reports whether the key is written out with a map above it, so that more may become of the value than
// its own uses tell.
func (k *Knob) isInBlock() bool {
	for below := k; below.Parent.Parent != nil; below = below.Parent {
		carries := func(use usage.Use) bool {
			return use.PassesOn() && (use.Landing == nil || !slices.Contains(use.Landing.Omitted, below.Name))
		}
		if above := below.Parent; above.Value.Has(usage.Merged, usage.Encoded) && above.hasUse(carries) {
			return true
		}
	}
	return false
}

// CollectionShape returns whether the items of a looped value make a List or a Map.
func (k *Knob) CollectionShape() data.Shape {
	for _, shape := range slices.Concat([]data.Shape{data.ShapeOf(k.Base)}, k.Schema.shapes()) {
		if shape.Has(data.Collections) && (!IsEmpty(k.Base) || k.Value.Implied() != data.Object) {
			return shape
		}
	}
	if k.Value.Implied() == data.Object || len(k.examples) > 0 && data.ShapeOf(k.examples[0]) == data.Object {
		return data.Object
	}
	return data.Array
}

// isParsed reports whether a template reads a form into the string.
func (k *Knob) isParsed() bool {
	parsers := []string{"fromYaml", "fromYamlArray", "fromJson", "b64dec", "atoi", "regexFind", "split", "splitn"}
	return k.hasUse(func(use usage.Use) bool { return use.How == usage.Converted && slices.Contains(parsers, use.Func) })
}

// IsTakenApart reports whether the string may need a form that we do not know.
func (k *Knob) IsTakenApart() bool {
	return k.isParsed() || k.hasUse(func(use usage.Use) bool { return use.How == usage.Lost || use.Func == "regexMatch" })
}

// constants returns the values that the schema, the templates or Kubernetes name for the knob.
func (k *Knob) constants() []any {
	// A schema that lists all types of Service does not promise that the templates can make each.
	found := slices.DeleteFunc(k.Schema.constants(), func(data any) bool { return data == "ExternalName" })
	for _, use := range k.Value.Uses {
		if use.How != usage.Compared || use.Const == nil || use.Func == "semverCompare" {
			continue
		}
		switch bound, isNumber := NumberOf(use.Const); {
		case use.Func == "eq":
			found = append(found, use.Const)
		case isNumber:
			found = append(found, bound+1, max(bound, 0))
		}
	}
	for _, value := range k.enumOf(k.Type) {
		found = append(found, value)
	}
	return found
}
