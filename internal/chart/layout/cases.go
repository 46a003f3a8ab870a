package layout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/kube"
)

// An entry is a case as it is written, before a matrix multiplies it. Each source of cases gives entries.
type entry struct {
	name string
	// file is its values file, and key its key under cases in the settings. Either may be empty.
	file, key string
	own       CaseSettings
}

// Base returns what the suite's settings give every case.
func (t *Tests) Base() (*Case, error) { return t.resolve(entry{name: Default}, variant{}) }

// Cases returns default, then the other cases by name. A chart without tests has default, and the cases of ci/.
func (t *Tests) Cases() ([]*Case, error) {
	entries, err := t.entries()
	if err != nil {
		return nil, err
	}
	var cases []*Case
	folded := map[string]string{}
	for _, e := range entries {
		variants, err := t.variants(e)
		if err != nil {
			return nil, err
		}
		for _, v := range variants {
			c, err := t.resolve(e, v)
			if err != nil {
				return nil, err
			}
			if err := claimName(c.Name, folded); err != nil {
				file := cmp.Or(c.File, t.Settings.YAML.Name)
				return nil, &yamlfile.Error{File: file, Line: c.Line, Message: err.Error()}
			}
			cases = append(cases, c)
		}
	}
	return cases, nil
}

// claimName adds a name to those that are taken, which are kept by their lower case.
// It fails for one that could not be a golden's file name.
func claimName(name string, taken map[string]string) error {
	const longest = 200
	isUnsafe := strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl)
	switch other := taken[strings.ToLower(name)]; {
	case name == "" || name[0] == '.' || len(name) > longest || isUnsafe:
		return fmt.Errorf("%q cannot name a case: a name is at most %d bytes, "+
			"has no slash or control character, and does not start with a dot", name, longest)
	case other == name:
		return fmt.Errorf("two cases are named %q; see whether the matrix has an entry twice", name)
	case other != "":
		// On macOS and Windows their goldens would be one file.
		return fmt.Errorf("the cases %q and %q need names that differ in more than case", other, name)
	}
	taken[strings.ToLower(name)] = name
	return nil
}

func (t *Tests) entries() ([]entry, error) {
	files, err := t.caseFiles()
	if err != nil {
		return nil, err
	}
	if err := t.addGoCases(files); err != nil {
		return nil, err
	}
	const noValues = "the case default has no values of its own; " +
		"to lay values under every case, use `values` or `set` at the top of " + SettingsFile
	if file, found := files[Default]; found {
		return nil, fmt.Errorf("%s: %s", file, noValues)
	}
	if err := t.refuseGhosts(files); err != nil {
		return nil, err
	}
	entries := map[string]entry{Default: {name: Default}}
	for name, file := range files {
		entries[name] = entry{name: name, file: file}
		if d := t.goSettings[name]; d != nil {
			entries[name] = entry{name: name, file: file, key: name, own: *d.Cases[name]}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(t.Settings.Cases)) {
		name := norm.NFC.String(key)
		e := entry{name: name, file: files[name], key: key, own: *cmp.Or(t.Settings.Cases[key], &CaseSettings{})}
		if name == Default && len(e.own.Values)+len(e.own.Set) > 0 {
			return nil, t.Errorf(e.at(), "%s", noValues)
		}
		if d := t.goSettings[name]; d != nil {
			return nil, t.Settings.Errorf(e.at(), "the case has settings in Go too (%s:%d); keep them in one place",
				d.YAML.Name, d.line)
		}
		entries[name] = e
	}
	first := entries[Default]
	delete(entries, Default)
	others := slices.SortedFunc(maps.Values(entries), func(a, b entry) int { return cmp.Compare(a.name, b.name) })
	return append([]entry{first}, others...), nil
}

// A variant is one combination of a matrix. The zero variant changes nothing.
type variant struct {
	labels      []string
	kubeVersion string
	values      valueset.Set
}

func (v variant) with(over variant) variant {
	return variant{
		labels:      slices.Concat(v.labels, over.labels),
		kubeVersion: cmp.Or(over.kubeVersion, v.kubeVersion),
		values:      v.values.With(over.values),
	}
}

// variants returns the combinations in which a case runs. Default always runs plainly too, as the base of changes.
func (t *Tests) variants(e entry) ([]variant, error) {
	matrix, at := cmp.Or(e.own.Matrix, t.Settings.Matrix, &Matrix{}), t.inForce(e, "matrix")
	var versions, files, sets []variant
	for i, version := range matrix.KubeVersion {
		if _, err := kube.ParseVersion(version); err != nil {
			return nil, t.Errorf(Below(at, "kubeVersion", i), "%v", err)
		}
		versions = append(versions, variant{labels: []string{version}, kubeVersion: version})
	}
	for i, name := range matrix.Values {
		values, err := t.valuesFile(name, Below(at, "values", i))
		if err != nil {
			return nil, err
		}
		stem, _ := yamlfile.Stem(name)
		files = append(files, variant{labels: []string{stem}, values: values})
	}
	for _, name := range slices.Sorted(maps.Keys(matrix.Set)) {
		sets = append(sets, variant{labels: []string{name}, values: t.inline(matrix.Set[name], Below(at, "set", name))})
	}
	variants := []variant{{}}
	for _, axis := range [][]variant{versions, files, sets} {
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
