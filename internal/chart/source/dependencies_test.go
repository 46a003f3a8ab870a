package source

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chart"
)

func runGit(t *testing.T, top string, args ...string) {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-C", top, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v: %s", args, err, out)
	}
}

// serveDB serves three versions of the chart db, from a repository that Helm knows as ours, and returns its host.
func serveDB(t *testing.T) string {
	content, index := map[string]string{}, "apiVersion: v1\nentries:\n  db:\n"
	for _, version := range []string{"1.0.0", "1.1.0", "2.0.0"} {
		content["/db-"+version+".tgz"] = archive(t, "db", version)
		index += fmt.Sprintf("  - {apiVersion: v2, name: db, version: %s, urls: [db-%[1]s.tgz]}\n", version)
	}
	content["/index.yaml"] = index + "  - {apiVersion: v2, name: db, version: 3.0.0, urls: [db-2.0.0.tgz]}\n"
	host := serve(t, content)
	writeFiles(t, helmHome(t), map[string]string{
		"repositories.yaml": "repositories: [{name: ours, url: 'http://" + host + "/', username: user, password: secret}]",
	})
	return host
}

func needing(name string, dependencies ...string) string {
	return chartYAML(name, "1.0.0") + "dependencies: [{" + strings.Join(dependencies, "}, {") + "}]"
}

func subcharts(c *chart.Chart, err error) string {
	if err != nil {
		return err.Error()
	}
	var names []string
	for _, sub := range c.All()[1:] {
		names = append(names, sub.Key+" "+sub.Version())
	}
	return "[" + strings.Join(names, ", ") + "]"
}

func TestDependencyUpdate(t *testing.T) {
	host := serveDB(t)
	db := func(version, repository string) string {
		return fmt.Sprintf("name: db, version: '%s', repository: '%s'", version, repository)
	}
	for _, test := range []struct{ name, declared, locked, want string }{
		{"the latest that fits", db("1.x", "http://"+host), "", "[db 1.1.0]"},
		{"the lock's", db("1.x", "@ours"), "1.0.0", "[db 1.0.0]"},
		{"a lock that is behind", db("2.0.0", "alias:ours"), "1.0.0", "[db 2.0.0]"},
		{"a repository that Helm does not know", db("1.0.0", "http://user:secret@"+host), "", "[db 1.0.0]"},
		{"two versions", db("1.0.0", "@ours") + "}, {alias: next, " + db("2.x", "@ours"), "", "[db 1.0.0, next 2.0.0]"},
		{"that of a local dependency", "name: lib, version: 1.0.0, repository: 'file://../lib'", "", "[lib 1.0.0, db 2.0.0]"},
		{"no such version", db("9.0.0", "@ours"), "", "fetch dependency db 9.0.0 from @ours: the repository's index has no"},
		{"another archive", db("3.0.0", "@ours"), "", "the archive holds db 2.0.0"},
		{"no such name", db("1.0.0", "@theirs"), "", "helm repo add theirs"},
		{"no index", db("1.0.0", "http://user:secret@"+host+"/none"), "", "404"},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			files := map[string]string{"web/Chart.yaml": needing("web", test.declared), "lib/Chart.yaml": needing("lib", db("2.x", "@ours"))}
			if test.locked != "" {
				files["web/Chart.lock"] = "dependencies: [{name: db, version: " + test.locked + "}]"
			}
			writeFiles(t, dir, files)
			web := filepath.Join(dir, "web")
			if got := subcharts(Open(t.Context(), web, Options{})); strings.Contains(got, "db") {
				t.Errorf("got %s without the flag", got)
			}
			got := subcharts(Open(t.Context(), web, Options{DependencyUpdate: true}))
			if !strings.Contains(got, test.want) || strings.Contains(got, "secret") {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestARevisionGetsTheDependenciesThatItPins(t *testing.T) {
	serveDB(t)
	top := t.TempDir()
	web := filepath.Join(top, "web")
	pin := func(version string) {
		writeFiles(t, web, map[string]string{
			"Chart.yaml": needing("web", "name: db, version: 1.x, repository: '@ours'"),
			"Chart.lock": "dependencies: [{name: db, version: " + version + "}]",
		})
	}
	pin("1.0.0")
	runGit(t, top, "init", "-q")
	runGit(t, top, "add", ".")
	runGit(t, top, "commit", "-qm", "first")
	pin("1.1.0")
	wantSides := func(want string) {
		t.Helper()
		sides, err := Pair{Refs: [2]string{"HEAD", web}, Dir: web}.Open(t.Context(), Options{DependencyUpdate: true})
		if got := subcharts(sides[0], err) + subcharts(sides[1], err); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	wantSides("[db 1.0.0][db 1.1.0]")
	if entries, _ := os.ReadDir(filepath.Join(web, "charts")); len(entries) != 1 {
		t.Errorf("got %v in the work tree, want its own dependency alone", entries)
	}

	// What the work tree holds needs no repository.
	runGit(t, top, "commit", "-qam", "second")
	helmHome(t)
	wantSides("[db 1.1.0][db 1.1.0]")
	if err := os.RemoveAll(filepath.Join(web, "charts")); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, web, map[string]string{"charts/db/Chart.yaml": chartYAML("db", "1.1.0")})
	wantSides("[db 1.1.0][db 1.1.0]")
	wantOpenings(t, []opening{{"HEAD~1:" + web, Options{}, "HEAD~1:" + filepath.Join("web", "Chart.yaml") + ": fetch dependency db 1.0.0"}})
}

func TestDownloadersWorkBesideAnyPlugin(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the plugins are shell scripts")
	}
	// Helm leaves these set after it has run a plugin.
	t.Setenv("HELM_PLUGIN_NAME", "")
	t.Setenv("HELM_PLUGIN_DIR", "")
	plugins := filepath.Join(helmHome(t), "plugins")
	writeFiles(t, plugins, map[string]string{
		"broken/plugin.yaml": "a: b: c",
		"three/plugin.yaml":  "{name: three, downloaders: [{command: get, protocols: [three]}]}",
		"three/web.tgz":      archive(t, "web", "3.0.0"),
		"four/plugin.yaml": `{apiVersion: v1, type: getter/v1, name: four, runtime: subprocess, config: {protocols: [four]},
			runtimeConfig: {protocolCommands: [{protocols: [four], platformCommand: [{command: get}]}]}}`,
		"four/web.tgz": archive(t, "web", "4.0.0"),
	})
	for _, name := range []string{"three", "four"} {
		script := []byte("#!/bin/sh\ncat \"$HELM_PLUGIN_DIR/web.tgz\"\n")
		if err := os.WriteFile(filepath.Join(plugins, name, "get"), script, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	wantOpenings(t, []opening{
		{"three://bucket/web.tgz", Options{}, "version 3.0.0"},
		{"four://bucket/web.tgz", Options{}, "version 4.0.0"},
	})
}
