//go:build conformance

package conformance

import (
	"path/filepath"
	"strings"
	"testing"
)

const operatorSource = `package main

import (
	"embed"

	_ "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
)

//go:embed all:charts
var charts embed.FS

func main() { _, _ = ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{}) }
`

// operatorTypes use a package that only the operator's module has, and that is internal to it.
const operatorTypes = `package values

import (
	corev1 "k8s.io/api/core/v1"

	"example.com/operator/internal/size"
	// built-in import
)

type Values struct {
	ReplicaCount size.Replicas ` + "`json:\"replicaCount,omitempty\"`" + `
	Tolerations []corev1.Toleration ` + "`json:\"tolerations,omitempty\"`" + `
	// built-in field
}
`

const operatorSpec = `package tests

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/chartest/chartest/pkg/cases/specs"

	values "TYPES"
)

var _ = It("takes the chart's Values", func() {
	deployment := specs.Object[appsv1.Deployment](specs.Render("..", values.Values{ReplicaCount: 7}), "")
	Expect(*deployment.Spec.Replicas).To(BeEquivalentTo(7))
})
`

// An operator on controller-runtime v0.21 does not compile with the k8s.io libraries that we require.
func TestOperatorKeepsItsModule(t *testing.T) {
	installer := newTerminal(t)
	installer.run(`cd "$CHECKOUT" && GOBIN=$OLDPWD go install ./cmd/chartest`)
	builtIn := strings.NewReplacer("// built-in import", `builtin "github.com/chartest/chartest/pkg/values"`,
		"// built-in field", "HPA map[string]builtin.HPA `json:\"hpa,omitempty\"`")
	for _, tt := range []struct{ name, types, importPath, prepare string }{
		{"own types", operatorTypes, "example.com/operator/charts/web", "go mod tidy"},
		{"built-in types in a workspace", builtIn.Replace(operatorTypes), "example.com/operator/charts/web/values",
			"go mod tidy && go work init ."},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newTerminal(t).with("CHARTEST=" + filepath.Join(installer.dir, "chartest"))
			s.run(`mkdir charts && helm-3.19 create charts/web`)
			s.save(map[string]string{
				"go.mod": "module example.com/operator\n\ngo 1.24.0\n\nrequire sigs.k8s.io/controller-runtime v0.21.0\n",

				"main.go":               operatorSource,
				"internal/size/size.go": "package size\n\ntype Replicas int32\n",
				"charts/web/values.go":  operatorTypes,
			})
			s.run(tt.prepare + ` && cp go.mod mod.before && cp go.sum sum.before`)
			const versions = `go list -deps -f '{{.ImportPath}} {{.Module}}' .`
			s.run(versions+` | tee built.before`, "k8s.io/client-go v0.33.0")
			s.save(map[string]string{"charts/web/values.go": tt.types})

			s.run(`$CHARTEST init charts/web --go | tee printed`, "go test -C charts/web/tests ./...", `"`+tt.importPath+`"`)
			s.save(map[string]string{"charts/web/tests/own_test.go": strings.Replace(operatorSpec, "TYPES", tt.importPath, 1)})
			// These types have only a few of the chart's keys, so they give no schema for it.
			const flags = `-v -ginkgo.v -ginkgo.label-filter=!schema`
			s.run(`grep -E '^  (go|cd) ' printed | sed 's/^  go test .*/& `+flags+`/' > commands && . ./commands`,
				"takes the chart's Values", "SUCCESS!")
			s.run(`go list -C charts/web/tests -m k8s.io/client-go | (! grep v0.33.0)`)

			// The same packages at the same versions compile as they did, which saves compiling them.
			s.run(`go mod tidy && cmp go.mod mod.before && cmp go.sum sum.before && ` + versions + ` | cmp - built.before`)
			s.run(`go list -deps -test ./... > /dev/null && go list -f '{{.EmbedFiles}}' .`, "charts/web/Chart.yaml")
			s.run(`helm-3.19 package charts/web && tar -tzf web-*.tgz | (! grep -E 'go\.(mod|sum|work)|\.go$')`)
		})
	}
}
