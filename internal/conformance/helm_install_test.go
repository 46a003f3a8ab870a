//go:build conformance

package conformance

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chartest/check/checktest"
	"github.com/chartest/chartest/internal/kube"
)

// TestHelmInstallGivesTheRecordedVerdicts holds real installs to the verdicts that package inspect is held to.
func TestHelmInstallGivesTheRecordedVerdicts(t *testing.T) {
	version := regexp.MustCompile(`v1\.\d+\.\d+`).FindString(newTerminal(t).run("kube-apiserver --version"))
	server := startAPIServer(t, kube.Default, "--version="+version+checktest.VersionSuffix)
	for n, install := range checktest.Installs(t) {
		// Without --wait, Helm 4.2 does not wait for crds/ to be served.
		for helm, flags := range map[string]string{"helm-3.19": "", "helm-4.2": "--wait=legacy"} {
			t.Run(install.Name+"/"+helm, func(t *testing.T) {
				// Each install has a namespace and an API group of its own.
				name := fmt.Sprintf("n%d-%s", n, strings.ReplaceAll(helm, ".", ""))
				files := map[string]string{}
				for path, text := range install.Files {
					files[path] = strings.ReplaceAll(text, "example.com", name+".example.com")
				}
				s := newTerminal(t).with("CHART="+testchart.Dir(t, files), "HELM_KUBEAPISERVER="+server.url,
					"HELM_KUBETOKEN="+server.token, "HELM_KUBEINSECURE_SKIP_TLS_VERIFY=true", "KUBECACHEDIR="+t.TempDir())
				output, status := s.try(helm + ` install app "$CHART" --timeout 20s --namespace ` + name + " " + flags)
				if want := install.Succeeds(helm == "helm-4.2"); want != (status == 0) {
					t.Errorf("got status %d, want success to be %t", status, want)
				}
				t.Logf("%.400s", output)
			})
		}
	}
}
