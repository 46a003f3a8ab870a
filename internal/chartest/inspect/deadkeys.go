package inspect

import (
	"context"
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// deadKeys warns of the given keys that no template reads in any branch, and of a manifest given as values.
// Helm takes both without a word. The analysis of templates proposes the keys, and a render without them confirms it.
func (i *Inspector) deadKeys(ctx context.Context, request Request, outcome *Outcome) ([]finding.Finding, error) {
	if !outcome.Rendered || len(request.Rules.Apply([]finding.Finding{{Check: finding.IgnoredValue}})) == 0 {
		return nil, nil
	}
	dead := i.readers.unread(request, outcome.Values)
	if len(dead) == 0 {
		return nil, nil
	}
	var paths [][]string
	for _, key := range dead {
		paths = append(paths, key.path)
	}
	allDead, err := i.changeNothing(ctx, request.Request, &outcome.Result, paths...)
	if err != nil {
		return nil, err
	}
	var findings []finding.Finding
	for _, key := range dead {
		if !allDead {
			if isDead, err := i.changeNothing(ctx, request.Request, &outcome.Result, key.path); err != nil {
				return nil, err
			} else if !isDead {
				continue
			}
		}
		findings = append(findings, deadKeyFinding(request.Values, key, dead))
	}
	finding.Sort(findings)
	// The keys of one manifest have one finding.
	findings = slices.CompactFunc(findings, func(a, b finding.Finding) bool { return len(a.Path) == 0 && a.String() == b.String() })
	return request.Rules.Apply(findings), nil
}

// changeNothing reports whether the render is the same without some of the given keys.
func (i *Inspector) changeNothing(ctx context.Context, request render.Request, with *render.Result, keys ...[]string) (bool, error) {
	values := data.Clone(request.Values.Data)
	for _, key := range keys {
		last := len(key) - 1
		parent, _ := data.Get(values, key[:last]...)
		if holder, isMap := parent.(map[string]any); isMap {
			delete(holder, key[last])
		}
	}
	request.Values = valueset.Of(values)
	without, err := i.Renderer.Render(ctx, request)
	if err != nil {
		return false, err
	}
	sameText := func(a, b manifest.Manifest) bool { return a.Text == b.Text }
	return !without.Failed() && without.Notes == with.Notes && slices.EqualFunc(without.Manifests, with.Manifests, sameText), nil
}

func deadKeyFinding(given valueset.Set, key unreadKey, all []unreadKey) finding.Finding {
	source, line, _ := given.Locate(key.path)
	f := finding.Finding{Severity: finding.Warning, Check: finding.IgnoredValue, File: source.Name, Outside: source.Outside}

	// A chart may well have a value named kind, and even one named apiVersion. Then that is read.
	kind, _ := source.Data["kind"].(string)
	_, hasVersion := source.Data["apiVersion"].(string)
	isHeader := func(k unreadKey) bool { return len(k.path) == 1 && (k.path[0] == "apiVersion" || k.path[0] == "kind") }
	if kind != "" && hasVersion && slices.ContainsFunc(all, isHeader) && isMostlyUnread(source.Data, all) {
		f.Message = fmt.Sprintf("this is a manifest of the kind %s, not a chart's values", kind)
		f.Hint = "If it holds values, as a HelmRelease does under spec.values, give only those."
		return f
	}
	f.Line, f.Path, f.Hint = line, data.PathIn(given.Data, key.path...), key.hint
	f.Message = "no template reads this key, so setting it does nothing"
	return f
}

// isMostlyUnread tells a manifest from a values file that has two stray keys.
func isMostlyUnread(values map[string]any, unread []unreadKey) bool {
	count := 0
	for name := range values {
		if slices.ContainsFunc(unread, func(key unreadKey) bool { return key.path[0] == name }) {
			count++
		}
	}
	return 2*count >= len(values)
}
