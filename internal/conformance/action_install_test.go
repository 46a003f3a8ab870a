//go:build conformance

package conformance

import (
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
)

const hostPlatform = runtime.GOOS + "-" + runtime.GOARCH

// releasedJob starts a job that uses the action at a ref. $SITE is the folder that stands for the forge and for Go's
// downloads, and $RELEASE the one in it for the files of the release.
func releasedJob(t *testing.T, ref string) *job {
	site := t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(site)))
	t.Cleanup(server.Close)
	s := newTerminal(t)
	version := strings.TrimSpace(s.run(`sed -n 's/^version: //p' "$CHECKOUT/plugin.yaml"`))
	j := newJob(s.with("GITHUB_SERVER_URL="+server.URL, "GO_DOWNLOAD_BASE_URL="+server.URL, "SITE="+site,
		"VERSION="+version, "RELEASE="+site+"/us/chartest/releases/download/v"+version))
	j.context["github.action_repository"] = "us/chartest"
	j.context["github.action_ref"] = strings.ReplaceAll(ref, "VERSION", version)
	j.run(`mkdir -p "$RELEASE"`)
	return j
}

// TestActionChoosesItsInstall puts scripts in the place of the commands and of Go, which only say who ran.
// TestRelease installs a real archive, and TestIntegrations a real build.
func TestActionChoosesItsInstall(t *testing.T) {
	const (
		tagged  = "0123456789012345678901234567890123456789"
		archive = `"$RELEASE/chartest-$VERSION-` + hostPlatform + `.tar.gz"`
		goFile  = `"$SITE/go$(awk '$1 == "go" {print $2}' "$CHECKOUT/go.mod").` + hostPlatform + `.tar.gz"`
	)
	for _, tt := range []struct {
		name, ref, prepare string
		status             int
		want               string
	}{
		{name: "tag", ref: "vVERSION", want: "released"},
		{name: "the tag's commit", ref: tagged, want: "released"},
		{name: "another commit", ref: strings.Repeat("a", 40), want: "built by the job's Go"},
		{name: "branch", ref: "main", want: "built by the job's Go"},
		{name: "no release", ref: "vVERSION", prepare: `rm -r "$RELEASE"`, want: "built by the job's Go"},
		{name: "wrong sum", ref: "vVERSION", prepare: "echo >> " + archive, status: 2, want: "published SHA-256"},
		{name: "old Go", ref: "main", prepare: `fake_go 1.20.1 old > job/go`, want: "built by a fetched Go"},
		{name: "wrong sum of Go", ref: "main", prepare: `fake_go 1.20.1 old > job/go; echo >> ` + goFile,
			status: 2, want: "published SHA-256"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			j := releasedJob(t, tt.ref)
			j.run(`fake_go() {
  echo '#!/bin/bash'
  echo "[[ \$1 != version ]] || exec echo go version go$1 os/arch"
  echo "[[ \$GOTOOLCHAIN == auto ]] && mkdir \$RUNNER_TEMP/chartest/bin && echo \"built by $2\" > \$RUNNER_TEMP/chartest/bin/chartest"
}
mkdir -p job go/bin "$SITE/us/chartest/info" && echo released > chartest && tar -czf ` + archive + ` chartest
(cd "$RELEASE" && shasum -a 256 *.tar.gz > checksums.txt)
printf '%s\trefs/tags/v%s\n' ` + tagged + ` "$VERSION" > "$SITE/us/chartest/info/refs"
fake_go 1.22.0 "the job's Go" > job/go && fake_go 1.26.0 'a fetched Go' > go/bin/go && chmod +x job/go go/bin/go
tar -czf ` + goFile + ` go && shasum -a 256 ` + goFile + ` | cut -c 1-64 > ` + goFile + `.sha256
` + tt.prepare)
			j.terminal = j.with("GOTOOLCHAIN=local", "PATH="+j.dir+"/job:"+strings.TrimSpace(j.run(`echo "$PATH"`)))
			if tt.status != 0 {
				j.action(map[string]string{"mode": "install"}, tt.status, tt.want)
				j.run(`test ! -s "$GITHUB_PATH" && test ! -e "$RUNNER_TEMP/chartest/bin"`)
				return
			}
			j.action(map[string]string{"mode": "install"}, 0)
			// Only our folder joins PATH, so the job's Go stays the first.
			j.run(`cat "$(cat "$GITHUB_PATH")/chartest"`, tt.want)
		})
	}
}
