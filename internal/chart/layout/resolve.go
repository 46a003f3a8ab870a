package layout

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/textfile"
)

// A Case is one set of values with the settings that are in force for it.
type Case struct {
	Name string
	// File and Line are where the case is written: in Go, else its values file, else its entry in the settings.
	// Both may be empty.
	File        string
	Line        int
	Description string
	// Error is the text of the finding that the case expects, if it expects one.
	Error  string
	Values valueset.Set
	// Ignored names the sources of Values that git ignores.
	Ignored []string
	// Unsure is set if git may ignore one of them, and could not be asked.
	Unsure error
	// Settings has no Values, Set or Matrix, which have been spent, and no nil pointer besides. Its CRDs are paths.
	Settings Shared
	// Generated is set for a case of Options.Go.
	Generated *Generated

	tests *Tests
	entry entry
}

// Blocks returns what the case's settings are made of, lowest first.
func (c *Case) Blocks() []Block { return slices.Concat(c.tests.suite, c.entry.own) }

// Places returns where the setting under a key is written, lowest first.
func (c *Case) Places(key string) []Place { return placesOf(c.Blocks(), key) }

// At returns the topmost of Places, or the zero Place.
func (c *Case) At(key string) Place {
	if places := c.Places(key); len(places) > 0 {
		return places[len(places)-1]
	}
	return Place{}
}

func (t *Tests) resolve(e entry, v variant) (*Case, error) {
	c := &Case{Name: e.name, File: e.file, tests: t, entry: e}
	if v.labels != nil {
		c.Name += "@" + strings.Join(v.labels, ",")
	}
	for _, block := range e.own {
		c.Error, c.Description = cmp.Or(block.Error, c.Error), cmp.Or(block.Description, c.Description)
		if e.file == "" {
			c.File, c.Line = block.At.Position()
		}
	}
	if c.Generated = t.generated[e.name]; c.Generated != nil {
		c.File, c.Line = c.Generated.from.File, c.Generated.from.Line
	}
	var err error
	if c.Settings, err = t.settingsOf(e); err != nil {
		return nil, err
	}
	c.Settings.Engine = cmp.Or(v.engine, c.Settings.Engine)
	c.Settings.KubeVersion = cmp.Or(v.kubeVersion, c.Settings.KubeVersion)
	c.Settings.CRDs = slices.Clone(c.Settings.CRDs)
	for i, name := range c.Settings.CRDs {
		if c.Settings.CRDs[i], err = t.path(c.At("crds").fromTests(name)); err != nil {
			return nil, err
		}
		t.use(c.Settings.CRDs[i])
	}
	values, err := t.values(e, v)
	c.Values = chart.Engine(c.Settings.Engine).Reads(values)
	return c, err
}

// values lays, from the bottom: the files and set of each shared file and of the suite; the case's files, its own
// file and its set; the matrix.
func (t *Tests) values(e entry, v variant) (values valueset.Set, err error) {
	for _, block := range t.suite {
		if values, err = t.withFiles(values, block); err != nil {
			return values, err
		}
		values = values.With(inline(block.Set, block.At.Below("set")))
	}
	for _, block := range e.own {
		if values, err = t.withFiles(values, block); err != nil {
			return values, err
		}
	}
	if g := t.generated[e.name]; g != nil {
		values = values.With(valueset.From(valueset.Source{
			Name: g.from.File, Line: g.from.Line, Outside: true, File: g.values, Data: g.values.Data,
		}))
	} else if e.file != "" {
		file, err := t.read(e.file)
		if err != nil {
			return values, err
		}
		values = values.With(file)
	}
	for _, block := range e.own {
		values = values.With(inline(block.Set, block.At.Below("set")))
	}
	return values.With(v.values), nil
}

func (t *Tests) withFiles(values valueset.Set, block Block) (valueset.Set, error) {
	for i, name := range block.Values {
		layer, err := t.valuesFile(name, block.At.Below("values", i))
		if err != nil {
			return values, err
		}
		values = values.With(layer)
	}
	return values, nil
}

func (t *Tests) valuesFile(name string, at Place) (valueset.Set, error) {
	path, err := t.path(at.fromTests(name))
	if err != nil {
		return valueset.Set{}, err
	}
	values, err := t.read(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = at.Errorf("there is no file %s", path)
	}
	return values, err
}

func inline(values map[string]any, at Place) valueset.Set {
	if len(values) == 0 {
		return valueset.Set{}
	}
	d := at.document
	return valueset.From(valueset.Source{
		Name: d.yaml.Name, Line: d.line, Outside: true, File: d.yaml, Under: at.keys, Data: values,
	})
}

// path returns where to read a file or folder, whose name is absolute or starts from the tests folder.
func (t *Tests) path(name string) (string, error) {
	switch {
	case t.revision != nil:
		return t.revision.Fetch(name)
	case filepath.IsAbs(name):
		return name, nil
	}
	return filepath.Join(t.Dir, name), nil
}

// list returns the entries of such a folder. It has none if it is missing, or a file.
func (t *Tests) list(name string) ([]string, error) {
	if t.revision != nil {
		return t.revision.List(name)
	}
	path, _ := t.path(name) // Only a revision can fail.
	return textfile.List(path)
}

func (t *Tests) use(path string) {
	if !slices.Contains(t.Inputs, path) {
		t.Inputs = append(t.Inputs, path)
	}
}

func (t *Tests) read(path string) (valueset.Set, error) {
	if t.files[path] == nil {
		t.use(path)
		file, err := yamlfile.Read(path)
		if err != nil {
			return valueset.Set{}, err
		}
		t.files[path] = file
	}
	return valueset.FromFile(t.files[path]), nil
}
