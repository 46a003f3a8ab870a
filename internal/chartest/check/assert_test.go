package check

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/check/checktest"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestAssertFindings(t *testing.T) {
	const release = `apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {example.com/tier: front}
spec:
  containers:
    - name: web
      image: web:latest
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {bad: "a: ["}}`
	for text, want := range map[string]string{
		`{select: {kind: Pod}}`:                                  "",
		`{select: {kind: Job}, count: 0}`:                        "",
		`{select: {}, where: "size(containers) > 0", count: 1}`:  "",
		`{select: {kind: Job}, expr: "true", message: jobs end}`: "assert-unmatched 0 jobs end: select {kind: Job} matches no object",
		`{select: {}, where: "false"}`:                           "assert-unmatched 0 select {} where false matches no object",
		`{select: {name: web}, count: 1}`:                        "assert 0 select {name: web}: got 2, want 1",
		`{expr: "size(objects) == 3", message: three objects}`:   "assert 0 three objects: got 2",
		`{expr: "values.replicas > 2"}`:                          "assert 0 values.replicas > 2: got 2",
		`{select: {kind: Pod}, expr: "has(pod.volumes)"}`:        "assert 1 Pod/web: has(pod.volumes): not true",
		`{select: {kind: Pod}, expr: "pod.hostPID", message: m}`: "assert 1 Pod/web: m: no such key: hostPID",
		`{select: {kind: Pod}, where: "pod.hostPID"}`:            "assert 1 Pod/web: pod.hostPID: no such key: hostPID",
		`{select: {kind: Pod}, expr: "object.kind", message: m}`: "assert 1 Pod/web: m: the result is string, not bool",
		`{expr: "1 +"}`: "assert 0 invalid assert: expr: at 1:4",
		`{select: {kind: ConfigMap}, expr: "fromYaml(object.data.bad).a"}`:                                                        "assert 11 ConfigMap/web: fromYaml(object.data.bad).a: fromYaml: ",
		`{select: {kind: Pod}, expr: "object.spec.containers[0].image.endsWith(':1')", message: m}`:                               `assert 9 Pod/web: spec.containers[0].image: m: got "web:latest"`,
		`{select: {kind: Pod}, expr: "object.kind == 'Pod' && object.metadata.labels['example.com/tier'] == 'back'", message: m}`: `assert 5 Pod/web: metadata.labels["example.com/tier"]: m: got "front"`,
		`{expr: "lists.range(1000).all(a, lists.range(100000).size() > 0)", message: m}`:                                          "assert 0 m: operation cancelled: actual cost limit exceeded",
	} {
		opts := Options{Asserts: []layout.Assert{parse[layout.Assert](t, text)}, Values: map[string]any{"replicas": 2.0}}
		got := ""
		for _, f := range new(Checker).Release(manifest.Split("", release), opts).Findings {
			got += fmt.Sprint(f.Check, " ", f.RenderedLine, " ", f)
		}
		if !strings.HasPrefix(got, want) || (want == "" && got != "") {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAssertThatReadsValuesIsEvaluatedForEachRelease(t *testing.T) {
	manifests, checker := manifest.Split("", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"), new(Checker)
	asserts := []layout.Assert{{Select: &layout.Selector{}, Expr: "object.metadata.name == values.name"}}
	for name, want := range map[string]int{"a": 0, "b": 1} {
		if found := checker.Release(manifests, Options{Asserts: asserts, Values: map[string]any{"name": name}}).Findings; len(found) != want {
			t.Errorf("with name %s: got %v", name, found)
		}
	}
}

func TestAssertValidate(t *testing.T) {
	for text, want := range map[string]string{
		`{select: {}, where: "has(pod.volumes)", expr: "size(objects) > 0"}`: "",
		`{message: hello}`:                     "nothing is asserted",
		`{count: 1}`:                           "where and count need a select",
		`{select: {}, count: -1}`:              "count: got -1",
		`{select: {}, count: 0, expr: "true"}`: "expr would never run",
		`{expr: "object.kind == 'Pod'"}`:       "expr: at 1:1 of the expression: undeclared reference to 'object', which only exists with a select",
		`{expr: "size(objects)"}`:              "expr: the expression gives int, want bool",
		`{select: {}, where: "object.kind ="}`: "where: at 1:13 of the expression: Syntax error",
	} {
		wantError(t, text, ValidateAssert(parse[layout.Assert](t, text)), want)
	}
}

// Each assert in the manual holds for one variant of testdata/manual.yaml and fails for the other, and each of its
// rules changes what is found there.
func TestManualsExamples(t *testing.T) {
	wrong, right := checktest.Variants(readFile(t, "testdata/manual.yaml"))
	values := map[string]any{"replicaCount": 3.0}
	found := func(text string, opts Options) []finding.Finding {
		opts.Values = values
		return checkText(text, opts).Findings
	}
	asserts, rules := 0, 0
	for _, block := range regexp.MustCompile("(?s)```yaml\n((?:checks|assert):.*?)```").FindAllStringSubmatch(readFile(t, "../../../docs/checks.md"), -1) {
		s := parse[settings](t, block[1])
		wantError(t, block[1], s.Checks.Validate(), "")
		if s.Assert == nil {
			rules++
			got := found(wrong, Options{Rules: s.Checks})
			if want := []string{DeprecatedAPI}; !slices.Equal(checksOf(got), want) || !finding.HasError(got) || len(found(wrong, Options{})) != 3 {
				t.Errorf("%s: got %v, want only %v, as an error", block[1], got, want)
			}
		}
		for _, a := range s.Assert {
			asserts++
			opts := Options{Asserts: []layout.Assert{a}}
			if got := found(right, opts); len(got) > 0 {
				t.Errorf("%+v fails on the right release: %v", a, got)
			}
			if got := checksOf(found(wrong, opts)); !slices.Contains(got, AssertFailed) && !slices.Contains(got, AssertUnmatched) {
				t.Errorf("%+v holds for the wrong release", a)
			}
		}
	}
	if asserts < 10 || rules == 0 {
		t.Errorf("found %d asserts and %d sets of rules in the manual", asserts, rules)
	}
}

func TestAssertsDoArithmeticWithValues(t *testing.T) {
	found := checkText("{apiVersion: example.com/v1, kind: Any, metadata: {name: a}, spec: {size: 3}}", Options{
		Values: map[string]any{"pools": []any{map[string]any{"size": 2.0}}, "ratio": 0.5, "bytes": 2e6},
		Asserts: []layout.Assert{
			{Select: &layout.Selector{}, Expr: "object.spec.size == values.pools[0].size + 1"},
			{Expr: `values.ratio * 2.0 == 1.0 && string(values.bytes) == "2000000"`},
		},
	}).Findings
	if len(found) > 0 {
		t.Errorf("got %v", found)
	}
}
