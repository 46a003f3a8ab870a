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

	"github.com/chartest/chartest/internal/render/rewrite"
)

// A worker is one call of Engine.Render that stays open, so that it parses the templates once for many renders.
// Its first template, the driver, loops over the calls that we feed it and includes each. An error ends the call.
type worker struct {
	key     workerKey
	tasks   chan task
	results chan error
	cluster cluster
}

// A workerKey says what a worker has parsed. Which subcharts are enabled changes which definitions exist.
type workerKey struct {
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
	Scope any // It is an Engine's Dict.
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

func startWorker(key workerKey, j *Job) *worker {
	w := &worker{key: key, tasks: make(chan task), results: make(chan error, 2)}
	host := &helmchart.Chart{Metadata: &helmchart.Metadata{Name: "chartest"}}
	depth := 0
	for _, t := range j.templates {
		text := j.renderer.program.Rewrite(t.source, key.mode).Text
		// Helm joins the name to the host's, which the dots take away again.
		host.Templates = append(host.Templates, &helmchart.File{Name: "../" + t.name, Data: []byte(text)})
		depth = max(depth, strings.Count(t.name, "/"))
	}
	// The deepest template is rendered first.
	deepest := strings.Repeat("driver/", depth) + "driver"
	host.Templates = append(host.Templates, &helmchart.File{Name: deepest, Data: []byte(driver)})

	w.cluster.own = func(yield func(*call) bool) {
		for t := range w.tasks {
			w.cluster = t.cluster
			t.calls(yield)
			w.cluster = cluster{}
			w.results <- nil
		}
	}
	engine := j.renderer.engine
	go func() {
		_, err := engine.Render(host, map[string]any{}, w.cluster.lookup)
		w.results <- err
	}()
	return w
}

// errStuck says that a task is still running, so that nobody may look at what it writes to.
var errStuck = errors.New("the engine is stuck in one call of a function")

// render runs a task. After an error the worker is gone.
//
// The templates watch the clock themselves, but only between calls. A call that outlasts patience is left to end
// on its own.
func (w *worker) render(t task, patience time.Duration) error {
	select {
	case w.tasks <- t:
	case parseErr := <-w.results:
		return parseErr
	}
	select {
	case err := <-w.results:
		return err
	case <-time.After(patience):
		close(w.tasks)
		return errStuck
	}
}

// A workerPool keeps workers between renders. The zero pool is ready.
type workerPool struct {
	mu     sync.Mutex
	idle   []*worker // Least recently used first.
	closed bool
}

func (p *workerPool) take(j *Job, mode rewrite.Mode) *worker {
	key := workerKey{mode, j.charts}
	p.mu.Lock()
	for i, w := range slices.Backward(p.idle) {
		if w.key == key {
			p.idle = slices.Delete(p.idle, i, i+1)
			p.mu.Unlock()
			return w
		}
	}
	p.mu.Unlock()
	return startWorker(key, j)
}

func (p *workerPool) put(w *worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
	if p.closed || len(p.idle) > 4*runtime.GOMAXPROCS(0) {
		close(p.idle[0].tasks)
		p.idle = slices.Delete(p.idle, 0, 1)
	}
}

func (p *workerPool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range p.idle {
		close(w.tasks)
	}
	p.idle, p.closed = nil, true
}

// A collectingLock starts its holder on a heap without garbage, so that growth is measured from what is live.
type collectingLock struct{ sync.Locker }

func (l collectingLock) Lock() {
	l.Locker.Lock()
	runtime.GC()
}
