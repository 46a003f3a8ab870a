package suite

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/finding"
)

// holdCurrent reports a Go case's file if it is out of date or, in an update, writes it. It does so for a case that
// fails too, so that the command fails with it.
func (s *Suite) holdCurrent(file *layout.Generated, result *Result) error {
	// The variants of a matrix share the file.
	s.generating.Lock()
	defer s.generating.Unlock()
	if isCurrent, err := file.IsCurrent(); isCurrent || err != nil {
		return err
	}
	if s.opts.Update {
		if err := os.MkdirAll(filepath.Dir(file.Path), 0o777); err != nil {
			return err
		}
		result.Written = append(result.Written, file.Path)
		return packaging.Rewrite(file.Path, file.Text)
	}
	f := finding.Finding{Severity: finding.Error, Check: finding.GoldenMismatch, File: file.Path, Outside: true,
		Message: "the file is not what the Go case gives, so the command tests another case", Command: s.opts.Accept}
	if _, err := os.Stat(file.Path); err != nil {
		f.Check, f.Message = finding.GoldenMissing, "the Go case has no file, so the command does not see it"
	}
	result.Findings = append(result.Findings, f)
	return nil
}

func (s *Suite) reportAbandoned() (findings []finding.Finding) {
	for _, path := range s.Plan.abandoned {
		findings = append(findings, finding.Finding{Severity: finding.Error, Check: finding.GoldenOrphan,
			File: path, Outside: true, Message: "the Go case that generated this file is gone",
			Hint: "Bring the case back, or update the whole suite to remove the file."})
	}
	return findings
}

func (s *Suite) removeAbandoned() (removed []string, err error) {
	for _, path := range s.Plan.abandoned {
		if err := os.Remove(path); err == nil {
			removed = append(removed, path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return removed, err
		}
	}
	return removed, nil
}
