package suite

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/chartest/golden"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// pick returns a case's own setting if it has one, else the suite's, and the path at which that is written.
func pick[T any](e entry, key string, hasOwn bool, own, suite T) (value T, at []string) {
	if hasOwn {
		return own, []string{"cases", e.key, key}
	}
	return suite, []string{key}
}

// below returns a longer path. A step is a key or an index.
func below(path []string, steps ...any) []string {
	path = slices.Clone(path)
	for _, step := range steps {
		path = append(path, fmt.Sprint(step))
	}
	return path
}

func isOn(own, suite *bool, byDefault bool) bool { return *cmp.Or(own, suite, &byDefault) }

func (p *planner) resolve(e entry, v variant) (*Case, error) {
	own, suite := e.own, p.settings.Shared
	form := cmp.Or(own.Golden, suite.Golden)
	c := &Case{Name: e.name, File: e.file, Error: own.Error, hasGolden: own.Error == "" && form != layout.GoldenNone,
		includeCRDs: isOn(own.IncludeCRDs, suite.IncludeCRDs, false), includeNotes: isOn(own.IncludeNotes, suite.IncludeNotes, false)}
	if v.labels != nil {
		c.Name += "@" + strings.Join(v.labels, ",")
	}
	if c.File == "" && e.key != "" {
		c.File = p.settings.YAML.Name
		c.Line, _ = p.settings.YAML.Line([]string{"cases", e.key})
	}
	if form == layout.GoldenFull {
		c.form = golden.Full
	}
	c.Labels, _ = pick(e, "labels", own.Labels != nil, own.Labels, suite.Labels)
	c.Request.PinVersion = isOn(own.PinVersion, suite.PinVersion, true)
	c.Request.PinAppVersion = isOn(own.PinAppVersion, suite.PinAppVersion, false)

	var errs [6]error
	c.Request.Target, errs[0] = p.target(e, v)
	c.Request.Values, errs[1] = p.values(e, v)
	c.Request.Lookup, errs[2] = p.lookup(e)
	c.Request.Standard, errs[3] = p.standard(e)
	c.templates, c.templatesLine, errs[4] = p.templates(e)
	c.masks, errs[5] = p.masks(e)
	return c, cmp.Or(errs[:]...)
}

func (p *planner) target(e entry, v variant) (render.Target, error) {
	own, suite, flags := e.own, p.settings.Shared, p.opts.Target
	release := *cmp.Or(suite.Release, &layout.Release{})
	release = layout.Release{Name: cmp.Or(flags.ReleaseName, release.Name), Namespace: cmp.Or(flags.Namespace, release.Namespace),
		Upgrade: flags.Upgrade || release.Upgrade}
	chosen, releaseAt := pick(e, "release", own.Release != nil, own.Release, &release)
	version, versionAt := pick(e, "kubeVersion", own.KubeVersion != "", own.KubeVersion, cmp.Or(flags.KubeVersion, suite.KubeVersion))
	apis, _ := pick(e, "apiVersions", own.APIVersions != nil, own.APIVersions, slices.Concat(suite.APIVersions, flags.APIVersions))

	if err := (render.Target{ReleaseName: chosen.Name}).Check(); err != nil {
		return render.Target{}, p.settings.Errorf(below(releaseAt, "name"), "%v", err)
	}
	if err := (render.Target{KubeVersion: version}).Check(); err != nil {
		return render.Target{}, p.settings.Errorf(versionAt, "%v", err)
	}
	return render.Target{ReleaseName: chosen.Name, Namespace: chosen.Namespace, Upgrade: chosen.Upgrade,
		KubeVersion: cmp.Or(v.kubeVersion, version), APIVersions: apis,
		Capabilities: cmp.Or(render.Capabilities(own.Capabilities), flags.Capabilities, render.Capabilities(suite.Capabilities))}, nil
}

// values lays, from the bottom: the suite's files and set, the case's files, its own file, its set, the matrix.
func (p *planner) values(e entry, v variant) (valueset.Set, error) {
	values, err := p.valuesFiles(p.settings.Values, []string{"values"})
	if err != nil {
		return values, err
	}
	own, err := p.valuesFiles(e.own.Values, []string{"cases", e.key, "values"})
	if err != nil {
		return values, err
	}
	values = values.With(p.inline(p.settings.Set, []string{"set"})).With(own)
	if e.file != "" {
		file, err := p.read(e.file)
		if err != nil {
			return values, err
		}
		values = values.With(valueset.FromFile(file))
	}
	return values.With(p.inline(e.own.Set, []string{"cases", e.key, "set"})).With(v.values), nil
}

func (p *planner) valuesFiles(names, at []string) (values valueset.Set, err error) {
	for i, name := range names {
		layer, err := p.valuesFile(name, below(at, i))
		if err != nil {
			return values, err
		}
		values = values.With(layer)
	}
	return values, nil
}

func (p *planner) valuesFile(name string, at []string) (valueset.Set, error) {
	path, err := p.path(name)
	if err != nil {
		return valueset.Set{}, err
	}
	file, err := p.read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return valueset.Set{}, p.settings.Errorf(at, "there is no file %s", path)
	} else if err != nil {
		return valueset.Set{}, err
	}
	return valueset.FromFile(file), nil
}

func (p *planner) inline(data map[string]any, at []string) valueset.Set {
	if len(data) == 0 {
		return valueset.Set{}
	}
	return valueset.From(valueset.Source{Name: p.settings.YAML.Name, Outside: true, File: p.settings.YAML, Under: at, Data: data})
}

func (p *planner) path(name string) (string, error) {
	switch {
	case p.opts.Fetch != nil:
		return p.opts.Fetch(name)
	case filepath.IsAbs(name):
		return name, nil
	}
	return filepath.Join(p.Dir, filepath.FromSlash(name)), nil
}

func (p *planner) read(path string) (*yamlfile.File, error) {
	if file, found := p.files[path]; found {
		return file, nil
	}
	file, err := yamlfile.Read(path)
	if err == nil {
		p.files[path], p.Inputs = file, append(p.Inputs, path)
	}
	return file, err
}

func (p *planner) lookup(e entry) ([]*manifest.Object, error) {
	written, at := pick(e, "lookup", e.own.Lookup != nil, e.own.Lookup, p.settings.Lookup)
	var objects []*manifest.Object
	for i, fields := range written {
		// A cluster's answer has int64 where a values file has float64.
		var asServed map[string]any
		asJSON, err := json.Marshal(fields)
		if err == nil {
			err = utiljson.Unmarshal(asJSON, &asServed)
		}
		object := manifest.NewObject(asServed)
		if err != nil || object.APIVersion == "" || object.Kind == "" || object.Name == "" {
			return nil, p.settings.Errorf(below(at, i), "want an object with apiVersion, kind and metadata.name")
		}
		objects = append(objects, object)
	}
	return objects, nil
}

func (p *planner) standard(e entry) (inspect.Standard, error) {
	own, suite := e.own, p.settings.Shared
	rules, rulesErr := p.rules(e)
	asserts, assertsErr := p.asserts(e)
	standard := inspect.Standard{Rules: rules, Asserts: asserts}
	if err := cmp.Or(rulesErr, assertsErr); err != nil {
		return standard, err
	}
	names, crdsAt := pick(e, "crds", own.CRDs != nil, own.CRDs, suite.CRDs)
	for i, name := range names {
		path, err := p.path(name)
		if err != nil {
			return standard, err
		}
		if p.crds[path] == nil {
			crds, err := ReadCRDs(path)
			if err != nil {
				return standard, p.settings.Errorf(below(crdsAt, i), "%v", err)
			}
			p.crds[path], p.Inputs = crds, append(p.Inputs, path)
		}
		standard.CRDs = append(standard.CRDs, p.crds[path]...)
	}
	return standard, nil
}

// ReadCRDs returns the CustomResourceDefinitions in a file, or in the files of a folder. Finding none is an error.
func ReadCRDs(path string) ([]*manifest.Object, error) {
	files := []string{path}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if files, err = yamlfile.List(path); err != nil {
			return nil, err
		}
	}
	var crds []*manifest.Object
	for _, file := range files {
		manifests, err := manifest.Read(file, nil)
		if err != nil {
			return nil, err
		}
		for _, m := range manifests {
			if m.Err != nil {
				return nil, &yamlfile.Error{File: file, Line: m.RenderedLine(m.Err.Line), Message: "invalid YAML: " + m.Err.Message}
			}
		}
		crds = append(crds, slices.DeleteFunc(manifest.Objects(manifests), func(o *manifest.Object) bool {
			return o.Kind != "CustomResourceDefinition"
		})...)
	}
	if len(crds) == 0 {
		return nil, fmt.Errorf("%s holds no CustomResourceDefinition", path)
	}
	return crds, nil
}

func (p *planner) templates(e entry) (patterns []string, line int, err error) {
	patterns, at := pick(e, "templates", e.own.Templates != nil, e.own.Templates, p.settings.Templates)
	if len(patterns) == 0 || p.chart == nil {
		return patterns, 0, nil
	}
	outputs := p.chart.Outputs()
	for i, pattern := range patterns {
		if !slices.ContainsFunc(outputs, func(name string) bool { return selects(pattern, name) }) {
			return nil, 0, p.settings.Errorf(below(at, i), "the chart has no template %q%s", pattern, suggest.DidYouMean(pattern, outputs))
		}
	}
	line, _ = p.settings.YAML.Line(at)
	return patterns, line, nil
}
