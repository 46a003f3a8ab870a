package check

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/finding"
)

// settings is the part of chartest.yaml that this package defines.
type settings struct {
	Checks Rules           `json:"checks"`
	Assert []layout.Assert `json:"assert"`
}

func parse[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestRulesApply(t *testing.T) {
	findings := []finding.Finding{
		{Severity: finding.Warning, Check: ServiceSelector, Object: finding.Object{Kind: "Service", Name: "web-metrics"}, File: "templates/service.yaml"},
		{Severity: finding.Warning, Check: ServiceSelector, Object: finding.Object{Kind: "Service", Name: "db"}, File: "templates/_all.tpl", Template: "charts/db/templates/service.yaml"},
		{Severity: finding.Error, Check: finding.GoldenMismatch},
	}
	for text, want := range map[string]string{
		`{}`:                            "[warning warning error]",
		`{disable: [service-selector]}`: "[error]",
		`{error: [service-selector]}`:   "[error error error]",
		`{disable: [golden-mismatch]}`:  "[warning warning error]",
		`{objects: [{select: {name: "*-metrics"}, error: [service-selector]}]}`:                                                "[error warning error]",
		`{objects: [{select: {template: "charts/*"}, error: [service-selector]}]}`:                                             "[warning error error]",
		`{objects: [{select: {kind: Ingress, name: db}, disable: [service-selector]}]}`:                                        "[warning warning error]",
		`{disable: [service-selector], objects: [{select: {name: db}, warning: [service-selector]}]}`:                          "[warning error]",
		`{objects: [{select: {kind: Service}, disable: [service-selector]}, {select: {name: db}, error: [service-selector]}]}`: "[error error]",
	} {
		rules := parse[Rules](t, text)
		var got []finding.Severity
		for _, f := range rules.Apply(rules.Apply(findings)) {
			got = append(got, f.Severity)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

func TestRulesValidate(t *testing.T) {
	for text, want := range map[string]string{
		`{disable: [hpa-target], error: [ignored-file, yaml-syntax]}`: "",
		`{disable: [hpa-targt]}`:                                 `disable: unknown check "hpa-targt"; did you mean "hpa-target"?`,
		`{warning: [yaml-syntax]}`:                               "warning: yaml-syntax is always an error",
		`{disable: [hpa-target], error: [hpa-target]}`:           "error: hpa-target is also under disable",
		`{objects: [{disable: [hpa-target]}]}`:                   "objects[0].select: give a kind",
		`{objects: [{select: {name: a}, error: [no-such-one]}]}`: "objects[0].error: unknown check",
	} {
		wantError(t, text, parse[Rules](t, text).Validate(), want)
	}
}

func wantError(t *testing.T, input string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
		t.Errorf("%s: got error %v, want %q", input, err, want)
	}
}

func TestRulesSelectAnObjectThatHasNamesakes(t *testing.T) {
	found := []finding.Finding{{Severity: finding.Error, Check: "unknown-field",
		Object: finding.Object{Kind: "Role", Name: "log reader", Apart: " (namespace web)"}}}
	for name, want := range map[string]int{"log reader": 0, "log reader (namespace web)": 0, "log": 1} {
		rule := layout.ObjectRules{Select: layout.Selector{Name: name}, Levels: layout.Levels{Disable: []string{"unknown-field"}}}
		if got := (Rules{Objects: []layout.ObjectRules{rule}}).Apply(found); len(got) != want {
			t.Errorf("name %q leaves %d findings, want %d", name, len(got), want)
		}
	}
}
