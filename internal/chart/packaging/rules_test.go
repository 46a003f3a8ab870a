package packaging

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAddKeepsWhatIsThere(t *testing.T) {
	for before, want := range map[string]string{
		"":                  "/a\n/b\n",
		"*.bak":             "*.bak\n/a\n/b\n",
		"\ufeff#\r\n/a\r\n": "\ufeff#\r\n/a\r\n/b\r\n",
		"/b\n# /a\n/a\n":    "/b\n# /a\n/a\n",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, ".helmignore"), []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := add(dir, "/a", "/b"); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(filepath.Join(dir, ".helmignore")); string(got) != want {
			t.Errorf("%q: got %q, want %q", before, got, want)
		}
	}
}
