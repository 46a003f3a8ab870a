package explore

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/scaffold"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/data/yamltext"
	"github.com/chartest/chartest/internal/render"
)

// The names of saved cases start with these.
const (
	foundPrefix  = "found-"
	coversPrefix = "covers-"
)

// isSaved reports whether a case is one of ours. Learning from those would make a second run differ from the first.
func isSaved(name string) bool {
	return strings.HasPrefix(name, foundPrefix) || strings.HasPrefix(name, coversPrefix)
}

// prepareTests makes sure of a tests folder that stays out of the chart's package.
func (r *Result) prepareTests() error {
	if r.plan.Dir == "" {
		return fmt.Errorf("%s: a packaged chart has no tests folder; name one with --tests", r.chart.Path)
	}
	_, err := scaffold.Write(r.chart, r.plan, render.Target{})
	return err
}

// Save writes a case for each finding that needs values of its own and, after
// Options.Suite, the passing cases. It returns the files that it wrote. A case
// that is there already is left out, and no file of a case is ever replaced.
func (r *Result) Save() (written []string, err error) {
	if err := r.prepareTests(); err != nil {
		return nil, err
	}
	// The suite's own target, without the command line's, is what a saved case differs from.
	plan, err := suite.ReadPlan(r.chart, suite.PlanOptions{Tests: r.plan.Dir})
	if err != nil {
		return nil, err
	}
	w := caseWriter{plan: plan}
	for _, found := range r.reports {
		if found.own == nil || r.isKnown(found) {
			continue
		}
		f, subject := found.finding, "release"
		if keys := found.places[0].keys; len(keys) > 0 {
			subject = strings.Join(space.WordsOf(keys[len(keys)-1].String()), "-")
		}
		remark := fmt.Sprintf("%s in %s, found by chartest explore.", f.Check, strconv.Quote(f.File))
		if err := w.write(foundPrefix+subject[:min(len(subject), 80)], remark, *found.own); err != nil {
			return w.written, err
		}
	}
	for i, c := range r.passing {
		if err := w.write(coversPrefix+strconv.Itoa(i+1), "Written by chartest explore, to take branches that the defaults do not.", c); err != nil {
			return w.written, err
		}
	}
	if r.defaultFails == "" {
		return w.written, nil
	}
	if err := addCaseSettings(plan.Settings, layout.Default, map[string]string{"error": r.defaultFails}); err != nil {
		return w.written, err
	}
	return append(w.written, plan.Settings), nil
}

type caseWriter struct {
	plan    *suite.Plan
	written []string
}

func (w *caseWriter) write(stem, remark string, c newCase) error {
	text := []byte("# " + remark + "\n" + yamltext.Encode(c.values))
	for n := 1; ; n++ {
		name := stem
		if n > 1 {
			name += "-" + strconv.Itoa(n)
		}
		path := filepath.Join(w.plan.Dir, layout.CasesDir, name+".yaml")
		existing, err := os.ReadFile(path)
		switch {
		case err == nil && bytes.Equal(existing, text) && (slices.Contains(w.written, path) || w.hasTarget(name, c.target)):
			return nil
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		case err == nil || slices.ContainsFunc(w.plan.Cases, func(c *suite.Case) bool { return strings.EqualFold(c.Name, name) }):
			continue
		}
		if own, differs := settingsFor(c.target, w.plan.Base.Target); differs {
			if err := addCaseSettings(w.plan.Settings, name, own); err != nil {
				return err
			}
		}
		w.written = append(w.written, path)
		return packaging.Write(path, text)
	}
}

// hasTarget reports whether the existing case of a name is rendered for a target. One under a matrix has other names.
func (w *caseWriter) hasTarget(name string, target render.Target) bool {
	return !slices.ContainsFunc(w.plan.Cases, func(c *suite.Case) bool {
		_, differs := settingsFor(target, c.Request.Target)
		return c.Name == name && differs
	})
}

// settingsFor returns the settings that turn one target into another.
func settingsFor(want, have render.Target) (own layout.Shared, differs bool) {
	want, have = want.WithDefaults(), have.WithDefaults()
	if want.Engine != have.Engine {
		own.Engine, differs = string(want.Engine), true
	}
	if want.KubeVersion != have.KubeVersion {
		own.KubeVersion, differs = want.KubeVersion, true
	}
	if want.Capabilities != have.Capabilities {
		own.Capabilities, differs = string(want.Capabilities), true
	}
	if !slices.Equal(want.APIVersions, have.APIVersions) {
		own.APIVersions, differs = want.APIVersions, true
	}
	if want.ReleaseName != have.ReleaseName || want.Namespace != have.Namespace || want.Upgrade != have.Upgrade {
		own.Release, differs = (*layout.Release)(space.ReleaseOf(want)), true
	}
	return own, differs
}

// addCaseSettings adds an entry under `cases` as one line, so that the rest of the user's file stays as it is.
func addCaseSettings(path, name string, own any) error {
	file, err := yamlfile.ReadOwn(path)
	if err != nil {
		return err
	}
	text, err := file.WithEntry("cases", name, own)
	if err != nil {
		return err
	}
	return packaging.Rewrite(path, text)
}
