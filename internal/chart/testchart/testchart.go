// Package testchart makes charts for tests.
package testchart

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chartest/chartest/internal/chart"
)

// Dir writes files, by their paths, into a new folder. Without a Chart.yaml, it adds one for the chart "app".
func Dir(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n")
	for name, text := range files {
		write(name, text)
	}
	return dir
}

// Load loads the folder that Dir writes.
func Load(t testing.TB, files map[string]string) *chart.Chart {
	t.Helper()
	loaded, err := chart.Load(Dir(t, files))
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}
