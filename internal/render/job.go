package render

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// A Job is a request with its values merged and validated.
type Job struct {
	Request
	Chart *chart.Chart
	// Release is nil if merging failed.
	Release *chart.Release
	// Time is how long the templates may run.
	Time time.Duration

	renderer *Renderer
	// scope is shared with other jobs.
	scope    map[string]any
	findings []finding.Finding
	// crds are the documents in crds/ of the charts that are enabled.
	crds []manifest.Manifest
	// charts names the charts that are enabled.
	charts string
	// templates are in the order in which Helm parses and renders them.
	templates []template
}

// Result starts a result, with the merged values and the findings about them.
func (j *Job) Result() *Result {
	result := &Result{Findings: j.findings}
	if j.Release != nil {
		result.Values = j.Release.Values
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

func (t template) output() string { return OutputName(t.name) }

// OutputName turns Helm's name of a template into the Template of its manifests.
func OutputName(name string) string {
	_, rest, _ := strings.Cut(name, "/")
	return rest
}

func (r *Renderer) prepare(request Request) (*Job, error) {
	request.Target = request.WithDefaults()
	// A bad target is an error even where the values do not merge.
	if _, err := r.scopeOf(request.Target); err != nil {
		return nil, err
	}
	request.Values = request.Engine.Reads(request.Values)
	j := &Job{Request: request, Chart: r.chart.As(request.Engine), Time: cmp.Or(r.opts.Timeout, rewrite.DefaultTime),
		renderer: r}
	var err error
	if j.Release, err = j.Chart.Resolve(request.Values); err != nil {
		j.findings = []finding.Finding{chart.MergeFinding(request.Values, err)}
		return j, nil
	}
	// Only values that have passed are rendered with pins.
	if request.pins == (pins{}) && !request.Unvalidated {
		j.findings = j.Release.Validate(request.Values)
	}
	j.findings = append(j.findings, apiVersionFindings(j.Chart, request.Engine)...)
	j.findings = append(j.findings, request.kubeVersionFindings(j.Release.Tree.Metadata.KubeVersion)...)
	j.crds = r.crds.Split(j.crdFiles()...)
	if j.scope, err = r.scopeOf(request.withCRDs(j.crds)); err != nil {
		return nil, err
	}
	j.Release.Visit(func(c *chart.Chart, resolved *helmchart.Chart, keys []string) {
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
	j.setAppVersion(j.Release.Tree)
	if request.Later && !request.SameVersions {
		raiseVersions(j.Release.Tree)
	}
	slices.SortFunc(j.templates, func(a, b template) int { return helmOrder(a.name, b.name) })
	return j, nil
}

func (j *Job) setAppVersion(root *helmchart.Chart) {
	root.Metadata.AppVersion = cmp.Or(j.AppVersion, root.Metadata.AppVersion)
}

// apiVersionFindings stops Helm 4 at a Chart.yaml that it refuses, and warns under Helm 3.
func apiVersionFindings(c *chart.Chart, engine chart.Engine) []finding.Finding {
	message, line := c.APIVersionFault()
	if message == "" {
		return nil
	}
	f := finding.Finding{Severity: finding.Warning, Check: finding.Helm4Refusal, File: chartutil.ChartfileName, Line: line,
		Message: message, Hint: "Write apiVersion: v2. It is the format of Chart.yaml, and not the version of the chart."}
	if engine == chart.Helm4 {
		f.Severity, f.Check = finding.Error, finding.ChartRefusal
	}
	return []finding.Finding{f}
}

// helmOrder is deepest first, then backwards by name. It decides which definition of a name wins,
// and which template sees what another has set.
func helmOrder(a, b string) int {
	return cmp.Or(strings.Count(b, "/")-strings.Count(a, "/"), strings.Compare(b, a))
}

func (r *Renderer) scopeOf(t Target) (map[string]any, error) {
	key := fmt.Sprintf("%#v", t)
	if known, found := r.scopes.Load(key); found {
		return known, nil
	}
	if err := t.Check(); err != nil {
		return nil, err
	}
	scope, err := r.engine.Scope(t)
	if err == nil {
		const roughSize = 16 << 10
		r.scopes.Store(key, roughSize, scope)
	}
	return scope, err
}

// Collect turns the outputs of a render into the manifests that Helm would install.
func (j *Job) Collect(outputs []manifest.Output, result *Result) {
	const notes = "NOTES.txt"
	outputs = slices.DeleteFunc(outputs, func(output manifest.Output) bool {
		if output.Template == path.Join(chartutil.TemplatesDir, notes) {
			result.Notes = output.Text
		}
		return strings.HasSuffix(output.Template, notes)
	})
	slices.SortStableFunc(outputs, func(a, b manifest.Output) int { return strings.Compare(a.Template, b.Template) })
	for _, m := range j.renderer.engine.Split(&j.renderer.documents, outputs) {
		findings, dropped := hookFindings(m)
		if result.Findings = append(result.Findings, findings...); !dropped {
			result.Manifests = append(result.Manifests, m)
		}
	}
	result.CRDs = j.crds
	result.Findings = append(result.Findings, emptyCRDFiles(j.crdFiles(), j.crds)...)
}

func (j *Job) crdFiles() []manifest.Output {
	var files []manifest.Output
	j.Release.Visit(func(c *chart.Chart, _ *helmchart.Chart, _ []string) {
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
