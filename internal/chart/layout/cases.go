package layout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/chartest/chartest/internal/data/yamlfile"
)

// An entry is a case as it is written, before a matrix multiplies it. Each source of cases gives entries.
type entry struct {
	name string
	// file is its values file, if it has one.
	file string
	// own holds the settings of its Discovery, and then those that are written for it alone. Either may be missing.
	own []Block
}

// Base returns what the suite's settings give every case.
func (t *Tests) Base() (*Case, error) {
	c, err := t.resolve(entry{name: Default}, variant{})
	if err != nil {
		return nil, err
	}
	t.markIgnored(c)
	return c, nil
}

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
				file := cmp.Or(c.File, t.Settings)
				return nil, &yamlfile.Error{File: file, Line: c.Line, Message: err.Error()}
			}
			cases = append(cases, c)
		}
	}
	if !t.onlyInputs {
		t.markIgnored(cases...)
	}
	return cases, checkAssertLabels(cases)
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
	discovered, err := t.addDiscovered(files)
	if err != nil {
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
		e := entry{name: name, file: file}
		if block, found := discovered[name]; found {
			e.own = []Block{block}
		} else if d := t.goSettings[name]; d != nil {
			e.own = []Block{newBlock(*d.Cases[name], d.at("cases", name))}
		}
		entries[name] = e
	}
	for _, key := range slices.Sorted(maps.Keys(t.own.Cases)) {
		name := norm.NFC.String(key)
		block := newBlock(*cmp.Or(t.own.Cases[key], &CaseSettings{}), t.own.at("cases", key))
		if name == Default && len(block.Values)+len(block.Set) > 0 {
			return nil, block.At.Errorf("%s", noValues)
		}
		if d := t.goSettings[name]; d != nil {
			return nil, block.At.Errorf("the case has settings in Go too (%s:%d); keep them in one place",
				d.yaml.Name, d.line)
		}
		entries[name] = entry{name: name, file: files[name], own: append(entries[name].own, block)}
	}
	first := entries[Default]
	delete(entries, Default)
	others := slices.SortedFunc(maps.Values(entries), func(a, b entry) int { return cmp.Compare(a.name, b.name) })
	return append([]entry{first}, others...), nil
}
