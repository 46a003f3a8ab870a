// Package scaffold writes the files with which a chart's tests start.
package scaffold

import (
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/render"
)

// Write creates the files that are missing, and returns a line about each change.
func Write(chart *chart.Chart, plan *suite.Plan, target render.Target) (notes []string, err error) {
	if notes, err = packaging.Hide(chart.Dir, packaging.Coming{Tests: plan.Dir, Go: true}); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(plan.Dir, layout.CasesDir), 0o777); err != nil {
		return nil, err
	}
	file := filepath.Join(plan.Dir, layout.SettingsFile)
	if plan.Settings != "" || exists(file) {
		return notes, nil
	}
	settings, err := settingsFile(target, plan.Base.Target)
	if err != nil {
		return nil, err
	}
	return append(notes, "Wrote "+file), packaging.Write(file, settings)
}

// settingsFile holds the engine, the version of Kubernetes and what the command line said, so that later runs agree
// with the first goldens. It leaves other keys out, so that its user can append any.
// What shared settings already give is left to them.
func settingsFile(target, given render.Target) ([]byte, error) {
	text := []byte(`# Settings for chartest; all are optional. 'chartest schema' prints their schema, for editors.
#
# values: [required.yaml]   # laid under every case
# cases:
#   bad-port:
#     set: {service: {port: http}}
#     error: port           # passes only if it fails with this text
`)
	defaults := target.WithDefaults()
	if given.Engine == "" {
		target.Engine = defaults.Engine
	}
	if given.KubeVersion == "" {
		target.KubeVersion = defaults.KubeVersion
	}
	if !target.IsSet() {
		return text, nil
	}
	written, err := yaml.Marshal(suite.SettingsOf(target))
	return append(text, written...), err
}
