package explore

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// swallower returns the use that would take a 0 or false for "not set", if that makes a difference.
func swallower(k *space.Knob) *usage.Use {
	for i, use := range k.Value.Uses {
		hasFallback := use.How == usage.Defaulted && use.Func != "dig" && !space.IsEmpty(use.Const) && data.ShapeOf(use.Const).Has(data.Boolean|data.Number)
		fallback, _ := space.NumberOf(use.Const)
		// In most numeric fields of Kubernetes, and in any port, 0 is no value that a user means.
		meansSomething := k.Type == nil && !k.MayBePort(fallback) || k.Type != nil && space.KindOf(k.Type) == reflect.String || use.Const == true
		if hasFallback && (meansSomething || k.ZeroMatters()) || space.IsEmptinessTest(use) && k.ZeroMatters() {
			return &k.Value.Uses[i]
		}
	}
	return nil
}

// swallowed returns a cause if a value's 0 or false renders just as null does, though other values show.
func (s *search) swallowed(k *space.Knob) *cause {
	use := swallower(k)
	var zero, other any = 0.0, 7.0
	switch k.ScalarShape() {
	case data.Boolean:
		zero, other = false, true
	case data.String:
		return nil
	}
	t := s.start(doubtful)
	set := &space.Option{Knob: k, Data: zero, Style: space.Emptied}
	if !k.Schema.Allows(zero) || !t.Add(&solve.Goal{Option: set, Guard: use.Guard}) {
		return nil
	}
	culprits := t.Choices[len(s.footing):]
	with := func(value any) *outcome {
		return s.observe(append(without(culprits, set), &space.Option{Knob: k, Data: value}))
	}
	withZero := s.observe(culprits)
	if withZero.stop() != nil || !sameOutput(withZero, with(nil)) {
		return nil
	}
	// A false that falls back to true renders as true does; any other value must show.
	if sameOutput(withZero, with(other)) != (use.Const == true) {
		return nil
	}
	f := finding.Finding{
		Severity: finding.Warning, Check: check.SwallowedValue, File: use.At.File, Line: use.At.Line, Path: k.Value.Path(),
		Message: fmt.Sprintf("%v is taken for not set, and left out", zero),
		Hint:    `default, if and with take 0 and false for empty. Test with kindIs "invalid" or hasKey, or keep the default in values.yaml.`,
	}
	if use.How == usage.Defaulted {
		f.Message = fmt.Sprintf("%v is taken for not set, and replaced by %v", zero, use.Const)
	}
	return &cause{culprits: culprits, finding: f, ruling: blame.Ruling{Rule: blame.ChartsFault, Severity: finding.Warning}}
}

func sameOutput(a, b *outcome) bool {
	return slices.EqualFunc(a.manifests, b.manifests, func(a, b manifest.Manifest) bool { return a.Text == b.Text })
}

// gluedItem matches the dash of a list item that has lost its line break.
var gluedItem = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s-](-| {2,}-) \S|\S - --`) })

// dashedFlag matches a flag that names standard output, as in "wget -qO- URL".
var dashedFlag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` -[a-zA-Z]{1,4}- `) })

type gluedKey struct{}

// A gluedString is a string of one line that looks like two items of a list.
type gluedString struct {
	path data.Path
	text string
}

// findGlued reports the strings in which one of the trial's values has run into its neighbour.
func findGlued(t *solve.Trial, manifests []manifest.Manifest) (found []finding.Finding) {
	for _, m := range manifests {
		for _, object := range m.Objects {
			for _, glued := range manifest.Memo(object, gluedKey{}, func() []gluedString { return gluedStrings(object) }) {
				if slices.ContainsFunc(t.Choices, func(o *space.Option) bool { return o.Knob.Value != nil && isGluedIn(o.Data, glued.text) }) {
					found = append(found, finding.Finding{
						Severity: finding.Warning, Check: check.GluedValue, File: m.Template, Object: object.Label(), Path: glued.path,
						RenderedLine: m.RenderedLine(object.Line(glued.path)),
						Message:      fmt.Sprintf("two items have run together into %q", glued.text),
						Hint:         "A line break is missing: use nindent for indent, or see what a {{- or -}} removes.",
					})
				}
			}
		}
	}
	return found
}

func isGluedIn(data any, text string) bool {
	if items, ok := data.([]any); ok && len(items) > 0 {
		data = items[0]
	}
	own, _ := data.(string)
	return len(own) > 3 && strings.Contains(text, own) && !gluedItem().MatchString(own)
}

func gluedStrings(object *manifest.Object) (found []gluedString) {
	if object.Kind == "CustomResourceDefinition" {
		return nil
	}
	for path, value := range data.Leaves(object.Fields) {
		text, _ := value.(string)
		mayBeGlued := strings.Contains(text, "- ") && !strings.Contains(text, "\n")
		if mayBeGlued && gluedItem().MatchString(dashedFlag().ReplaceAllString(text, " ")) {
			found = append(found, gluedString{slices.Clone(path), text})
		}
	}
	slices.SortFunc(found, func(a, b gluedString) int { return strings.Compare(a.path.String(), b.path.String()) })
	return found
}
