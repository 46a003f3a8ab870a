// Package suite finds a chart's cases and runs them. The command and the Ginkgo suite both go through it.
package suite

import (
	"path"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/chartest/golden"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// A Case is one render with all its settings resolved.
type Case struct {
	Name string
	// File and Line are those of layout.Case.
	File   string
	Line   int
	Labels []string
	// Request is the render that is judged. Its golden holds what render.Renderer.Pin makes of that.
	Request inspect.Request
	// Error is the text of the finding that the case expects, if it expects one.
	Error string
	// Written is the case as it was read.
	Written *layout.Case

	generated                 *layout.Generated
	hasGolden                 bool
	form                      golden.Form
	includeCRDs, includeNotes bool
	templates                 []string
	masks                     []change.Mask
}

// notesTemplate is the file whose text a golden may hold as an object of the kind Notes.
const notesTemplate = "templates/NOTES.txt"

// Recorded returns the part of a pinned render that the case's golden holds.
func (c *Case) Recorded(result *render.Result) []manifest.Manifest {
	manifests := change.WithListHooks(result.Manifests)
	if c.includeCRDs {
		manifests = slices.Concat(result.CRDs, manifests)
	}
	if c.includeNotes && strings.TrimSpace(result.Notes) != "" {
		// Parsed objects hold only UTF-8, so other bytes would not read back from a golden.
		text := strings.ToValidUTF8(strings.TrimSpace(result.Notes), "\uFFFD") + "\n"
		notes := manifest.NewObject(map[string]any{"apiVersion": "chartest/v1", "kind": "Notes",
			"metadata": map[string]any{"name": "NOTES.txt"}, "text": text})
		manifests = append(slices.Clip(manifests),
			manifest.Manifest{Template: notesTemplate, Line: 1, Document: &manifest.Document{Objects: []*manifest.Object{notes}}})
	}
	if len(c.templates) > 0 {
		manifests = slices.DeleteFunc(slices.Clone(manifests), func(m manifest.Manifest) bool {
			return !slices.ContainsFunc(c.templates, func(pattern string) bool { return Selects(pattern, m.Template) })
		})
	}
	return change.Hide(manifests, c.masks)
}

// AlsoHiding returns the case with the masks of another added.
func (c *Case) AlsoHiding(other *Case) *Case {
	both := *c
	both.masks = slices.Concat(c.masks, other.masks)
	return &both
}

// Selects reports whether a pattern names a template or a folder above it. "templates/" may be left out.
func Selects(pattern, template string) bool {
	for _, pattern := range []string{path.Clean(pattern), path.Join("templates", pattern)} {
		for name := template; name != "."; name = path.Dir(name) {
			if matches, _ := path.Match(pattern, name); matches {
				return true
			}
		}
	}
	return false
}
