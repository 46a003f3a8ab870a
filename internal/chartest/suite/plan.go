package suite

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/chartest/golden"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// PlanOptions are what a command line says about a chart's tests.
type PlanOptions struct {
	// Tests stands in for the chart's tests folder. If it is some chart's own, the ci/ beside it is read as well.
	Tests string
	// Target's fields, where not zero, replace those of the suite's settings. A case's own settings still win.
	Target render.Target
	// Fetch, if it is set, returns where to read a file or folder that the settings name.
	Fetch func(name string) (path string, err error)
}

// A Plan is what the files of a chart's tests say.
type Plan struct {
	// Dir is the tests folder, which need not exist. It is empty for an archive without one.
	Dir string
	// Settings is the settings file, if there is one.
	Settings string
	Limits   rewrite.Limits
	// Base is what the suite's settings give every case, with the real versions.
	Base inspect.Request
	// Cases holds default, then the others by name.
	Cases []*Case
	// Inputs lists the files that were read.
	Inputs []string

	base *Case
	// goldensOfCI names the goldens that may belong to a ci/ that was not read. They are no orphans.
	goldensOfCI []string
}

// CaseWith returns a case with the suite's settings and the real versions, and with values instead of the suite's.
func (p *Plan) CaseWith(name string, values valueset.Set) *Case {
	c := *p.base
	c.Name, c.Request = name, p.Base
	c.Request.Values = values
	return &c
}

// A planner resolves settings into cases.
type planner struct {
	Plan
	chart    *chart.Chart
	opts     PlanOptions
	settings *layout.Document
	files    map[string]*yamlfile.File
	crds     map[string][]*manifest.Object
}

// ReadSettings returns a plan without Cases. The chart may be nil if opts names the tests.
func ReadSettings(chart *chart.Chart, opts PlanOptions) (*Plan, error) {
	p, err := newPlanner(chart, opts)
	if err != nil {
		return nil, err
	}
	return &p.Plan, nil
}

// ReadPlan reads the settings and all cases. A chart without tests has the case default, and those of ci/.
func ReadPlan(chart *chart.Chart, opts PlanOptions) (*Plan, error) {
	p, err := newPlanner(chart, opts)
	if err != nil {
		return nil, err
	}
	if err := p.readCases(); err != nil {
		return nil, err
	}
	return &p.Plan, nil
}

func newPlanner(chart *chart.Chart, opts PlanOptions) (*planner, error) {
	p := &planner{chart: chart, opts: opts, files: map[string]*yamlfile.File{}, crds: map[string][]*manifest.Object{},
		settings: &layout.Document{YAML: &yamlfile.File{}}}
	if err := opts.Target.Check(); err != nil {
		return nil, err
	}
	if p.Dir = opts.Tests; p.Dir == "" && chart != nil && chart.Dir != "" {
		p.Dir = filepath.Join(chart.Dir, TestsDir)
	}
	if err := p.readSettings(); err != nil {
		return nil, err
	}
	base, err := p.resolve(entry{name: golden.Default}, variant{})
	if err != nil {
		return nil, err
	}
	p.base, p.Base = base, base.Request
	p.Base.PinVersion, p.Base.PinAppVersion = false, false
	return p, nil
}

func (p *planner) readSettings() error {
	if p.Dir == "" {
		return nil
	}
	if info, err := os.Stat(p.Dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s: the tests are a folder, and this is a file", p.Dir)
	}
	path, err := findSettings(p.Dir)
	if path == "" {
		return err
	}
	if p.settings, err = layout.Read(path); err != nil {
		return err
	}
	p.Settings, p.Inputs = path, append(p.Inputs, path)
	if text := p.settings.Timeout; text != "" {
		if p.Limits.Time, err = time.ParseDuration(text); err != nil || p.Limits.Time <= 0 {
			return p.settings.Errorf([]string{"timeout"}, "got %q, want a duration such as 45s", text)
		}
	}
	return nil
}

// An entry is a case as it is written, before a matrix multiplies it.
type entry struct {
	name string
	// file is its values file, and key its key under cases in the settings. Either may be empty.
	file, key string
	own       layout.Case
}

func (p *planner) readCases() error {
	entries, err := p.entries()
	if err != nil {
		return err
	}
	folded := map[string]string{}
	for _, e := range entries {
		variants, err := p.variants(e)
		if err != nil {
			return err
		}
		for _, v := range variants {
			c, err := p.resolve(e, v)
			if err != nil {
				return err
			}
			refuse := func(message string) error {
				return &yamlfile.Error{File: cmp.Or(c.File, p.Settings), Line: c.Line, Message: message}
			}
			if err := checkName(c.Name); err != nil {
				return refuse(err.Error())
			}
			if other, taken := folded[strings.ToLower(c.Name)]; other == c.Name {
				return refuse(fmt.Sprintf("two cases are named %q; see whether the matrix has an entry twice", other))
			} else if taken {
				// On macOS and Windows their goldens would be one file.
				return refuse(fmt.Sprintf("the cases %q and %q need names that differ in more than case", other, c.Name))
			}
			folded[strings.ToLower(c.Name)] = c.Name
			p.Cases = append(p.Cases, c)
		}
	}
	// Changes need a default to start from, and one that holds the same templates.
	base := p.Cases[0]
	for _, c := range p.Cases {
		if !base.hasGolden || !slices.Equal(c.templates, base.templates) {
			c.form = golden.Full
		}
	}
	if p.Dir == "" {
		return nil
	}
	if loose, _ := yamlfile.List(p.Dir); filepath.Base(p.Dir) == CasesDir && p.Settings == "" && len(p.Cases) == 1 && len(loose) > 0 {
		return fmt.Errorf("%s: this is a folder of cases; the tests are the folder above it", p.Dir)
	}
	if stray := strayCase(p.Dir, p.Inputs); stray != "" {
		return fmt.Errorf("%s: not a case, and no setting uses it: cases lie directly in %s", stray, filepath.Join(p.Dir, CasesDir))
	}
	return nil
}

func (p *planner) entries() ([]entry, error) {
	files := map[string]string{}
	ci := ""
	if p.Dir != "" {
		ci = ciBeside(p.Dir, p.chart)
		var err error
		if files, err = caseFiles(p.Dir, ci); err != nil {
			return nil, err
		}
		if ci == "" {
			p.goldensOfCI = goldensOfCI(p.Dir, slices.AppendSeq(slices.Collect(maps.Keys(files)), maps.Keys(p.settings.Cases)))
		}
	}
	const noValues = "the case default has no values of its own; to lay values under every case, use `values` or `set` at the top of " + SettingsFile
	if file, found := files[golden.Default]; found {
		return nil, fmt.Errorf("%s: %s", file, noValues)
	}
	if err := p.refuseGhosts(files, ci != ""); err != nil {
		return nil, err
	}
	entries := map[string]entry{golden.Default: {name: golden.Default}}
	for name, file := range files {
		entries[name] = entry{name: name, file: file}
	}
	for _, key := range slices.Sorted(maps.Keys(p.settings.Cases)) {
		name := norm.NFC.String(key)
		e := entry{name: name, file: files[name], key: key, own: *cmp.Or(p.settings.Cases[key], &layout.Case{})}
		if name == golden.Default && len(e.own.Values)+len(e.own.Set) > 0 {
			return nil, p.settings.Errorf([]string{"cases", key}, "%s", noValues)
		}
		entries[name] = e
	}
	first := entries[golden.Default]
	delete(entries, golden.Default)
	others := slices.SortedFunc(maps.Values(entries), func(a, b entry) int { return cmp.Compare(a.name, b.name) })
	return append([]entry{first}, others...), nil
}

// A variant is one combination of a matrix. The zero variant changes nothing.
type variant struct {
	labels      []string
	kubeVersion string
	values      valueset.Set
}

// variants returns the combinations in which a case runs. Default always runs plainly too, as the base of changes.
func (p *planner) variants(e entry) ([]variant, error) {
	matrix, at := pick(e, "matrix", e.own.Matrix != nil, e.own.Matrix, p.settings.Matrix)
	variants := []variant{{}}
	if matrix == nil {
		return variants, nil
	}
	var versions, files, sets []variant
	for i, version := range matrix.KubeVersion {
		if err := (render.Target{KubeVersion: version}).Check(); err != nil {
			return nil, p.settings.Errorf(below(at, "kubeVersion", i), "%v", err)
		}
		versions = append(versions, variant{labels: []string{version}, kubeVersion: version})
	}
	for i, name := range matrix.Values {
		values, err := p.valuesFile(name, below(at, "values", i))
		if err != nil {
			return nil, err
		}
		stem, _ := yamlfile.Stem(name)
		files = append(files, variant{labels: []string{stem}, values: values})
	}
	for _, name := range slices.Sorted(maps.Keys(matrix.Set)) {
		sets = append(sets, variant{labels: []string{name}, values: p.inline(matrix.Set[name], below(at, "set", name))})
	}
	for _, axis := range [][]variant{versions, files, sets} {
		if len(axis) == 0 {
			continue
		}
		var product []variant
		for _, a := range variants {
			for _, b := range axis {
				product = append(product, variant{slices.Concat(a.labels, b.labels), cmp.Or(b.kubeVersion, a.kubeVersion), a.values.With(b.values)})
			}
		}
		variants = product
	}
	if e.name == golden.Default && variants[0].labels != nil {
		variants = append([]variant{{}}, variants...)
	}
	return variants, nil
}
