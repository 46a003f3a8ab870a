package space

import (
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubefield"
)

// This file holds the mutations that give a scalar a right value which templates often get wrong.

func percentage(k *Knob) []Option {
	if !k.isScalar(data.Number|data.String) || !k.fills(kubefield.Share, kubefield.Surge) {
		return nil
	}
	return byLanding().offer("25%")
}

func largeNumber(k *Knob) []Option {
	const amount = 10000
	base, _ := NumberOf(k.Base)
	isInText := k.lands(func(l *usage.Landing) bool { return l.Quoted || l.Form == usage.Fragment })
	if !k.isScalar(data.Number) || !isInText || base < amount || k.MayBePort(base) {
		return nil
	}
	return sure("its default is a large amount").offer(2000000.0)
}

func wildcardHost(k *Knob) []Option {
	isHost := func(l *usage.Landing) bool {
		hosts := []string{"spec.rules[].host", "spec.tls[].hosts[]", "spec.hostnames[]"}
		return l.Form == usage.Scalar && slices.Contains(hosts, l.Path.String())
	}
	// A host that also goes into a URL or a longer host is meant to be a single one.
	isSingle := func(l *usage.Landing) bool { return l.Form == usage.Fragment && !isName(l) }
	if !k.isFreeString() || k.Value.Step.Kind == data.Keys || !k.lands(isHost) || k.lands(isSingle) {
		return nil
	}
	if slices.ContainsFunc(k.exampleTexts(), func(text string) bool { return formOf(text) != "" }) {
		return nil
	}
	if k.lands(func(l *usage.Landing) bool { return isName(l) && len(l.Via) == 0 }) {
		return guessed("it is a route's host, but also makes a name, which cannot hold a wildcard").offer("*.example.com")
	}
	return byLanding().offer("*.example.com")
}

// followsInImage reports whether the value is the part of an image that comes after one of the texts.
func (k *Knob) followsInImage(texts ...string) bool {
	return k.lands(func(l *usage.Landing) bool {
		return LastStep(l) == "image" && slices.ContainsFunc(texts, func(text string) bool { return strings.HasSuffix(l.After, text) })
	})
}

func digestInTag(k *Knob) []Option {
	isDigest := func(k *Knob) bool { return k.followsInImage("@", "sha256:") }
	if !k.isScalar(data.String) || !k.IsField() || !k.followsInImage(":") || len(k.Schema.constants()) > 0 {
		return nil
	}
	if slices.ContainsFunc(k.Parent.Fields, isDigest) {
		return nil
	}
	const tag = "1.2.3@sha256:" + digest
	if k.hasUse(func(use usage.Use) bool { return use.Func == "semverCompare" }) {
		return guessed("it is an image's tag, but the templates read it as a version").offer(tag)
	}
	return sure("it is an image's tag, which may end in a digest").offer(tag)
}

// takesAnyText reports whether a landing is a field whose text Kubernetes leaves to the user.
func takesAnyText(l *usage.Landing) bool {
	if len(l.Path) < 2 {
		return false
	}
	above := l.Path[len(l.Path)-2].Name
	if LastStep(l) == "value" && strings.HasSuffix(l.Path.String(), "env[].value") {
		return true
	}
	holdsText := []string{"annotations", "labels", "matchLabels", "nodeSelector", "data", "stringData"}
	return slices.Contains(holdsText, above) && l.Type != nil && l.Type.Kind() == reflect.String
}

func numberLikeText(k *Knob) []Option {
	isBare := func(l *usage.Landing) bool {
		return l.Form == usage.Scalar && !l.Quoted && l.Verbatim() && takesAnyText(l)
	}
	if !k.isFreeString() || k.Value.Step.Kind == data.Keys || !k.lands(isBare) {
		return nil
	}
	// Where the user also chooses what the text is called, it may be anything.
	if k.InItem && k.lands(func(l *usage.Landing) bool { return isBare(l) && k.isNamedByUser(l) }) {
		anyText := sure("it is free text under a name that the user chooses")
		return append(anyText.offer("8080"), anyText.offer("true")...)
	}
	// A value that also makes a name or a path, or that is shown as one, is no number.
	hasOtherRole := k.lands(func(l *usage.Landing) bool { return l.Type != nil && !takesAnyText(l) && !l.Quoted })
	texts := k.exampleTexts()
	if base, _ := k.Base.(string); base != "" {
		texts = append(texts, base)
	}
	switch {
	case slices.ContainsFunc(texts, func(text string) bool { return formOf(text) == "0" }):
		return sure("the chart shows it as a number").offer("8080")
	case hasOtherRole || k.lands(isName) || k.IsTakenApart():
		return nil
	case slices.ContainsFunc(texts, func(text string) bool { return formOf(text) != "" || strings.Contains(text, ".") }):
		return nil
	case k.lands(isSecret):
		return sure("the chart treats it as a secret, whose text is the user's to choose").offer("8080")
	}
	return guessed("nothing in the chart shows that its text can be a number").offer("8080")
}

// isSecret reports whether a value is a whole entry of a Secret, or stands in for one.
func isSecret(l *usage.Landing) bool {
	isEntry := l.Kind == "Secret" && len(l.Path) == 2 && l.Path[0].Name != "metadata"
	return l.Form == usage.Scalar && (isEntry || l.OrSecret)
}

// isNamedByUser reports whether the key or variable that a value of an item lands in gets its name from that item too.
func (k *Knob) isNamedByUser(l *usage.Landing) bool {
	if LastStep(l) != "value" {
		return LastStep(l) == "*"
	}
	items := k.Collection()
	return slices.ContainsFunc(append(items.Elem.Children(), items.Key), func(other *Knob) bool {
		return other != nil && other != k && other.lands(isName)
	})
}

func lines(k *Knob) []Option {
	isInScalar := k.lands(func(l *usage.Landing) bool { return l.Form == usage.Fragment && l.Quoted })
	isIndented := k.hasUse(func(use usage.Use) bool { return use.Func == "indent" || use.Func == "nindent" })
	if !k.isFreeString() || k.Value.Step.Kind == data.Keys || !IsEmpty(k.Base) || !isInScalar || !isIndented {
		return nil
	}
	return sure("a template indents it, as text of several lines").offer("first: line\nsecond: line\n")
}
