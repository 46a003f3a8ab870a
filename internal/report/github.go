package report

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/finding"
)

// asGitHub returns a workflow command for each entry, which GitHub Actions shows as an annotation.
func asGitHub(r Report, workspace string) string {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var p page
	withChart := r.hasSeveralCharts()
	for _, e := range entries(r.Findings) {
		p.WriteString("::" + string(e.Severity) + " ")
		if file, found := workspaceFile(e.first, workspace); found {
			p.WriteString("file=" + property.Replace(visible(file)) + ",")
			if e.first.Line > 0 {
				p.WriteString("line=" + strconv.Itoa(e.first.Line) + ",")
			}
		}
		text := within(maxAnnotation, standalone(e, withChart))
		p.WriteString("title=" + property.Replace(visible(e.Check)) + "::" + message.Replace(text) + "\n")
	}
	for _, line := range r.Summary {
		p.line("", plain, line)
	}
	return p.String()
}

// standalone returns an entry's text for a place where nothing else of the report is in sight.
func standalone(e entry, withChart bool) string {
	var p page
	title := e.title()
	if withChart && e.Chart != "" {
		title = e.Chart + ": " + title
	}
	if e.Breaking {
		title = "breaking: " + title
	}
	p.line("", plain, strings.ReplaceAll(title, "\n", " "))
	if e.Command != "" && isAboutGolden(e.Finding) {
		p.line("To accept: ", plain, e.Command)
	}
	p.details(e, "")
	return strings.TrimSuffix(p.String(), "\n")
}

// workspaceFile returns the path by which GitHub knows a finding's file. One inside an archive has none.
func workspaceFile(f finding.Finding, workspace string) (path string, found bool) {
	path = filepath.FromSlash(f.File)
	if !f.Outside {
		path = filepath.Join(f.Chart, path)
	}
	if info, err := os.Stat(path); f.File == "" || err != nil || info.IsDir() {
		return "", false
	}
	path, err := filepath.Rel(RealPath(cmp.Or(workspace, ".")), RealPath(path))
	return filepath.ToSlash(path), err == nil && filepath.IsLocal(path)
}

// RealPath returns a path as git knows it: absolute, and through no link. The file need not exist.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(RealPath(dir), filepath.Base(path))
	}
	return path
}
