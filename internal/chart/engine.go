package chart

import (
	"fmt"
	"sync"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data/yamlfile"
)

// An Engine names a major version of Helm. The zero Engine is Helm3.
type Engine string

// The engines, as settings and flags spell them.
const (
	Helm3 Engine = "helm3"
	Helm4 Engine = "helm4"
)

// Check fails for a name that no engine has.
func (e Engine) Check() error {
	if e != "" && e != Helm3 && e != Helm4 {
		return fmt.Errorf("engine %q: want %s or %s", string(e), Helm3, Helm4)
	}
	return nil
}

// Reads returns values as this Helm makes them from their files and flags.
func (e Engine) Reads(values valueset.Set) valueset.Set {
	if e == Helm4 {
		return values.InHelm4()
	}
	return values
}

// As returns the chart with its defaults as one Helm reads them. Its methods then merge and validate as that Helm
// does. A chart is loaded as Helm3.
func (c *Chart) As(engine Engine) *Chart {
	if (engine == Helm4) == (c.engine == Helm4) {
		return c
	}
	return c.twin()
}

// twinInHelm4 shares all files with c. Helm 4 loads the same ones, and reads only values.yaml differently.
func (c *Chart) twinInHelm4() *Chart {
	twin := &Chart{Path: c.Path, Dir: c.Dir, Prefix: c.Prefix, Key: c.Key, Keys: c.Keys,
		helm: copyTree(c.helm), linked: c.linked, missing: c.missing, faults: c.faults, editable: c.editable,
		engine: Helm4}
	wrap(twin)
	originals := c.All()
	for i, one := range twin.All() {
		original := originals[i]
		one.engine, one.twin = Helm4, func() *Chart { return original }
		raw, _ := one.File(chartutil.ValuesfileName)
		one.valuesFile = sync.OnceValue(func() *yamlfile.File { return original.ValuesFile().InHelm4(raw) })
		if yamlfile.MayDifferInHelm4(raw) {
			one.helm.Values, one.unreadable = one.ValuesFile().Data, one.ValuesFile().Refusal
		}
	}
	return twin
}

// APIVersionFault says why Helm 4 refuses the chart for its Chart.yaml, or is empty. Helm 3 takes any apiVersion, and
// so does Helm 4 in a subchart.
func (c *Chart) APIVersionFault() (message string, line int) {
	version := c.helm.Metadata.APIVersion
	if version == "v1" || version == "v2" {
		return "", 0
	}
	raw, _ := c.File(chartutil.ChartfileName)
	if file, err := yamlfile.Parse(chartutil.ChartfileName, raw); err == nil {
		line, _ = file.Line([]string{"apiVersion"})
	}
	return fmt.Sprintf("Helm 4 refuses a chart whose apiVersion is %q; it takes v1 and v2", version), line
}
