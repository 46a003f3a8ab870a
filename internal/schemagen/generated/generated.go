// Package generated keeps the files that schemagen writes into a chart up to date.
package generated

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/chartsecret"
	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/secret"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/valuestable"
	"github.com/chartest/chartest/internal/textfile"
)

// A File is what a file of a chart should hold.
type File struct {
	// Chart is as it was given, and Name is the file's usual place in it.
	Chart, Name string
	Path        string
	// Content has LF line endings, whatever the file has.
	Content []byte
	// Check names the finding for a file that is out of date, and Remedy is the command that it gives.
	Check, Remedy string
	// Omissions name what the Go source says and the content does not.
	Omissions []finding.Finding
	// Loaded tells which of the defaults that a difference shows are secrets. It is nil without a chart.
	Loaded *chart.Chart
}

// UpToDate ends the line of the summary for a file that Settle had no need to write.
const UpToDate = " is up to date"

// Settle brings files up to date or, with onlyCheck, adds a finding for each that is not.
func Settle(files []File, onlyCheck bool, result *report.Report) error {
	for _, file := range files {
		if err := packaging.Fits(file.Path, file.Content); err != nil {
			return err
		}
	}
	for _, file := range files {
		raw, current, err := ReadText(file.Path)
		if err != nil {
			return err
		}
		notes, err := file.guardPackage(onlyCheck)
		if err != nil {
			return err
		}
		result.Kept = append(result.Kept, report.Kept{Path: file.Path, Chart: file.Chart})
		switch {
		case file.IsCurrent(raw, current):
			result.Summary = append(result.Summary, file.Path+UpToDate)
		case onlyCheck:
			result.Findings = append(result.Findings, file.Stale(raw != nil, current))
		default:
			if file.Name == chartschema.FileName && IsHandWritten(current) {
				if err := file.keepCopy(raw, result); err != nil {
					return err
				}
			}
			if err := packaging.Rewrite(file.Path, file.Content); err != nil {
				return err
			}
			result.Summary = append(result.Summary, "wrote "+file.Path)
		}
		result.Summary = append(result.Summary, notes...)
	}
	return nil
}

// guardPackage keeps the chart's Go types and tests out of its package or, with onlyCheck, says how to.
func (g File) guardPackage(onlyCheck bool) (notes []string, err error) {
	switch {
	case g.Loaded == nil:
		return nil, nil
	case onlyCheck:
		return packaging.Missing(g.Chart), nil
	}
	return packaging.Hide(g.Chart, packaging.Coming{})
}

// IsCurrent reports whether a file, as ReadText returns it, holds the content. A formatter may have laid out a
// schema, but Helm cannot read one in UTF-16.
func (g File) IsCurrent(raw, text []byte) bool {
	if g.Name != chartschema.FileName {
		return bytes.Equal(text, g.Content)
	}
	var has, wants bytes.Buffer
	isJSON := json.Compact(&has, text) == nil && json.Compact(&wants, g.Content) == nil
	return isJSON && utf8.Valid(raw) && bytes.Equal(has.Bytes(), wants.Bytes())
}

// ReadText returns a file as it is and as plain UTF-8 with LF line endings. Both are nil if it does not exist.
func ReadText(path string) (raw, text []byte, err error) {
	raw, err = textfile.Read(path, textfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	return raw, textfile.Text(raw), nil
}

// Stale returns the finding for a file that is not current.
func (g File) Stale(exists bool, current []byte) finding.Finding {
	f := finding.Finding{Severity: finding.Error, Check: g.Check, Chart: g.Chart, File: g.Name, Message: "the file is missing",
		Command: g.Remedy}
	if g.Path != filepath.Join(g.Chart, g.Name) {
		f.File, f.Outside = g.Path, true
	}
	switch {
	case exists && bytes.Equal(current, g.Content):
		f.Message = "the file is in UTF-16, which Helm cannot read"
	case exists:
		f.Message = "the file is out of date"
		// The two lines that name the sides come before the first hunk.
		_, hunks, _ := strings.Cut(udiff.Unified("old", "new", string(current), string(g.Content)), "+++ new\n")
		f.Diff, f.Secrets = hunks, g.secrets(current)
		f.Line = 1 + bytes.Count(current[:commonPrefix(current, g.Content)], []byte("\n"))
	}
	return f
}

// secrets returns those among the chart's defaults, and among the defaults that the file has and should have.
func (g File) secrets(current []byte) []secret.Source {
	if g.Loaded == nil {
		return nil
	}
	sources := []secret.Source{chartsecret.Of(g.Loaded, nil, nil)}
	for _, text := range [][]byte{current, g.Content} {
		table := string(text)
		if g.Name == chartschema.FileName {
			table, _ = valuestable.Table(text, nil) // What is no schema has no defaults.
		}
		sources = append(sources, chartsecret.Of(g.Loaded, valuestable.Defaults(table), nil))
	}
	return sources
}

func commonPrefix(a, b []byte) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
