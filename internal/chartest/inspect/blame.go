package inspect

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/secret"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// maxProbes bounds the renders that go into finding the value behind one field.
const maxProbes = 8

// A field is a place in a template's output.
type field struct {
	template string
	object   *manifest.Object
	path     data.Path
}

// blameValue ties a finding at a template's line to the line of the value behind it. The value comes first if the
// template only passed it on. Named is the value that the template's text suggests, and may be nil.
func (e *explainer) blameValue(
	ctx context.Context, f finding.Finding, at field, named data.Path, printed bool,
) (finding.Finding, error) {
	var value data.Path
	var isAtFault bool
	if _, isScalar := at.object.Scalar(at.path); !isScalar {
		value = e.copiedValue(at)
		isAtFault = value != nil
	} else if printed {
		var err error
		if value, isAtFault, err = e.printedValue(ctx, f, at, named); err != nil {
			return f, err
		}
	}
	if value == nil {
		return f, nil
	}
	if f.Check == fault.UnknownField {
		// The fault is the key. It is the user's if the template copied the whole map that holds it.
		rendered, _ := data.Get(at.object.Fields, at.path[:len(at.path)-1].Names()...)
		given, _ := data.Get(e.outcome.Values, value[:len(value)-1].Names()...)
		isAtFault = asJSON(rendered) == asJSON(given)
	}
	f = withValue(f, value)
	source, line := e.Renderer.Chart().Locate(e.request.Values, value.Names())
	if line == 0 {
		return f, nil // A flag gave it.
	}
	// Templates are written for the defaults, so one that mangles its default likelier lacks a quote, toYaml or tpl.
	_, isGiven := data.Get(e.request.Values.Data, value.Names()...)
	if isMangled := f.Check == fault.WrongType || f.Check == check.TemplateLeftover; isMangled && !isGiven {
		isAtFault = false
	}
	if !isAtFault {
		place := finding.Place{File: source.Name, Line: line, Outside: source.Outside, Role: "the value is set at"}
		f.Related = slices.Concat([]finding.Place{place}, f.Related)
		return f, nil
	}
	f.Related = slices.Concat([]finding.Place{{File: f.File, Line: f.Line, Role: "passed on by"}}, f.Related)
	f.File, f.Line, f.Outside, f.Template = source.Name, line, source.Outside, at.template
	return f, nil
}

// printedValue returns the value that gave a scalar field its text or a part of it. A render with that value
// changed is the evidence.
func (e *explainer) printedValue(
	ctx context.Context, f finding.Finding, at field, named data.Path,
) (value data.Path, isAtFault bool, err error) {
	text, _ := at.object.Scalar(at.path)
	rendered, _ := data.Get(at.object.Fields, at.path.Names()...)
	for _, candidate := range e.suspects(text, named) {
		given, _ := data.Get(e.outcome.Values, candidate.Names()...)
		probe, err := e.probe(ctx, candidate)
		if err != nil {
			return nil, false, err
		}
		if other, found := at.in(e.outcome, probe); found && other == text {
			continue
		} else if !found && !slices.Equal(candidate, named) {
			continue
		}
		if slices.Contains(textsOf(given), text) {
			// A text that became a number lacks its quotes in the template.
			return candidate, asJSON(given) == asJSON(rendered) || f.Check != fault.WrongType, nil
		}
		persists := func(other finding.Finding) bool {
			return other.Check == f.Check && other.File == at.template && slices.Equal(other.Path, at.path)
		}
		if !slices.ContainsFunc(probe.Findings, persists) {
			return candidate, true, nil
		}
	}
	return nil, false, nil
}

// suspects returns the named value, the given ones that a text holds, longest first, and the defaults that equal it.
func (e *explainer) suspects(text string, named data.Path) []data.Path {
	var paths []data.Path
	weights := map[string]int{}
	for path, value := range data.Leaves(e.outcome.Values) {
		texts := textsOf(value)
		i := slices.IndexFunc(texts, func(own string) bool { return own != "" && strings.Contains(text, own) })
		if i < 0 || slices.Equal(path, named) {
			continue
		}
		if _, isGiven := data.Get(e.request.Values.Data, path.Names()...); isGiven {
			weights[path.String()] = len(texts[i])
		} else if texts[i] != text {
			continue
		}
		paths = append(paths, slices.Clone(path))
	}
	slices.SortStableFunc(paths, func(a, b data.Path) int { return cmp.Compare(weights[b.String()], weights[a.String()]) })
	if named != nil {
		paths = slices.Insert(paths, 0, named)
	}
	return paths[:min(len(paths), maxProbes)]
}

func textsOf(value any) []string {
	if _, isBoolean := value.(bool); isBoolean {
		return []string{asJSON(value)}
	}
	return secret.Texts(value)
}

// probe inspects a render in which one value is another, and a harmless one, of its type.
func (e *explainer) probe(ctx context.Context, path data.Path) (*Outcome, error) {
	if known := e.probes[path.String()]; known != nil {
		return known, nil
	}
	// The merged values hold a default too, and the rest of a list that it lies in.
	top := path[0].Name
	changed := data.MapLeaves(path[:1], e.outcome.Values[top], func(at data.Path, value any) any {
		if !slices.Equal(at, path) {
			return value
		}
		return another(value)
	})
	request := e.request
	request.Values, request.Unvalidated = request.Values.With(valueset.Of(map[string]any{top: changed})), true
	outcome, err := e.Inspect(ctx, request)
	e.probes[path.String()] = outcome
	return outcome, err
}

func another(value any) any {
	switch value := value.(type) {
	case bool:
		return !value
	case string:
		if value == "a" {
			return "b"
		}
		return "a"
	}
	if asJSON(value) == "1" {
		return 2.0
	}
	return 1.0
}

// in returns the field's text in another render, where its object has the same position and may have another name.
func (at field) in(own, other *Outcome) (text string, found bool) {
	objectsOf := func(outcome *Outcome) []*manifest.Object {
		return manifest.Objects(slices.DeleteFunc(slices.Clone(outcome.Manifests), func(m manifest.Manifest) bool {
			return m.Template != at.template
		}))
	}
	before, after := objectsOf(own), objectsOf(other)
	position := slices.Index(before, at.object)
	if position < 0 || len(after) != len(before) {
		return "", false
	}
	return after[position].Scalar(at.path)
}

// copiedValue returns the one map or list of the values that a field is a copy of. For a field that is missing,
// that is the map which lacks it.
func (e *explainer) copiedValue(at field) data.Path {
	keys := at.path.Names()
	rendered, found := data.Get(at.object.Fields, keys...)
	for ; !found; rendered, found = data.Get(at.object.Fields, keys...) {
		keys = keys[:len(keys)-1]
	}
	want := asJSON(rendered)
	if len(keys) == 0 || !data.ShapeOf(rendered).Has(data.Collections) || len(want) <= len("{}") {
		return nil
	}
	if copies := e.collections()[want]; len(copies) == 1 {
		return copies[0]
	}
	return nil
}

// collectionsIn returns the paths of the maps and lists within values, by their JSON.
func collectionsIn(values map[string]any) map[string][]data.Path {
	paths := map[string][]data.Path{}
	var visit func(path data.Path, value any)
	visit = func(path data.Path, value any) {
		for step, child := range data.Children(value) {
			if data.ShapeOf(child).Has(data.Collections) {
				text := asJSON(child)
				paths[text] = append(paths[text], path.With(step))
				visit(path.With(step), child)
			}
		}
	}
	visit(nil, values)
	return paths
}

// asJSON spells data so that a whole number is the same whether it came from values or from an object.
func asJSON(value any) string {
	text, _ := json.Marshal(value) // What has no JSON equals nothing that was rendered.
	return string(text)
}
