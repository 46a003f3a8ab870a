package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gobwas/glob"
	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// ignoredReads warns of each read of .Files that found nothing only because of .helmignore.
func (r *Renderer) ignoredReads(j *Job, reads []rewrite.Read) []finding.Finding {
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
		if slices.ContainsFunc(owner.Tree().Files, func(file *helmchart.File) bool { return matches(file.Name) }) {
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
