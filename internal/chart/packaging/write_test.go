//go:build unix

package packaging

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyAFileThatHelmLoadsHasALimit(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"c/Chart.yaml": "", "c/.helmignore": "/tests/\n", "c/shared": "",
		"c/charts/sub/Chart.yaml": "", "c/charts/sub/.helmignore": "/tests/\n"} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("c/shared", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	large := make([]byte, helmLimit+1)
	for name, fits := range map[string]bool{"outside": true, "c/tests/golden/a.yaml": true,
		"c/README.md": false, "link": false, "c/charts/sub/tests/golden/a.yaml": false} {
		if err := Fits(filepath.Join(dir, name), large); (err == nil) != fits {
			t.Errorf("%s: got %v", name, err)
		}
	}
	path := filepath.Join(dir, "c/README.md")
	if atLimit, past := Write(path, large[1:]), Write(path, large); atLimit != nil || past == nil {
		t.Errorf("got %v at the limit and %v past it", atLimit, past)
	}
}

// A folder's time of change shows that a temporary file was in it.
func TestTheTemporaryFileIsWhereHelmDoesNotLook(t *testing.T) {
	dir := t.TempDir()
	templates := filepath.Join(dir, "templates")
	err := errors.Join(os.Mkdir(templates, 0o700), os.Mkdir(filepath.Join(dir, "tests"), 0o700),
		os.WriteFile(filepath.Join(dir, "Chart.yaml"), nil, 0o600),
		os.WriteFile(filepath.Join(dir, ".helmignore"), []byte("/tests/\n"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	past := time.Unix(1e9, 0)
	for name, want := range map[string]bool{"README.md": true, "tests/known.yaml": false} {
		if err := errors.Join(os.Chtimes(templates, past, past), Write(filepath.Join(dir, name), nil)); err != nil {
			t.Fatal(err)
		}
		if info, _ := os.Stat(templates); info.ModTime().After(past) != want {
			t.Errorf("%s: want its temporary file in templates/: %v", name, want)
		}
	}
}
