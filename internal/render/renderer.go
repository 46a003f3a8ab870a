// Package render renders a chart with Helm's own engine, many times and within limits.
package render

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// Options say how a Renderer renders.
type Options struct {
	// Timeout bounds one render. The default is rewrite.DefaultTime.
	Timeout time.Duration
	// Engines must hold each one that a request names, and that of chart.Helm3.
	Engines map[chart.Engine]Engine
	// Program may be nil.
	Program Program
}

// Check fails for a request that cannot be rendered with these options.
func (o Options) Check(request Request) error {
	if o.Program == nil {
		return nil
	}
	return o.Program.Check(request)
}

// A Renderer renders one chart many times. It is safe for concurrent use, and must be closed.
//
// Each engine has a Renderer of its own, so that nothing that one has parsed or rendered can reach the other.
// Any of them takes any request, and hands it to the peer that it is for.
type Renderer struct {
	chart  *chart.Chart
	opts   Options
	engine Engine
	peers  map[chart.Engine]*Renderer

	program     *rewrite.Program
	sourceIndex map[*helmchart.File]int
	workers     workerPool
	// The files of crds/ have their own cache, since each cache is sized by what it was last given.
	documents, crds manifest.Cache
	// alone is held for writing by a render that must have the heap to itself.
	alone *sync.RWMutex

	renders atomic.Int64

	// scopes holds the Engine's Scope by target, and plainFiles the twin of a file with LF line endings.
	scopes     data.Cache[string, map[string]any]
	plainFiles data.Cache[*helmchart.File, *helmchart.File]
	hidden     func() []string
	hasCRLF    func() bool
}

// NewRenderer fails for a chart that Helm would not render: a library, or one that lacks a dependency.
func NewRenderer(c *chart.Chart, opts Options) (*Renderer, error) {
	if c.IsLibrary() {
		return nil, fmt.Errorf("%s: a library chart renders nothing; test a chart that uses it", c.Path)
	}
	if err := c.CheckDependencies(); err != nil {
		return nil, err
	}
	sources, sourceIndex := parseTemplates(c)
	peers, alone := map[chart.Engine]*Renderer{}, new(sync.RWMutex)
	for name, engine := range opts.Engines {
		peers[name] = &Renderer{chart: c, opts: opts, engine: engine, peers: peers, alone: alone,
			program: rewrite.NewProgram(sources), sourceIndex: sourceIndex,
			hidden: sync.OnceValue(c.HiddenFiles), hasCRLF: sync.OnceValue(func() bool { return hasCRLF(c.Tree()) })}
	}
	return peers[chart.Helm3], nil
}

// of returns the Renderer of an engine. A name that none has is left for Target.Check to refuse.
func (r *Renderer) of(engine chart.Engine) *Renderer {
	return cmp.Or(r.peers[engine], r.peers[chart.Helm3])
}

func parseTemplates(root *chart.Chart) ([]*rewrite.Source, map[*helmchart.File]int) {
	sourceIndex := map[*helmchart.File]int{}
	var files []*helmchart.File
	var names []string
	for _, c := range root.All() {
		for _, file := range c.Tree().Templates {
			if _, seen := sourceIndex[file]; !seen && uses(c, file) {
				sourceIndex[file] = len(files)
				files, names = append(files, file), append(names, c.Prefix+file.Name)
			}
		}
	}

	sources := make([]*rewrite.Source, len(files))
	var parsing sync.WaitGroup
	for i, file := range files {
		parsing.Go(func() { sources[i] = rewrite.Parse(names[i], string(file.Data)) })
	}
	parsing.Wait()
	return sources, sourceIndex
}

// uses reports whether Helm parses a template: of a library it takes only the helpers.
func uses(c *chart.Chart, template *helmchart.File) bool {
	return !c.IsLibrary() || chart.IsHelper(template.Name)
}

// Chart returns the chart that r renders.
func (r *Renderer) Chart() *chart.Chart { return r.chart }

// Sources lists the templates of the chart and its subcharts.
func (r *Renderer) Sources() []*rewrite.Source { return r.program.Sources() }

// SourceLines returns the lines of one of Sources, or nil if there is none of that name.
func (r *Renderer) SourceLines(name string) []string {
	for _, source := range r.Sources() {
		if source.Name == name {
			return strings.Split(source.Text, "\n")
		}
	}
	return nil
}

// Branches lists the branches of Sources, in the order of Result.Hits.
func (r *Renderer) Branches() []rewrite.Branch { return r.program.Branches() }

// IsBuiltIn reports whether the Engine renders, and no Program. Only then are the lines of a Trace those of Render.
func (r *Renderer) IsBuiltIn() bool { return r.opts.Program == nil }

// Close stops the workers that wait for another render.
func (r *Renderer) Close() {
	for _, peer := range r.peers {
		peer.workers.close()
	}
}

// Render merges, validates and renders. A fault of the chart or the values is a finding; an error means that the
// request is bad or ctx is done. A template error has its file and line, but see Confirm for Helm's own words.
func (r *Renderer) Render(ctx context.Context, request Request) (*Result, error) {
	r = r.of(request.Engine)
	return r.render(ctx, request, r.runRewritten)
}

// Confirm renders the untouched chart, as Helm itself would, with its random functions. That parses the templates
// anew, and has no limits: call it only for a request that Render has finished without a template-limit finding.
func (r *Renderer) Confirm(ctx context.Context, request Request) (*Result, error) {
	r = r.of(request.Engine)
	return r.render(ctx, request, r.runUntouched)
}

// A runFunc runs the templates of a job into its result.
type runFunc func(context.Context, *Job, *Result) error

func (r *Renderer) render(ctx context.Context, request Request, run runFunc) (*Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	j, err := r.prepare(request)
	if err != nil {
		return nil, err
	}
	if r.opts.Program != nil {
		return r.opts.Program.Render(ctx, j)
	}
	result := j.Result()
	if result.Failed() {
		return result, nil
	}
	return result, run(ctx, j, result)
}

// Stream returns manifests as `helm template` prints them, each under its source. They must be free of syntax errors.
func (r *Renderer) Stream(engine chart.Engine, crds, manifests []manifest.Manifest) (string, error) {
	home := r.chart.Name() + "/"
	joined := map[string][]byte{}
	for _, m := range manifests {
		name := home + m.Template
		// Helm 4 would keep a second newline.
		joined[name] = append(bytes.TrimSuffix(joined[name], []byte("\n")), "\n---\n"+m.Written...)
	}
	texts := map[string]string{}
	for name, text := range joined {
		texts[name] = string(text)
	}
	sorted, err := r.of(engine).engine.Sort(texts)
	if err != nil {
		return "", errors.New(strings.Replace(err.Error(), home, "", 1))
	}
	const format = "---\n# Source: %s\n%s\n"
	var stream strings.Builder
	for _, crd := range crds {
		fmt.Fprintf(&stream, format, home+crd.Template, crd.Text)
	}
	for _, document := range sorted {
		fmt.Fprintf(&stream, format, document.Template, document.Text)
	}
	return stream.String(), nil
}
