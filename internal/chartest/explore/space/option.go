package space

import "github.com/chartest/chartest/internal/data"

// An Option is one way to set a knob.
type Option struct {
	Knob *Knob
	Rank int // its place among the knob's options; the plainest is 0
	Data any
	// Items, if not 0, makes a collection of so many items out of the knobs beneath.
	Items int
	// Mutation is the name of the mutation that offered it, and Style that mutation's.
	Mutation string
	Style    Style
	// Trust says how sure we are that the chart means to take the option, and Why gives the evidence or the guess.
	Trust Trust
	Why   string
}

// A Style is the reason for trying an option.
type Style uint8

// The styles.
const (
	Plain   Style = iota // what anybody would write
	Named                // a value that the templates, the docs, the schema or Kubernetes name
	Awkward              // legitimate, but often mishandled
	Emptied              // false, 0, "", [] or null in place of something
)

// A Trust says how sure it is that the chart means to take an option.
type Trust uint8

// The degrees of trust, the highest first.
const (
	Sure    Trust = iota // the chart's own evidence supports it
	Shaped               // the evidence supports its shape; the content may be unfit
	Guessed              // nothing in the chart supports it
)

// An evidence is a degree of trust with its reason, which is a clause about the value.
type evidence struct {
	trust Trust
	why   string
}

func sure(why string) evidence    { return evidence{Sure, why} }
func shaped(why string) evidence  { return evidence{Shaped, why} }
func guessed(why string) evidence { return evidence{Guessed, why} }

// weakest returns the less trusted of the two, and other if they are level.
func (e evidence) weakest(other evidence) evidence {
	if e.trust > other.trust {
		return e
	}
	return other
}

// offer returns data as the one option that the evidence supports.
func (e evidence) offer(data any) []Option { return []Option{{Data: data, Trust: e.trust, Why: e.why}} }

// Count returns how many items an option gives a list. Text that stands for a list has one.
func (o *Option) Count() int {
	if items, ok := o.Data.([]any); ok {
		return len(items)
	}
	return max(o.Items, 1)
}

// Rivals returns values of the other shapes that the chart may have meant, if the option's own is not sure.
func (o *Option) Rivals() []*Option {
	// Only a map has the keys that templates read.
	if o.Trust == Sure || o.Style == Awkward || len(o.Knob.Fields) > 0 {
		return nil
	}
	k := o.Knob
	shapes := []data.Shape{data.Array, data.Object, data.String}
	if o.Trust == Shaped && data.ShapeOf(k.Base) != data.String {
		shapes = shapes[:2]
	}
	own := data.ShapeOf(o.Data)
	if o.Items > 0 {
		own = k.CollectionShape()
	}
	var found []*Option
	for _, shape := range shapes {
		if shape == own || o.Trust == Shaped && !own.Has(data.Collections) {
			continue
		}
		value := k.placeholder(shape)
		if shape != data.String {
			value = doubled(value)
		}
		found = append(found, &Option{Knob: k, Data: value, Trust: Guessed})
	}
	if items, ok := o.Data.([]any); ok && len(items) > 0 && data.ShapeOf(items[0]) == data.String {
		found = append(found, &Option{Knob: k, Data: doubled([]any{map[string]any{"name": k.Label}}), Trust: Guessed})
	}
	return found
}
