package layout

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
)

// A Case is one set of values with the settings that are in force for it.
type Case struct {
	Name string
	// File and Line are where the case is written: in Go, else its values file, else its entry in the settings.
	// Both may be empty.
	File string
	Line int
	// Error is the text of the finding that the case expects, if it expects one.
	Error  string
	Values valueset.Set
	// Settings has no Values, Set or Matrix, which have been spent, and no nil pointer besides. Its CRDs are paths.
	Settings Shared
	// Generated is set for a case of Options.Go.
	Generated *Generated

	tests *Tests
	entry entry
}

// A Block is the settings of the suite or of a case as they are written, and their path in the settings file.
type Block struct {
	Shared
	At []string
}

// Blocks returns what the case's settings are made of, lowest first.
func (c *Case) Blocks() []Block {
	return []Block{{c.tests.Settings.Shared, nil}, {c.entry.own.Shared, c.entry.at()}}
}

// At returns the path in the settings file of the setting that is in force under a key.
func (c *Case) At(key string) []string { return c.tests.inForce(c.entry, key) }

func (t *Tests) inForce(e entry, key string) []string {
	if own, _ := data.Get(t.Holding(e.at()).YAML.Data, e.at(key)...); own != nil {
		return e.at(key)
	}
	return []string{key}
}

func (e entry) at(keys ...string) []string { return append([]string{"cases", e.key}, keys...) }

// Below returns a longer path. A step is a key or an index.
func Below(path []string, steps ...any) []string {
	path = slices.Clone(path)
	for _, step := range steps {
		path = append(path, fmt.Sprint(step))
	}
	return path
}

func (t *Tests) resolve(e entry, v variant) (*Case, error) {
	c := &Case{Name: e.name, File: e.file, Error: e.own.Error, tests: t, entry: e}
	if v.labels != nil {
		c.Name += "@" + strings.Join(v.labels, ",")
	}
	if c.File == "" && e.key != "" {
		c.File = t.Settings.YAML.Name
		c.Line, _ = t.Settings.YAML.Line(e.at())
	}
	if c.Generated = t.generated[e.name]; c.Generated != nil {
		c.File, c.Line = c.Generated.from.File, c.Generated.from.Line
	}
	inherited, err := t.inherited(e)
	if err != nil {
		return nil, err
	}
	c.Settings = overlay(overlay(defaults(), inherited), e.own.Shared)
	c.Settings.KubeVersion = cmp.Or(v.kubeVersion, c.Settings.KubeVersion)
	c.Settings.CRDs = slices.Clone(c.Settings.CRDs)
	for i, name := range c.Settings.CRDs {
		if c.Settings.CRDs[i], err = t.path(name); err != nil {
			return nil, err
		}
	}
	c.Values, err = t.values(e, v)
	return c, err
}

// values lays, from the bottom: the suite's files and set, the case's files, its own file, its set, the matrix.
func (t *Tests) values(e entry, v variant) (valueset.Set, error) {
	values, err := t.valuesFiles(t.Settings.Values, []string{"values"})
	if err != nil {
		return values, err
	}
	own, err := t.valuesFiles(e.own.Values, e.at("values"))
	if err != nil {
		return values, err
	}
	values = values.With(t.inline(t.Settings.Set, []string{"set"})).With(own)
	if g := t.generated[e.name]; g != nil {
		values = values.With(valueset.From(valueset.Source{
			Name: g.from.File, Line: g.from.Line, Outside: true, File: g.values, Data: g.values.Data,
		}))
	} else if e.file != "" {
		t.use(e.file)
		file, err := t.read(e.file)
		if err != nil {
			return values, err
		}
		values = values.With(file)
	}
	return values.With(t.inline(e.own.Set, e.at("set"))).With(v.values), nil
}

func (t *Tests) valuesFiles(names, at []string) (values valueset.Set, err error) {
	for i, name := range names {
		layer, err := t.valuesFile(name, Below(at, i))
		if err != nil {
			return values, err
		}
		values = values.With(layer)
	}
	return values, nil
}

func (t *Tests) valuesFile(name string, at []string) (valueset.Set, error) {
	path, err := t.path(name)
	if err != nil {
		return valueset.Set{}, err
	}
	values, err := t.read(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = t.Errorf(at, "there is no file %s", path)
	}
	return values, err
}

func (t *Tests) inline(values map[string]any, at []string) valueset.Set {
	if len(values) == 0 {
		return valueset.Set{}
	}
	d := t.Holding(at)
	return valueset.From(valueset.Source{
		Name: d.YAML.Name, Line: d.line, Outside: true, File: d.YAML, Under: at, Data: values,
	})
}

// path returns where to read a file or folder that the settings name.
func (t *Tests) path(name string) (path string, err error) {
	switch {
	case t.fetch != nil:
		path, err = t.fetch(name)
	case filepath.IsAbs(name):
		path = name
	default:
		path = filepath.Join(t.Dir, filepath.FromSlash(name))
	}
	t.use(path)
	return path, err
}

func (t *Tests) use(path string) {
	if !slices.Contains(t.Inputs, path) {
		t.Inputs = append(t.Inputs, path)
	}
}

func (t *Tests) read(path string) (valueset.Set, error) {
	if t.files[path] == nil {
		file, err := yamlfile.Read(path)
		if err != nil {
			return valueset.Set{}, err
		}
		t.files[path] = file
	}
	return valueset.FromFile(t.files[path]), nil
}
