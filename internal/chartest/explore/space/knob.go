package space

import (
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/data"
)

// A Knob is something that a user can set: a value that templates read, or a
// setting of the release. One under a loop stands for that key of every item.
type Knob struct {
	ID      int
	Value   *usage.Value // nil for a setting
	Parent  *Knob
	Fields  []*Knob
	Elem    *Knob // set if the value is a collection whose items templates look into
	Key     *Knob
	Options []*Option

	Name   string // its key or, for an item, its collection's
	Label  string // a DNS label that no other knob has, to name things after
	InItem bool

	Base     any // the default, under the values that the user gave
	Declared bool
	Schema   Schema
	// Landing is where the value goes as it is, and Type what Kubernetes takes there.
	Landing *usage.Landing
	Type    reflect.Type
	// Misplaced says that the value does not fit where a template writes it, so that it has no Type.
	Misplaced bool
	// Volumes is the knob that supplies the volumes which this one mounts.
	Volumes *Knob
	// Templates are those that use the value, or a value above or beneath it.
	Templates map[string]bool

	space    *Space
	landings []*usage.Landing
	kind     kind
	// misfit is what a Misplaced value is, and what tells so.
	misfit *kind
	// Comment is what a values.yaml says of the key. It is nil if none shows the key, even in a comment.
	Comment *valuesdoc.Key
	// examples are what the chart gives the value anywhere. The first so many are from its documentation.
	examples   []any
	documented int
	// keepsLibrary marks a condition or tag that would switch off a chart of helpers.
	keepsLibrary bool
}

func (k *Knob) field(name string) *Knob {
	for _, field := range k.Fields {
		if field.Name == name {
			return field
		}
	}
	return nil
}

// Children returns the fields, then Elem, then Key.
func (k *Knob) Children() []*Knob {
	children := slices.Clip(k.Fields)
	for _, child := range []*Knob{k.Elem, k.Key} {
		if child != nil {
			children = append(children, child)
		}
	}
	return children
}

// IsField reports whether the knob is a named key, and no item, key of a loop or setting.
func (k *Knob) IsField() bool { return k.Value != nil && k.Value.Step.Kind == data.Field }

// Collection returns the nearest knob above k whose items k is part of, or nil.
func (k *Knob) Collection() *Knob {
	for ; k.InItem; k = k.Parent {
		if !k.IsField() {
			return k.Parent
		}
	}
	return nil
}

// Optional reports whether some template allows for the value's being empty.
func (k *Knob) Optional() bool { return k.Value.Has(usage.Tested, usage.Defaulted) }

func (k *Knob) hasUse(test func(usage.Use) bool) bool { return slices.ContainsFunc(k.Value.Uses, test) }

// IsEmptinessTest reports whether a use treats all empty values alike, as if and with do.
func IsEmptinessTest(use usage.Use) bool {
	return use.How == usage.Tested && (use.Func == "" || use.Func == "with")
}

// Doc returns the text of the value's comment, in lower case.
func (k *Knob) Doc() string {
	if k.Comment == nil {
		return ""
	}
	return strings.ToLower(strings.Join(k.Comment.Doc, " "))
}
