package space

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
)

// This file holds the mutations that write a value as its default or its neighbours lead users to, though the templates
// may want it otherwise.

// IsRegistry reports whether the value starts an image, and has a host for its default.
func (k *Knob) IsRegistry() bool {
	base, _ := k.Base.(string)
	startsImage := func(l *usage.Landing) bool {
		return LastStep(l) == "image" && l.Form == usage.Fragment && l.After == ""
	}
	if !strings.Contains(base, ".") || strings.Contains(base, "/") || !k.IsField() {
		return false
	}
	return k.lands(startsImage) && !k.followsInImage(":", "/", "@")
}

func noRegistry(k *Knob) []Option {
	if !k.IsRegistry() {
		return nil
	}
	return sure("it is an image's registry, which a repository may hold itself").offer("")
}

func bareNumber(k *Knob) []Option {
	base, _ := k.Base.(string)
	number, err := strconv.Atoi(base)
	isFormattedAsText := func(use usage.Use) bool { return use.Func == "printf" && use.Wants == data.String }
	if err != nil || number <= 0 || !k.hasUse(isFormattedAsText) {
		return nil
	}
	return sure("its default is a number in quotes, which --set and most users leave out").offer(float64(number))
}

func blockForText(k *Knob) []Option {
	shape := data.ShapeOf(k.Base)
	if !k.kind.source || k.kind.shape.Has(data.Collections) || !shape.Has(data.Collections) || k.Value.Has(usage.KindTested) {
		return nil
	}
	wantsText := k.hasUse(func(use usage.Use) bool { return use.Wants == data.String })
	isShownAsText := slices.ContainsFunc(k.examples, func(example any) bool { return data.ShapeOf(example) == data.String })
	if !wantsText || isShownAsText {
		return nil
	}
	content, _ := k.blockContent(shape)
	if IsEmpty(content) {
		return nil
	}
	return byDefault().offer(content)
}

func plainSecret(k *Knob) []Option {
	inData := func(l *usage.Landing) bool { return l.Kind == "Secret" && len(l.Path) == 2 && l.Path[0].Name == "data" }
	isCopied := func(l *usage.Landing) bool { return inData(l) && l.Form == usage.Scalar && l.Verbatim() }
	if !k.isFreeString() || !k.IsField() || !IsEmpty(k.Base) || len(k.examples) > 0 || k.isParsed() {
		return nil
	}
	at := slices.IndexFunc(k.Value.Uses, func(use usage.Use) bool { return use.Landing != nil && isCopied(use.Landing) })
	if at < 0 {
		return nil
	}
	encodesBeside := func(use usage.Use) bool {
		l := use.Landing
		return l != nil && inData(l) && slices.Contains(l.Via, "b64enc") && use.Template == k.Value.Uses[at].Template
	}
	for v := range k.space.Analysis.Values.All() {
		if v != k.Value && slices.ContainsFunc(v.Uses, encodesBeside) {
			return guessed("the template encodes other entries of the Secret itself, and nothing says that this one must come encoded").
				offer(k.Label + "-in-plain-text")
		}
	}
	return nil
}

func ownNamespace(k *Knob) []Option {
	isItem := k.InItem && !k.IsField()
	isNamespace := k.lands(func(l *usage.Landing) bool { return l.Path.String() == "metadata.namespace" })
	isSplit := k.hasUse(func(use usage.Use) bool { return use.Func == "splitList" })
	switch {
	case !k.isFreeString():
	case isItem && isNamespace:
		return byLanding().offer(k.space.Settings.Target.Namespace)
	case isSplit && IsEmpty(k.Base):
		return guessed("a template splits it into a list, which may be one of namespaces").offer(k.space.Settings.Target.Namespace)
	}
	return nil
}
