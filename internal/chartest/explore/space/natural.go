package space

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
)

// This file holds the mutations that write a value as its default or its neighbours lead users to, though the templates
// may want it otherwise.

// IsRegistry reports whether the value starts an image, and has a host for its default.
func (k *Knob) IsRegistry() bool {
	base, _ := k.Base.(string)
	return strings.Contains(base, ".") && !strings.Contains(base, "/") && k.startsImage()
}

func (k *Knob) startsImage() bool {
	isFirst := func(l *usage.Landing) bool {
		return LastStep(l) == "image" && l.Form == usage.Fragment && l.After == ""
	}
	return k.IsField() && k.lands(isFirst) && !k.followsInImage(":", "/", "@")
}

func noRegistry(k *Knob) []Option {
	switch {
	case !k.IsRegistry():
	case k.Value.Has(usage.Tested):
		return tested().offer("")
	case k.isSaidToBeOptional():
		return sure("its comment or its schema allows for its being empty").offer("")
	case slices.ContainsFunc(k.space.Knobs, k.isParalleledByOptional):
		return sure("another image of the chart can do without its registry").offer("")
	}
	return nil
}

var speaksOfEmpty = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(empty|blank|optional|omit|unset)\b|""`)
})

var forbidsEmpty = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(not|never|non)[ -](be )?(left )?(empty|blank|optional)`)
})

func (k *Knob) isSaidToBeOptional() bool {
	said := k.Doc()
	for _, part := range k.Schema.parts {
		said += " " + part.Description
	}
	if slices.Contains(k.Schema.constants(), any("")) {
		return true
	}
	return speaksOfEmpty().MatchString(said) && !forbidsEmpty().MatchString(said)
}

// ChartOf returns the folder of the chart or subchart that holds a template.
func ChartOf(template string) string {
	folder, _, _ := strings.Cut(template, "templates/")
	return folder
}

// isParalleledByOptional reports whether another value is the registry of another image of the same chart, and may be
// empty. One that only takes the place of this registry is empty when it is not used, and says nothing.
func (k *Knob) isParalleledByOptional(other *Knob) bool {
	if other.Parent == k.Parent || !other.startsImage() {
		return false
	}
	if ChartOf(other.Value.Uses[0].Template) != ChartOf(k.Value.Uses[0].Template) {
		return false
	}
	isRepository := func(sibling *Knob) bool { return sibling.followsInImage("/") }
	givesWay := func(use usage.Use) bool { return slices.Contains(use.Guard.Values(), other.Value) }
	isOptional := other.Base == "" || other.Value.Has(usage.Tested)
	hasFallback := other.Value.Has(usage.Defaulted)
	return isOptional && !hasFallback && slices.ContainsFunc(other.Parent.Fields, isRepository) && !k.hasUse(givesWay)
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
