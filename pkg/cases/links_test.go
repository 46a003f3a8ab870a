package cases_test

import (
	"os/exec"
	"strings"
	"testing"
)

// A user's first go test compiles every package that this one links. Client-go's typed clients cannot be spared:
// every package of Helm 4 that knows a chart imports them, to read their version from the build.
func TestLinksNothingThatItCanSpare(t *testing.T) {
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, spared := range []string{
		"github.com/onsi/", "golang.org/x/tools/", "helm.sh/helm/v3/pkg/registry",
		"helm.sh/helm/v3/pkg/getter", "helm.sh/helm/v3/pkg/kube", "helm.sh/helm/v4/pkg/registry",
		"helm.sh/helm/v4/pkg/getter", "helm.sh/helm/v4/pkg/kube", "k8s.io/client-go/informers",
	} {
		if strings.Contains(string(packages), "\n"+spared) {
			t.Errorf("package cases links %s", spared)
		}
	}
}
