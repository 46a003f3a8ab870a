//go:build conformance

package conformance

import (
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	installed := installCommands(t)
	t.Run("render with each Helm", func(t *testing.T) {
		withEachHelm(t, "3.14 3.19 4.2", func(_ *testing.T, s terminal) { renderWithOwnHelm(installed(s)) })
	})
	t.Run("values and hooks with each Helm", func(t *testing.T) {
		withEachHelm(t, "3.14 3.19 4.2", func(_ *testing.T, s terminal) { readAsOwnHelm(installed(s)) })
	})
	t.Run("diff with each Helm", func(t *testing.T) {
		withEachHelm(t, "3.19 4.2", func(_ *testing.T, s terminal) { diffWithOwnHelm(installed(s)) })
	})
	t.Run("Helm 4 functions", func(t *testing.T) { useHelm4Function(installed(newTerminal(t))) })
	t.Run("Helm 4 engine", func(t *testing.T) { renderAsHelm4(installed(newTerminal(t))) })
	t.Run("Go suite beside the command", func(t *testing.T) { compareSuiteWithCommand(installed(newTerminal(t))) })
	t.Run("README", func(t *testing.T) { followREADME(installed(newTerminal(t))) })
	for _, page := range []string{"go-suite.md", "importing.md", "maintaining.md"} {
		t.Run(page, func(t *testing.T) { installed(newTerminal(t)).follow("docs/" + page) })
	}
	t.Run("Go suite in its own module", func(t *testing.T) { runGoSuite(installed(newTerminal(t))) })
}

func renderWithOwnHelm(s terminal) {
	s.run(`cp -r "$CHECKOUT"/fixtures/* .`)
	s.run(`diff -B <(chartest render application -f application/tests/cases/service.yaml --capabilities helm) \
		<($HELM template application --kube-version 1.34.0 -f application/tests/cases/service.yaml)`)

	const flags = ` --helm $HELM --capabilities helm`
	s.run(`chartest run application umbrella`+flags, "0 failed")
	s.expect(2, `chartest run secrets`+flags, "cannot honour `lookup`")
	s.run(`echo '{"$ref": "http://127.0.0.1:1/values.json"}' > umbrella/values.schema.json && chartest check umbrella`+flags, "never fetched")
	s.expect(1, `echo '  extra: x' >> umbrella/charts/worker/templates/config.yaml && chartest run umbrella`+flags, "data.extra: added")
	s.expect(1, `echo '  a: {{ .Values.no.such }}' >> umbrella/charts/worker/templates/config.yaml && chartest check umbrella`+flags,
		"charts/worker/templates/config.yaml:11: at <.Values.no.such>: nil pointer", "[template-error]")
	s.expect(1, `echo ' broken' >> application/templates/service.yaml && chartest check application`+flags, "templates/service.yaml: YAML parse error")
}

func readAsOwnHelm(s terminal) {
	s.save(map[string]string{
		"app/Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0}",
		"app/templates/a.yaml": `{apiVersion: v1, kind: ConfigMap, data: {all: {{ printf "%#v" .Values | quote }} },
			metadata: {name: a, annotations: {helm.sh/hook: {{ .Values.hook | default "test" }} }}}`,
	})
	s.run(`printf 'a: 1\nlist: [x, z]\n---\na: 2\n' > two.yaml && printf 'b: |\n  hi' > block.yaml`)
	const flags = ` --helm $HELM --capabilities helm`
	const values = ` -f two.yaml -f block.yaml --set big=2000000,list[1]=3 --set-json c=2000000 --set-file d=-`
	s.run(`diff -B <(echo text | chartest render app` + values + flags + `) <(echo text | $HELM template app` + values + `)`)
	s.expect(1, `chartest check app --set hook=pre-instal`+flags, `no hook "pre-instal"`)
}

func diffWithOwnHelm(s terminal) {
	s.save(map[string]string{
		"old/Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0}",
		"old/templates/job.yaml": `{apiVersion: batch/v1, kind: Job, metadata: {name: "j-{{ .Release.Revision }}"},
			spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:{{ .Chart.Version }}"}]}}}}`,
		"secret.yaml": `{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: {{ randAlpha 9 }} }}`,
	})
	const diff = `chartest diff old new --fail-on breaking --helm $HELM --capabilities helm`
	s.run(`cp -R old new && echo '{apiVersion: v2, name: app, version: 2.0.0}' > new/Chart.yaml`)
	s.run(diff, "Nothing breaking", "image-changed")
	s.expect(1, `cp secret.yaml old/templates && cp secret.yaml new/templates && `+diff, "secret-regenerated")
}

func renderAsHelm4(s terminal) {
	s.run(`cp -r "$CHECKOUT"/fixtures/* .`)
	s.save(map[string]string{
		"app/Chart.yaml":  "{apiVersion: v2, name: app, version: 1.0.0, keywords: [k]}",
		"app/values.yaml": "gone: null\nmap: {gone: null, list: [null]}\n---\nlate: 1",
		"app/templates/a.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: a},
			data: {values: {{ toJson .Values | quote }}, chart: {{ toJson .Chart | quote }} }}`,
	})
	s.run(`printf 'a: 1\n---\nb: |\n  hi' > two.yaml`)
	for _, args := range []string{
		`app -f two.yaml --set-json '{"map": {"json": 1}}' --set new=null`,
		`application -f application/tests/cases/service.yaml`,
	} {
		s.run(`diff -B <(chartest render ` + args + ` --engine helm4 --capabilities helm) \
			<(helm-4.2 template ` + args + ` --kube-version 1.34.0)`)
	}
}

func useHelm4Function(s terminal) {
	s.save(map[string]string{
		"Chart.yaml":       "{apiVersion: v2, name: app, version: 1.0.0}",
		"templates/a.yaml": `{apiVersion: v1, kind: ServiceAccount, metadata: { {{ mustToYaml (dict "name" "app") }} }}`,
	})
	s.expect(1, `chartest check`, "only in Helm 4", "engine: helm4")
	s.run(`chartest check --engine helm4`, "Objects: 1, errors: 0")
	s.run(`chartest check --helm helm-4.2 --capabilities helm`, "Objects: 1, errors: 0")
}

func followREADME(s terminal) {
	s.follow("README.md")
	const tryIt = "go run ./cmd/schemagen generate fixtures/application && go run ./cmd/chartest run fixtures/application"
	if !strings.Contains(readPage(s.t, "README.md"), tryIt) {
		s.t.Errorf("the README no longer says %q", tryIt)
	}
	s.run(`cd "$CHECKOUT" && `+tryIt, "0 failed")
}

func runGoSuite(s terminal) {
	s.run(`helm-3.19 create web && mkdir -p web/tests/cases && echo 'replicaCount: 2' > web/tests/cases/two.yaml &&
		echo 'cases: {two: {labels: [scaled]}}' > web/tests/chartest.yaml`)
	// The module lies within tests/, where Go's test cache would not see the chart by itself.
	s.run(`chartest init web --go | grep '^  go ' > commands && cd web/tests && . ../../commands`, "ok")
	s.dir += "/web/tests"
	s.run(`sleep 2 && go test . && go test .`, "(cached)")

	s.expect(1, `sed -i 's/^  labels:/  labels:\n    team: web/' ../templates/service.yaml && go test .`,
		"metadata.labels.team", "CHARTEST_UPDATE=1 go test", "cases/two.yaml:1", "2 Failed")
	s.run(`CHARTEST_UPDATE=1 go test . && go test .`)

	s.run(`go test -c -o ../../suite.test`)
	s.run(`../../suite.test -ginkgo.label-filter=scaled`, "Ran 1 of 3 Specs")
	s.expect(1, `../../suite.test -ginkgo.focus=nothing`, "nothing was tested")
	s.expect(1, `cp golden/two.yaml golden/gone.yaml && ../../suite.test`, "no case has this golden")
	s.run(`CHARTEST_UPDATE=1 ../../suite.test -ginkgo.focus=two && test -f golden/gone.yaml`)

	s.run(`go build -mod=mod -o ../../ginkgo github.com/onsi/ginkgo/v2/ginkgo`)
	s.run(`sed -i 's/team: web/team: shop/' ../templates/service.yaml && CHARTEST_UPDATE=1 ../../ginkgo --procs=2 &&
		test ! -f golden/gone.yaml && ! grep team golden/two.yaml && ../../ginkgo --procs=2`, "Ran 3 of 3 Specs")
}
