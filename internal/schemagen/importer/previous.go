package importer

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/textfile"
)

// maxReferences bounds the references that are followed, since a few can stand for very many.
const maxReferences = 20_000

// An oldSchema is a part of the values.schema.json that a chart had before the import, one of those that all apply to
// a place. The file is not compiled, because that would refuse all of it for one reference to another document.
type oldSchema struct {
	*jsonschema.Node
	// above holds the nodes that lead here.
	above []*jsonschema.Node
	// isCut says that the node's references were not followed, as they lead back or are too many.
	isCut    bool
	followed *int
}

// readPrevious reads from the folder, in case .helmignore hides the file. It returns nil if there is none.
func readPrevious(dir string) ([]oldSchema, error) {
	path := filepath.Join(dir, chartschema.FileName)
	raw, err := textfile.Read(path, textfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	top, err := jsonschema.Parse(path, textfile.Text(raw))
	if err != nil {
		return nil, fmt.Errorf("%w; mend or remove it", err)
	}
	return oldSchema{followed: new(0)}.unfold(top[0].Node), nil
}

// unfold returns a node that o holds, together with those that always apply with it. The node may be nil.
func (o oldSchema) unfold(n *jsonschema.Node) []oldSchema {
	above := append(slices.Clip(o.above), o.Node)
	parts := jsonschema.ViewOf(n).Only(jsonschema.Always)
	if len(parts) > 1 {
		*o.followed++
		if *o.followed > maxReferences || parts.Any(func(n *jsonschema.Node) bool { return slices.Contains(above, n) }) {
			return []oldSchema{{Node: n, above: above, isCut: true, followed: o.followed}}
		}
	}
	var found []oldSchema
	for _, part := range parts {
		unfolded := oldSchema{Node: part.Node, above: above, followed: o.followed}
		found = append(found, unfolded)
		if only := unfolded.onlyBranch(); only != nil {
			found = append(found, unfolded.unfold(only)...)
		}
	}
	return found
}

// onlyBranch returns X for a choice between X and null, or nil. Any optional key may be null anyway.
func (o oldSchema) onlyBranch() *jsonschema.Node {
	branches := slices.DeleteFunc(slices.Concat(o.AnyOf, o.OneOf), func(n *jsonschema.Node) bool {
		return slices.Equal(n.Types, []string{"null"})
	})
	if len(branches) != 1 {
		return nil
	}
	return branches[0]
}

// keys returns the keys that the schema describes or requires.
func (o oldSchema) keys() []string { return slices.Concat(o.Required, o.Keys) }

// key returns what the schema says of one key, by its name or else as any other.
func (o oldSchema) key(name string) []oldSchema {
	if o.Properties[name] == nil {
		return o.members(data.Object)
	}
	return o.unfold(o.Properties[name])
}

// hasKeyPatterns reports whether additionalProperties leaves out the keys that match a pattern.
func (o oldSchema) hasKeyPatterns() bool { return slices.Contains(o.Keywords(), "patternProperties") }

func (o oldSchema) members(of data.Shape) []oldSchema {
	member, isForSome := o.AdditionalProperties, o.hasKeyPatterns()
	if of != data.Object {
		member, isForSome = o.Items, o.Tuple != nil
	}
	if member == nil || member.IsBoolean || member.IsEmpty() || isForSome {
		return nil
	}
	return o.unfold(member)
}

// alternatives returns the branches of anyOf and oneOf.
func (o oldSchema) alternatives() []oldSchema {
	var found []oldSchema
	for _, branch := range slices.Concat(o.AnyOf, o.OneOf) {
		found = append(found, o.unfold(branch)...)
	}
	return found
}

// shapes returns the types that the schema allows, or none if it does not say.
func (o oldSchema) shapes() data.Shape {
	types := o.Types
	if o.isCut {
		types = jsonschema.ViewOf(o.Node).Only(jsonschema.Always).Types()
	}
	s := data.ShapeNamed(types...) &^ data.Null
	if s != 0 {
		return s
	}
	for _, value := range o.Enum {
		s |= shapeOf(value)
	}
	for _, branch := range o.alternatives() {
		s |= branch.shapes()
	}
	return s
}

// constraints returns the keywords that can refuse a value, and a "$ref" that was not followed.
func (o oldSchema) constraints() []string {
	if o.Refuses {
		return []string{"not"}
	}
	keywords := slices.DeleteFunc(o.Keywords(), func(keyword string) bool {
		switch keyword {
		case "allOf", "then", "else":
			return true
		case "$ref", "$dynamicRef", "$recursiveRef":
			return o.Value(keyword) == nil
		case "additionalProperties":
			return o.AdditionalProperties.IsEmpty()
		case "items":
			return o.Tuple == nil && o.Items.IsEmpty()
		case "required":
			return len(o.Required) == 0
		case "uniqueItems":
			return !o.UniqueItems
		case "anyOf", "oneOf":
			// A choice of bare types is no more than "type".
			return o.onlyBranch() != nil || !slices.ContainsFunc(o.alternatives(), func(branch oldSchema) bool {
				return slices.ContainsFunc(branch.constraints(), func(k string) bool { return k != "type" })
			})
		}
		return false
	})
	if o.isCut {
		return append(keywords, "$ref")
	}
	return keywords
}
