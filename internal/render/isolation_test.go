package render_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

var suites = flag.Int("suites", 40, "how many random suites to hold to Helm's engine")

// A meddler writes templates that alias and change their input. Outer dicts hold inner ones, which hold scalars, so
// no dict comes to contain itself: that would end the process in Helm's engine.
type meddler struct {
	generator
	// outers and inners are the few dicts that one chart's templates use, so that they often meet.
	outers, inners []string
	// typed is one part of the scope that is no plain dict.
	typed struct{ write, read string }
}

func newMeddler(g generator, target render.Target) meddler {
	outers := []string{"$.Values.p", "$.Values.p", "$.Values.q", "$.Values.global.g", `(fromYaml "{a: {}, b: {}}")`}
	m := meddler{generator: g, outers: []string{g.pick(outers...)}}
	other := g.pick("(first $.Values.list)", "(first $.Values.global.list)", "(first $.Values.global.list)",
		"$.Release", "$.Template", `(first (fromYamlArray "[{}]"))`, `(lookup "v1" "ConfigMap" "default" "c").data`)
	m.inners = []string{other, m.outers[0] + ".a", m.outers[0] + ".b"}

	// A merge reaches into values of any type, if they are in dicts.
	merge := func(into, from string) string {
		return fmt.Sprintf(`mergeOverwrite (dict "k" %s) (dict "k" %s)`, into, from)
	}
	typed := []struct{ write, read string }{
		{"sortAlpha $.Chart.Keywords", "$.Chart.Keywords"},
		{"toStrings $.Chart.Keywords | sortAlpha", "toJson $.Chart"},
		{"sortAlpha $.Capabilities.APIVersions", `last $.Capabilities.APIVersions`},
		{merge("(first $.Chart.Maintainers)", "(last $.Chart.Maintainers)"), "(first $.Chart.Maintainers).Name"},
		{merge("$.Chart.Annotations", `(split "," "x,y")`), "toJson $.Chart.Annotations"},
		{merge("$.Files", `(default $ $.Subcharts.one).Files`), `$.Files.Get "f"`},
		{`(toDate "2006" "1999").AppendFormat (slice ($.Files.GetBytes "f") 0 0) "06"`, `$.Files.Get "f"`},
		{`set $ "Capabilities" (dict "KubeVersion" $.Values.word)`, "$.Capabilities.KubeVersion"},
		{`set $ "extra" ` + other, "toJson $.extra"},
	}
	if target.Engine == chart.Helm4 {
		typed = append(typed, []struct{ write, read string }{
			{`set $.Chart "Version" $.Values.word`, "$.Chart.Version"},
			{`unset $.Chart "Name"`, "mustToYaml $.Chart.Name"},
			{`set (first $.Chart.Maintainers) "Name" $.Values.word`, "mustToToml (first $.Chart.Maintainers) | quote"},
			{`set (default $ $.Subcharts.one).Chart "extra" $.Values.word`, "(default $ $.Subcharts.one).Chart.extra"},
		}...)
	}
	m.typed = typed[g.IntN(len(typed))]
	return m
}

// inRoot returns a meddler that may also reach a dict of a subchart.
func (m meddler) inRoot() meddler {
	if m.IntN(2) == 0 {
		outer := m.pick("$.Values.one.p", "$.Subcharts.one.Values.p", "$.Values.one.global.g", "$.Values.imported")
		m.outers, m.inners = slices.Concat(m.outers, []string{outer}), slices.Concat(m.inners, []string{outer + ".a"})
	}
	return m
}

func (m meddler) outer() string { return m.pick(m.outers...) }
func (m meddler) scalar() string {
	return m.pick(`"x"`, "$.Values.word", "$.Values.global.word", "$.Chart.Name")
}

func (m meddler) inner() string {
	inner := m.pick(m.inners...)
	if m.IntN(4) > 0 {
		return inner
	}
	return fmt.Sprintf(m.pick("(default dict %s)", "(last (append list %s))", `(dict "k" %s).k`, "(deepCopy %s)",
		`(get (pick (dict "k" %s) "k") "k")`, "(first (concat (list %s)))"), inner)
}

func (m meddler) write() string {
	merge := m.pick("merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite")
	setScalar := fmt.Sprintf("set %s %s %s", m.inner(), m.pick(`"k"`, `"l"`), m.scalar())
	setDict := fmt.Sprintf("set %s %s %s", m.outer(), m.pick(`"a"`, `"b"`), m.inner())
	return "{{ $_ := " + m.pick(setScalar, setScalar, setScalar, setDict, setDict, setDict,
		"unset "+m.inner()+` "k"`, merge+" "+m.inner()+" "+m.inner(), merge+" "+m.outer()+" (deepCopy "+m.outer()+")",
		`include "put" (list `+m.inner()+" "+m.scalar()+")", m.typed.write, m.typed.write,
		merge+" (deepCopy "+m.outer()+") "+m.outer(), merge+" (deepCopy "+m.outer()+") "+m.outer()+" "+m.outer(),
	) + " }}"
}

func (m meddler) read() string {
	return "{{ " + m.pick("toJson "+m.inner(), "toJson "+m.outer(), m.inner()+".k", `include "show" `+m.inner(),
		"toYaml "+m.outer()+" | quote", m.typed.read) + " }}" + m.pick("", heavy)
}

func (m meddler) template(statements ...func() string) string {
	text := "out: x"
	for range 1 + m.IntN(2) {
		statement := statements[m.IntN(len(statements))]()
		// A read between two writes is a part, and may be of a variable that a write has changed.
		if m.IntN(3) == 0 {
			statement = "{{ $held := " + m.inner() + " }}" + statement + heavy + "{{ toJson $held }}" + m.read()
		}
		switch m.IntN(8) {
		case 0, 1, 2, 3:
			statement = "{{ if $.Values." + m.pick("up", "global.up") + " }}" + statement + "{{ end }}"
		case 4:
			statement = fmt.Sprintf("{{ tpl %q $ }}", statement)
		}
		text += statement
	}
	return text
}

func meddlingChart(g generator, target render.Target) map[string]string {
	const metadata = "apiVersion: v2\nversion: 1.0.0\nkeywords: [z, a, m]\nannotations: {k: v}\nmaintainers: [{name: a}, {name: b}]\n"
	const defaults = "p: {a: &same {}, b: *same}\nnone: null\nq: {a: {k: 1}, b: {}}\nlist: [{k: 1}]\nword: w\n"
	files := map[string]string{
		"Chart.yaml": metadata + "name: app\ndependencies:\n- {name: sub, version: 1.0.0, alias: two, condition: useTwo}\n" +
			"- {name: sub, version: 1.0.0, alias: one" + g.pick("", ", import-values: [{child: q, parent: imported}]") + "}",
		"values.yaml":            defaults + "imported: {a: {}, b: {}}\nglobal: {word: g, g: {a: {}, b: {}}, list: [{}]}",
		"f":                      "root",
		"templates/_h.tpl":       `{{ define "put" }}{{ $_ := set (first .) "k" (last .) }}{{ end }}{{ define "show" }}{{ .k }}{{ .l }}{{ end }}`,
		"charts/sub/Chart.yaml":  metadata + "name: sub",
		"charts/sub/values.yaml": defaults + g.pick("", "global: {g: {a: {l: own}}}"),
		"charts/sub/f":           "sub",
	}
	sub := newMeddler(g, target)
	root := sub.inRoot()
	// Templates run deepest first, then backwards by name.
	files["charts/sub/templates/b.yaml"] = sub.template(sub.write, sub.write, sub.read)
	files["charts/sub/templates/a.yaml"] = sub.template(sub.read)
	for _, name := range []string{"templates/a/b/c/early.yaml", "templates/z.yaml", "templates/y.yaml"} {
		files[name] = root.template(root.write, root.write, root.read)
	}
	// A template that only makes two equal dicts one seems to change nothing.
	if g.IntN(2) == 0 {
		files["templates/a/b/c/early.yaml"] = fmt.Sprintf(`out: x{{ $_ := set %s "a" %[1]s.b }}`, root.outer())
	}
	files["templates/b.yaml"] = "out: x{{ " + root.typed.read + " }}"
	files["templates/a.yaml"] = "out: x{{ toJson (list " + strings.Join(root.inners, " ") + ") }}"
	files[notes] = root.template(root.read)
	return files
}

func meddlingCase(g generator) render.Request {
	values := map[string]any{}
	if g.IntN(2) == 0 {
		values = map[string]any{"up": true, "global": map[string]any{"up": true}}
	}
	for range g.IntN(3) {
		layer, _ := chartutil.ReadValues([]byte(g.pick("up: true", "global: {up: true}", "one: {up: true}",
			"word: other", "global: {word: other}", "useTwo: false", "p: {a: {k: 2}}", "q: {a: {k: null}}",
			"one: {p: {b: {l: 3}}}", "list: [{}]", "global: {list: [{l: 4}]}", "global: {g: {b: {k: 5}}}")))
		values = data.Merge(values, layer)
	}
	request := render.Request{Values: valueset.Of(values)}
	if g.IntN(6) == 0 {
		request.Target = render.Target{ReleaseName: "other", KubeVersion: "1.30.0", APIVersions: []string{"x/v1"}}
	}
	return request
}

var configMap = &manifest.Object{APIVersion: "v1", Kind: "ConfigMap", Name: "c", Fields: configMapFields()}

func configMapFields() map[string]any { return map[string]any{"data": map[string]any{"k": "found"}} }

// oneConfigMap is a cluster in which every lookup finds configMap.
type oneConfigMap struct {
	dynamic.NamespaceableResourceInterface
}

func (c oneConfigMap) GetClientFor(string, string) (dynamic.NamespaceableResourceInterface, bool, error) {
	return c, false, nil
}

func (oneConfigMap) Get(context.Context, string, metav1.GetOptions, ...string) (*unstructured.Unstructured, error) {
	return &unstructured.Unstructured{Object: configMapFields()}, nil
}

// helmAlone takes the steps of `helm template` on a chart that it loads anew. It returns nil if a template fails.
func helmAlone(t *testing.T, dir string, request render.Request) map[string]string {
	t.Helper()
	run := helm3Alone
	if request.Engine == chart.Helm4 {
		run = helm4Alone
	}
	rendered, err := run(t, dir, data.Clone(request.Values.Data), request.WithDefaults())
	if err != nil {
		return nil
	}
	outputs := map[string]string{}
	for name, text := range rendered {
		outputs[strings.TrimPrefix(name, "app/")] = strings.TrimSpace(text)
	}
	return outputs
}

func helm3Alone(t *testing.T, dir string, values map[string]any, target render.Target) (map[string]string, error) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	chart, err := loader.Load(dir)
	must(err)
	must(chartutil.ProcessDependenciesWithMerge(chart, values))
	version, err := chartutil.ParseKubeVersion(target.KubeVersion)
	must(err)
	top, err := chartutil.ToRenderValues(chart, values,
		chartutil.ReleaseOptions{Name: target.ReleaseName, Namespace: target.Namespace, Revision: 1, IsInstall: true},
		&chartutil.Capabilities{KubeVersion: *version, APIVersions: target.ServedAPIs()})
	must(err)
	return engine.RenderWithClientProvider(chart, top, oneConfigMap{})
}

func outputsOf(result *render.Result) map[string]string {
	if result.Failed() {
		return nil
	}
	outputs := texts(result)
	for name, text := range outputs {
		outputs[name] = strings.TrimSpace(text)
	}
	return outputs
}

// sameNotes reports whether two renders gave the very same string, which they do only if the template ran once.
func sameNotes(a, b *render.Result) bool {
	return a.Notes != "" && unsafe.StringData(a.Notes) == unsafe.StringData(b.Notes)
}

func TestEveryCaseRendersAsInHelmAlone(t *testing.T) { forEachEngine(t, everyCaseRendersAsInHelmAlone) }

func everyCaseRendersAsInHelmAlone(t *testing.T, target render.Target) {
	log.SetOutput(io.Discard)
	t.Cleanup(func() { log.SetOutput(os.Stderr) })
	const cases, repeats = 6, 3
	var renders, failed, reused int
	for seed := range *suites {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := generator{rand.New(rand.NewPCG(7, uint64(seed)))}
			files := meddlingChart(g, target)
			r, dir := newRenderer(t, files), testchart.Dir(t, files)
			var requests []render.Request
			var wants []map[string]string
			for i := range cases {
				requests = append(requests, meddlingCase(g))
				requests[i].Engine = target.Engine
				if strings.Contains(files["templates/a.yaml"], "lookup") {
					requests[i].Lookup = []*manifest.Object{configMap}
				}
				wants = append(wants, helmAlone(t, dir, requests[i]))
			}

			order, results, workers := g.Perm(cases*repeats), make([]*render.Result, cases*repeats), 1+g.IntN(4)
			var running sync.WaitGroup
			for worker := range workers {
				running.Go(func() {
					for at := worker; at < len(order); at += workers {
						i, run := order[at], r.Render
						// Confirm must leave no trace either.
						if i == 0 {
							run = r.Confirm
						}
						var err error
						if results[i], err = run(t.Context(), requests[i%cases]); err != nil {
							t.Error(err)
						}
					}
				})
			}
			if running.Wait(); t.Failed() {
				return
			}
			for i, result := range results {
				// A merge into one dict under two keys follows Go's order of maps, so Helm itself has several answers.
				want, got := wants[i%cases], outputsOf(result)
				for tries := 0; tries < 200 && !cmp.Equal(want, got); tries++ {
					want = helmAlone(t, dir, requests[i%cases])
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Fatalf("%v on %d workers: %v\n%s\n%q", requests[i%cases].Values.Data, workers, result.Findings, diff, files)
				}
				renders++
				if result.Failed() {
					failed++
				} else if i >= cases && sameNotes(result, results[i-cases]) {
					reused++
				}
			}
		})
	}
	t.Logf("%d renders agree; %d of them fail, and %d reuse their notes", renders, failed, reused)
	if failed > renders/4 || reused < renders/10 {
		t.Error("the test compares too little")
	}
}
