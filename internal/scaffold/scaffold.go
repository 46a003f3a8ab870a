// Package scaffold writes the files with which a chart's tests start.
package scaffold

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/atomicfile"
	"github.com/chartest/chartest/internal/helmignore"
	"github.com/chartest/chartest/internal/packaging"
	"github.com/chartest/chartest/internal/render"
	"github.com/chartest/chartest/internal/settings"
	"github.com/chartest/chartest/internal/suite"
)

// Write creates the files that are missing, and returns a line about each change.
func Write(chart *render.Chart, plan *suite.Plan, target render.Target, withGo bool) (notes []string, err error) {
	if err := os.MkdirAll(filepath.Join(plan.Dir, suite.CasesDir), 0o777); err != nil {
		return nil, err
	}
	if chart.Dir != "" {
		added, err := packaging.Add(chart.Dir, ignoreRules(chart, plan.Dir)...)
		if err != nil {
			return nil, err
		}
		if added != nil {
			notes = append(notes, "Added "+strings.Join(added, " ")+" to "+filepath.Join(chart.Dir, helmignore.Name))
		}
	}
	create := func(name string, content func() ([]byte, error)) error {
		file := filepath.Join(plan.Dir, name)
		if _, err := os.Lstat(file); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		data, err := content()
		if err != nil {
			return err
		}
		notes = append(notes, "Wrote "+file)
		return atomicfile.Write(file, data)
	}
	if plan.Settings == "" {
		err = create(suite.SettingsFile, func() ([]byte, error) { return settingsFile(target) })
	}
	if err == nil && withGo {
		err = create(goFileName, func() ([]byte, error) { return goFile(chart, plan.Dir) })
	}
	return notes, err
}

// settingsFile holds what the command line said, so that later runs agree with the first goldens.
// It leaves other keys out, so that its user can append any.
func settingsFile(target render.Target) ([]byte, error) {
	shared := settings.Shared{KubeVersion: target.KubeVersion, Capabilities: string(target.Capabilities), APIVersions: target.APIVersions}
	if release := (settings.Release{Name: target.ReleaseName, Namespace: target.Namespace, Upgrade: target.Upgrade}); release != (settings.Release{}) {
		shared.Release = &release
	}
	text := []byte(`# Settings for chartest; all are optional. 'chartest schema' prints their schema, for editors.
#
# kubeVersion: 1.34.0
# values: [required.yaml]   # laid under every case
# cases:
#   bad-port:
#     set: {service: {port: http}}
#     error: port           # passes only if it fails with this text
`)
	if !target.IsSet() {
		return text, nil
	}
	given, err := yaml.Marshal(shared)
	return append(text, given...), err
}

// ignoreRules keeps tests and Go files out of the package, but never a file that the templates may read.
func ignoreRules(chart *render.Chart, tests string) []string {
	var rules []string
	if name, within := chart.Relative(tests); within {
		rules = []string{path.Join("/", name) + "/"}
		if name == "." || mayRead(chart, name+"/", func(file string) bool { return strings.HasPrefix(file, name+"/") }) {
			rules = nil
			for _, own := range []string{suite.SettingsFile, goFileName} {
				rules = append(rules, path.Join("/", name, own))
			}
			for _, own := range []string{suite.CasesDir, suite.GoldenDir} {
				rules = append(rules, path.Join("/", name, own)+"/")
			}
		}
	}
	for _, rule := range packaging.GoRules() {
		hides := func(file string) bool {
			matches, _ := path.Match(rule, "/"+file)
			return matches
		}
		if !mayRead(chart, path.Ext(rule)+`"`, hides) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// mayRead reports whether a rule would hide a file, in a chart that uses .Files with a name like it,
// with an open pattern, or whole.
func mayRead(chart *render.Chart, clue string, hides func(file string) bool) bool {
	if !slices.ContainsFunc(chart.Files(), func(f render.File) bool { return hides(f.Name) }) {
		return false
	}
	holds := func(pattern string) bool {
		expression := regexp.MustCompile(pattern)
		return slices.ContainsFunc(chart.Files(), func(f render.File) bool {
			isSource := strings.HasPrefix(f.Name, "templates/") || f.Name == "values.yaml"
			return isSource && expression.Match(f.Data)
		})
	}
	return holds(`\.Files`) && holds(regexp.QuoteMeta(clue)+`|Glob "\*|range [^}]*\.Files\s*-?}}`)
}
