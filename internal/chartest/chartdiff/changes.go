package chartdiff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// stamps are the labels and annotations that change only with a version or a checksum.
type stamps struct {
	keys    map[string]bool
	objects map[finding.Object]bool
}

// changes returns how two renders differ: the stamps, and a finding for everything else.
func (t trial) changes(before, after []manifest.Manifest) ([]finding.Finding, stamps) {
	found := stamps{map[string]bool{}, map[finding.Object]bool{}}
	raise := versionSteps(t.before.Chart, t.after.Chart)
	old := change.OldOf(before)
	all := old.ChangesTo
	old.ChangesTo = func(from int, o *manifest.Object) ([]change.Field, error) {
		fields, err := all(from, o)
		return slices.DeleteFunc(slices.Clone(fields), func(f change.Field) bool {
			if !isStamp(f, raise) {
				return false
			}
			found.keys[f.Path[len(f.Path)-1].Name], found.objects[o.Label()] = true, true
			return true
		}), err
	}
	findings, _ := old.Findings(after) // The changes between two renders never fail.
	for i, f := range findings {
		findings[i].Severity, findings[i].Check = finding.Error, finding.ObjectChanged
		if isImage(f.Path) {
			findings[i].Check = finding.ImageChanged
		}
	}
	return findings, found
}

// isImage reports whether a path leads to the image of a container, or of a custom resource that an operator runs.
func isImage(path data.Path) bool {
	names := path.Names()
	if len(names) >= 3 && names[len(names)-1] == "image" {
		return strings.HasSuffix(strings.ToLower(names[len(names)-3]), "containers")
	}
	return slices.Equal(names, []string{"spec", "image"})
}

// versionSteps lists the old and new of each version that differs between charts of one name.
func versionSteps(before, after *chart.Chart) (steps [][2]string) {
	old := map[string]*chart.Chart{}
	for _, c := range before.All() {
		old[c.Name()] = c
	}
	for _, is := range after.All() {
		if was := old[is.Name()]; was != nil {
			steps = append(steps, [2]string{was.Version(), is.Version()}, [2]string{was.AppVersion(), is.AppVersion()})
		}
	}
	return slices.DeleteFunc(steps, func(step [2]string) bool { return step[0] == "" || step[0] == step[1] })
}

// isStamp reports whether a change is that of a label or annotation from one version or checksum to another.
func isStamp(f change.Field, steps [][2]string) bool {
	names := f.Path.Names()
	was, _ := f.Old.(string)
	is, _ := f.New.(string)
	if f.Op != change.Replace || len(names) < 3 || was == "" || is == "" {
		return false
	}
	holder, key := names[len(names)-2], names[len(names)-1]
	if holder != "labels" && holder != "annotations" {
		return false
	}
	if key == "helm.sh/chart" || key == "app.kubernetes.io/version" {
		return true
	}
	if isChecksum(was) && isChecksum(is) {
		return true
	}
	// A label cannot hold the + of a version.
	asLabel := strings.NewReplacer("+", "_").Replace
	return slices.ContainsFunc(steps, func(step [2]string) bool {
		return strings.ReplaceAll(asLabel(was), asLabel(step[0]), asLabel(step[1])) == asLabel(is)
	})
}

func isChecksum(text string) bool {
	const shortest = 32
	return len(text) >= shortest && strings.Trim(text, "0123456789abcdef") == ""
}

// foldStamps makes one finding of the stamps of all cases.
func foldStamps(results []result, pairs []pair) []finding.Finding {
	f := finding.Finding{Severity: finding.Error, Check: finding.StampsChanged}
	all := stamps{map[string]bool{}, map[finding.Object]bool{}}
	for i, r := range results {
		if len(r.stamps.objects) > 0 {
			f.Cases = append(f.Cases, pairs[i].new.Name)
			maps.Copy(all.keys, r.stamps.keys)
			maps.Copy(all.objects, r.stamps.objects)
		}
	}
	if f.Cases == nil {
		return nil
	}
	objects := fmt.Sprint(len(all.objects), " objects")
	if len(all.objects) == 1 {
		objects = "1 object"
	}
	f.Message = "version labels or checksums change in " + objects + ": " + firstFew(slices.Sorted(maps.Keys(all.keys)), ", ")
	return []finding.Finding{f}
}
