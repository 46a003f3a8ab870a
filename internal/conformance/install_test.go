//go:build conformance

package conformance

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// doMainJob takes a new chart from nothing to a schema that Helm enforces and goldens that notice a change.
// It calls the commands as $CHARTEST and $SCHEMAGEN.
func doMainJob(s terminal) {
	s.t.Helper()
	const values = "package values\n\ntype Values struct {\n" +
		"_ struct{} `jsonschema:\"open\"`\nReplicaCount int32 `json:\"replicaCount\"`\n}"
	s.with("VALUES=" + values).run(`$HELM create web && echo "$VALUES" > web/values.go`)
	s.run(`$SCHEMAGEN generate web && $CHARTEST init web && $CHARTEST run web`)
	s.expect(1, `$HELM template web --set replicaCount=many`, "replicaCount")
	s.expect(1, `$SCHEMAGEN validate web --set replicaCount=many`, "replicaCount")
	s.expect(1, `sed -i.bak 's/^replicaCount: 1/replicaCount: 2/' web/values.yaml && $CHARTEST run web`, "spec.replicas", "old 1, new 2")
	s.run(`$CHARTEST run --update web && $CHARTEST run web`)
}

func doMainJobAsPlugin(s terminal, helm, install string) {
	s.t.Helper()
	s = s.with("HELM="+helm, "CHARTEST="+helm+" chartest", "SCHEMAGEN="+helm+" chartest schemagen")
	s.run("$HELM plugin install " + install)
	doMainJob(s)
	s.run(`echo 'note: {{ .Release.Namespace }}' >> web/templates/service.yaml && $CHARTEST render web -n shop`, "note: shop")
	s.run(`cp -R web next && echo 'more: in-{{ .Release.Namespace }}' >> next/templates/service.yaml
$CHARTEST diff web next -n shop || true`, "in-shop")
}

func TestRelease(t *testing.T) {
	s := newTerminal(t)
	dist := s.dir
	s.run(`go run -C "$CHECKOUT" ./tools/dist -host -out "$PWD"`)
	s.run(`if command -v sha256sum; then sha256sum -c checksums.txt; else shasum -a 256 -c checksums.txt; fi`, ".tar.gz: OK", ".tgz: OK")
	version := strings.TrimSpace(s.run(`sed -n 's/^version: //p' "$CHECKOUT/plugin.yaml"`))
	stem := "chartest-" + version + "-" + runtime.GOOS + "-" + runtime.GOARCH
	plugin := "helm-" + stem + ".tgz"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/gzip")
		http.ServeFile(w, r, filepath.Join(dist, plugin))
	}))
	defer server.Close()

	t.Run("archive", func(t *testing.T) {
		s := newTerminal(t).with("DIST="+dist, "HELM=helm-3.19", "CHARTEST=./chartest", "SCHEMAGEN=./schemagen")
		s.run(`tar -xzf "$DIST/` + stem + `.tar.gz"`)
		s.run(`./chartest --version && ./schemagen --version`, "chartest version "+version, "schemagen version "+version)
		doMainJob(s)
	})
	t.Run("Action", func(t *testing.T) {
		j := releasedJob(t, "vVERSION")
		j.with("DIST=" + dist).run(`cp "$DIST"/checksums.txt "$DIST"/*.tar.gz "$RELEASE"`)
		j.action(map[string]string{"mode": "install"}, 0)
		// A build would not know the version.
		j.run(`"$(cat "$GITHUB_PATH")/chartest" --version`, "chartest version "+version)
	})
	for _, tt := range []struct{ name, helm, install string }{
		{"from a URL", "helm-3.14", server.URL + "/" + plugin},
		{"from a URL", "helm-3.19", server.URL + "/" + plugin},
		{"from a URL", "helm-4.2", server.URL + "/" + plugin + " --verify=false"},
		{"from a file", "helm-4.2", `"$DIST/` + plugin + `" --verify=false`},
		{"unpacked", "helm-3.19", `"$(tar -xzf "$DIST/` + plugin + `" && echo helm-chartest)"`},
	} {
		t.Run(tt.helm+" plugin "+tt.name, func(t *testing.T) {
			doMainJobAsPlugin(newTerminal(t).with("DIST="+dist), tt.helm, tt.install)
		})
	}
}

func TestInstallFromGit(t *testing.T) {
	// A copy of the work tree, so that what is tested is what would be committed. Helm knows git by the ".git".
	s := newTerminal(t)
	s.run(`mkdir chartest.git && cd chartest.git
(cd "$CHECKOUT" && tar -cf - go.mod go.sum plugin.yaml cmd fixtures internal pkg) | tar -xf -
git init -q && git add . && ` + gitAsAuthor + ` commit -qm release`)
	url := "file://" + s.dir + "/chartest.git"
	for helm, flags := range map[string]string{"helm-3.14": "", "helm-4.2": " --verify=false"} {
		t.Run(helm, func(t *testing.T) {
			// Go compiles our packages again for each new folder, so both Helms install into the same one.
			s := newTerminal(t).with("HELM_DATA_HOME=" + s.dir + "/data")
			doMainJobAsPlugin(s, helm, url+flags)
			s.run(helm + " plugin uninstall chartest")
		})
	}
}
