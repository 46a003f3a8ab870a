package yamlfile

import (
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/chartest/chartest/internal/data"
)

// A Duplicate is a key that a map holds twice.
type Duplicate struct {
	// Path leads to the key.
	Path      data.Path
	Key       string
	Line      int
	FirstLine int
	// Harmless is set when the later value holds all that the earlier one did.
	Harmless bool
}

// Duplicates lists the repeated keys under node. A key that overrides a merged one (<<) is not repeated.
func Duplicates(node *yaml.Node) []Duplicate { return duplicates(node, nil, nil) }

func duplicates(node *yaml.Node, path data.Path, found []Duplicate) []Duplicate {
	switch node.Kind {
	case yaml.DocumentNode:
		for _, child := range node.Content {
			found = duplicates(child, path, found)
		}
	case yaml.SequenceNode:
		for i, child := range node.Content {
			if len(child.Content) > 0 {
				found = duplicates(child, append(path, data.Step{Kind: data.Item, Name: strconv.Itoa(i)}), found)
			}
		}
	case yaml.MappingNode:
		earlier := make(map[string]int, len(node.Content)/2)
		for i := 0; i+1 < len(node.Content); i += 2 {
			key := node.Content[i]
			below := append(path, data.Step{Name: key.Value})
			if j, seen := earlier[key.Value]; seen {
				found = append(found, Duplicate{slices.Clone(below), key.Value, key.Line,
					node.Content[j].Line, covers(node.Content[i+1], node.Content[j+1])})
			} else if key.Kind == yaml.ScalarNode && !isMerge(key) {
				earlier[key.Value] = i
			}
			found = duplicates(node.Content[i+1], below, found)
		}
	}
	return found
}

// covers reports whether nothing is lost when later replaces earlier.
func covers(later, earlier *yaml.Node) bool {
	switch {
	case earlier.Tag == "!!null":
		return true
	case later.Kind != earlier.Kind:
		return false
	case earlier.Kind == yaml.SequenceNode:
		return len(earlier.Content) == 0 || slices.EqualFunc(later.Content, earlier.Content, covers)
	case earlier.Kind == yaml.MappingNode:
		values := map[string]*yaml.Node{}
		for i := 0; i+1 < len(later.Content); i += 2 {
			values[later.Content[i].Value] = later.Content[i+1]
		}
		for i := 0; i+1 < len(earlier.Content); i += 2 {
			if value := values[earlier.Content[i].Value]; value == nil || !covers(value, earlier.Content[i+1]) {
				return false
			}
		}
	}
	return later.Value == earlier.Value
}

func isMerge(key *yaml.Node) bool { return key.Tag == "!!merge" }

// An Entry is one key of a map or one item of a list.
type Entry struct {
	// Name is the key as Helm reads it, or the index in decimal.
	Name  string
	Line  int
	Value *yaml.Node
}

// Entries lists what a map or list holds, through aliases and merge keys. Of two entries with one name the later wins.
func Entries(node *yaml.Node) []Entry { return entries(node, 0) }

// maxMergeDepth stops an anchor that merges itself.
const maxMergeDepth = 16

func entries(node *yaml.Node, depth int) []Entry {
	if node == nil || depth > maxMergeDepth {
		return nil
	}
	var found []Entry
	switch node.Kind {
	case yaml.DocumentNode:
		if len(node.Content) > 0 {
			return entries(node.Content[0], depth)
		}
	case yaml.AliasNode:
		return entries(node.Alias, depth+1)
	case yaml.SequenceNode:
		for i, item := range node.Content {
			found = append(found, Entry{strconv.Itoa(i), item.Line, item})
		}
	case yaml.MappingNode:
		for i := 0; i+1 < len(node.Content); i += 2 {
			key, value := node.Content[i], node.Content[i+1]
			switch {
			case !isMerge(key):
				found = append(found, Entry{keyName(key), key.Line, value})
			case value.Kind == yaml.SequenceNode:
				for j := len(value.Content) - 1; j >= 0; j-- {
					found = append(found, entries(value.Content[j], depth+1)...)
				}
			default:
				found = append(found, entries(value, depth+1)...)
			}
		}
	}
	return found
}

// keyName returns a key as Helm reads it: in YAML 1.1 a bare on, yes or y is true.
func keyName(key *yaml.Node) string {
	if key.Style == 0 {
		switch key.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "True", "TRUE":
			return "true"
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "False", "FALSE":
			return "false"
		}
	}
	return key.Value
}

// Find follows path, in which list indexes are decimal. It returns the last entry reached and how many steps led there.
func Find(node *yaml.Node, path []string) (last Entry, steps int) {
	return follow(node, path, func(node *yaml.Node, name string) (Entry, bool) {
		for _, entry := range slices.Backward(Entries(node)) {
			if entry.Name == name {
				return entry, true
			}
		}
		return Entry{}, false
	})
}

func follow(node *yaml.Node, path []string, lookUp func(*yaml.Node, string) (Entry, bool)) (last Entry, steps int) {
	for _, name := range path {
		next, found := lookUp(node, name)
		if !found {
			break
		}
		last, node = next, next.Value
		steps++
	}
	return last, steps
}
