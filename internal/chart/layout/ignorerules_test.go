package layout

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestMayBeIgnoredAgreesWithGit(t *testing.T) {
	top := realPath(t.TempDir())
	if out, err := exec.Command("git", "init", "-q", top).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	file := filepath.Join(top, "charts", "web", "tests", "cases", "local.yaml")
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		in, rule string
		want     bool
	}{
		{".gitignore", "local.yaml", true},
		{".gitignore", "\ufefflocal.*  \r\n", true},
		{".gitignore", "cases/", true},
		{".gitignore", "/charts/*/tests", true},
		{".gitignore", "charts/**/l[!x]cal.yaml", true},
		{".gitignore", "[[:alpha:]]ocal.yaml", true},
		{".gitignore", "**/tests/**", true},
		{"charts/web/.gitignore", "/tests/cases", true},
		{".git/info/exclude", "*.yaml", true},
		{".gitignore", "# local.yaml\n\n!local.yaml\n*.tgz\n*.py[cod]", false},
		{".gitignore", "/web\ntests/cases", false},
		{".gitignore", "charts/*/charts/\n**/charts/*.tgz", false},
		{"charts/web/.gitignore", "charts/", false},
	} {
		rules := filepath.Join(top, test.in)
		if err := os.WriteFile(rules, []byte(test.rule), 0o666); err != nil {
			t.Fatal(err)
		}
		byGit, err := checkIgnore(top, []string{file})
		if err != nil {
			t.Fatal(err)
		}
		if got := mayBeIgnored(top, file); got != test.want || got != (len(byGit) > 0) {
			t.Errorf("%q in %s: got %t, want %t; git ignores %v", test.rule, test.in, got, test.want, byGit)
		}
		if err := os.Remove(rules); err != nil {
			t.Fatal(err)
		}
	}
}
