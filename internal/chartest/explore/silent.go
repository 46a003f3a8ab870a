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
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/kubefield"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// zeroMatters reports whether the value fills a field in which 0 or false means something else than nothing does.
func (k *knob) zeroMatters() bool {
	return k.typ != nil && kubefield.Named(lastStep(k.landing)).ZeroMatters
}

// swallower returns the use that would take a 0 or false for "not set", if that makes a difference.
func (k *knob) swallower() *usage.Use {
	for i, use := range k.value.Uses {
		hasFallback := use.How == usage.Defaulted && use.Func != "dig" && !isEmpty(use.Const) && data.ShapeOf(use.Const).Has(data.Boolean|data.Number)
		// In most numeric fields of Kubernetes, and in any port, 0 is no value that a user means.
		meansSomething := k.typ == nil && !mentions(k.name, "port") || k.typ != nil && kindOf(k.typ) == reflect.String || use.Const == true
		if hasFallback && (meansSomething || k.zeroMatters()) || isEmptinessTest(use) && k.zeroMatters() {
			return &k.value.Uses[i]
		}
	}
	return nil
}

// findSwallowed looks for values whose 0 or false renders just as null does, though other values show.
func (s *search) findSwallowed() {
	const rendersEach = 3
	var suspects []*knob
	for _, k := range s.model.knobs {
		if k.value != nil && k.isField() && k.swallower() != nil && len(suspects) < s.left(0.07)/rendersEach {
			suspects = append(suspects, k)
		}
	}
	for _, c := range inParallel(s.opts.Workers, suspects, s.swallowed) {
		if c != nil && s.ctx.Err() == nil {
			s.causes = append(s.causes, c)
		}
	}
}

func (s *search) swallowed(k *knob) *cause {
	use := k.swallower()
	var zero, other any = 0.0, 7.0
	switch k.scalarShape() {
	case data.Boolean:
		zero, other = false, true
	case data.String:
		return nil
	}
	t := s.start(ordinary)
	set := &option{knob: k, data: zero, style: emptied}
	if !k.schema.allows(zero) || !t.add(&goal{option: set, guard: use.Guard}) {
		return nil
	}
	culprits := t.choices[len(s.footing):]
	with := func(value any) *outcome {
		return s.observe(append(without(culprits, set), &option{knob: k, data: value}))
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
		Severity: finding.Warning, Check: check.SwallowedValue, File: use.At.File, Line: use.At.Line, Path: k.value.Path(),
		Message: fmt.Sprintf("%v is taken for not set, and left out", zero),
		Hint:    `default, if and with take 0 and false for empty. Test with kindIs "invalid" or hasKey, or keep the default in values.yaml.`,
	}
	if use.How == usage.Defaulted {
		f.Message = fmt.Sprintf("%v is taken for not set, and replaced by %v", zero, use.Const)
	}
	return &cause{culprits: culprits, finding: f, ruling: ruling{severity: finding.Warning}}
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
func findGlued(t *trial, manifests []manifest.Manifest) (found []finding.Finding) {
	for _, m := range manifests {
		for _, object := range m.Objects {
			for _, glued := range manifest.Memo(object, gluedKey{}, func() []gluedString { return gluedStrings(object) }) {
				if slices.ContainsFunc(t.choices, func(o *option) bool { return o.knob.value != nil && isGluedIn(o.data, glued.text) }) {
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
