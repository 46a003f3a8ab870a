package fault

import (
	"strconv"
	"strings"
	"unicode"
)

// Path leads from the top of an object, which is the nil Path, to one of its values. It is spelt out only when a fault
// needs it, so that walking a sound object is cheap.
type Path struct {
	parent *Path
	key    string
	// index is that of a list item, or else byKey or verbatim.
	index int
}

const (
	byKey    = -1
	verbatim = -2
)

// Spelt returns a path that a Kubernetes library has already spelt out.
func Spelt(text string) *Path {
	return &Path{key: text, index: verbatim}
}

// Key returns the path that leads on through the named keys.
func (p *Path) Key(names ...string) *Path {
	for _, name := range names {
		p = &Path{parent: p, key: name, index: byKey}
	}
	return p
}

// Item returns the path of an item of the list at p.
func (p *Path) Item(index int) *Path {
	return &Path{parent: p, index: index}
}

// String spells the path like spec.ports[0].name or metadata.labels["example.com/tier"].
func (p *Path) String() string {
	switch {
	case p == nil:
		return ""
	case p.index == verbatim:
		return p.key
	case p.index != byKey:
		return p.parent.String() + "[" + strconv.Itoa(p.index) + "]"
	case p.key == "" || strings.ContainsFunc(p.key, needsQuotes):
		return p.parent.String() + "[" + strconv.Quote(p.key) + "]"
	case p.parent == nil:
		return p.key
	}
	return p.parent.String() + "." + p.key
}

func needsQuotes(r rune) bool {
	return strings.ContainsRune(`.[]" `, r) || !unicode.IsPrint(r)
}
