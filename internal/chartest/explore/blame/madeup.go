package blame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// This file holds the rules for findings that come from what the search made up.

func isPassedThrough(e *Evidence, _ *Ruling) bool {
	if !slices.ContainsFunc(e.feeds, func(f Feed) bool { return f.Found }) {
		return e.holdsMadeUpText()
	}
	return slices.ContainsFunc(e.feeds, func(f Feed) bool {
		return f.isOurs() && !e.isTemplatesDoing(f) && e.isValuesDoing(f)
	})
}

// isTemplatesDoing reports whether a value is right, and the fault lies in how or where the template prints it.
func (e *Evidence) isTemplatesDoing(f Feed) bool {
	o, l := f.Option, f.Use.Landing
	switch {
	case e.checkIs(check.UnknownKind, check.UnservedAPI, check.DeprecatedAPI, fault.DisabledField):
		return false
	case e.checkIs(fault.WrongType) && space.LastStep(l) == "*" && f.Knob.Value.Step.Kind == data.Keys:
		// The type is that of the entry, not of its key.
		return true
	case f.isMisplaced() && (e.is(finding.Text) || e.checkIs(fault.InvalidLabel)):
		return true
	case o.Trust == space.Sure && o.Count() > 1 && l.Form == usage.Scalar && f.Knob == o.Knob &&
		space.ShapeOfType(l.Type) == data.Array:
		// Go prints a list without commas, so that two items make one.
		return true
	case e.checkIs(fault.SelectorMismatch) && l.Form != usage.Structure && !f.Knob.InItem:
		return true
	}
	// An awkward value is legitimate, but may still contradict another.
	return o.Style == space.Awkward && !e.is(finding.Relation)
}

// isValuesDoing reports whether the finding is of a kind that a value's own content brings about.
func (e *Evidence) isValuesDoing(f Feed) bool {
	switch k := f.Knob; {
	case e.checkIs(check.InvalidImage) && f.Use.Landing.Form == usage.Fragment:
		// Whether a part of an image is at fault has been asked before.
		return false
	case e.checkIs(check.UnknownKind, check.UnservedAPI, check.DeprecatedAPI):
		return true
	case e.is(finding.Link):
		return e.setsOnlyThisEnd(f)
	case e.checkIs(fault.MissingVolume):
		// A value that also names a volume should have brought its own.
		return !slices.ContainsFunc(k.Value.Landings(), isInVolumes)
	case e.checkIs(fault.MinOverMax):
		return f.isBlock()
	case e.checkIs(check.FormatLeftover, check.RepeatedKey):
		return f.Option.Trust != space.Sure
	case e.checkIs(fault.UnknownField) && f.Use.Landing.Form == usage.Name && f.depth == 0 && k.IsField():
		// The value names the field.
		return true
	case f.depth > 0 && f.isBlock():
		return true
	case e.checkIs(fault.WrongType):
		// A value of the type that its field or its default has should arrive as such. A default of false often
		// just means none.
		isDeclaredBlock := f.Use.Landing.Form == usage.Structure && k.Declared && k.Base != false
		typed := k.Type != nil || !space.IsEmpty(k.Base) || isDeclaredBlock
		return f.Option.Trust == space.Guessed || !typed
	}
	return !e.is(finding.Text)
}

// isMisplaced reports whether the value is right for its other landings, and spliced in here among things of another type.
func (f Feed) isMisplaced() bool {
	l, own := f.Use.Landing, f.Knob.Landing
	if f.Knob.Misplaced {
		return true
	}
	isTyped := f.Option.Trust == space.Sure && f.Knob.Type != nil && l.Type != nil
	return isTyped && l.Partial && l.Type != own.Type && space.LastStep(l) != space.LastStep(own)
}

// holdsMadeUpText reports whether a field to which no value could be followed, as behind fromYaml, holds one of ours.
func (e *Evidence) holdsMadeUpText() bool {
	held, _ := e.field().(string)
	if held == "" || !e.checkIs(fault.InvalidValue, fault.UnsupportedValue, fault.MissingVolume) {
		return false
	}
	return slices.ContainsFunc(e.Trial.Choices, func(o *space.Option) bool {
		if e.checkIs(fault.MissingVolume) {
			return o.Knob.Landing == nil && data.ShapeOf(o.Data) == data.Array && holds(o.Data, held)
		}
		return o.Style == space.Plain && holds(o.Data, held)
	})
}

// holds reports whether a value is the text, or has it at any depth.
func holds(value any, text string) bool {
	for _, leaf := range data.Leaves([]any{value}) {
		if leaf == text {
			return true
		}
	}
	return false
}

// unsure returns the options of the trial that the chart's evidence does not wholly support.
func (e *Evidence) unsure() []*space.Option {
	return slices.DeleteFunc(slices.Clone(e.Trial.Choices), func(o *space.Option) bool {
		return o.Trust == space.Sure || slices.Contains(e.Footing, o) || isFlag(o) || e.onlyOpensBranch(o)
	})
}

// onlyOpensBranch reports whether a string only leads to a line that stops on other values.
func (e *Evidence) onlyOpensBranch(o *space.Option) bool {
	if !e.checkIs(finding.TemplateError) || data.ShapeOf(o.Data) != data.String || o.Knob.Value == nil {
		return false
	}
	readsOthers := false
	for v := range e.Trial.Space().Analysis.Values.All() {
		if !slices.ContainsFunc(v.Uses, e.isOnLine) {
			continue
		}
		if v.Under(o.Knob.Value) {
			return false
		}
		readsOthers = true
	}
	return readsOthers
}

// isFlag reports whether an option sets true where templates only ask if a value is set, so that any shape will do.
func isFlag(o *space.Option) bool {
	k := o.Knob
	if o.Data != true || k.Value == nil || len(k.Children()) > 0 {
		return false
	}
	return !slices.ContainsFunc(k.Value.Uses, func(use usage.Use) bool {
		return use.How != usage.Read && use.How != usage.Tested
	})
}

func isGuess(o *space.Option) bool { return o.Trust == space.Guessed && !isFlag(o) }

func rivalsOf(o *space.Option) []*space.Option {
	if o.Data == true {
		// True stands in for a value of which nothing is known.
		return (&space.Option{Knob: o.Knob, Data: o.Data, Trust: space.Guessed}).Rivals()
	}
	return o.Rivals()
}

func worksInOtherShape(e *Evidence, _ *Ruling) bool {
	for _, o := range e.unsure() {
		for _, rival := range rivalsOf(o) {
			if e.checkIs(check.EmbeddedSyntax) && data.ShapeOf(rival.Data) == data.Array {
				// YAML reads a list of words that is indented too far as more of the string above it.
				rival.Data = []any{map[string]any{"name": o.Knob.Label}}
			}
			if !slices.ContainsFunc(e.instead(o, rival.Data).Others, func(other Evidence) bool {
				return e.speaksAgainst(other, o.Knob)
			}) {
				return true
			}
		}
	}
	return false
}

// speaksAgainst reports whether a finding that comes with another shape for a knob shows that shape to be no better.
func (e *Evidence) speaksAgainst(other Evidence, k *space.Knob) bool {
	// The rival's content is made up, so it may be wrong where it lands though its shape is right.
	isContent := func(f Feed) bool { return f.isOurs() && f.Option.Knob == k && f.depth > 0 }
	if e.is(finding.Masks) && !other.is(finding.Masks) && slices.ContainsFunc(other.Feeds(), isContent) {
		return false
	}
	return check.IsRefusal(other.Finding) || other.checkIs(e.Finding.Check)
}

func followsMadeUpText(e *Evidence, _ *Ruling) bool {
	if e.checkIs(finding.UnknownHook) {
		return slices.ContainsFunc(e.Trial.Choices, e.changesWithLabel)
	}
	for _, o := range e.unsure() {
		shape := data.ShapeOf(o.Data)
		switch {
		case o.Style == space.Awkward && o.Trust == space.Guessed:
			// The text is chosen and not made up. That it may come is the guess, which gives a warning.
		case shape == data.String && (o.Trust == space.Guessed || e.isParsed(o)):
			return true
		case e.checkIs(check.EmbeddedSyntax) && o.Trust == space.Shaped && shape.Has(data.Collections):
			// Data of the right shape makes a file that parses, whatever it holds.
		case e.Finding.Severity == finding.Warning && shape.Has(data.Collections):
			// An example from elsewhere may well refer to things that these values lack.
			return true
		case !e.is(finding.Masks) && e.changesWithLabel(o):
			return true
		}
	}
	return false
}

// isParsed reports whether a template takes a string apart, which so has a form that the search does not know.
func (e *Evidence) isParsed(o *space.Option) bool {
	isBlamed := o.Style == space.Plain && slices.Contains(e.Choices, o) && !e.is(finding.Text)
	return o.Knob.IsTakenApart() && (e.is(finding.Masks) || isBlamed)
}

// changesWithLabel reports whether the finding is another once the name that was made up for an option is.
func (e *Evidence) changesWithLabel(o *space.Option) bool {
	label := o.Knob.Label
	if o.Knob.Value == nil || !strings.Contains(fmt.Sprint(o.Data), label) {
		return false
	}
	other := *o
	other.Data = replaced(o.Data, label, label+"x")
	return !slices.ContainsFunc(e.with(&other).Others, func(again Evidence) bool { return e.isRepeatedBy(again.Finding) })
}

// isRepeatedBy reports whether another finding says the very same.
func (e *Evidence) isRepeatedBy(f finding.Finding) bool {
	return e.checkIs(f.Check) && f.Message == e.Finding.Message && slices.Equal(f.Path, e.Finding.Path)
}

// replaced returns a value with one text for another in all its keys and strings.
func replaced(value any, old, by string) any {
	switch value := value.(type) {
	case string:
		return strings.ReplaceAll(value, old, by)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = replaced(item, old, by)
		}
		return items
	case map[string]any:
		entries := map[string]any{}
		for key, entry := range value {
			entries[strings.ReplaceAll(key, old, by)] = replaced(entry, old, by)
		}
		return entries
	}
	return value
}

func worksWithLongerList(e *Evidence, _ *Ruling) bool {
	const times = 8
	if !e.checkIs(finding.TemplateError) {
		return false
	}
	return e.choice(func(o *space.Option) bool {
		if o.Knob.Value == nil {
			return false
		}
		items, _ := e.Trial.Build(o.Knob, true).([]any)
		return len(items) > 0 && e.instead(o, slices.Repeat(items, times)).cured()
	}) != nil
}

func restsOnGuess(e *Evidence, r *Ruling) bool {
	var guesses []string
	for _, o := range e.unsure() {
		if isGuess(o) && !e.stopsInAnyShape(o) && !e.breaksWithAnyContent(o) {
			guesses = append(guesses, fmt.Sprintf("The value of %s is a guess: %s.", o.Knob.Value, o.Why))
		}
	}
	for _, o := range e.Choices {
		// Broken text is broken for anyone, but what a key is meant to do to an object only the chart can say.
		if k := o.Knob; k.Value != nil && !k.InItem && !k.IsDocumented() && e.judgesMeaning() {
			guesses = append(guesses, fmt.Sprintf("That users set %s is a guess: only a template names it.", k.Value))
		}
	}
	r.Hint = strings.Join(append(guesses, "A default, an example or a schema would settle it."), " ")
	return len(guesses) > 0
}

func (e *Evidence) judgesMeaning() bool {
	return e.Finding.Severity == finding.Error && e.is(finding.Relation)
}

// stopsInAnyShape reports whether a template stops in the very same way whatever shape a value has.
func (e *Evidence) stopsInAnyShape(o *space.Option) bool {
	rivals := rivalsOf(o)
	if !e.checkIs(finding.TemplateError) || len(rivals) == 0 {
		return false
	}
	return !slices.ContainsFunc(rivals, func(rival *space.Option) bool {
		again := e.instead(o, rival.Data).Same
		return again == nil || !e.isRepeatedBy(*again)
	})
}

// breaksWithAnyContent reports whether only the content of a block is a guess, as its default has the same shape, and
// the text is no YAML with other content either.
func (e *Evidence) breaksWithAnyContent(o *space.Option) bool {
	shape := data.ShapeOf(o.Data)
	if !e.checkIs(finding.YAMLSyntax) || !shape.Has(data.Collections) || shape != data.ShapeOf(o.Knob.Base) {
		return false
	}
	entries := map[string]any{"one": "text", "other": "text"}
	if shape == data.Object {
		return e.instead(o, entries).Same != nil
	}
	return e.instead(o, []any{entries, entries}).Same != nil && len(e.instead(o, []any{"one", "other"}).Others) > 0
}

func isUnusualForParser(e *Evidence, r *Ruling) bool {
	// Shrinking has tried the plainer strings, so an awkward one that is left is needed.
	unusual := e.choice(func(o *space.Option) bool {
		return o.Knob.Value != nil && o.Style == space.Awkward && data.ShapeOf(o.Data).Has(data.Scalars)
	})
	if unusual == nil || !e.checkIs(finding.TemplateError) {
		return false
	}
	r.Hint = fmt.Sprintf("Usual values of %s work. Allow for this one, or have the schema refuse it.", unusual.Knob.Value)
	return true
}
