package blame

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/embedded"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// This file holds the rules for text with a grammar of its own, and for what else a server takes unseen. The chart may
// want any part of such a text from a value, so what the search made up is tried in the forms of other parts.

// madeUpIn returns the strings that the trial's values put into a text, the longest first.
func (e *Evidence) madeUpIn(text string) (found []string) {
	for _, o := range e.Trial.Choices {
		if o.Knob.Value == nil {
			continue
		}
		given := o.Data
		if o.Items > 0 {
			given = e.Trial.Build(o.Knob, true)
		}
		for _, leaf := range data.Leaves([]any{given}) {
			whole, _ := leaf.(string)
			for line := range strings.Lines(whole) {
				if line = strings.TrimSpace(line); len(line) > 2 && strings.Contains(text, line) {
					found = append(found, line)
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return len(b) - len(a) })
	return slices.Compact(found)
}

// worksInOtherForm reports whether a text passes a test once one of its made-up strings, or each, has another form.
func (e *Evidence) worksInOtherForm(text string, forms []string, passes func(string) bool) bool {
	// Of more than so many, hardly one alone is to blame.
	const few = 8
	madeUp := e.madeUpIn(text)
	for _, form := range forms {
		all := text
		for _, own := range madeUp {
			all = strings.ReplaceAll(all, own, form)
			if len(madeUp) <= few && passes(strings.ReplaceAll(text, own, form)) {
				return true
			}
		}
		if len(madeUp) > 1 && passes(all) {
			return true
		}
	}
	return false
}

func isImage(text string) bool { return manifest.CheckImage(text) == nil }

// NoRegistry is the rule of an image that starts with the slash of an emptied registry.
const NoRegistry = "no-registry"

func lacksRegistry(e *Evidence, r *Ruling) bool {
	image, _ := e.field().(string)
	if !e.checkIs(check.InvalidImage) || !strings.HasPrefix(image, "/") || !isImage(image[1:]) {
		return false
	}
	r.Hint = "The chart allows for an empty registry elsewhere. Print the slash only with a registry."
	return e.choice(func(o *space.Option) bool { return o.Data == "" && o.Knob.IsRegistry() }) != nil
}

func hasMadeUpImagePart(e *Evidence, _ *Ruling) bool {
	if !e.checkIs(check.InvalidImage) {
		return false
	}
	image, _ := e.field().(string)
	sum := strings.Repeat("0", 64)
	return e.worksInOtherForm(image, []string{"a", sum, "sha256:" + sum, "@sha256:" + sum}, isImage)
}

func hasMadeUpFilePart(e *Evidence, _ *Ruling) bool {
	if !e.checkIs(check.EmbeddedSyntax, check.EmbeddedDuplicateKey) {
		return false
	}
	file, _ := embedded.FileAt(e.Object, e.Finding.Path)
	flaws := file.Flaws()
	if len(flaws) == 0 {
		return false
	}
	if e.checkIs(check.EmbeddedDuplicateKey) {
		return e.givesKey(flaws[0].Key)
	}
	forms := []string{"1", "a: 1", "- a", "a = 1", `"a": 1`, `"a": 1,`, `,"a": 1`, "{}", "# a"}
	return e.worksInOtherForm(file.Text, forms, func(text string) bool {
		others := embedded.File{Format: file.Format, Text: text}.Flaws()
		return len(others) == 0 || others[0].Cause == "" || others[0].Line > flaws[0].Line
	})
}

// givesKey reports whether an option has a key of a file in its own data, which is then the user's to leave out.
func (e *Evidence) givesKey(key string) bool {
	last := key[strings.LastIndex(key, ".")+1:]
	return e.choice(func(o *space.Option) bool {
		for path, leaf := range data.Leaves([]any{o.Data}) {
			text, _ := leaf.(string)
			if names := path.Names(); slices.Contains(names, key) || slices.Contains(names, last) || strings.Contains(text, last) {
				return true
			}
		}
		return o.Knob.Value != nil && strings.Contains(key, o.Knob.Label)
	}) != nil
}

// lacksFilePart fills the unset values that a template prints into a file.
func lacksFilePart(e *Evidence, _ *Ruling) bool {
	if !e.checkIs(check.EmbeddedSyntax, check.EmbeddedDuplicateKey) {
		return false
	}
	var fills []*space.Option
	for _, f := range e.feeds {
		k := f.Knob
		isFilled := slices.ContainsFunc(fills, func(o *space.Option) bool { return o.Knob == k })
		value := e.Trial.Data(k)
		isBlank := value == nil || value == ""
		if f.active && isBlank && !isFilled && !e.Trial.Filled(k) && k.Value.Step.Kind != data.Keys {
			fills = append(fills, &space.Option{Knob: k, Data: fmt.Sprint(len(fills) + 1)})
		}
	}
	return len(fills) > 0 && e.with(fills...).cured()
}

// isUsersToMatch reports whether a value sets one side of a disagreement within a pod, and the user could set the other.
func isUsersToMatch(e *Evidence, _ *Ruling) bool {
	switch {
	case len(e.Choices) == 0:
		return false
	case e.checkIs(check.RunsAsRoot):
		return e.choice(func(o *space.Option) bool { return o.Knob.Landing != nil }) != nil
	case e.checkIs(check.ProbePort) && data.ShapeOf(e.field()) != data.String, e.checkIs(check.ProbeHost):
		return slices.ContainsFunc(e.feeds, func(f Feed) bool { return f.Found && f.depth >= 0 })
	case e.checkIs(check.UndefinedVariable, check.VariableOrder):
		// The definition may have been in a default that was replaced, and the use in an example.
		return e.choice(func(o *space.Option) bool {
			replacesItems := data.ShapeOf(o.Knob.Base) == data.Array && !space.IsEmpty(o.Knob.Base)
			isVariables := o.Knob.Value != nil && slices.ContainsFunc(o.Knob.Value.Landings(), isEnv)
			replacesVariables := isVariables && e.checkIs(check.UndefinedVariable)
			return replacesItems || replacesVariables || strings.Contains(fmt.Sprint(o.Data), "$(")
		}) != nil
	}
	return false
}

func isEnv(l *usage.Landing) bool { return space.LastStep(l) == "env" }

var speaksOfEncoding = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)base[ -]?64|b64|encoded`) })

func isAskedForEncoded(e *Evidence, _ *Ruling) bool {
	return e.checkIs(fault.InvalidValue) && e.Finding.Object.Kind == "Secret" && e.choice(func(o *space.Option) bool {
		if o.Knob.Value == nil || o.Style != space.Awkward {
			return false
		}
		for k := o.Knob; k.Parent != nil; k = k.Parent {
			if k.Comment != nil && speaksOfEncoding().MatchString(fmt.Sprint(k.Comment.Doc, k.Comment.Examples)) {
				return true
			}
		}
		return false
	}) != nil
}
