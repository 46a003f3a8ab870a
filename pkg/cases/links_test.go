package cases_test

import (
	"os/exec"
	"strings"
	"testing"
)

// A user's first go test compiles every package that this one links.
func TestLinksNothingThatItCanSpare(t *testing.T) {
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, spared := range []string{
		"github.com/onsi/", "golang.org/x/tools/", "helm.sh/helm/v3/pkg/registry",
		"helm.sh/helm/v3/pkg/getter", "k8s.io/client-go/kubernetes/typed/",
	} {
		if strings.Contains(string(packages), "\n"+spared) {
			t.Errorf("package cases links %s", spared)
		}
	}
}
