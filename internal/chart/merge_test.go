package chart

import (
	"io"
	"log"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	helmchart "helm.sh/helm/v3/pkg/chart"
)

func randomValues(r *rand.Rand, depth int) map[string]any {
	keys := []string{"a", "b", "on", "global", "tags", "sub", "alias", "leaf"}
	values := map[string]any{}
	for range r.IntN(5) {
		key := keys[r.IntN(len(keys))]
		// A subchart's key that is no map is an error, and would leave little to compare.
		isSubchart := key == "sub" || key == "alias" || key == "leaf"
		switch choice := r.IntN(8); {
		case depth == 0 && isSubchart:
		case depth > 0 && (choice < 4 || isSubchart):
			values[key] = randomValues(r, depth-1)
		default:
			values[key] = []any{nil, true, false, []any{map[string]any{"a": nil}}}[choice%4]
		}
	}
	return values
}

func TestSettingBlocksAsideMergesAsHelmDoes(t *testing.T) {
	log.SetOutput(io.Discard)
	t.Cleanup(func() { log.SetOutput(os.Stderr) })
	r := rand.New(rand.NewPCG(3, 4))
	named := func(name string, deps ...*helmchart.Dependency) *helmchart.Chart {
		return &helmchart.Chart{Metadata: &helmchart.Metadata{Name: name, Version: "1.0.0", Dependencies: deps}, Values: randomValues(r, 3)}
	}
	for round := range 3000 {
		root := named("root", &helmchart.Dependency{Name: "sub", Version: "*", Condition: "sub.a.on, b.on"},
			&helmchart.Dependency{Name: "sub", Version: "*", Alias: "alias", Tags: []string{"a"}})
		if round%3 == 0 {
			root.Metadata.Dependencies = nil
		}
		sub := named("sub", &helmchart.Dependency{Name: "leaf", Version: "*", Condition: "leaf.b.on"})
		sub.AddDependency(named("leaf"))
		if round%6 != 0 {
			root.AddDependency(sub)
		}
		values := randomValues(r, 3)

		want, wantErr := mergeAsHelm(copyTree(root), values)
		got, err := newChart(root, "", "").Merge(values)
		if (err != nil) != (wantErr != nil) {
			t.Fatalf("round %d: got the error %v, want %v", round, err, wantErr)
		}
		if diff := cmp.Diff(want, got); err == nil && diff != "" {
			t.Fatalf("round %d: %s", round, diff)
		}
	}
}
