// Package render renders a chart with Helm's own engine, many times and within limits.
package render

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// Options say how a Renderer renders. The zero value uses the built-in Helm within the default limits.
type Options struct {
	Limits rewrite.Limits
	// Helm is a Helm program to render with instead.
	Helm string
}

// A Renderer renders one chart many times. It is safe for concurrent use, and must be closed.
type Renderer struct {
	chart *chart.Chart
	opts  Options

	program     *rewrite.Program
	sourceIndex map[*helmchart.File]int
	engines     enginePool
	documents   manifest.Cache
	// alone is held for writing by a render that must have the heap to itself.
	alone sync.RWMutex

	renders atomic.Int64
	// ballast is never touched, so it takes no memory. It makes a small heap look large enough for the garbage
	// collector to run seldom, without a setting that a program which links us would feel for good.
	ballast []byte

	capabilities sync.Map // Target's version and APIs to *chartutil.Capabilities
	plainFiles   sync.Map // *helmchart.File to its twin with LF line endings
	hidden       func() []string
	hasCRLF      func() bool
}

// NewRenderer fails for a chart that Helm would not render: a library, or one that lacks a dependency.
func NewRenderer(c *chart.Chart, opts Options) (*Renderer, error) {
	if c.IsLibrary() {
		return nil, fmt.Errorf("%s: a library chart renders nothing; test a chart that uses it", c.Path)
	}
	if err := c.CheckDependencies(); err != nil {
		return nil, err
	}
	r := &Renderer{chart: c, opts: opts, sourceIndex: map[*helmchart.File]int{},
		hidden: sync.OnceValue(c.HiddenFiles), hasCRLF: sync.OnceValue(func() bool { return hasCRLF(c.Tree()) })}
	r.program = rewrite.NewProgram(r.parseTemplates())
	return r, nil
}

func (r *Renderer) parseTemplates() []*rewrite.Source {
	var files []*helmchart.File
	var names []string
	var collect func(c *chart.Chart)
	collect = func(c *chart.Chart) {
		for _, file := range c.Tree().Templates {
			if _, seen := r.sourceIndex[file]; !seen && uses(c, file) {
				r.sourceIndex[file] = len(files)
				files, names = append(files, file), append(names, c.Prefix+file.Name)
			}
		}
		for _, sub := range c.Subcharts() {
			collect(sub)
		}
	}
	collect(r.chart)

	sources := make([]*rewrite.Source, len(files))
	var parsing sync.WaitGroup
	for i, file := range files {
		parsing.Go(func() { sources[i] = rewrite.Parse(names[i], string(file.Data)) })
	}
	parsing.Wait()
	return sources
}

// uses reports whether Helm parses a template: of a library it takes only the helpers.
func uses(c *chart.Chart, template *helmchart.File) bool {
	return !c.IsLibrary() || chart.IsHelper(template.Name)
}

// Chart returns the chart that r renders.
func (r *Renderer) Chart() *chart.Chart { return r.chart }

// Sources lists the templates of the chart and its subcharts.
func (r *Renderer) Sources() []*rewrite.Source { return r.program.Sources() }

// Branches lists the branches of Sources, in the order of Result.Hits.
func (r *Renderer) Branches() []rewrite.Branch { return r.program.Branches() }

// Close stops the engines that wait for another render.
func (r *Renderer) Close() { r.engines.close() }

// Render merges, validates and renders. A fault of the chart or the values is a finding; an error means that the
// request is bad or ctx is done. A template error has its file and line, but see Confirm for Helm's own words.
func (r *Renderer) Render(ctx context.Context, request Request) (*Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	j, err := r.prepare(request)
	if err != nil {
		return nil, err
	}
	result := j.result()
	if r.opts.Helm != "" {
		return r.renderWithProgram(ctx, j, result)
	}
	if result.Failed() {
		return result, nil
	}
	run, err := r.run(ctx, j, request.mode())
	if err != nil {
		return nil, err
	}
	result.Hits, result.tplMetCRLF = run.runtime.Hits, run.runtime.TplMetCRLF
	result.Findings = append(result.Findings, r.ignoredReads(j, run.runtime.Reads)...)
	if run.failure != nil {
		result.Findings = append(result.Findings, *run.failure)
		return result, nil
	}
	r.collect(j, run.outputs, result)
	return result, nil
}

// A job is a request with its values merged and validated.
type job struct {
	Request
	// release is nil if merging failed.
	release      *chart.Release
	capabilities *chartutil.Capabilities
	findings     []finding.Finding
	// charts names the charts that are enabled.
	charts string
	// templates are in the order in which Helm parses and renders them.
	templates []template
}

func (j *job) result() *Result {
	result := &Result{Findings: j.findings}
	if j.release != nil {
		result.Values = j.release.Values
	}
	return result
}

// A template is one file of a release. A subchart with two aliases has each of its files twice.
type template struct {
	// name is Helm's, as in app/charts/db/templates/service.yaml. Without the first step it names the output.
	name   string
	source int
	chart  *chart.Chart
	// keys lead to the chart's values, and through .Subcharts to its scope.
	keys []string
}

func (t template) output() string {
	_, rest, _ := strings.Cut(t.name, "/")
	return rest
}

func (r *Renderer) prepare(request Request) (*job, error) {
	request.Target = request.WithDefaults()
	capabilities, err := r.capabilitiesOf(request.Target)
	if err != nil {
		return nil, err
	}
	j := &job{Request: request, capabilities: capabilities}
	if j.release, err = r.chart.Resolve(request.Values.Data); err != nil {
		j.findings = []finding.Finding{chart.MergeFinding(request.Values, err)}
		return j, nil
	}
	// Only values that have passed are rendered with pins.
	if request.pins == (pins{}) {
		j.findings = j.release.Validate(request.Values)
	}
	if wanted := j.release.Tree.Metadata.KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, capabilities.KubeVersion.String()) {
		j.findings = append(j.findings, finding.Finding{Severity: finding.Error, Check: finding.ChartRefusal, File: chartutil.ChartfileName,
			Message: fmt.Sprintf("the chart requires kubeVersion %s, which %s is not", wanted, request.KubeVersion)})
	}
	j.release.Visit(func(c *chart.Chart, resolved *helmchart.Chart, keys []string) {
		r.pin(resolved, request.pins)
		home := r.chart.Name()
		for _, key := range keys {
			home += "/charts/" + key
		}
		j.charts += home + "\n"
		for _, file := range resolved.Templates {
			if uses(c, file) {
				j.templates = append(j.templates, template{home + "/" + file.Name, r.sourceIndex[file], c, keys})
			}
		}
	})
	slices.SortFunc(j.templates, func(a, b template) int { return helmOrder(a.name, b.name) })
	return j, nil
}

// helmOrder is deepest first, then backwards by name. It decides which definition of a name wins,
// and which template sees what another has set.
func helmOrder(a, b string) int {
	if depth := strings.Count(b, "/") - strings.Count(a, "/"); depth != 0 {
		return depth
	}
	return strings.Compare(b, a)
}

func (r *Renderer) capabilitiesOf(t Target) (*chartutil.Capabilities, error) {
	key := [4]string{t.ReleaseName, t.KubeVersion, string(t.Capabilities), strings.Join(t.APIVersions, ",")}
	if known, found := r.capabilities.Load(key); found {
		return known.(*chartutil.Capabilities), nil
	}
	capabilities, err := t.capabilities()
	if err != nil {
		return nil, err
	}
	known, _ := r.capabilities.LoadOrStore(key, capabilities)
	return known.(*chartutil.Capabilities), nil
}

// collect turns the outputs of a render into the manifests that Helm would install.
func (r *Renderer) collect(j *job, outputs []manifest.Output, result *Result) {
	const notes = "NOTES.txt"
	outputs = slices.DeleteFunc(outputs, func(output manifest.Output) bool {
		if output.Template == path.Join(chartutil.TemplatesDir, notes) {
			result.Notes = output.Text
		}
		return strings.HasSuffix(output.Template, notes)
	})
	slices.SortStableFunc(outputs, func(a, b manifest.Output) int { return strings.Compare(a.Template, b.Template) })
	for _, m := range r.documents.Split(outputs...) {
		findings, dropped := hookFindings(m)
		if result.Findings = append(result.Findings, findings...); !dropped {
			result.Manifests = append(result.Manifests, m)
		}
	}
	files := r.crdFiles(j)
	result.CRDs = r.documents.Split(files...)
	result.Findings = append(result.Findings, emptyCRDFiles(files, result.CRDs)...)
}

func (r *Renderer) crdFiles(j *job) []manifest.Output {
	var files []manifest.Output
	j.release.Visit(func(c *chart.Chart, _ *helmchart.Chart, _ []string) {
		for _, file := range c.CRDFiles() {
			if !slices.ContainsFunc(files, func(seen manifest.Output) bool { return seen.Template == file.Template }) {
				files = append(files, file)
			}
		}
	})
	return files
}

// emptyCRDFiles warns of the files of crds/ that hold no object. `helm template` takes them, and an install does not.
func emptyCRDFiles(files []manifest.Output, documents []manifest.Manifest) []finding.Finding {
	var findings []finding.Finding
	for _, file := range files {
		fills := func(m manifest.Manifest) bool {
			return m.Template == file.Template && (m.Err != nil || len(m.Objects) > 0)
		}
		if !slices.ContainsFunc(documents, fills) {
			findings = append(findings, finding.Finding{Severity: finding.Warning, Check: finding.EmptyCRDFile, File: file.Template,
				Message: "the file holds no object, so `helm install` fails", Hint: "Delete the file, or list it in .helmignore."})
		}
	}
	return findings
}
