//go:build conformance

package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/jsonschema/verdicttest"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/strength"
	"github.com/chartest/chartest/internal/schemagen/trial"
)

const schemaRefusal = "specifications of the schema"

// withEachHelm runs test once for each Helm version, which is $HELM in its terminal.
func withEachHelm(t *testing.T, versions string, test func(t *testing.T, s terminal)) {
	for version := range strings.FieldsSeq(versions) {
		helm := "helm-" + version
		t.Run(helm, func(t *testing.T) {
			t.Parallel()
			test(t, newTerminal(t).with("HELM="+helm))
		})
	}
}

func (s terminal) save(files map[string]string) {
	s.t.Helper()
	for name, text := range files {
		s.with("NAME="+name, "TEXT="+text).run(`mkdir -p "$(dirname "$NAME")" && printf %s "$TEXT" > "$NAME"`)
	}
}

func TestHelmEnforcesTheBuiltInSchema(t *testing.T) {
	var verdicts []struct {
		Name, Refused string
		Values        json.RawMessage
	}
	data, err := os.ReadFile("../../pkg/values/testdata/verdicts.yaml")
	if err != nil || yaml.Unmarshal(data, &verdicts) != nil || len(verdicts) == 0 {
		t.Fatalf("no verdicts: %v", err)
	}
	withEachHelm(t, "3.14 3.19 4.2", func(t *testing.T, s terminal) {
		const template = `echo "$VALUES" | $HELM template "$CHECKOUT/fixtures/application" -f -`
		s.run(`$HELM lint --strict "$CHECKOUT/fixtures/application"`)
		for _, verdict := range verdicts {
			s := s.with("VALUES=" + string(verdict.Values))
			if verdict.Refused == "" {
				s.run(template+" # "+verdict.Name, "kind: Deployment")
				continue
			}
			message := s.expect(1, template+" # "+verdict.Name, schemaRefusal, verdict.Refused)
			// Every version adds lines that only say which combinator failed.
			causes := 0
			for line := range strings.Lines(message) {
				hasFailed := strings.HasSuffix(line, " failed\n") || strings.HasSuffix(line, " failed, none matched\n")
				if strings.Contains(line, "- ") && !strings.Contains(line, "Must validate") && !hasFailed {
					causes++
				}
			}
			if causes < 1 || causes > 2 {
				t.Errorf("%s: want the cause in a line or two, got:\n%s", verdict.Name, message)
			}
		}
	})
}

func TestGeneratedSchemasWorkAsParentAndSubchart(t *testing.T) {
	withEachHelm(t, "3.14 3.19 4.2", func(t *testing.T, s terminal) {
		s.save(map[string]string{
			"parent/Chart.yaml": `{apiVersion: v2, name: parent, version: 1.0.0, dependencies: [
  {name: db, version: 1.0.0, alias: store, condition: store.enabled, tags: [backend], import-values: [connection]}]}`,
			"parent/values.yaml":                 "x-size: &size 2\nstore: {size: *size}\nglobal: {region: eu}\n",
			"parent/values.go":                   "package p\ntype Values struct {\nGlobal struct{ Region string `json:\"region\"` } `json:\"global\"`\nStore struct{ Size int `json:\"size\"` } `json:\"store\"`\n}",
			"parent/charts/db/Chart.yaml":        "{apiVersion: v2, name: db, version: 1.0.0}",
			"parent/charts/db/values.yaml":       "size: 1\nuser: admin\nexports: {connection: {port: 5432}}\n",
			"parent/charts/db/values.go":         "package p\ntype Values struct {\nSize int `json:\"size\" jsonschema:\"maximum=9\"`\nUser string `json:\"user\"`\n}",
			"parent/charts/db/templates/db.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: size-{{ .Values.size }} } }",
			"parent/charts/common/Chart.yaml":    "{apiVersion: v2, name: common, version: 1.0.0, type: library}",
		})
		for _, dir := range []string{"parent/charts/db", "parent"} {
			loaded, err := chart.Load(filepath.Join(s.dir, dir))
			if err != nil {
				t.Fatal(err)
			}
			schema, err := chartschema.Build(loaded, chartschema.Source{})
			if err != nil {
				t.Fatal(err)
			}
			s.save(map[string]string{dir + "/" + chartschema.FileName: string(schema)})
		}
		s.run(`$HELM template parent --set store.enabled=true,tags.backend=true,global.other.key=1,store.user=null`, "size-2")
		s.run(`$HELM template parent --set store.enabled=false`)
		// Lint wants every subchart declared.
		s.run(`rm -r parent/charts/common && $HELM lint parent`)
		s.expect(1, `$HELM template parent --set store.size=10`, schemaRefusal, "size")
		s.expect(1, `$HELM template parent --set store.usr=a`, schemaRefusal, "usr")
		s.expect(1, `$HELM template parent --set stor.size=1`, schemaRefusal, "stor")
		s.expect(1, `$HELM template parent --set global.region=1`, schemaRefusal, "region")
	})
}

func TestHelmEnforcesALibrarysRulesAndAgreesWithCover(t *testing.T) {
	withEachHelm(t, "3.14 3.19 4.2", func(t *testing.T, s terminal) {
		s.save(map[string]string{
			"app/Chart.yaml":  "{apiVersion: v2, name: app, version: 1.0.0}",
			"app/values.yaml": "{hpa: {low: 1, high: 2}, note: a, hosts: [a]}",
			"app/values.go": "package p\ntype Values struct {\n_ struct{} `jsonschema:\"library=common\"`\n" +
				"Note any `json:\"note\"`\nHosts []any `json:\"hosts\"`\n}",
			"app/templates/NOTES.txt": `{{ include "low" . }} {{ .Values.note }} {{ range .Values.hosts }}{{ . }}{{ end }}`,

			"app/charts/common/Chart.yaml":         "{apiVersion: v2, name: common, version: 1.0.0, type: library}",
			"app/charts/common/templates/_low.tpl": `{{ define "low" }}{{ .Values.hpa.low }}{{ end }}`,
			"app/charts/common/values.go": "package p\ntype Values struct {\nHPA struct {\n" +
				"Low int `json:\"low\" jsonschema:\"atMost=high\"`\nHigh int `json:\"high\"`\n} `json:\"hpa\"`\n}",
		})
		loaded, err := chart.Load(filepath.Join(s.dir, "app"))
		if err != nil {
			t.Fatal(err)
		}
		schema, err := chartschema.Build(loaded, chartschema.Source{})
		if err != nil {
			t.Fatal(err)
		}
		s.save(map[string]string{"app/" + chartschema.FileName: string(schema)})
		s.run(`$HELM template app --set hpa.low=2`)
		s.expect(1, `$HELM template app --set hpa.low=3`, schemaRefusal, "at most high")

		measured, err := strength.Measure(t.Context(), loaded.WithSchema(schema))
		if err != nil || len(measured.Tried) != 5 {
			t.Fatalf("got %v, %v, want five keys", measured.Tried, err)
		}
		for _, verdict := range measured.Tried {
			if verdict.Taken != nil {
				s.with("VALUES=" + trial.Spell(verdict.Taken)).run(`echo "$VALUES" | $HELM template app -f -`)
			} else {
				s.expect(1, `$HELM template app --set `+verdict.Path.String()+`=wrong`, schemaRefusal)
			}
		}
	})
}

// The tests of jsonschema hold our verdicts against the same table.
func TestRecordedSchemaVerdictsAreHelms(t *testing.T) {
	verdicts := verdicttest.All(t)
	// Helm 3.14 has another validator, which knows no draft after 7.
	withEachHelm(t, "3.19 4.2", func(t *testing.T, s terminal) {
		// Helm reports on every subchart, so one run gives all verdicts.
		files := map[string]string{"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}"}
		for i, verdict := range verdicts {
			dir := fmt.Sprintf("c/charts/row-%d-/", i)
			files[dir+"Chart.yaml"] = fmt.Sprintf("{apiVersion: v2, name: row-%d-, version: 1.0.0}", i)
			files[dir+chartschema.FileName], files[dir+"values.yaml"] = verdict.Schema, verdict.Values
		}
		s.save(files)
		output := s.expect(1, `$HELM template c`, schemaRefusal)
		for i, verdict := range verdicts {
			if isRefused := strings.Contains(output, fmt.Sprintf("row-%d-:", i)); isRefused != verdict.IsRefused {
				t.Errorf("%s on %s: Helm refuses it: %v", verdict.Schema, verdict.Values, isRefused)
			}
		}
	})
}
