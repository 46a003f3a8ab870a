// Package valuesdoc reads what a values.yaml says besides its values: the order
// of its keys, their comments, and the examples that are commented out.
//
// YAML gives a comment no owner, so the package goes by how charts are written:
// plain comments above a key, helm-docs' "# --", and "## @param".
package valuesdoc

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/textfile"
)

// itemStep is the step of a path that leads to the items of a list.
const itemStep = "[]"

// IgnoreMarker, in a key's comment, sets [Key.Ignored].
const IgnoreMarker = "schemagen:ignore"

// A Key is one key of the file, the file itself, or all the items of one list.
type Key struct {
	Name string
	Line int
	// Doc is the comment as lines of text, without markers and examples.
	Doc []string
	// Type is the type that the comment states, as in "# -- (int)", in lower case.
	Type string
	// Commented marks a key that only a comment has.
	Commented bool
	Ignored   bool
	// Examples are the values that comments give the key, as Helm would read them.
	Examples []any

	Keys  []*Key // in the order of the file
	Items *Key

	// byName indexes Keys, in a Key that Parse has made.
	byName map[string]*Key
}

// Key returns the key of that name beneath k, or nil. k may be nil.
func (k *Key) Key(name string) *Key {
	if k == nil {
		return nil
	}
	if k.byName != nil {
		return k.byName[name]
	}
	if i := slices.IndexFunc(k.Keys, func(key *Key) bool { return key.Name == name }); i >= 0 {
		return k.Keys[i]
	}
	return nil
}

// Item returns the key that stands for all items of a list, or nil. k may be nil.
func (k *Key) Item() *Key {
	if k == nil {
		return nil
	}
	return k.Items
}

func (k *Key) add(name string, line int) *Key {
	key := k.Key(name)
	if key == nil {
		key = &Key{Name: name, Line: line}
		k.insert(len(k.Keys), key)
	}
	return key
}

func (k *Key) insert(at int, key *Key) {
	if k.byName == nil {
		k.byName = map[string]*Key{}
	}
	k.Keys, k.byName[key.Name] = slices.Insert(k.Keys, at, key), key
}

// addCommented adds a key that a comment has, in its place among the others.
func (k *Key) addCommented(name string, line int) *Key {
	key := k.Key(name)
	if key == nil {
		key = &Key{Name: name, Line: line, Commented: true}
		at := len(k.Keys)
		for at > 0 && k.Keys[at-1].Line > line {
			at--
		}
		k.insert(at, key)
	}
	return key
}

// Parse returns the top of a values file, which is empty if the file is not YAML.
//
// Under "labels: {}", the line "# team: a" may be an entry of labels or a key
// beside it. isRead settles that: it says whether templates name a path, in
// which "[]" leads to the items of a list.
func Parse(raw []byte, isRead func(path []string) bool) *Key {
	top := &entry{key: &Key{}, column: -1, isMap: true}
	text := textfile.Text(raw)
	// The YAML parser counts these as line breaks too.
	text = []byte(strings.NewReplacer("\u0085", "\n", "\u2028", "\n", "\u2029", "\n").Replace(string(text)))
	p := &parser{top: top, lines: strings.Split(string(text), "\n"), isRead: isRead, inScalar: map[int]bool{}}
	root, _ := yamlfile.Survey("", text)
	p.survey(top, root, true, 0)
	for _, g := range p.gaps() {
		p.readGap(g)
	}
	for _, e := range p.entries {
		e.readTrailing()
	}
	return top.key
}

// An entry is a key or an item as it is written.
type entry struct {
	key          *Key
	parent       *entry
	line, column int // from 1 and from 0
	// innerColumn is where the keys of a map start.
	innerColumn            int
	isMap, isList, isEmpty bool
	isNull                 bool
	trailing               string // the comment at the end of its line
}

func (e *entry) path(more ...string) []string {
	if e.parent == nil {
		return more
	}
	return e.parent.path(append([]string{e.key.Name}, more...)...)
}

type parser struct {
	top     *entry
	lines   []string
	entries []*entry // in the order of their lines
	// inScalar holds the lines of block scalars, where "#" starts no comment.
	inScalar map[int]bool
	isRead   func(path []string) bool
	surveyed int
}

// maxKeys bounds the work on aliases of aliases.
const maxKeys = 200_000

// survey adds the keys beneath an entry. Those that are not written on lines of
// their own, but come from an alias or stand in braces, get no comments.
func (p *parser) survey(e *entry, node *yaml.Node, written bool, depth int) {
	if node == nil || depth > yamlfile.MaxDepth {
		return
	}
	written = written && node.Kind != yaml.AliasNode && node.Style&yaml.FlowStyle == 0
	names := keyNodes(node)
	for _, found := range yamlfile.Entries(node) {
		if p.surveyed++; p.surveyed > maxKeys {
			return
		}
		child := &entry{parent: e, line: found.Line, column: found.Value.Column - len("- ") - 1}
		name := names[found.Value]
		if e.isList {
			if e.key.Items == nil {
				e.key.Items = &Key{Name: itemStep, Line: found.Line}
			}
			child.key = e.key.Items
		} else {
			child.key = e.key.add(found.Name, found.Line)
		}
		if name != nil {
			child.column, child.trailing = name.Column-1, name.LineComment+found.Value.LineComment
			e.innerColumn = child.column
		}
		child.describe(found.Value)
		own := written && (e.isList || name != nil)
		if own {
			p.entries = append(p.entries, child)
			p.markScalar(child, found.Value)
		}
		p.survey(child, found.Value, own, depth+1)
	}
}

// keyNodes maps the values that a map writes itself, and does not merge in, to their keys.
func keyNodes(node *yaml.Node) map[*yaml.Node]*yaml.Node {
	if node.Kind == yaml.DocumentNode && len(node.Content) > 0 {
		node = node.Content[0]
	}
	keys := map[*yaml.Node]*yaml.Node{}
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		keys[node.Content[i+1]] = node.Content[i]
	}
	return keys
}

func (e *entry) describe(value *yaml.Node) {
	if value.Alias != nil {
		value = value.Alias
	}
	e.isMap, e.isList, e.isNull = value.Kind == yaml.MappingNode, value.Kind == yaml.SequenceNode, value.Tag == "!!null"
	e.isEmpty = e.isNull || (e.isMap || e.isList) && len(value.Content) == 0
	e.innerColumn = e.column + 1
}

func (p *parser) markScalar(e *entry, value *yaml.Node) {
	if value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 || strings.TrimSpace(value.Value) == "" {
		return
	}
	margin := -1
	for n := value.Line + 1; n <= len(p.lines); n++ {
		text := strings.TrimLeft(p.lines[n-1], " ")
		indent := len(p.lines[n-1]) - len(text)
		if text == "" {
			continue
		}
		if margin < 0 {
			margin = max(indent, e.column+1)
		}
		if indent < margin {
			return
		}
		p.inScalar[n] = true
	}
}

func (e *entry) readTrailing() {
	text := strings.TrimSpace(strings.TrimLeft(e.trailing, "#"))
	if strings.Contains(text, IgnoreMarker) {
		e.key.Ignored = true
	} else if len(e.key.Doc) == 0 && text != "" {
		e.key.describe([]string{text})
	}
}
