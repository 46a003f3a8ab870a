package layout

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
)

// A Place is where a setting is written.
type Place struct {
	document *document
	keys     []string
}

// Below returns a place within this one. A step is a key or an index.
func (p Place) Below(steps ...any) Place {
	p.keys = slices.Clone(p.keys)
	for _, step := range steps {
		p.keys = append(p.keys, fmt.Sprint(step))
	}
	return p
}

// Position returns the file and the line. Both are zero for the zero Place.
func (p Place) Position() (file string, line int) {
	if p.document == nil {
		return "", 0
	}
	if line = p.document.line; line == 0 {
		line, _ = p.document.yaml.Line(p.keys)
	}
	return p.document.yaml.Name, line
}

// String returns the setting's path in its file.
func (p Place) String() string { return data.PathIn(p.document.yaml.Data, p.keys...).String() }

// Equal reports whether two places are one.
func (p Place) Equal(other Place) bool {
	return p.document == other.document && slices.Equal(p.keys, other.keys)
}

// IsShared reports whether the setting is for other charts too.
func (p Place) IsShared() bool { return p.document != nil && p.document.isShared }

// Errorf returns an error at the setting.
func (p Place) Errorf(format string, args ...any) error {
	file, line := p.Position()
	return &yamlfile.Error{File: file, Line: line, Message: p.String() + ": " + fmt.Sprintf(format, args...)}
}

// value returns the setting as YAML gave it, or nil.
func (p Place) value() any {
	value, _ := data.Get(p.document.yaml.Data, p.keys...)
	return value
}

// fromTests returns a path that is written here as the way to it from the tests folder, unless it is absolute.
func (p Place) fromTests(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.document.dir, filepath.FromSlash(name))
}

// A Block is one layer of settings as it is written: a shared file, the suite, a Discovery or a case.
type Block struct {
	CaseSettings
	At Place
}

func newBlock(settings CaseSettings, at Place) Block {
	settings.Assert = slices.Clone(settings.Assert)
	for i := range settings.Assert {
		settings.Assert[i].at = at.Below("assert", i)
	}
	return Block{settings, at}
}

// placesOf returns where the blocks have a key, lowest first.
func placesOf(blocks []Block, key string) []Place {
	var places []Place
	for _, block := range blocks {
		if at := block.At.Below(key); at.value() != nil {
			places = append(places, at)
		}
	}
	return places
}
