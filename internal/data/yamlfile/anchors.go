package yamlfile

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// Shares reports whether the key at path holds an anchor, lies within one or comes with one.
// Its value may then be in use at another place of the file.
func (f *File) Shares(path []string) bool {
	node := f.Root
	for _, key := range path {
		entry, found := f.entry(node, key)
		if !found {
			break
		}
		if node.Kind == yaml.AliasNode || node.Anchor != "" || node.Kind != yaml.DocumentNode && !slices.Contains(node.Content, entry.Value) {
			return true
		}
		node = entry.Value
	}
	return node != nil && holdsAnchor(node)
}

func holdsAnchor(node *yaml.Node) bool {
	return node.Anchor != "" || slices.ContainsFunc(node.Content, holdsAnchor)
}
