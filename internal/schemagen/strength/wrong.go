package strength

import (
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

const numbers = data.Integer | data.Number

// A typing is what a chart shows of the type of one key. It does not depend on the schema.
type typing struct {
	// right are the shapes that the chart may mean. There are none if it gives no sign.
	right data.Shape
	// isCertain means that any other shape breaks a template or a Kubernetes field, or is misread.
	isCertain bool
}

func (k *key) typing() typing {
	var certain, likely, tolerated data.Shape
	for _, target := range k.targets {
		certain |= data.ShapeNamed(kubetypes.JSONTypes(target)...)
	}
	for _, field := range k.value.Fields {
		if slices.ContainsFunc(field.Uses, func(u usage.Use) bool { return u.How == usage.Read && !u.Maybe }) {
			certain |= data.Object
		}
		likely |= data.Object
	}
	for _, own := range k.own {
		if own == "" {
			// It often means no more than "not set".
			tolerated |= data.String
		} else {
			likely |= data.ShapeOf(own) &^ data.Null
		}
	}
	onlyTested, asksKind := len(k.value.Children()) == 0, false
	for _, use := range k.value.Uses {
		onlyTested = onlyTested && slices.Contains([]usage.How{usage.Read, usage.Tested}, use.How)
		asksKind = asksKind || use.How == usage.KindTested
		// What is printed as YAML or JSON may have any shape, even within a text.
		if use.How != usage.Printed || !k.value.Has(usage.Encoded) {
			likely |= shapesHandled(use)
		}
		if use.How == usage.Templated {
			tolerated |= data.String
		}
	}
	isPassedOn := false
	for above := k.parent; above != nil; above = above.parent {
		isPassedOn = isPassedOn || above.value.Whole()
		if above.value.Has(usage.Templated) {
			tolerated |= data.String
		}
	}
	isSwitch := onlyTested && k.value.Has(usage.Tested)
	switch {
	case isSwitch && likely == data.Boolean && certain == 0:
		// A template takes the string "false" for true.
		certain = data.Boolean
	case isSwitch && likely == 0 && !isPassedOn:
		likely = data.Scalars
	}

	if certain != 0 && !asksKind {
		// A value that is also printed as text is still bound by the field that it lands in.
		return typing{certain | tolerated | k.ownShapes(), true}
	}
	right := certain | likely
	if asksKind && k.value.Whole() {
		// The other branch may take what was not asked for.
		right |= shapesPassedOn(k.value)
	}
	if right == 0 {
		return typing{}
	}
	// Charts are loose about a number or a string, and about {} or [].
	for _, family := range []data.Shape{data.Scalars, data.Collections} {
		if right.Has(family) {
			right |= family
		}
	}
	return typing{right: right | tolerated}
}

func (k *key) ownShapes() (shapes data.Shape) {
	for _, own := range k.own {
		if own != "" {
			shapes |= data.NarrowShapeOf(own) &^ data.Null
		}
	}
	return shapes
}

// shapesHandled returns the shapes that one use suggests.
func shapesHandled(use usage.Use) data.Shape {
	switch {
	case use.How == usage.KindTested:
		kind, _ := use.Const.(string)
		if kind == "map" || kind == "slice" {
			return data.Collections
		}
		return data.Scalars
	case use.How == usage.Ranged:
		return data.Collections
	case use.How == usage.Printed && use.Landing != nil && use.Landing.Form == usage.Source:
		return data.String
	case use.How == usage.Printed && use.Landing != nil && use.Landing.Form != usage.Structure:
		return data.Scalars
	case use.Const != nil && use.Const != "":
		return data.ShapeOf(use.Const)
	}
	return use.Wants
}

func shapesPassedOn(v *usage.Value) data.Shape {
	if v.Has(usage.Encoded, usage.Lost) {
		return data.Collections
	}
	return data.Scalars
}

// wrongValues returns a value of each type that is wrong for a key. Where the templates leave doubt, the types that
// the schema names are taken as meant, unless it names them all.
func (t typing) wrongValues(named data.Shape) []any {
	wrong := valuesBeyond(t.right)
	if unmeant := valuesBeyond(t.right | named); !t.isCertain && len(unmeant) > 0 {
		return unmeant
	}
	return wrong
}

func valuesBeyond(right data.Shape) []any {
	if right.Has(numbers) {
		right |= numbers
	}
	values := []any{"wrong", 7.0, true, []any{"wrong"}, map[string]any{"wrong": "wrong"}}
	return slices.DeleteFunc(values, func(value any) bool { return right.Has(data.ShapeOf(value)) })
}
