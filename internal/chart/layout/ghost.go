package layout

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding/suggest"
)

// refuseGhosts fails for an entry under cases that was meant for a case file and misses its name. It would be a case
// with the default values, while the file ran without the entry's settings. An entry with values is a case of its own.
func (t *Tests) refuseGhosts(files map[string]string) error {
	const remedy = "If this is a case of its own, give it `set: {}`."
	withoutEntry := maps.Clone(files)
	withoutEntry[Default] = ""
	for key := range t.own.Cases {
		delete(withoutEntry, norm.NFC.String(key))
	}
	for _, key := range slices.Sorted(maps.Keys(t.own.Cases)) {
		name, own, at := norm.NFC.String(key), t.own.Cases[key], t.own.at("cases", key)
		if files[name] != "" || name == Default {
			continue
		}
		if stem, hasExtension := yamlfile.Stem(name); hasExtension && files[stem] != "" {
			return at.Errorf("a case is named without its file's extension; did you mean %q?", stem)
		}
		if own != nil && (own.Values != nil || own.Set != nil) {
			continue
		}
		if meant := nearlyNamed(name, slices.Collect(maps.Keys(withoutEntry))); meant != "" {
			return at.Errorf("no case file has this name; did you mean %q? %s", meant, remedy)
		}
		if strings.HasPrefix(name, ciPrefix) && t.ciDir() == "" {
			return at.Errorf("no case file has this name: %s. %s", NotOwnTests(t.Dir), remedy)
		}
	}
	return nil
}

// nearlyNamed returns the case that name is a slip for, or "".
func nearlyNamed(name string, cases []string) string {
	if stem, hasExtension := yamlfile.Stem(name); hasExtension {
		name = stem
	}
	// The case of ci/NAME-values.yaml is ci-NAME.
	short := strings.TrimSuffix(name, "-values")
	for _, spelling := range []string{name, short, ciPrefix + short, name + "-values"} {
		if slices.Contains(cases, spelling) {
			return spelling
		}
	}
	// Names that differ only in their numbers are a series.
	letters := func(text string) string { return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "") }
	return suggest.Nearest(name, slices.DeleteFunc(cases, func(other string) bool { return letters(other) == letters(name) }))
}
