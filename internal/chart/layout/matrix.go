package layout

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/kube"
)

// A variant is one combination of a matrix. The zero variant changes nothing.
type variant struct {
	labels      []string
	engine      string
	kubeVersion string
	values      valueset.Set
}

func (v variant) with(over variant) variant {
	return variant{
		labels:      slices.Concat(v.labels, over.labels),
		engine:      cmp.Or(over.engine, v.engine),
		kubeVersion: cmp.Or(over.kubeVersion, v.kubeVersion),
		values:      v.values.With(over.values),
	}
}

// variants returns the combinations in which a case runs. Default always runs plainly too, as the base of changes.
func (t *Tests) variants(e entry) ([]variant, error) {
	var matrix Matrix
	var at Place
	for _, block := range slices.Concat(t.suite, e.own) {
		if block.Matrix != nil {
			matrix, at = *block.Matrix, block.At.Below("matrix")
		}
	}
	var engines, versions, files, sets []variant
	for i, engine := range matrix.Engine {
		if err := chart.Engine(engine).Check(); err != nil {
			return nil, at.Below("engine", i).Errorf("%v", err)
		}
		engines = append(engines, variant{labels: []string{engine}, engine: engine})
	}
	for i, version := range matrix.KubeVersion {
		if _, err := kube.ParseVersion(version); err != nil {
			return nil, at.Below("kubeVersion", i).Errorf("%v", err)
		}
		versions = append(versions, variant{labels: []string{version}, kubeVersion: version})
	}
	for i, name := range matrix.Values {
		values, err := t.valuesFile(name, at.Below("values", i))
		if err != nil {
			return nil, err
		}
		files = append(files, variant{values: values})
	}
	for i, name := range distinctNames(matrix.Values) {
		files[i].labels = []string{name}
	}
	for _, name := range slices.Sorted(maps.Keys(matrix.Set)) {
		sets = append(sets, variant{labels: []string{name}, values: inline(matrix.Set[name], at.Below("set", name))})
	}
	variants := []variant{{}}
	for _, axis := range [][]variant{engines, versions, files, sets} {
		if len(axis) == 0 {
			continue
		}
		var product []variant
		for _, a := range variants {
			for _, b := range axis {
				product = append(product, a.with(b))
			}
		}
		variants = product
	}
	if e.name == Default && variants[0].labels != nil {
		variants = append([]variant{{}}, variants...)
	}
	return variants, nil
}

// distinctNames names each file by the shortest end of its path that is no other's, so that dev/values.yaml and
// prod/values.yaml are dev-values and prod-values. The extension is kept only where nothing else tells two apart.
func distinctNames(files []string) []string {
	names := make([]string, len(files))
	for depth, settled := 1, false; !settled; depth++ {
		count := map[string]int{}
		for _, file := range files {
			count[strings.ToLower(endOf(file, depth, false))]++
		}
		isDeeper := func(file string) bool { return endOf(file, depth+1, false) != endOf(file, depth, false) }
		settled = true
		for i, file := range files {
			name := endOf(file, depth, false)
			switch {
			case names[i] != "":
			case count[strings.ToLower(name)] == 1:
				names[i] = name
			case slices.ContainsFunc(files, isDeeper):
				settled = false
			default:
				names[i] = endOf(file, depth, true)
			}
		}
	}
	return names
}

// endOf joins the last steps of a path with hyphens.
func endOf(file string, steps int, withExtension bool) string {
	file = norm.NFC.String(filepath.ToSlash(filepath.Clean(file)))
	if !withExtension {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	all := strings.Split(strings.ReplaceAll(file, "../", "up/"), "/")
	return strings.Join(all[max(len(all)-steps, 0):], "-")
}
