package render

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gobwas/glob"
	"helm.sh/helm/v3/pkg/chart"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// Spells reports whether a template of the chart or its subcharts holds text word for word. Other files do not count:
// a golden or a README may quote the very accident that is looked for.
func (c *Chart) Spells(text string) bool {
	holds := func(file *chart.File) bool { return bytes.Contains(file.Data, []byte(text)) }
	return slices.ContainsFunc(c.helm.Templates, holds) || slices.ContainsFunc(c.subcharts, func(sub *Chart) bool { return sub.Spells(text) })
}

// hasCRLF reports whether reading CRLF as LF changes any file of the chart or its subcharts.
func (c *Chart) hasCRLF() bool {
	holds := func(file *chart.File) bool { return bytes.Contains(file.Data, []byte("\r\n")) }
	changes := func(file *chart.File) bool { return withLF(file) != file }
	return slices.ContainsFunc(c.helm.Templates, holds) || slices.ContainsFunc(c.helm.Files, changes) ||
		slices.ContainsFunc(c.subcharts, (*Chart).hasCRLF)
}

// withLF returns a text file as a checkout without CRLF would hold it.
func withLF(file *chart.File) *chart.File {
	if !bytes.Contains(file.Data, []byte("\r\n")) || bytes.IndexByte(file.Data, 0) >= 0 || !utf8.Valid(file.Data) {
		return file
	}
	return &chart.File{Name: file.Name, Data: bytes.ReplaceAll(file.Data, []byte("\r\n"), []byte("\n"))}
}

func (c *Chart) readCRDs() []manifest.Output {
	var files []manifest.Output
	own := chart.Chart{Metadata: c.helm.Metadata, Files: c.helm.Files}
	for _, crd := range own.CRDObjects() {
		files = append(files, manifest.Output{Template: c.Prefix + crd.Name, Text: string(crd.File.Data)})
	}
	return files
}

// emptyCRDFiles warns of the files of crds/ that hold no object. `helm template` takes them, and an install does not.
func emptyCRDFiles(files []manifest.Output, documents []manifest.Manifest) []finding.Finding {
	var findings []finding.Finding
	for _, file := range files {
		fills := func(m manifest.Manifest) bool {
			return m.Template == file.Template && (m.Err != nil || len(m.Objects) > 0)
		}
		if !slices.ContainsFunc(documents, fills) {
			findings = append(findings, finding.Finding{Severity: finding.Warning, Check: finding.EmptyCRDFile, File: file.Template,
				Message: "the file holds no object, so `helm install` fails", Hint: "Delete the file, or list it in .helmignore."})
		}
	}
	return findings
}

// hiddenFiles lists the files in the chart's folder that Helm did not load.
func (c *Chart) hiddenFiles() []string {
	if c.Dir == "" {
		return nil
	}
	loaded := map[string]bool{}
	for _, file := range c.helm.Raw {
		loaded[file.Name] = true
	}
	var hidden []string
	// A folder that cannot be read hides nothing that a template could have wanted.
	_ = fs.WalkDir(os.DirFS(c.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type().IsRegular() && !loaded[name]:
			hidden = append(hidden, name)
		}
		return nil
	})
	return hidden
}

// ignoredReads warns of each read of .Files that found nothing only because of .helmignore.
func (r *Renderer) ignoredReads(j *job, reads []rewrite.Read) []finding.Finding {
	var findings []finding.Finding
	for i, read := range reads {
		at := slices.IndexFunc(j.templates, func(t template) bool { return t.output() == read.Template })
		if at < 0 || len(r.hidden()) == 0 || slices.Contains(reads[:i], read) {
			continue
		}
		owner := j.templates[at].chart
		matches := func(name string) bool { return name == read.Name }
		if read.IsGlob {
			pattern, err := glob.Compile(read.Name, '/')
			if err != nil {
				continue
			}
			matches = pattern.Match
		}
		if slices.ContainsFunc(owner.helm.Files, func(file *chart.File) bool { return matches(file.Name) }) {
			continue
		}
		for _, hidden := range r.hidden() {
			// A glob over a folder that holds only its README or .gitkeep is meant to find nothing yet.
			if name, within := strings.CutPrefix(hidden, owner.Prefix); within && matches(name) && (!read.IsGlob || !isPlaceholder(name)) {
				f := finding.Finding{Severity: finding.Warning, Check: finding.IgnoredFile, File: read.At.File, Line: read.At.Line,
					Message: fmt.Sprintf(".Files finds nothing for %q, because .helmignore hides %s", read.Name, hidden),
					Hint:    "A rule without a leading / matches at every depth. Anchor or remove it."}
				if f.File == "" {
					f.File = read.Template
				}
				findings = append(findings, f)
				break
			}
		}
	}
	return findings
}

func isPlaceholder(name string) bool {
	base := name[strings.LastIndex(name, "/")+1:]
	return strings.HasPrefix(base, ".") || strings.HasPrefix(base, "README")
}
