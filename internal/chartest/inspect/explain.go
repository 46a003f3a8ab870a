package inspect

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart/chartsecret"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/inspect/origin"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// Explain returns findings of an outcome as people need them: at the template line that wrote the text, with the
// rendered lines around it and the value behind it, and template errors in Helm's own words. That takes another
// render, so it does nothing until there is a finding to explain.
func (i *Inspector) Explain(ctx context.Context, request Request, outcome *Outcome, findings []finding.Finding) ([]finding.Finding, error) {
	return i.explainerOf(ctx, request, outcome).explain(ctx, findings)
}

func (i *Inspector) explainerOf(ctx context.Context, request Request, outcome *Outcome) *explainer {
	return &explainer{
		Inspector: i, request: request, outcome: outcome,
		outputs: map[string]*origin.Output{}, probes: map[string]*Outcome{},
		frames: sync.OnceValues(func() (map[string]*rewrite.Frame, error) {
			return i.Renderer.Trace(ctx, request.Request)
		}),
		holders:     sync.OnceValue(func() map[placedObject]manifest.Manifest { return holdersOf(outcome.Manifests) }),
		byTemplate:  sync.OnceValue(func() map[string][]manifest.Manifest { return byTemplate(outcome.Manifests) }),
		scalars:     sync.OnceValue(func() map[string][]data.Path { return scalarsIn(outcome.Values) }),
		collections: sync.OnceValue(func() map[string][]data.Path { return collectionsIn(outcome.Values) }),
	}
}

func (e *explainer) explain(ctx context.Context, findings []finding.Finding) ([]finding.Finding, error) {
	i, request, outcome := e.Inspector, e.request, e.outcome
	findings = slices.Clone(findings)
	for n, f := range findings {
		var err error
		switch {
		case !i.Renderer.IsBuiltIn():
			findings[n].RenderedLine = 0
		case f.Check == finding.TemplateError:
			findings[n], err = e.inHelmsWords(ctx, f)
		case f.Line == 0 && !f.Outside && (f.RenderedLine > 0 || !f.Object.IsZero()):
			findings[n], err = e.trace(ctx, f)
		}
		if err == nil && i.Renderer.IsBuiltIn() {
			findings[n].Related, err = e.tracePlaces(findings[n].Related)
		}
		if err != nil {
			return nil, err
		}
	}
	return i.Mark(request, outcome, findings), nil
}

// Mark ties findings to the release that they are about, so that a report hides its secrets. Outcome may be nil.
func (i *Inspector) Mark(request Request, outcome *Outcome, findings []finding.Finding) []finding.Finding {
	if len(findings) == 0 {
		return findings
	}
	var manifests []manifest.Manifest
	if outcome != nil {
		manifests = outcome.Manifests
	}
	return chartsecret.OfSet(i.Renderer.Chart(), request.Values, manifests).InCluster(request.Lookup).Mark(findings)
}

type explainer struct {
	*Inspector
	request Request
	outcome *Outcome
	frames  func() (map[string]*rewrite.Frame, error)
	outputs map[string]*origin.Output
	holders func() map[placedObject]manifest.Manifest
	// byTemplate has the manifests of each template, from the top down.
	byTemplate func() map[string][]manifest.Manifest
	// scalars and collections find values by their text.
	scalars, collections func() map[string][]data.Path
	// blamesValues moves a finding to the line of the value that is at fault.
	blamesValues bool
	// probes holds renders with one value changed, by its path.
	probes map[string]*Outcome
}

func (e *explainer) inHelmsWords(ctx context.Context, f finding.Finding) (finding.Finding, error) {
	untouched, err := e.Renderer.Confirm(ctx, e.request.Request)
	if err != nil {
		return f, err
	}
	for _, same := range untouched.Findings {
		if same.Check == f.Check {
			f.File, f.Line, f.Template, f.Message, f.Hint = same.File, same.Line, same.Template, same.Message, same.Hint
		}
	}
	return f, nil
}

// manifestOf returns the manifest and the object that a finding is about. Either may be missing.
func (e *explainer) manifestOf(f finding.Finding) (manifest.Manifest, *manifest.Object) {
	var holder manifest.Manifest
	if f.RenderedLine == 0 {
		holder = e.holders()[placedObject{f.File, f.Object.Kind, f.Object.Name}]
	} else {
		holder = manifestAt(e.byTemplate()[f.File], f.RenderedLine)
	}
	if holder.Document == nil {
		return holder, nil
	}
	return holder, objectNamed(holder, f.Object)
}

// manifestAt returns the one of a template's manifests that holds a rendered line, or none.
func manifestAt(manifests []manifest.Manifest, line int) manifest.Manifest {
	after := sort.Search(len(manifests), func(i int) bool { return manifests[i].Line > line })
	if after == 0 {
		return manifest.Manifest{}
	}
	return manifests[after-1]
}

func byTemplate(manifests []manifest.Manifest) map[string][]manifest.Manifest {
	grouped := map[string][]manifest.Manifest{}
	for _, m := range manifests {
		grouped[m.Template] = append(grouped[m.Template], m)
	}
	return grouped
}

type placedObject struct{ template, kind, name string }

// holdersOf returns the first manifest that holds each object. A diff may have a finding for every one.
func holdersOf(manifests []manifest.Manifest) map[placedObject]manifest.Manifest {
	holders := map[placedObject]manifest.Manifest{}
	for _, m := range slices.Backward(manifests) {
		for _, object := range m.Objects {
			holders[placedObject{m.Template, object.Kind, object.Name}] = m
		}
	}
	return holders
}

func objectNamed(m manifest.Manifest, name finding.Object) *manifest.Object {
	for _, object := range m.Objects {
		if object.Kind == name.Kind && object.Name == name.Name {
			return object
		}
	}
	return nil
}

// trace places a finding for each case by itself: two cases may print one text from different lines and values.
func (e *explainer) trace(ctx context.Context, f finding.Finding) (finding.Finding, error) {
	m, object := e.manifestOf(f)
	line := f.RenderedLine
	if line == 0 && object != nil {
		line = m.RenderedLine(object.Line(f.Path))
	}
	if line == 0 {
		return f, nil
	}
	output, err := e.output(f.File)
	if output == nil {
		return f, err
	}
	locate := output.Field
	if f.Check == finding.YAMLSyntax {
		locate = output.Syntax
	}
	from, found := locate(line)
	if !found {
		return f, nil
	}
	if from.At.File != f.File {
		f.Template = f.File
	}
	f.File, f.Line = from.At.File, from.At.Line
	if f.IsChange() {
		return f, nil
	}
	f.RenderedLine, f.Excerpt = line, excerpt(output, m, line)
	f.Secret = chartsecret.InDocument(m.Document)
	if len(from.Callers) > 0 {
		caller := from.Callers[len(from.Callers)-1]
		f.Hint = strings.TrimSpace(fmt.Sprintf("%s Included from %s:%d.", f.Hint, caller.File, caller.Line))
	}
	// What lies between two objects has its second place in the other, and a name's helper serves both.
	if !check.Is(f, finding.Link) {
		if at, isHelpers := output.Helper(line); isHelpers && at != from.At {
			place := finding.Place{File: at.File, Line: at.Line, Role: "the value is put together at"}
			f.Related = append(slices.Clip(f.Related), place)
		}
	}
	if object == nil {
		return f, nil
	}
	var named data.Path
	if from.Printed {
		named = e.namedValue(f, object, from)
	}
	if e.blamesValues {
		return e.blameValue(ctx, f, field{m.Template, object, f.Path}, named, from.Filled)
	}
	return withValue(f, named), nil
}

// tracePlaces moves places in rendered text to the template lines that wrote it, and keeps each once.
func (e *explainer) tracePlaces(places []finding.Place) (traced []finding.Place, _ error) {
	isTraced := map[finding.Place]bool{}
	for _, place := range places {
		if place.RenderedLine > 0 {
			output, err := e.output(place.File)
			if err != nil {
				return nil, err
			}
			if output != nil {
				if from, found := output.Field(place.RenderedLine); found {
					place.File, place.Line = from.At.File, from.At.Line
				}
			}
			place.RenderedLine = 0
		}
		if !isTraced[place] {
			traced, isTraced[place] = append(traced, place), true
		}
	}
	return traced, nil
}

func (e *explainer) output(template string) (*origin.Output, error) {
	frames, err := e.frames()
	if err != nil || frames[template] == nil {
		return nil, err
	}
	if e.outputs[template] == nil {
		e.outputs[template] = origin.Of(frames[template])
	}
	return e.outputs[template], nil
}

// excerpt returns the lines of a document around a line.
func excerpt(output *origin.Output, m manifest.Manifest, line int) []finding.ExcerptLine {
	const before, after, width = 3, 2, 200
	first, last := max(line-before, 1), min(line+after, output.Len())
	if m.Document != nil {
		first, last = max(first, m.Line), min(last, m.Line+strings.Count(m.Text, "\n"))
	}
	var lines []finding.ExcerptLine
	for number := first; number <= last; number++ {
		text := output.Text(number)
		if len(text) > width {
			text = strings.ToValidUTF8(text[:width], "") + "…"
		}
		lines = append(lines, finding.ExcerptLine{Number: number, Text: text})
	}
	return lines
}
