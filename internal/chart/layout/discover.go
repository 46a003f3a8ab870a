package layout

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding/suggest"
)

// A match is a file that fits the pattern of a Discovery.
type match struct {
	// name is absolute or starts from the tests folder, and path is where to read it.
	name, path string
	readings   []reading
}

// addDiscovered puts the cases of Discover among the files, and returns their settings by name.
func (t *Tests) addDiscovered(files map[string]string) (map[string]Block, error) {
	blocks := map[string]Block{}
	for i, rule := range t.own.Discover {
		at := t.own.at("discover", i)
		if err := checkWords(rule, at); err != nil {
			return nil, err
		}
		matches, err := t.discover(rule, at)
		if err != nil {
			return nil, err
		}
		for _, m := range matches {
			r := m.readings[0]
			stem, _ := yamlfile.Stem(m.name)
			name := norm.NFC.String(cmp.Or(r.fill(rule.Name), strings.Join(r.parts, "-"), stem))
			if name == Default {
				return nil, at.Below("name").Errorf(
					"%s would be the case %s, which always exists; give it another name", m.path, name)
			}
			if other, taken := files[name]; taken {
				return nil, at.Below("name").Errorf("%s and %s both give the case %q", other, m.path, name)
			}
			files[name] = m.path
			if blocks[name], err = filledBlock(r, at); err != nil {
				return nil, err
			}
		}
	}
	return blocks, nil
}

// checkWords fails for a <word> that the pattern lacks, in the settings where such text can be nothing else.
func checkWords(rule Discovery, at Place) error {
	known := word.FindAllString(rule.Files, -1)
	for _, key := range []string{"name", "values", "release", "labels", "crds", "appVersion", "apiVersions", "templates"} {
		for path, value := range data.Leaves(at.Below(key).value()) {
			text, _ := value.(string)
			for _, mark := range word.FindAllString(text, -1) {
				if !slices.Contains(known, mark) {
					place := Place{at.document, slices.Concat(at.Below(key).keys, path.Names())}
					return place.Errorf("`files` has no %s%s", mark, suggest.DidYouMean(mark, known))
				}
			}
		}
	}
	return nil
}

// discover returns the files that are cases, each with the reading that counts first. Finding none is an error.
func (t *Tests) discover(rule Discovery, at Place) ([]match, error) {
	if strings.Contains(rule.Files, "**") {
		return nil, at.Below("files").Errorf("** is not supported; write one entry for each depth")
	}
	p := parsePattern(at.fromTests(rule.Files))
	t.patterns = append(t.patterns, p)
	base, found, err := t.search(p)
	if err != nil {
		return nil, at.Below("files").Errorf("%v", err)
	}
	if len(found) == 0 {
		return nil, at.Below("files").Errorf("no file matches %s", filepath.Join(base, filepath.Join(p.steps...)))
	}

	var layers []string
	for _, block := range t.suite {
		layers = append(layers, layersOf(block.Shared, block.At, reading{})...)
	}
	paths := make([]string, len(found))
	for i, m := range found {
		// In orders-eu-prod.yaml, only the files that the words select tell where <service> ends.
		isWhole := func(r reading) bool { return !slices.ContainsFunc(layersOf(rule.Shared, at, r), t.lacks) }
		if len(m.readings) > 1 {
			found[i].readings = m.readings[max(slices.IndexFunc(m.readings, isWhole), 0):]
		}
		layers = append(layers, layersOf(rule.Shared, at, found[i].readings[0])...)
		paths[i] = m.path
	}
	var ignored map[string]bool
	if t.revision == nil {
		ignored, _ = t.ignoredAmong(paths) // A file in doubt is a case, which is then Unsure.
	}
	found = slices.DeleteFunc(found, func(m match) bool { return ignored[m.path] || slices.Contains(layers, m.name) })
	if len(found) == 0 {
		return nil, at.Below("files").Errorf(
			"each file that matches is named under `values` or ignored by git, so none is a case")
	}
	return found, nil
}

// layersOf returns the values files that settings name.
func layersOf(settings Shared, at Place, r reading) []string {
	names := slices.Concat(settings.Values, cmp.Or(settings.Matrix, &Matrix{}).Values)
	for i, name := range names {
		names[i] = at.fromTests(r.fill(name))
	}
	return names
}

func (t *Tests) lacks(name string) bool {
	entries, _ := t.list(filepath.Dir(name)) // Reading the file reports a folder that cannot be read.
	return !slices.Contains(entries, filepath.Base(name))
}

// search returns the folder that a pattern starts in, and the values files that fit it, by name.
func (t *Tests) search(p pattern) (base string, files []match, err error) {
	if base = p.base; !filepath.IsAbs(base) {
		base = filepath.Join(t.Dir, base)
	}
	t.Consulted = append(t.Consulted, base)
	found := []match{{name: p.base, readings: []reading{{}}}}
	for step := range p.steps {
		var deeper []match
		for _, folder := range found {
			entries, err := t.list(folder.name)
			if err != nil {
				return base, nil, err
			}
			for _, entry := range entries {
				if readings := p.fit(step, entry, folder.readings); len(readings) > 0 {
					deeper = append(deeper, match{name: filepath.Join(folder.name, entry), readings: readings})
					t.noteLink(filepath.Join(folder.name, entry))
				}
			}
		}
		found = deeper
	}
	// A pattern that spells an extension out may have any.
	extension := filepath.Ext(p.steps[len(p.steps)-1])
	takesAny := extension != "" && !wildcard.MatchString(extension)
	for _, m := range found {
		if _, isValues := yamlfile.Stem(m.name); !isValues && !takesAny {
			continue
		}
		if m.path, err = t.path(m.name); err != nil {
			return base, nil, err
		}
		if info, err := os.Stat(m.path); err == nil && info.IsDir() {
			continue
		}
		if m.path != t.Settings {
			files = append(files, m)
		}
	}
	return base, files, nil
}

func (t *Tests) noteLink(name string) {
	if !t.onlyInputs {
		return
	}
	path, _ := t.path(name) // Only a revision can fail.
	if _, err := os.Readlink(path); err == nil {
		t.links = append(t.links, path)
	}
}

// filledBlock returns the settings of a Discovery for one file. They are held to the schema of any case.
func filledBlock(r reading, at Place) (Block, error) {
	fields, _ := r.fillAll(at.value()).(map[string]any)
	maps.DeleteFunc(fields, func(key string, _ any) bool { return key == "files" || key == "name" })
	schema, err := compiledSchema()
	if err != nil {
		return Block{}, err
	}
	within := []string{"cases", "case"}
	if violations := schema.Check(map[string]any{within[0]: map[string]any{within[1]: fields}}); len(violations) > 0 {
		place := Place{at.document, slices.Concat(at.keys, violations[0].Path[len(within):])}
		return Block{}, place.Errorf("%s", violations[0].Message)
	}
	var settings CaseSettings
	if err := convert(fields, &settings); err != nil {
		return Block{}, at.Errorf("%v", err)
	}
	return newBlock(settings, at), nil
}
