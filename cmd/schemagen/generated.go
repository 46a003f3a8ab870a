package main

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/secret"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/report/shell"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/textfile"
)

// A generatedFile is what a file of a chart should hold.
type generatedFile struct {
	// chart is as it was given, and name is the file's usual place in it.
	chart, name string
	path        string
	// content has LF line endings, whatever the file has.
	content []byte
	// check names the finding for a file that is out of date.
	check string
	// omissions name what the Go source says and the content does not.
	omissions []finding.Finding
	// chartless says that the command was given no chart.
	chartless bool
	// secrets are those among the chart's defaults, which a difference may show.
	secrets []secret.Source
}

// settle brings files up to date or, with onlyCheck, adds a finding for each that is not.
// It runs after every file has been worked out, so that bad input or an interrupt changes none.
func settle(cmd *cobra.Command, files []generatedFile, onlyCheck bool, result *report.Report) error {
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	for _, file := range files {
		if err := packaging.Fits(file.path, file.content); err != nil {
			return err
		}
	}
	for _, file := range files {
		raw, current, err := readText(file.path)
		if err != nil {
			return err
		}
		notes, err := file.guardPackage(onlyCheck)
		if err != nil {
			return err
		}
		switch {
		case file.isCurrent(raw, current):
			result.Summary = append(result.Summary, file.path+" is up to date")
		case onlyCheck:
			result.Findings = append(result.Findings, file.stale(raw != nil, current, remedy(cmd, file.chart)))
		default:
			if file.name == chartschema.FileName && isHandWritten(current) {
				if err := file.keepCopy(raw, result); err != nil {
					return err
				}
			}
			if err := packaging.Rewrite(file.path, file.content); err != nil {
				return err
			}
			result.Summary = append(result.Summary, "wrote "+file.path)
		}
		result.Summary = append(result.Summary, notes...)
	}
	return nil
}

// guardPackage keeps the chart's Go types and tests out of its package or, with onlyCheck, says how to.
func (g generatedFile) guardPackage(onlyCheck bool) (notes []string, err error) {
	switch {
	case g.chartless:
		return nil, nil
	case onlyCheck:
		return packaging.Missing(g.chart), nil
	}
	return packaging.Hide(g.chart, packaging.Coming{})
}

// isCurrent reports whether a file, as readText returns it, holds the content. Helm cannot read a schema in UTF-16.
func (g generatedFile) isCurrent(raw, text []byte) bool {
	isReadable := g.name != chartschema.FileName || utf8.Valid(raw)
	return isReadable && bytes.Equal(text, g.content)
}

// readText returns a file as it is and as plain UTF-8 with LF line endings. Both are nil if it does not exist.
func readText(path string) (raw, text []byte, err error) {
	raw, err = textfile.Read(path, textfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	return raw, textfile.Text(raw), nil
}

func (g generatedFile) stale(exists bool, current []byte, command string) finding.Finding {
	f := finding.Finding{Severity: finding.Error, Check: g.check, Chart: g.chart, File: g.name, Message: "the file is missing", Command: command}
	if g.path != filepath.Join(g.chart, g.name) {
		f.File, f.Outside = g.path, true
	}
	switch {
	case exists && bytes.Equal(current, g.content):
		f.Message = "the file is in UTF-16, which Helm cannot read"
	case exists:
		f.Message = "the file is out of date"
		// The two lines that name the sides come before the first hunk.
		_, hunks, _ := strings.Cut(udiff.Unified("old", "new", string(current), string(g.content)), "+++ new\n")
		f.Diff, f.Secrets = hunks, g.secrets
		f.Line = 1 + bytes.Count(current[:commonPrefix(current, g.content)], []byte("\n"))
	}
	return f
}

func commonPrefix(a, b []byte) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// remedy is the command that was run, for one chart and without --check.
func remedy(cmd *cobra.Command, chart string) string {
	words := append(strings.Fields(cmd.CommandPath()), chart)
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "check" && flag.Name != "format" {
			words = append(words, "--"+flag.Name, flag.Value.String())
		}
	})
	return shell.Join(words...)
}
