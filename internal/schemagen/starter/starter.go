// Package starter writes a new chart on the built-in settings. It is fixtures/application under another name.
package starter

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/chartest/chartest/fixtures"
	"github.com/chartest/chartest/internal/chart/packaging"
)

// source is the name and the folder of the chart that is copied.
const source = "application"

const readmeStart = `# %s

A chart that deploys one service, with its workers and cron jobs. After a change to ` + "`values.go`" + `, run
` + "`schemagen generate` and `schemagen docs`" + `, which write the schema and the table below.
` + "`chartest run` tests the chart with the cases in `tests/`" + `.

`

// Write makes a chart that is named after dir, which must be empty or not yet exist.
func Write(dir string) error {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	name := filepath.Base(absolute)
	if validation.IsDNS1123Label(name) != nil {
		return fmt.Errorf(`%s: a chart cannot be named %q; use up to 63 lower-case letters, digits and "-", `+
			`with no "-" at either end`, dir, name)
	}
	switch entries, err := os.ReadDir(dir); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case len(entries) > 0:
		return fmt.Errorf("%s: the folder is not empty; choose another name", dir)
	}
	return fs.WalkDir(fixtures.Starter, source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		file := strings.TrimPrefix(path, source)
		target := filepath.Join(dir, filepath.FromSlash(file))
		if entry.IsDir() {
			return os.MkdirAll(target, 0o777)
		}
		text, err := fixtures.Starter.ReadFile(path)
		if err != nil {
			return err
		}
		// A checkout on Windows may have given the source other line endings.
		return packaging.Write(target, []byte(rename(file, strings.ReplaceAll(string(text), "\r\n", "\n"), name)))
	})
}

// rename adapts one file to the new chart, and takes out what ties it to this repository.
func rename(file, text, name string) string {
	switch file {
	case "/Chart.yaml":
		// Quotes keep a name such as 1e3 or no a string.
		return strings.Replace(text, "name: "+source, fmt.Sprintf("name: %q", name), 1)
	case "/README.md":
		return fmt.Sprintf(readmeStart, name) + text[strings.Index(text, "## Values"):]
	case "/values.go":
		text = regexp.MustCompile(`(//go:generate .*\n)+\n`).ReplaceAllString(text, "")
		return strings.ReplaceAll(text, "ackage "+source, "ackage values")
	}
	// All charts of a release share the names of their templates, so each needs its own.
	return strings.NewReplacer(
		`define "`+source+".", `define "`+name+".",
		`include "`+source+".", `include "`+name+".",
	).Replace(text)
}
