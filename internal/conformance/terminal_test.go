package conformance

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A terminal runs Bash scripts in a folder, apart from the user's Helm and git configuration.
type terminal struct {
	t   *testing.T
	dir string
	env []string
}

// newTerminal starts in an empty folder. $CHECKOUT is the top of this repository.
func newTerminal(t *testing.T) terminal {
	t.Helper()
	checkout, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "HELM_") || strings.HasPrefix(variable, "GIT_") || strings.HasPrefix(variable, "GITHUB_")
	})
	return terminal{t: t, dir: t.TempDir(), env: append(env, "CHECKOUT="+checkout, "GIT_CONFIG_GLOBAL="+os.DevNull,
		"HELM_DATA_HOME="+home+"/data", "HELM_CACHE_HOME="+home+"/cache", "HELM_CONFIG_HOME="+home+"/config", "KUBECONFIG="+home+"/none")}
}

// with returns a terminal that also has these NAME=value variables.
func (s terminal) with(variables ...string) terminal {
	s.env = slices.Concat(s.env, variables)
	return s
}

func (s terminal) try(script string) (output string, status int) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = s.dir, s.env
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		s.t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// run fails the test unless the script succeeds and prints each of the texts.
func (s terminal) run(script string, texts ...string) string {
	s.t.Helper()
	return s.expect(0, script, texts...)
}

func (s terminal) expect(wantStatus int, script string, texts ...string) string {
	s.t.Helper()
	output, status := s.try(script)
	s.judge(script, output, status, wantStatus, texts)
	return output
}

func (s terminal) judge(what, output string, status, wantStatus int, texts []string) {
	s.t.Helper()
	if status != wantStatus || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(output, text) }) {
		s.t.Fatalf("%s\ngot status %d, want %d and the texts %q in:\n%s", what, status, wantStatus, texts, output)
	}
}

const (
	gitAsAuthor = "git -c user.name=author -c user.email=author@example.com"
	// tinyChart makes charts/web, with a schema, three cases and their goldens.
	tinyChart = `mkdir -p charts/web/templates charts/web/tests/cases
cd charts/web
printf 'apiVersion: v2\nname: web\nversion: 1.0.0\n' > Chart.yaml
printf 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\ndata:\n  level: {{ .Values.level }}\n  color: blue\n' > templates/config.yaml
printf 'package values\n\ntype Values struct {\n\tLevel string \x60json:"level"\x60\n}\n' > values.go
echo 'level: info' > values.yaml
echo 'level: debug' > tests/cases/debug.yaml
echo 'level: error' > tests/cases/error.yaml
schemagen generate
chartest init .
`
)
