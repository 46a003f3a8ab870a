package gotest

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/chartest/chartest/internal/chart/layout"
)

// A Definition is a case that is written in Go.
type Definition struct {
	Name string
	// File and Line are where the case is declared.
	File string
	Line int

	parts Parts
}

// Parts are what a case is made of.
type Parts struct {
	// Files are values files, from the working directory.
	Files            []string
	Values, Settings map[string]any
	// Err is a fault in the declaration, which has no way to return one.
	Err error
}

// Define returns a Definition without a place.
func Define(name string, parts Parts) Definition { return Definition{Name: name, parts: parts} }

// Suite returns the cases that the package under test has for a tests folder.
func Suite(definitions []Definition, tests string) (*layout.GoSuite, error) {
	suite := &layout.GoSuite{Dir: "."}
	for _, d := range definitions {
		if d.parts.Values == nil {
			return nil, fmt.Errorf("the case %q was not made by cases.Define or specs.Case", d.Name)
		}
		c := layout.GoCase{Name: d.Name, File: d.File, Line: d.Line, Values: d.parts.Values}
		if !filepath.IsAbs(c.File) {
			// Under -trimpath the name starts with the module's. A test runs in its package's folder.
			c.File = filepath.Base(c.File)
		}
		var files []any
		err := d.parts.Err
		for _, file := range d.parts.Files {
			path, pathErr := layout.PathFrom(tests, file)
			files, err = append(files, path), errors.Join(err, pathErr)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: case %s: %w", c.File, c.Line, c.Name, err)
		}
		if c.Settings = maps.Clone(d.parts.Settings); files != nil {
			c.Settings["values"] = files
		}
		suite.Cases = append(suite.Cases, c)
	}
	return suite, nil
}
