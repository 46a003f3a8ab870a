package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// A run is one pass over the templates of a job.
type run struct {
	runtime *rewrite.Runtime
	outputs []manifest.Output
	frames  map[string]*rewrite.Frame
	// failure is set if a template stopped the pass, and err is then the engine's error; or if the output is too large.
	failure *finding.Finding
	err     error
}

// run renders the templates, again where the first pass calls for that.
func (r *Renderer) run(ctx context.Context, j *job, mode rewrite.Mode) (*run, error) {
	lock := r.alone.RLocker()
	for alone := false; ; {
		lock.Lock()
		pass, err := r.runOnce(ctx, j, mode)
		lock.Unlock()
		if err != nil || pass.err == nil {
			return pass, err
		}
		limit, isLimit := errors.AsType[*rewrite.LimitError](pass.err)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(pass.err, rewrite.ErrCycle):
			mode.Guarded = true
		case isLimit && limit.Memory && !alone:
			// All renders share the heap. Only one that outgrows it on its own is to blame.
			alone, lock = true, collectingLock{&r.alone}
		case isLimit:
			// The next render would measure its growth from on top of this one's garbage.
			runtime.GC()
			return pass, nil
		default:
			return pass, nil
		}
	}
}

func (r *Renderer) runOnce(ctx context.Context, j *job, mode rewrite.Mode) (*run, error) {
	dots, err := j.dots()
	if err != nil {
		return nil, err
	}
	if r.renders.Add(1) == 2 {
		r.ballast = make([]byte, 64<<20)
	}
	e := r.engines.take(r.program, j, mode)
	pass := &run{runtime: r.program.NewRuntime(ctx, mode, r.opts.Limits), frames: map[string]*rewrite.Frame{}}
	setting := r.setting(j)
	allowed := cmp.Or(r.opts.Limits.Time, rewrite.DefaultTime)
	var current template
	var begun atomic.Int64
	pass.err = e.render(task{
		cluster: cluster{answer: pass.runtime.Lookup, objects: j.Lookup},
		calls: func(yield func(*call) bool) {
			for i, t := range j.templates {
				current = t
				begun.Store(int64(i))
				if chart.IsHelper(current.name) {
					continue
				}
				dot := dots[i]
				dot["Template"] = current.about()
				text, ok := pass.runtime.Render(
					rewrite.Call{Template: current.output(), Source: current.source, Scope: dot, Setting: setting},
					func() (string, bool) {
						c := &call{Name: current.name, Scope: dot}
						ok := yield(c)
						// Helm blanks what text/template prints for a missing value.
						return strings.ReplaceAll(c.text, "<no value>", ""), ok
					})
				if !ok {
					return
				}
				pass.outputs = append(pass.outputs, manifest.Output{Template: current.output(), Text: text})
				if mode.Trace {
					pass.frames[current.output()] = pass.runtime.TakeFrame()
				}
			}
		},
	}, allowed+time.Second)
	if errors.Is(pass.err, errStuck) {
		return &run{runtime: &rewrite.Runtime{}, err: errStuck, failure: &finding.Finding{Severity: finding.Error, Check: finding.TemplateLimit,
			File: j.templates[begun.Load()].output(), Message: fmt.Sprintf("the templates are still running after %s", allowed)}}, nil
	}
	if pass.err == nil {
		r.engines.put(e)
		pass.failure = oversized(pass.outputs)
		return pass, nil
	}
	pass.failure = new(r.templateFinding(j, pass.err, current, func(t template, line int) int {
		return r.program.Rewrite(t.source, mode).SourceLine(line)
	}))
	return pass, nil
}

// setting names the templates that a job parses. It is empty for the first render, which may be the only one,
// so that its output is not worth keeping.
func (r *Renderer) setting(j *job) string {
	if r.renders.Load() == 1 {
		return ""
	}
	return j.charts
}

// Trace renders again, and returns for each template's output the pieces that it is made of.
// It is slow, and serves to locate findings.
func (r *Renderer) Trace(ctx context.Context, request Request) (map[string]*rewrite.Frame, error) {
	j, err := r.prepare(request)
	if err != nil || j.release == nil {
		return nil, err
	}
	pass, err := r.run(ctx, j, rewrite.Mode{Seeded: !request.Random, LF: request.pins.lf, Trace: true})
	if err != nil {
		return nil, err
	}
	return pass.frames, nil
}

// Confirm renders the untouched chart, as Helm itself would, with its random functions. That parses the templates
// anew, and has no limits: call it only for a request that Render has finished without a template-limit finding.
func (r *Renderer) Confirm(ctx context.Context, request Request) (*Result, error) {
	if r.opts.Helm != "" {
		return r.Render(ctx, request)
	}
	j, err := r.prepare(request)
	if err != nil {
		return nil, err
	}
	result := j.result()
	if result.Failed() {
		return result, nil
	}
	top, err := j.isolate(j.release.Tree)
	if err != nil {
		return nil, err
	}
	texts, err := renderChart(j.release.Tree, top, &cluster{objects: j.Lookup})
	if err != nil {
		result.Findings = append(result.Findings, r.templateFinding(j, err, template{}, nil))
		return result, nil
	}
	var outputs []manifest.Output
	for name, text := range texts {
		outputs = append(outputs, manifest.Output{Template: template{name: name}.output(), Text: text})
	}
	r.collect(j, outputs, result)
	return result, nil
}
