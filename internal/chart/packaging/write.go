package packaging

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/chartest/chartest/internal/chart/helmignore"
	"github.com/chartest/chartest/internal/textfile"
)

// helmLimit is the size of the largest file that Helm loads into a chart, from 3.17.3 on.
const helmLimit = 5 << 20

// Write is how every file of a user is written: as textfile.Write does, with the temporary file where Helm does not
// package it. It refuses whatever Fits does.
func Write(path string, data []byte) error {
	if err := Fits(path, data); err != nil {
		return err
	}
	// Helm loads no dot file from templates/, so what a kill leaves there is never packaged.
	// Where that folder is missing or on another disk, the next Hide sweeps it away.
	tempDir := ""
	if charts := loaders(path); len(charts) > 0 {
		tempDir = filepath.Join(charts[len(charts)-1].Chart, "templates")
	}
	return textfile.Write(path, data, tempDir)
}

// Rewrite is Write for text with LF line endings. A file that is there keeps its own.
func Rewrite(path string, text []byte) error {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return Write(path, textfile.SavedLike(old, text))
}

// Fits returns an error if data at path would be too large for a chart that loads the file.
func Fits(path string, data []byte) error {
	if len(data) > helmLimit && len(loaders(path)) > 0 {
		return fmt.Errorf("write %s: it would have %d bytes, and Helm cannot load a chart with a file of more than %d",
			path, len(data), helmLimit)
	}
	return nil
}

// loaders returns the charts that load a file, the nearest first, and then those that load what it links to.
func loaders(path string) []helmignore.Place {
	places := helmignore.Places(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		places = append(places, helmignore.Places(target)...)
	}
	isHidden := func(p helmignore.Place) bool { return helmignore.Read(p.Chart).Hides(p.Name) }
	return slices.DeleteFunc(places, isHidden)
}
