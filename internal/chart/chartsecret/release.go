// Package chartsecret tells what a release puts into Secrets: from the Secrets that it rendered or, where there are
// none to read, from where its templates write each value. It renders nothing, and a key's name decides nothing.
package chartsecret

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/secret"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// A Release is a source of secrets. It keeps little of a render, since findings hold it until they are printed.
type Release struct {
	chart *chart.Chart
	given map[string]any
	// private holds values that are secret wherever they land.
	private []map[string]any
	secrets []*manifest.Object
	names   []string
	// whole says that all the release's objects were there to be read.
	whole bool
	read  func() ([]*manifest.Object, error)
}

// Of returns the release of a chart with the given values. Manifests are what it rendered, if anything.
// The chart is nil for manifests that came from a file.
func Of(chart *chart.Chart, given map[string]any, manifests []manifest.Manifest) *Release {
	r := &Release{chart: chart, given: given}
	r.keep(manifest.Objects(manifests))
	r.whole = len(manifests) > 0 && !slices.ContainsFunc(manifests, func(m manifest.Manifest) bool { return m.Err != nil })
	return r
}

// OfSet is Of for values that know their sources. Those of a secret source are hidden wherever they land.
func OfSet(chart *chart.Chart, given valueset.Set, manifests []manifest.Manifest) *Release {
	r := Of(chart, given.Data, manifests)
	r.private = given.Secrets()
	return r
}

// InCluster adds the Secrets among the objects that lookup finds, since a template can put their values anywhere.
// It returns r.
func (r *Release) InCluster(objects []*manifest.Object) *Release {
	r.keep(objects)
	return r
}

// Stored returns a release of which only the objects are known, as those of a golden are. They are read when needed.
func Stored(read func() ([]*manifest.Object, error)) *Release { return &Release{read: read} }

func (r *Release) keep(objects []*manifest.Object) {
	for _, o := range objects {
		if r.names = append(r.names, o.Name, o.Namespace); o.Kind == "Secret" {
			r.secrets = append(r.secrets, o)
		}
	}
}

// Mark makes findings the release's, so that its secrets are hidden in any report of them. It returns findings.
func (r *Release) Mark(findings []finding.Finding) []finding.Finding {
	for i := range findings {
		findings[i].Secrets = append(slices.Clip(findings[i].Secrets), r)
	}
	return findings
}

// AddTo adds the release's secrets to a set.
func (r *Release) AddTo(set *secret.Set) {
	if r.read != nil {
		objects, _ := r.read() // What cannot be read is not printed either.
		r = &Release{}
		r.keep(objects)
	}
	if r.whole && len(r.secrets) == 0 && len(r.private) == 0 {
		return
	}
	for _, values := range r.private {
		eachLeaf(values, nil, func(path data.Path, leaf any) {
			for _, text := range secret.Texts(leaf) {
				set.Add(secret.Value{Text: text, Path: path, Given: true})
			}
		})
	}
	set.AddPublic([]byte(strings.Join(r.names, "\n")))
	held := r.addContents(set)
	if r.chart == nil {
		return
	}
	type templatesOf struct{ *chart.Chart }
	secret.Memo(set, templatesOf{r.chart}, func() bool { addPublic(set, r.chart); return true })

	var landed map[string]bool
	lands := func(path data.Path) bool {
		if landed == nil {
			landed = secret.Memo(set, r.chart, func() *reading { return read(r.chart) }).secretPaths(r.given)
		}
		return landed[path.String()]
	}
	add := func(given bool) func(path data.Path, leaf any) {
		return func(path data.Path, leaf any) {
			for _, text := range secret.Texts(leaf) {
				if !r.whole && lands(path) || holds(held, text) {
					set.Add(secret.Value{Text: text, Path: path, Given: given, Confirm: func() bool { return lands(path) }})
				}
			}
		}
	}
	eachLeaf(r.given, nil, add(true))
	for _, c := range r.chart.All() {
		eachLeaf(c.Defaults(), data.PathOf(c.Keys...), add(false))
	}
}

// addContents adds what the rendered Secrets hold, and returns it as one text.
func (r *Release) addContents(set *secret.Set) string {
	var all []string
	for _, o := range r.secrets {
		for field, content := range o.Fields {
			if isAboutObject(field) {
				continue
			}
			eachLeaf(content, nil, func(_ data.Path, leaf any) {
				for _, text := range secret.Texts(leaf) {
					all = append(append(all, text), secret.Decoded(text)...)
					if value, err := base64.StdEncoding.DecodeString(text); err == nil && field == "data" {
						text = string(value)
						all = append(all, text)
					}
					set.Add(secret.Value{Text: text})
				}
			})
		}
	}
	return strings.Join(all, "\n")
}

// isAboutObject reports whether a top-level field of a Secret is not its content. A misspelt field may well be.
func isAboutObject(field string) bool {
	return slices.Contains([]string{"apiVersion", "kind", "metadata", "type", "immutable"}, field)
}

func holds(content, text string) bool {
	if content == "" || strings.TrimSpace(text) == "" {
		return false
	}
	isPlain := func(r rune) bool {
		return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '-' && r <= '9' && r != '/'
	}
	if !strings.ContainsFunc(text, func(r rune) bool { return !isPlain(r) }) {
		return strings.Contains(content, text)
	}
	// A template indents the lines of a text, and YAML folds a long one.
	if words := strings.Fields(text); len(words) > 1 && !slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(content, w) }) {
		return true
	}
	return slices.ContainsFunc(secret.Spellings(text), func(spelt string) bool { return strings.Contains(content, spelt) })
}

func addPublic(set *secret.Set, root *chart.Chart) {
	for _, c := range root.All() {
		set.AddPublic([]byte(c.Name() + "\n" + c.Key))
		for _, file := range c.Templates() {
			set.AddPublic(file.Data)
		}
	}
}

// eachLeaf visits all that is neither a map nor a list, with its path as a finding spells it.
func eachLeaf(value any, path data.Path, visit func(path data.Path, leaf any)) {
	if !data.ShapeOf(value).Has(data.Collections) {
		visit(path, value)
	}
	for step, child := range data.Children(value) {
		eachLeaf(child, path.With(step), visit)
	}
}
