package suite

import (
	"context"
	"slices"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/report/shell"
)

// advise gives findings about the goldens the command that accepts them, unless an update would refuse.
// It refuses a case that has other errors, and all of them if default has.
func (s *Suite) advise(ctx context.Context, findings []finding.Finding, caseFails bool) error {
	if len(findings) == 0 || caseFails {
		return nil
	}
	if frozen, err := s.defaultFails(ctx); frozen || err != nil {
		return err
	}
	for i := range findings {
		findings[i].Command = s.opts.Accept
	}
	return nil
}

// showCommand returns the command that prints a case's output: that of the finding's template, if it has one.
func (s *Suite) showCommand(c *Case, f finding.Finding, rendered []manifest.Manifest) string {
	words := []string{"chartest", "render", s.Chart().Path, "--case", c.Name}
	for _, name := range []string{f.Template, f.File} {
		if slices.ContainsFunc(rendered, func(m manifest.Manifest) bool { return m.Template == name }) {
			words = append(words, "--show-only", name)
			break
		}
	}
	if s.opts.Tests != "" {
		words = append(words, "--tests", s.opts.Tests)
	}
	return shell.Join(append(words, s.opts.RenderFlags...)...)
}
