package space

import (
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubefield"
)

// This file holds the mutations that give a scalar a plain or a named value.

func flagOn(k *Knob) []Option {
	switch {
	case !k.isScalar(data.Boolean):
		return nil
	case k.kind.trust == Guessed:
		return k.kind.offer(k.scalarByName(true))
	}
	return k.kind.offer(true)
}

func plainNumber(k *Knob) []Option {
	base, _ := NumberOf(k.Base)
	switch {
	case !k.isScalar(data.Number):
	case k.fillsPort() && k.lands(func(l *usage.Landing) bool { return LastStep(l) == "nodePort" }):
		return k.kind.offer(k.fill("$nodePort"))
	case k.fillsPort():
		return k.kind.offer(k.fill("$port"))
	case base == 0 && k.Type != nil:
		return k.kind.offer(k.suited(k.numberFor(k.fieldName(), k.Name)))
	case base == 0:
		return k.kind.offer(k.numberFor(k.Name, k.Parent.Name))
	case k.fills(kubefield.Count, kubefield.PositiveCount):
		return k.kind.offer(base + 1)
	}
	return nil
}

// isFreeString reports whether the value is a string for which nothing lists the choices.
func (k *Knob) isFreeString() bool {
	if !k.isScalar(data.String) {
		return false
	}
	return k.Value.Step.Kind == data.Keys || (len(k.constants()) == 0 && !k.namesAPI())
}

// namesAPI reports whether the value is an apiVersion or a kind, which cannot be made up.
func (k *Knob) namesAPI() bool {
	return k.lands(func(l *usage.Landing) bool { return LastStep(l) == "apiVersion" || LastStep(l) == "kind" })
}

func plainText(k *Knob) []Option {
	if !k.isFreeString() || !IsEmpty(k.Base) {
		return nil
	}
	texts := k.exampleTexts()
	switch {
	case k.IsTakenApart() && len(texts) > 0:
		return shaped("the chart has this example").offer(texts[0])
	case k.isParsed():
		return guessed("a template parses it, and the chart has no example of its form").offer(k.madeUpText())
	case k.IsTakenApart():
		return k.kind.weakest(shaped("it is a string, of a form that the chart does not show")).offer(k.madeUpText())
	}
	return k.kind.offer(k.unlessExamplesDiffer(k.madeUpText()))
}

var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-zA-Z][\w.-]*$`) })

func otherName(k *Knob) []Option {
	base, _ := k.Base.(string)
	names := k.lands(isName) || k.lands(isDataKey)
	if !k.isFreeString() || !k.IsField() || !word().MatchString(base) || !names || k.isParsed() {
		return nil
	}
	if k.IsTakenApart() {
		return shaped("its default is a name").offer(k.madeUpText())
	}
	return sure("its default is a name").offer(k.madeUpText())
}

// madeUpText returns content for a string: what its field demands, or else what its name suggests.
func (k *Knob) madeUpText() any {
	if k.hasUse(func(use usage.Use) bool { return use.Func == "semverCompare" }) {
		text := rowFor(k.Name).Text
		if _, err := semver.StrictNewVersion(text); err == nil {
			return text
		}
		return "1.2.3"
	}
	isKey := k.Value.Step.Kind == data.Keys
	if isKey && (k.fillsPort() || ShapeOfType(k.Type) == data.Number) {
		return strconv.Itoa(k.port())
	}
	for _, l := range k.landings {
		switch {
		case l.Form == usage.Fragment:
		case isField(l, "EnvVar", "name"):
			return envName(k.Label)
		case isPortName(l):
			return "web-" + k.Label[max(len(k.Label)-4, 0):] + "x"
		case l.Form == usage.Name && len(l.Path) > 1:
			return k.keyFor(l.Path[len(l.Path)-2].Name)
		}
	}
	switch {
	case isKey:
		return k.Label
	case k.kind.anyScalar:
		return k.scalarByName(k.thingName())
	case ShapeOfType(k.Type) != data.String:
		return k.textFor(k.Name)
	case k.Type.Kind() != reflect.String:
		return k.scalarOfType(k.Type, k.fieldName())
	case isName(k.Landing) && rowFor(k.Name).Text != "" && formOf(rowFor(k.Name).Text) != "":
		// A field for a name takes no path or address, whatever the key is called.
		return k.thingName()
	}
	return k.suited(k.textFor(k.fieldName(), k.Name))
}

func choices(k *Knob) (options []Option) {
	if !k.isScalar(data.Scalars) {
		return nil
	}
	for _, constant := range k.constants() {
		options = append(options, sure("the schema, a template or Kubernetes names this value").offer(constant)...)
	}
	return options
}

func otherText(k *Knob) (options []Option) {
	if !k.isScalar(data.String) {
		return nil
	}
	// The comparisons may leave room for any other string, or for none.
	if len(k.constants()) > 0 && len(k.enumOf(k.Type))+len(k.Schema.constants()) == 0 {
		options = guessed("the templates compare it with other strings, and may take no more").offer(k.textFor(k.Name))
	}
	for _, use := range k.Value.Uses {
		part, isText := use.Const.(string)
		if !isText || use.How != usage.Compared || use.Func == "eq" || use.Func == "semverCompare" {
			continue
		}
		text := part + k.Label
		if strings.TrimSpace(part) == "{{" {
			// The chart looks for a template, and half of one would be the user's mistake.
			text = k.Label + "-{{ 1 }}"
		}
		options = append(options, guessed("a template names only a part of this text").offer(text)...)
	}
	return options
}

func otherShapes(k *Knob) (options []Option) {
	asked := guessed("a template asks whether it has this shape, but nothing shows the content")
	for _, use := range k.Value.Uses {
		switch {
		case use.How != usage.KindTested || k.Elem != nil:
		case use.Const == "string" && k.kind.shape.Has(data.Collections) && !k.kind.source:
			options = append(options, asked.offer(k.textFor(k.Name))...)
		case use.Const == "map":
			options = append(options, asked.offer(k.placeholder(data.Object))...)
		case use.Const == "slice":
			options = append(options, asked.offer(k.placeholder(data.Array))...)
		}
	}
	return options
}

func minOverMax(k *Knob) []Option {
	// Users raise a minimum to a handful of pods without a look at the maximum, but not to dozens.
	const handful = 10
	landsAt := func(k *Knob, field string) bool {
		return k.lands(func(l *usage.Landing) bool { return LastStep(l) == field })
	}
	if !k.isScalar(data.Number) || !landsAt(k, "minReplicas") {
		return nil
	}
	for _, other := range k.Parent.Fields {
		if most, ok := NumberOf(other.Base); ok && most < handful && other != k && landsAt(other, "maxReplicas") {
			return k.kind.offer(most + 1)
		}
	}
	return nil
}
