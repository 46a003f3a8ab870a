package source

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/registry"

	"github.com/chartest/chartest/internal/chart"
)

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func chartYAML(name, version string) string {
	return fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %s\n", name, version)
}

func archive(t *testing.T, name, version string) string {
	t.Helper()
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"Chart.yaml": chartYAML(name, version)})
	loaded, err := chart.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	path, err := loaded.Save(dir)
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// helmHome keeps the test away from the user's own configuration.
func helmHome(t *testing.T) string {
	dir := t.TempDir()
	for variable, name := range map[string]string{"HELM_REPOSITORY_CONFIG": "repositories.yaml", "HELM_REPOSITORY_CACHE": "",
		"HELM_REGISTRY_CONFIG": "registry.json", "HELM_PLUGINS": "plugins", "DOCKER_CONFIG": "docker"} {
		t.Setenv(variable, filepath.Join(dir, name))
	}
	return dir
}

// serve answers user:secret with fixed content, and returns its host.
func serve(t *testing.T, content map[string]string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, found := content[r.URL.Path]
		if user, password, _ := r.BasicAuth(); user != "user" || password != "secret" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		} else if !found {
			http.NotFound(w, r)
			return
		}
		if strings.Contains(r.URL.Path, "/manifests/") {
			w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
		}
		w.Header().Set("Docker-Content-Digest", digest(body))
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func digest(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

// An opening wants the chart's version, or else part of the error.
type opening struct {
	ref  string
	opts Options
	want string
}

func wantOpenings(t *testing.T, openings []opening) {
	t.Helper()
	for _, o := range openings {
		chart, err := Open(t.Context(), o.ref, o.opts)
		got := fmt.Sprint(err)
		if err == nil {
			got = "version " + chart.Version() + " at " + chart.Path + " in " + chart.Dir + "."
		}
		if !strings.Contains(got, o.want) || strings.Contains(got, "secret") {
			t.Errorf("Open(%s, %+v): got %s, want %s", o.ref, o.opts, got, o.want)
		}
	}
}

func TestRepository(t *testing.T) {
	host := serve(t, map[string]string{"/web-1.0.0.tgz": archive(t, "web", "1.0.0"), "/web-2.0.0.tgz": archive(t, "web", "2.0.0"), "/page": "<html>"})
	home := helmHome(t)
	wantOpenings(t, []opening{{"ours/web", Options{Dir: home}, "ours/web: no such chart folder or archive"}})
	writeFiles(t, home, map[string]string{
		"repositories.yaml": "repositories: [{name: ours, url: 'http://" + host + "', username: user, password: secret}]",
		"ours-index.yaml": `{apiVersion: v1, entries: {web: [
			{apiVersion: v2, name: web, version: 1.0.0, urls: [web-1.0.0.tgz]},
			{apiVersion: v2, name: web, version: 2.0.0, urls: [web-2.0.0.tgz]}]}}`,
	})
	wantOpenings(t, []opening{
		{"ours/web", Options{}, "version 2.0.0 at ours/web in ."},
		{"ours/web", Options{Version: "^1"}, "version 1.0.0"},
		{"ours/web@1.0.0", Options{Version: "2.0.0"}, "version 1.0.0"},
		{"ours/web@3.0.0", Options{}, "helm repo update"},
		{"http://user:secret@" + host + "/web-1.0.0.tgz", Options{}, "version 1.0.0"},
		{"http://user:secret@" + host + "/none.tgz", Options{}, "404"},
		{"http://user:secret@" + host + "/page", Options{}, "/page: "},
		{"http://" + host + "/web-1.0.0.tgz", Options{}, "401"},
	})
}

func TestRegistry(t *testing.T) {
	content := map[string]string{"/v2/charts/web/tags/list": `{"tags": ["1.0.0", "2.0.0"]}`}
	for _, version := range []string{"1.0.0", "2.0.0"} {
		describe := func(mediaType, blob string) string {
			content["/v2/charts/web/blobs/"+digest(blob)] = blob
			return fmt.Sprintf(`{"mediaType": %q, "digest": %q, "size": %d}`, mediaType, digest(blob), len(blob))
		}
		manifest := fmt.Sprintf(`{"schemaVersion": 2, "config": %s, "layers": [%s]}`,
			describe(registry.ConfigMediaType, `{"name": "web", "version": "`+version+`"}`),
			describe(registry.ChartLayerMediaType, archive(t, "web", version)))
		content["/v2/charts/web/manifests/"+version], content["/v2/charts/web/manifests/"+digest(manifest)] = manifest, manifest
	}
	host := serve(t, content)
	ref, home := "oci://"+host+"/charts/web", helmHome(t)
	writeFiles(t, home, map[string]string{
		"registry.json": fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte("user:secret"))),
	})
	wantOpenings(t, []opening{
		{ref, Options{PlainHTTP: true}, "version 2.0.0"},
		{ref, Options{Version: "1.0.0", PlainHTTP: true}, "version 1.0.0"},
		{ref + ":1.0.0", Options{PlainHTTP: true}, "version 1.0.0"},
		{ref + "@" + digest(content["/v2/charts/web/manifests/1.0.0"]), Options{PlainHTTP: true}, "version 1.0.0"},
		{ref + ":3.0.0", Options{PlainHTTP: true}, "not found"},
	})

	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"Chart.yaml": needing("app", "name: web, version: 1.x, repository: 'oci://"+host+"/charts'")})
	if got := subcharts(Open(t.Context(), dir, Options{DependencyUpdate: true, PlainHTTP: true})); got != "[web 1.0.0]" {
		t.Errorf("got %s as the dependency", got)
	}
}

func TestAnInterruptEndsADownload(t *testing.T) {
	helmHome(t)
	ctx, interrupt := context.WithCancel(t.Context())
	answer := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { interrupt(); <-answer }))
	defer server.Close()
	defer close(answer)
	if _, err := Open(ctx, server.URL+"/web.tgz", Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestGitRevision(t *testing.T) {
	helmHome(t)
	top := t.TempDir()
	run := func(args ...string) { runGit(t, top, args...) }
	writeFiles(t, top, map[string]string{
		".gitignore": "*.tgz\n", ".gitattributes": "* export-ignore\n", "shared/é.txt": "shared",
		"charts/web/Chart.yaml": chartYAML("web", "1.0.0") +
			"dependencies: [{name: lib, version: 1.x, repository: 'file://../lib'}, {name: db, version: 3.x}]",
		"charts/web/Chart.lock":          "dependencies: [{name: db, version: 3.1.0}]",
		"charts/web/charts/db-3.1.0.tgz": archive(t, "db", "3.1.0"),
		"charts/lib/Chart.yaml":          chartYAML("lib", "1.0.0"),
		"charts/gone/Chart.yaml":         chartYAML("gone", "0.1.0"),
		"charts/broken/Chart.yaml":       "a: b: c",
		"charts/loop/Chart.yaml":         chartYAML("loop", "0.1.0"),
	})
	for link, target := range map[string]string{"charts/web/files": "../../shared", "charts/loop/self": "."} {
		if err := os.Symlink(target, filepath.Join(top, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	run("init", "-q")
	run("add", ".")
	run("commit", "-qm", "first")
	run("tag", "v1")
	run("rm", "-qr", "charts/gone")
	writeFiles(t, top, map[string]string{"charts/web/Chart.yaml": chartYAML("web", "2.0.0")})
	run("commit", "-qam", "second")
	writeFiles(t, top, map[string]string{"charts/web/Chart.yaml": chartYAML("web", "3.0.0")})

	in := func(name string) string { return filepath.Join(top, "charts", name) }
	wantOpenings(t, []opening{
		{in("web"), Options{}, "version 3.0.0 at " + in("web") + " in " + in("web")},
		{"HEAD:" + in("web"), Options{}, "version 2.0.0 at HEAD:" + in("web") + " in ."},
		{"HEAD~1", Options{Dir: in("web")}, "version 1.0.0"},
		{"git:v1:" + in("gone"), Options{}, "version 0.1.0"},
		{"HEAD:" + in("gone"), Options{}, "revision HEAD has no chart in"},
		{"v9:" + in("web"), Options{}, "no such git revision v9"},
		{"--all:" + in("web"), Options{}, "no such git revision"},
		{"v1:" + in("broken"), Options{}, "v1:" + filepath.Join("charts", "broken", "Chart.yaml")},
		{"v1:" + in("loop"), Options{}, "too many levels"},
	})
	chart, err := Open(t.Context(), "v1:"+in("web"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if data, _ := chart.File("files/é.txt"); string(data) != "shared" || chart.CheckDependencies() != nil {
		t.Errorf("got the linked file %q and %v", data, chart.CheckDependencies())
	}
}

func TestPackage(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"Chart.yaml": "# Not shipped.\n" + chartYAML("web", "1.0.0"), ".helmignore": "*.bak", "a.bak": "", "a.txt": ""})
	loaded, err := chart.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	packaged, err := loaded.Packaged()
	if err != nil {
		t.Fatal(err)
	}
	metadata, _ := packaged.File("Chart.yaml")
	_, hasIgnored := packaged.File("a.bak")
	_, hasFile := packaged.File("a.txt")
	if strings.Contains(string(metadata), "#") || hasIgnored || !hasFile || packaged.Dir != dir || packaged.Path != dir {
		t.Errorf("got %+v with %v", packaged, packaged.Files())
	}

	writeFiles(t, dir, map[string]string{"Chart.yaml": chartYAML("web", "1.0.0") + "dependencies: [{name: db, version: 1.0.0}]"})
	if loaded, err = chart.Load(dir); err != nil {
		t.Fatal(err)
	}
	if _, err := loaded.Packaged(); err == nil || !strings.Contains(err.Error(), "dependency db") {
		t.Errorf("got %v, want the missing dependency", err)
	}
}
