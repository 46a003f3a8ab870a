package render

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render/rewrite"
	"github.com/chartest/chartest/internal/render/seeded"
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

func (r *Renderer) runRewritten(ctx context.Context, j *Job, result *Result) error {
	pass, err := r.run(ctx, j, j.mode())
	if err != nil {
		return err
	}
	result.Hits, result.tplMetCRLF = pass.runtime.Hits, pass.runtime.TplMetCRLF
	result.Findings = append(result.Findings, r.ignoredReads(j, pass.runtime.Reads)...)
	if pass.failure != nil {
		result.Findings = append(result.Findings, *pass.failure)
	} else {
		j.Collect(pass.outputs, result)
	}
	return nil
}

func (r *Renderer) runUntouched(_ context.Context, j *Job, result *Result) error {
	objects := &cluster{objects: j.Lookup}
	copies := newCopier()
	defer copies.release()
	texts, err := r.engine.Render(j.Release.Tree, j.isolate(j.Release.Tree, copies), objects.lookup)
	if err != nil {
		result.Findings = append(result.Findings, j.TemplateFinding(r.engine.Explain(err)))
		return nil
	}
	var outputs []manifest.Output
	for name, text := range texts {
		outputs = append(outputs, manifest.Output{Template: OutputName(name), Text: text})
	}
	j.Collect(outputs, result)
	return nil
}

// run renders the templates, again where the first pass calls for that.
func (r *Renderer) run(ctx context.Context, j *Job, mode rewrite.Mode) (*run, error) {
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
			alone, lock = true, collectingLock{r.alone}
		case isLimit:
			// The next render would measure its growth from on top of this one's garbage.
			runtime.GC()
			return pass, nil
		default:
			return pass, nil
		}
	}
}

func (r *Renderer) runOnce(ctx context.Context, j *Job, mode rewrite.Mode) (*run, error) {
	copies := newCopier()
	dots, err := j.dots(copies)
	if err != nil {
		return nil, err
	}
	r.renders.Add(1)
	w := r.workers.take(j, mode)
	pass := &run{runtime: r.program.NewRuntime(ctx, mode, j.Time), frames: map[string]*rewrite.Frame{}}
	pass.runtime.Occasion = seeded.Occasion{Later: j.Later, Redraw: j.Redraw}
	setting := r.setting(j)
	var current template
	var begun atomic.Int64
	pass.err = w.render(task{
		cluster: cluster{answer: pass.runtime.Lookup, objects: j.Lookup},
		calls: func(yield func(*call) bool) {
			for i, t := range j.templates {
				current = t
				begun.Store(int64(i))
				if chart.IsHelper(current.name) {
					continue
				}
				dot := dots[i]
				dot["Template"] = r.engine.Dict(current.about())
				text, ok := pass.runtime.Render(
					rewrite.Call{Template: current.output(), Source: current.source, Scope: dot, Setting: setting},
					func() (string, bool) {
						c := &call{Name: current.name, Scope: r.engine.Dict(dot)}
						ok := yield(c)
						return c.text, ok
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
	}, j.Time+time.Second)
	if errors.Is(pass.err, errStuck) {
		stuck := finding.Finding{Severity: finding.Error, Check: finding.TemplateLimit,
			File:    j.templates[begun.Load()].output(),
			Message: fmt.Sprintf("the templates are still running after %s", j.Time)}
		return &run{runtime: &rewrite.Runtime{}, err: errStuck, failure: &stuck}, nil
	}
	copies.release()
	if pass.err == nil {
		r.workers.put(w)
		pass.failure = oversized(pass.outputs)
		return pass, nil
	}
	explained := r.engine.Explain(pass.err)
	explained.Text = withoutDriver(explained.Text)
	pass.failure = new(j.findingOf(explained, current, func(t template, line int) int {
		return r.program.Rewrite(t.source, mode).SourceLine(line)
	}))
	return pass, nil
}

// setting names the templates that a job parses. It is empty for the first render, which may be the only one,
// so that its output is not worth keeping.
func (r *Renderer) setting(j *Job) string {
	if r.renders.Load() == 1 {
		return ""
	}
	return j.charts
}

// Trace renders again, and returns for each template's output the pieces that it is made of.
// It is slow, and serves to locate findings.
func (r *Renderer) Trace(ctx context.Context, request Request) (map[string]*rewrite.Frame, error) {
	r = r.of(request.Engine)
	j, err := r.prepare(request)
	if err != nil || j.Release == nil {
		return nil, err
	}
	pass, err := r.run(ctx, j, rewrite.Mode{Seeded: !request.Random, LF: request.pins.lf, Trace: true})
	if err != nil {
		return nil, err
	}
	return pass.frames, nil
}
