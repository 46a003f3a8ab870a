package data

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Path leads from the top of an object, or of a chart's values, to what lies within:
//
//	rules[2].verbs
//	metadata.labels["app.kubernetes.io/name"]
//	spec.containers[name=app].args[value=--verbose]
//	ingress.hosts[].paths
//
// The nil Path is the top. Methods that lengthen a Path leave it as it was.
type Path []Step

// A Step is one move down the data.
type Step struct {
	Kind StepKind
	// Name is a Field's key, an Item's index in decimal, or the text by which ByName or ByValue picks an item.
	Name string
}

// A StepKind says how a Step leads into a value.
type StepKind uint8

// The kinds of step.
const (
	// Field leads to one key of a map.
	Field StepKind = iota
	// Item leads to the item of a list at an index.
	Item
	// ByName leads to the item of a list whose field "name" has the text.
	ByName
	// ByValue leads to the item of a list that is the text.
	ByValue
	// Each leads to every item of a list or every entry of a map.
	Each
	// Keys leads to the keys of a map, or the indexes of a list. Only templates can go there, so ParsePath does not.
	Keys
)

// Index returns the index of an Item, and -1 for any other step.
func (s Step) Index() int {
	index, err := strconv.Atoi(s.Name)
	if err != nil || s.Kind != Item {
		return -1
	}
	return index
}

// PathOf returns the path that leads through the keys of maps.
func PathOf(keys ...string) Path { return Path(nil).Key(keys...) }

// PathIn returns the path that Get follows in root: a key is an Item where root has a list.
func PathIn(root any, keys ...string) Path {
	path := PathOf(keys...)
	for i, key := range keys {
		if ShapeOf(root) == Array {
			path[i].Kind = Item
		}
		root, _ = Get(root, key)
	}
	return path
}

// With returns the path that leads on by the given steps.
func (p Path) With(steps ...Step) Path { return slices.Concat(p, steps) }

// Key returns the path that leads on through the keys of maps.
func (p Path) Key(keys ...string) Path {
	if len(keys) == 0 {
		return p
	}
	longer := append(make(Path, 0, len(p)+len(keys)), p...)
	for _, key := range keys {
		longer = append(longer, Step{Name: key})
	}
	return longer
}

// Item returns the path of an item of the list at p.
func (p Path) Item(index int) Path { return p.With(Step{Kind: Item, Name: strconv.Itoa(index)}) }

// Each returns the path of all that the list or map at p holds.
func (p Path) Each() Path { return p.With(Step{Kind: Each}) }

// Names returns the name of each step. For a path of fields and items, those are the keys that Get takes.
func (p Path) Names() []string {
	names := make([]string, len(p))
	for i, step := range p {
		names[i] = step.Name
	}
	return names
}

// HasPrefix reports whether p is prefix or leads on from it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// String spells the path as ParsePath reads it. Goldens hold this spelling, so it must not change.
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch step.Kind {
		case Field:
			if !bare(step.Name, `.[]" `) {
				b.WriteString("[" + strconv.Quote(step.Name) + "]")
				continue
			}
			if i > 0 {
				b.WriteByte('.')
			}
			b.WriteString(step.Name)
		case Item:
			b.WriteString("[" + step.Name + "]")
		case ByName:
			b.WriteString("[name=" + bracketed(step.Name) + "]")
		case ByValue:
			b.WriteString("[value=" + bracketed(step.Name) + "]")
		case Each:
			b.WriteString("[]")
		case Keys:
			b.WriteString("{}")
		}
	}
	return b.String()
}

func bracketed(text string) string {
	if bare(text, `]"`) {
		return text
	}
	return strconv.Quote(text)
}

// bare reports whether text can be written without quotes.
func bare(text, special string) bool {
	return text != "" && utf8.ValidString(text) && !strings.ContainsAny(text, special) &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// MarshalText makes a Path a string in JSON.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (p *Path) UnmarshalText(text []byte) (err error) {
	*p = nil
	if len(text) > 0 {
		*p, err = ParsePath(string(text))
	}
	return err
}
