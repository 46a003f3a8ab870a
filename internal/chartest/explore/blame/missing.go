package blame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// This file holds the rules for findings that come from what the values lack.

// needsEmptiedText tries a space for the empty string. That is as useless a content, but takes the branches of any other
// string, so a fault that goes away with it lies in a branch that the chart wrote for the empty one.
func needsEmptiedText(e *Evidence, _ *Ruling) bool {
	return e.choice(func(o *space.Option) bool {
		if o.Data != "" || o.Style != space.Emptied {
			return false
		}
		return !e.instead(o, " ").cured()
	}) != nil
}

func needsWhatWasTakenAway(e *Evidence, _ *Ruling) bool {
	return !e.is(finding.Text) && e.choice(func(o *space.Option) bool {
		if o.Style != space.Emptied || o.Data == false {
			return false
		}
		if e.is(finding.Link) || isNullBlock(o) {
			// A name, a label or a hook's annotations hold two objects together.
			return e.is(finding.Link)
		}
		// A key that an object needs is one that identifies the item. Of other values, it must be their own field.
		return o.Knob.InItem || e.checkIs(fault.RequiredField, check.MissingName) ||
			slices.ContainsFunc(e.feeds, func(f Feed) bool { return f.Knob.Value.Under(o.Knob.Value) })
	}) != nil
}

func refersToReplacedItem(e *Evidence, _ *Ruling) bool {
	held, _ := e.field().(string)
	if held == "" || e.is(finding.Text) {
		return false
	}
	return slices.ContainsFunc(e.Trial.Choices, func(o *space.Option) bool {
		isList := o.Knob.InItem || data.ShapeOf(o.Knob.Base) == data.Array
		return isList && o.Items == 0 && holds(o.Knob.Base, held) && !holds(o.Data, held)
	})
}

func lacksKeyOfItem(e *Evidence, _ *Ruling) bool {
	isMissing := e.checkIs(fault.RequiredField, check.MissingName) && e.field() == nil
	isAlike := e.checkIs(check.DuplicateObject, fault.DuplicateItem)
	return slices.ContainsFunc(e.feeds, func(f Feed) bool {
		k := f.Knob
		if f.depth != 0 || !k.InItem || !k.IsField() || !e.isOurItem(k) {
			return false
		}
		isUnnamed := isAlike && space.IsUnset(e.Trial.Data(k))
		return isMissing || isUnnamed
	})
}

func lacksUnreadKey(e *Evidence, _ *Ruling) bool {
	if len(e.feeds) > 0 || !e.checkIs(fault.RequiredField, check.MissingName, check.MissingKind) {
		return false
	}
	return e.choice(func(o *space.Option) bool {
		item := o.Knob
		if o.Items > 0 {
			item = item.Elem
		}
		for item.InItem && item.IsField() {
			item = item.Parent
		}
		if !item.InItem || !item.Value.Has(usage.Lost) {
			return false
		}
		collection := e.Trial.Chosen(item.Collection())
		return collection != nil && collection.Items > 0 && e.isOurItem(item)
	}) != nil
}

// isOurItem reports whether a knob lies in an item that the choices added, and not in one of the defaults.
func (e *Evidence) isOurItem(k *space.Knob) bool {
	c := k.Collection()
	if o := e.Trial.Chosen(c); o != nil {
		return !slices.Contains(e.Footing, o)
	}
	return space.IsEmpty(c.Base) && e.Trial.Involves(c)
}

func isInVolumes(l *usage.Landing) bool {
	return l != nil && slices.Contains(l.Path.Names(), "volumes")
}

func lacksVolumeSource(e *Evidence, _ *Ruling) bool {
	return e.checkIs(fault.MissingVolume) && slices.ContainsFunc(e.feeds, func(f Feed) bool {
		k := f.Knob
		if !f.isOurs() || !k.InItem || !slices.ContainsFunc(k.Value.Landings(), isInVolumes) {
			return false
		}
		return !slices.ContainsFunc(k.Value.Uses, func(use usage.Use) bool {
			needsSibling := e.Trial.Decide(use.Guard) == solve.Fails && slices.ContainsFunc(use.Guard.Values(), k.IsSibling)
			return isInVolumes(use.Landing) && !needsSibling
		})
	})
}

// lacking returns the values that would fill the finding's field, and are empty or only there to be replaced.
func (e *Evidence) lacking() (knobs []*space.Knob) {
	if !check.IsRefusal(e.Finding) {
		return nil
	}
	if e.is(finding.Text) && !e.checkIs(fault.WrongType) {
		return nil
	}
	for _, f := range e.feeds {
		k := f.Knob
		for !e.Trial.Exists(k) {
			// There is no item to fill, so it is the collection that is lacking.
			k = k.Collection()
		}
		if (e.isUnsetFeed(f) || f.isPlaceholder()) && !slices.Contains(knobs, k) {
			knobs = append(knobs, k)
		}
	}
	return knobs
}

func (e *Evidence) isUnsetFeed(f Feed) bool {
	k, l := f.Knob, f.Use.Landing
	switch {
	case e.Trial.Filled(k) || !space.IsUnset(e.Trial.Data(k)) || k.Value.Step.Kind == data.Keys:
		return false
	case e.checkIs(fault.RequiredField, check.MissingName):
		inBlock := f.depth == 1 && l.Form == usage.Structure
		return f.depth <= 0 || inBlock
	case e.checkIs(fault.WrongType) && e.field() != nil:
		// Leaving something out changes a type only by leaving a bare number or word behind. That is rare, so it
		// takes a render to say so. A null, which a custom resource's list refuses, is only a value that is not there.
		return e.Retry != nil && f.Found && f.depth == 0 && l.Form == usage.Fragment && !l.Quoted
	}
	return f.Found && f.depth == 0 && l.Form != usage.Structure
}

// isPlaceholder reports whether the field holds a default that is only there to be replaced: a blank, or a Secret's content.
func (f Feed) isPlaceholder() bool {
	text, _ := f.Knob.Base.(string)
	l := f.Use.Landing
	if f.Option != nil || !f.Found || f.depth < 0 || text == "" || l.Form != usage.Scalar || !l.Verbatim() {
		return false
	}
	isSecret := l.Kind == "Secret" && len(l.Path) == 2 && l.Path[0].Name == "data"
	return space.IsBlank(text) || isSecret
}

// cure returns values for one of the knobs, or else for all, with which the finding goes away. It is nil if none do.
func (e *Evidence) cure(knobs []*space.Knob) []*space.Option {
	const most = 6
	var all []*space.Option
	for _, k := range knobs[:min(len(knobs), most)] {
		fill := &space.Option{Knob: k, Data: "c3RhbmQtaW4="} // A Secret takes it too.
		i := slices.IndexFunc(k.Options, func(o *space.Option) bool { return o.Style != space.Emptied })
		if i >= 0 && space.IsUnset(k.Base) {
			fill = k.Options[i]
		}
		if e.with(fill).cured() {
			return []*space.Option{fill}
		}
		all = append(all, fill)
	}
	if len(all) > 1 && e.with(all...).cured() {
		return all
	}
	return nil
}

func isHalfGiven(e *Evidence, _ *Ruling) bool {
	isMoreThanFlag := func(o *space.Option) bool { return o.Knob.Value != nil && data.ShapeOf(o.Data) != data.Boolean }
	if e.choice(isMoreThanFlag) == nil {
		return false
	}
	knobs := e.lacking()
	if len(e.feeds) == 0 && e.checkIs(fault.RequiredField) {
		// No value could be followed to the field, as behind fromYaml, so any key of our items may be the one.
		for _, k := range e.Trial.Space().Knobs {
			isOfItem := k.InItem && k.IsField() && k.Landing == nil && e.Trial.Involves(k.Collection())
			if isOfItem && k.Templates[e.Template] && e.Trial.Data(k) == nil {
				knobs = append(knobs, k)
			}
		}
	}
	return e.cure(knobs) != nil
}

// lacksContentOfBlock knows a block that plainly waits for the user's content by its having no defaults to run on.
func lacksContentOfBlock(e *Evidence, _ *Ruling) bool {
	return e.choice(func(flag *space.Option) bool {
		block := flag.Knob.Parent
		if flag.Data != true || !flag.Knob.IsField() || block.Parent == nil {
			return false
		}
		for name, value := range space.CloneMap(block.Base) {
			if name != flag.Knob.Name && !space.IsUnset(value) {
				return false
			}
		}
		own := slices.DeleteFunc(e.lacking(), func(k *space.Knob) bool { return k.Parent != block || !k.Declared })
		return e.cure(own) != nil
	}) != nil
}

func needsPlaceholderFilled(e *Evidence, r *Ruling) bool {
	knobs := e.lacking()
	if len(knobs) == 0 || e.Retry == nil {
		return len(knobs) > 0
	}
	r.Cure = e.cure(knobs)
	var keys []string
	for _, o := range r.Cure {
		keys = append(keys, o.Knob.Value.String())
	}
	r.Hint = fmt.Sprintf("This needs a value for %s. Have the schema or required ask for it.", strings.Join(keys, " and "))
	return r.Cure != nil
}

func isNullBlock(o *space.Option) bool {
	return o.Data == nil && o.Items == 0 && !o.Knob.InItem && data.ShapeOf(o.Knob.Base) == data.Object
}

// deletedBlock returns the choice that deletes a block, unless the chart tells its users to.
func (e *Evidence) deletedBlock() *space.Option {
	return e.choice(func(o *space.Option) bool {
		return isNullBlock(o) && !usage.Mentions([]byte(o.Knob.Doc()), "null")
	})
}

func deletesSwitchedBlock(e *Evidence, _ *Ruling) bool {
	o := e.deletedBlock()
	if o == nil {
		return false
	}
	isSwitch := func(k *space.Knob) bool { return data.ShapeOf(k.Base) == data.Boolean && k.Value.Has(usage.Tested) }
	isLeaf := func(k *space.Knob) bool { return k.Declared && data.ShapeOf(k.Base) != data.Object }
	holdsOnlyBlocks := !o.Knob.Value.Whole() && !slices.ContainsFunc(o.Knob.Fields, isLeaf)
	return holdsOnlyBlocks || slices.ContainsFunc(o.Knob.Fields, isSwitch)
}

func deletesBlock(e *Evidence, r *Ruling) bool {
	o := e.deletedBlock()
	if o != nil {
		r.Hint = fmt.Sprintf("One template allows for %s being null, and this one does not.", o.Knob.Value)
	}
	return o != nil
}
