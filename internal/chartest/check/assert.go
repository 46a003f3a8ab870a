package check

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// ValidateAssert returns an error if the rule is incomplete or its CEL does not compile.
func ValidateAssert(a layout.Assert) error {
	switch {
	case a.Select == nil && (a.Where != "" || a.Count != nil):
		return errors.New("where and count need a select; select: {} picks every object")
	case a.Select == nil && a.Optional:
		return errors.New("optional needs a select")
	case a.Optional && a.Count != nil && *a.Count == 0:
		return errors.New("optional means nothing with a count of 0")
	case a.Select == nil && a.Expr == "":
		return errors.New("nothing is asserted: give an expr, a select or both")
	case a.Count != nil && *a.Count < 0:
		return fmt.Errorf("count: got %d, want at least 0", *a.Count)
	case a.Count != nil && *a.Count == 0 && a.Expr != "":
		return errors.New("expr would never run, because count is 0")
	}
	for _, part := range [][2]string{{"where", a.Where}, {"expr", a.Expr}} {
		if part[1] == "" {
			continue
		}
		if _, err := compiled(expression{text: part[1], perObject: a.Select != nil}); err != nil {
			return fmt.Errorf("%s: %w", part[0], err)
		}
	}
	return nil
}

func (r *release) assert() {
	for _, a := range r.Asserts {
		rule := cmp.Or(a.Message, oneLine(a.Expr))
		if err := ValidateAssert(a); err != nil {
			r.add(finding.Finding{Check: AssertFailed, Message: "invalid assert: " + err.Error()})
		} else if a.Select != nil {
			r.assertEach(a, rule)
		} else if o := r.evaluate(a.Expr, nil); !o.holds {
			r.add(finding.Finding{Check: AssertFailed, Message: o.explain(rule), Hint: o.hint()})
		}
	}
}

// Selects reports whether a rule's select and where pick any object of a release.
func Selects(a layout.Assert, manifests []manifest.Manifest, values map[string]any) bool {
	picking := layout.Assert{Select: a.Select, Where: a.Where}
	result := new(Checker).Release(manifests, Options{Asserts: []layout.Assert{picking}, Values: values})
	isUnmatched := func(f finding.Finding) bool { return f.Check == AssertUnmatched }
	return len(manifests) > 0 && !slices.ContainsFunc(result.Findings, isUnmatched)
}

func (r *release) assertEach(a layout.Assert, rule string) {
	var selected []string
	for i := range r.members {
		m := &r.members[i]
		if !a.Select.Matches(m.Label(), m.source.Template) {
			continue
		}
		o := outcome{holds: true}
		if a.Where != "" {
			if o = r.evaluate(a.Where, m); !o.holds && o.err == nil {
				continue
			}
		}
		selected = append(selected, m.Label().String())
		if o.holds && a.Expr != "" {
			o = r.evaluate(a.Expr, m)
		}
		if !o.holds {
			r.report(m, fault.Fault{Check: AssertFailed, Path: o.path, Message: o.explain(cmp.Or(rule, oneLine(a.Where))), Hint: o.hint()})
		}
	}
	selection := func() string {
		text := "select " + a.Select.String()
		if a.Where != "" {
			text += " where " + oneLine(a.Where)
		}
		if rule != "" {
			text = rule + ": " + text
		}
		return text
	}
	switch count := len(selected); {
	case count == 0 && a.Optional:
	case a.Count != nil && count != *a.Count:
		message := fmt.Sprintf("%s: got %d, want %d", selection(), count, *a.Count)
		if count > 0 {
			message += ": " + someOf(selected)
		}
		r.add(finding.Finding{Check: AssertFailed, Message: message})
	case a.Count == nil && count == 0:
		r.add(finding.Finding{Check: AssertUnmatched, Message: selection() + " matches no object"})
	}
}

func someOf(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// evaluate runs an expression that is known to compile, on one member or, given nil, on the release.
func (r *release) evaluate(text string, m *member) outcome {
	p, _ := compiled(expression{text: text, perObject: m != nil})
	run := func() outcome {
		variables := map[string]any{"values": func() any { return r.valuesForCEL() }, "objects": func() any { return r.allFields() }}
		if m != nil {
			variables["object"], variables["pod"], variables["containers"] = m.Fields, map[string]any{}, []any{}
		}
		if m != nil && m.pods != nil {
			containers := make([]any, len(m.pods.containers))
			for i, c := range m.pods.containers {
				containers[i] = c.fields
			}
			variables["pod"], variables["containers"] = m.pods.spec, containers
		}
		// What an expression reads from other objects or from the values may be secret too.
		return p.run(variables, m == nil || m.Kind == "Secret" || p.readsRelease)
	}
	if m == nil || p.readsRelease {
		return run()
	}
	return manifest.Memo(m.Object, p, run)
}

func (r *release) allFields() []any {
	fields := make([]any, len(r.members))
	for i := range r.members {
		fields[i] = r.members[i].Fields
	}
	return fields
}

// valuesForCEL returns the values with their whole numbers as integers, which is how objects have them.
// Helm reads every number as a float, and CEL does no arithmetic between the two.
func (r *release) valuesForCEL() any {
	if r.celValues == nil {
		r.celValues = data.MapLeaves(nil, r.Values, wholeAsInteger)
	}
	return r.celValues
}

func wholeAsInteger(_ data.Path, value any) any {
	if number, ok := value.(float64); ok && number == math.Trunc(number) && math.Abs(number) < math.MaxInt64 {
		return int64(number)
	}
	return value
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(text), " ")
}
