package gosource

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// Folders returns, sorted, the folders of the source that root and the types within it were read from.
func Folders(root *gotype.Type) []string {
	folders := map[string]bool{}
	add := func(position string) {
		if position != "" {
			folders[filepath.Dir(position)] = true
		}
	}
	for _, t := range root.Reachable() {
		add(t.Pos)
		for _, field := range t.Fields {
			add(field.Pos)
		}
		for _, marker := range t.Markers {
			add(marker.Pos)
		}
	}
	return slices.Sorted(maps.Keys(folders))
}
