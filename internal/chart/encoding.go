package chart

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartest/chartest/internal/chart/helmignore"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/textfile"
)

// MisreadFiles returns those of Faults that are about the way in which a file is saved.
func (c *Chart) MisreadFiles() []finding.Finding {
	return slices.DeleteFunc(c.Faults(), func(f finding.Finding) bool { return f.Check != finding.FileEncoding })
}

// misreadFiles reports the files that Helm loads without complaint, and reads otherwise than an editor shows them.
func (a *audit) misreadFiles(c *helmchart.Chart, at place) {
	report := func(file, message string) {
		f := finding.Finding{Severity: finding.Error, Check: finding.FileEncoding, File: file, Line: 1,
			Message: message, Hint: finding.SaveAsUTF8}
		if at.dir == "" {
			// Nobody can mend an archive.
			f.Severity = finding.Warning
		}
		a.report(f)
	}
	for _, file := range c.Templates {
		if textfile.IsUTF16(file.Data) && bytes.Contains(textfile.Decode(file.Data), []byte("{{")) {
			report(at.prefix+file.Name, "the file is in UTF-16, so Helm takes all of it for text and runs no action")
		}
	}
	if at.dir == "" || at.dir != at.home {
		return
	}
	path := filepath.Join(at.dir, helmignore.Name)
	raw, _ := os.ReadFile(path) // Loading has read it, if it is there.
	if err := helmignore.CheckText(raw); err != nil {
		report(a.spell(path), err.Error())
	}
}
