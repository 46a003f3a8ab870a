package chart

import (
	"fmt"
	"os"
)

// Packaged returns the chart as those who install it get it: packaged as by `helm package`, and loaded again.
// It keeps its Path and Dir, so that its tests are still found.
func (c *Chart) Packaged() (*Chart, error) {
	dir, err := os.MkdirTemp("", "chartest-package-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path, err := c.Save(dir)
	if err != nil {
		return nil, err
	}
	archive, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	packaged, err := LoadArchive(c.Path, archive)
	if err != nil {
		return nil, fmt.Errorf("the packaged chart does not load: %w", err)
	}
	packaged.Inherit(c)
	return packaged, nil
}
