package render

import (
	"errors"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	helmengine "helm.sh/helm/v3/pkg/engine"

	"github.com/chartest/chartest/internal/render/rewrite"
)

// An engine is one call of Helm's engine that stays open, so that it parses the templates once for many renders.
// Its first template, the driver, loops over the calls that we feed it and includes each. An error ends the call.
type engine struct {
	key     engineKey
	tasks   chan task
	results chan error
	cluster cluster
}

// An engineKey says what an engine has parsed. Which subcharts are enabled changes which definitions exist.
type engineKey struct {
	mode   rewrite.Mode
	charts string
}

// A task is one render.
type task struct {
	cluster cluster
	calls   iter.Seq[*call]
}

// A call is one template to render. The driver uses its exported names.
type call struct {
	Name  string
	Scope chartutil.Values
	text  string
}

// Done takes the rendered text, and prints nothing.
func (c *call) Done(text string) string {
	c.text = text
	return ""
}

const (
	// ownAPI is the apiVersion under which this package's own templates look up their Go value.
	ownAPI   = "chartest.internal/render"
	ownValue = `(lookup "` + ownAPI + `" "value" "" "-").` + rewrite.GatewayKey

	// The driver ends by failing, or Helm would go on to render the other templates itself.
	driver = rewrite.Prelude + `{{range ` + ownValue + `}}{{.Done (include .Name .Scope)}}{{end}}{{fail "closed"}}`
)

func renderChart(c *helmchart.Chart, top chartutil.Values, provider *cluster) (map[string]string, error) {
	return helmengine.RenderWithClientProvider(c, top, provider)
}

func startEngine(key engineKey, program *rewrite.Program, templates []template) *engine {
	e := &engine{key: key, tasks: make(chan task), results: make(chan error, 2)}
	host := &helmchart.Chart{Metadata: &helmchart.Metadata{Name: "chartest"}}
	depth := 0
	for _, t := range templates {
		// Helm joins the name to the host's, which the dots take away again.
		host.Templates = append(host.Templates, &helmchart.File{Name: "../" + t.name, Data: []byte(program.Rewrite(t.source, key.mode).Text)})
		depth = max(depth, strings.Count(t.name, "/"))
	}
	// The deepest template is rendered first.
	host.Templates = append(host.Templates, &helmchart.File{Name: strings.Repeat("driver/", depth) + "driver", Data: []byte(driver)})

	e.cluster.own = func(yield func(*call) bool) {
		for t := range e.tasks {
			e.cluster = t.cluster
			t.calls(yield)
			e.cluster = cluster{}
			e.results <- nil
		}
	}
	go func() {
		_, err := renderChart(host, chartutil.Values{}, &e.cluster)
		e.results <- err
	}()
	return e
}

// errStuck says that a task is still running, so that nobody may look at what it writes to.
var errStuck = errors.New("the engine is stuck in one call of a function")

// render runs a task. After an error the engine is gone.
//
// The templates watch the clock themselves, but only between calls. A call that outlasts patience is left to end
// on its own.
func (e *engine) render(t task, patience time.Duration) error {
	select {
	case e.tasks <- t:
	case parseErr := <-e.results:
		return parseErr
	}
	select {
	case err := <-e.results:
		return err
	case <-time.After(patience):
		close(e.tasks)
		return errStuck
	}
}

// An enginePool keeps engines between renders. The zero pool is ready.
type enginePool struct {
	mu     sync.Mutex
	idle   []*engine // Least recently used first.
	closed bool
}

func (p *enginePool) take(program *rewrite.Program, j *job, mode rewrite.Mode) *engine {
	key := engineKey{mode, j.charts}
	p.mu.Lock()
	for i, e := range slices.Backward(p.idle) {
		if e.key == key {
			p.idle = slices.Delete(p.idle, i, i+1)
			p.mu.Unlock()
			return e
		}
	}
	p.mu.Unlock()
	return startEngine(key, program, j.templates)
}

func (p *enginePool) put(e *engine) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, e)
	if p.closed || len(p.idle) > 4*runtime.GOMAXPROCS(0) {
		close(p.idle[0].tasks)
		p.idle = slices.Delete(p.idle, 0, 1)
	}
}

func (p *enginePool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, e := range p.idle {
		close(e.tasks)
	}
	p.idle, p.closed = nil, true
}

// A collectingLock starts its holder on a heap without garbage, so that growth is measured from what is live.
type collectingLock struct{ sync.Locker }

func (l collectingLock) Lock() {
	l.Locker.Lock()
	runtime.GC()
}
