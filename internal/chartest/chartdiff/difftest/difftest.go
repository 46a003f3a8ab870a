// Package difftest holds pairs of objects, before and after an update. Plain tests hold chartdiff to what each pair
// wants, and a conformance test holds both to real Helm programs and API servers.
package difftest

import (
	_ "embed"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/chartdiff"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

//go:embed pairs.yaml
var pairsYAML string

// An Outcome is what becomes of an update.
type Outcome string

// The outcomes, as pairs.yaml explains them.
const (
	Accepted Outcome = "accepted"
	Refused  Outcome = "refused"
	Ignored  Outcome = "ignored"
	AtRisk   Outcome = "at-risk"
)

// SideAnnotation is "old" on each old object, and "new" on each new one.
const SideAnnotation = "side"

// A Pair is one update, whose fields pairs.yaml explains.
type Pair struct {
	Old, New       *manifest.Object `json:"-"`
	From, To       map[string]any
	Want, Helm4    Outcome
	Since, Until   kube.Version
	Unbound, Alone bool
	Expired        bool
}

// Pairs returns the pairs that a version can hold, each with what it wants there. Run is a digit.
func Pairs(t *testing.T, engine chart.Engine, version kube.Version, run int) []Pair {
	t.Helper()
	var groups map[string]struct {
		Base  map[string]any
		Pairs map[string]Pair
	}
	digit := strconv.Itoa(run)
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(pairsYAML, "$RUN", digit)), &groups); err != nil {
		t.Fatal(err)
	}
	var pairs []Pair
	for _, kind := range slices.Sorted(maps.Keys(groups)) {
		for _, name := range slices.Sorted(maps.Keys(groups[kind].Pairs)) {
			p, base, name := groups[kind].Pairs[name], groups[kind].Base, kind+"-"+name+"-"+digit
			p.Old, p.New = object(t, name, "old", base, p.From), object(t, name, "new", base, p.To)
			if engine == chart.Helm4 && p.Helm4 != "" {
				p.Want = p.Helm4
			}
			if version < p.Until {
				p.Want = Refused
			}
			if version >= p.Since {
				pairs = append(pairs, p)
			}
		}
	}
	return pairs
}

func object(t *testing.T, name, side string, base, patch map[string]any) *manifest.Object {
	t.Helper()
	metadata := map[string]any{"name": name, "annotations": map[string]any{SideAnnotation: side}}
	text, err := json.Marshal(withoutNulls(data.Merge(data.Merge(map[string]any{"metadata": metadata}, base), patch)))
	if err != nil {
		t.Fatal(err)
	}
	return manifest.Parse(strings.NewReplacer("$NAME", name, `"$NULL"`, "null").Replace(string(text))).Objects[0]
}

func withoutNulls(fields map[string]any) map[string]any {
	kept := map[string]any{}
	for key, value := range fields {
		if inner, isMap := value.(map[string]any); isMap {
			kept[key] = withoutNulls(inner)
		} else if value != nil {
			kept[key] = value
		}
	}
	return kept
}

// WriteCharts writes the charts old and new into a new folder, and returns that.
func WriteCharts(t *testing.T, pairs []Pair) string {
	t.Helper()
	dir := t.TempDir()
	write := func(name string, content any) {
		text, err := yaml.Marshal(content)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755)
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), text, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, side := range []string{"old", "new"} {
		write(side+"/Chart.yaml", map[string]any{"apiVersion": "v2", "name": "pairs", "version": "1.0.0"})
	}
	for _, p := range pairs {
		write("old/templates/"+p.Old.Name+".yaml", p.Old.Fields)
		write("new/templates/"+p.New.Name+".yaml", p.New.Fields)
	}
	return dir
}

// Judged returns what chartdiff says of each object of the charts in dir, by name. Refused is whatever it calls breaking.
func Judged(t *testing.T, dir string, engine chart.Engine, version kube.Version) map[string]Outcome {
	t.Helper()
	side := func(name string) chartdiff.Side {
		loaded, err := chart.Load(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		one := &suite.Case{Name: "default"}
		one.Request.Engine, one.Request.KubeVersion = engine, version.String()+".0"
		return chartdiff.Side{Chart: loaded, Cases: []*suite.Case{one}}
	}
	report, err := chartdiff.Comparison{Old: side("old"), New: side("new")}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	outcomes := map[string]Outcome{}
	// The findings are ranked, so an object's first one decides.
	for _, f := range slices.Backward(report.Findings) {
		switch {
		case f.Breaking:
			outcomes[f.Object.Name] = Refused
			if f.Check != finding.UpdateRefused && f.Check != finding.UpdateAtRisk {
				t.Errorf("a pair is faulty in itself: %s", f)
			}
		case f.Check == finding.UpdateAtRisk:
			outcomes[f.Object.Name] = AtRisk
		case f.Check == finding.UpdateIgnored:
			outcomes[f.Object.Name] = Ignored
		default:
			outcomes[f.Object.Name] = Accepted
		}
	}
	return outcomes
}
