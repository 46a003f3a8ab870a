package valuesdoc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data/yamlfile"
)

// exampleEnd returns the end of the commented-out YAML that begins at start, or start if none does.
func (g *gap) exampleEnd(start int) int {
	first := g.lines[start]
	if first.taken || !looksLikeYAML(first.text) {
		return start
	}
	end := start + 1
	for i := end; i < len(g.lines) && !g.lines[i].blank; i++ {
		switch l := g.lines[i]; {
		case l.taken || startsDoc(l.text) && l.column() <= first.column():
			return end
		case l.isRemark(first):
		case l.column() > first.column():
			end = i + 1
		case l.column() == first.column() && looksLikeYAML(l.text) && (l.text[0] == '-' || first.text[0] != '-'):
			end = i + 1
		default:
			return end
		}
	}
	return end
}

// isFragment reports whether lines are the inside of a larger example, under a key that could not be read.
func (g *gap) isFragment(start, end int) bool {
	if start == 0 || end == len(g.lines) {
		return false
	}
	above, below := g.lines[start-1], g.lines[end]
	isKey := strings.HasSuffix(above.text, ":") && !strings.Contains(above.text, " ") && above.text[0] >= 'a'
	return isKey && above.column() < g.lines[start].column() && below.column() == above.column() && looksLikeYAML(below.text)
}

// isRemark reports whether l would still be a comment if the example that begins at first were uncommented.
func (l line) isRemark(first line) bool {
	return l.text == "" || l.text[0] == '#' || l.hashes != first.hashes || l.hash > first.hash && !looksLikeYAML(l.text)
}

// An example is commented-out YAML in a gap.
type example struct {
	*gap
	start, end int
	indent     int
	// follows means that it continues the entry above; leads, that it is in the comment of the key below.
	follows, leads bool
}

// exampleKey holds an example while it is parsed, since it may be a list.
const exampleKey = "example"

func (p *parser) readExample(g *gap, start, end int) {
	if g.isFragment(start, end) {
		g.take(start, end)
		return
	}
	first := g.lines[start]
	x := example{gap: g, start: start, end: end, indent: first.indent(), leads: g.next != nil && start >= g.lastBlock()}
	x.follows = g.prev != nil && !slices.ContainsFunc(g.lines[:start], func(l line) bool {
		return startsDoc(l.text) && l.hash <= g.prev.column || l.blank && first.hash <= g.prev.column
	})

	text := exampleKey + ":\n"
	for _, l := range g.lines[start:end] {
		if !l.isRemark(first) {
			text += strings.Repeat(" ", 1+l.column()-first.column()) + l.text
		}
		text += "\n"
	}
	placed := false
	if file, err := yamlfile.Parse("", []byte(text)); err == nil {
		switch data := file.Data[exampleKey].(type) {
		case []any:
			placed = x.placeList(data)
		case map[string]any:
			written, _ := yamlfile.Find(file.Root, []string{exampleKey})
			for _, e := range yamlfile.Entries(written.Value) {
				placed = p.placeKey(x, e.Name, data[e.Name], first.number+e.Line-2) || placed
			}
		}
	}
	// A key that templates read is declared by its line, whatever follows it.
	if parts := keyLine().FindStringSubmatch(first.text); !placed && parts != nil && p.isRead(p.mapAt(x, parts[1]).path(parts[1])) {
		placed = p.placeKey(x, parts[1], nil, first.number)
	}
	// What has several levels is code, whether or not it parses.
	if placed || slices.ContainsFunc(g.lines[start:end], func(l line) bool { return l.column() > first.column() && looksLikeYAML(l.text) }) {
		g.take(start, end)
		if start > 0 {
			g.lines[start-1].text = withoutLeadIn(g.lines[start-1].text)
		}
	}
}

func (x example) placeList(items []any) bool {
	var owner *entry
	switch {
	case x.follows && x.prev.isEmpty && (!x.leads || !x.next.isList || x.prev.isList || x.indent > x.prev.column):
		owner = x.prev
	case x.leads && x.next.isList:
		owner = x.next
	case x.follows:
		for owner = x.prev; owner != nil && (!owner.isList || owner.column > x.indent); {
			owner = owner.parent
		}
	}
	if owner != nil {
		owner.key.Examples = append(owner.key.Examples, items)
	}
	return owner != nil
}

// placeKey gives one top-level key of an example to the key that it most likely speaks of.
func (p *parser) placeKey(x example, name string, value any, line int) bool {
	beside := p.mapAt(x, name)
	sibling := beside.key.Key(name) != nil || p.isRead(beside.path(name))
	inside := func(e *entry) *Key {
		e.key.Examples = append(e.key.Examples, map[string]any{name: value})
		return e.key.addCommented(name, line)
	}
	takesKeys := x.follows && x.prev.isEmpty
	// A single space more is often only a matter of style.
	isUnder := takesKeys && (x.indent > x.prev.column+1 || x.indent > x.prev.column && !sibling)
	var key *Key
	switch named := x.namesake(name); {
	case takesKeys && p.isRead(x.prev.path(name)):
		key = inside(x.prev)
	case named != nil && (!isUnder || named == x.prev):
		key = named.key
	case isUnder || takesKeys && !x.prev.isList && !sibling:
		key = inside(x.prev)
	case sibling:
		key = x.commentedKey(beside, name, line)
	case x.leads && x.follows && x.keyAbove(name) != nil:
		key = x.keyAbove(name)
	case x.leads && x.next.isEmpty && x.next.isMap:
		key = inside(x.next)
	case !x.leads && (x.prev == nil || !x.prev.isEmpty) && x.lines[x.start].hash == beside.innerColumn && x.indent == beside.innerColumn:
		key = x.commentedKey(beside, name, line)
	default:
		return false
	}
	if text, _ := value.(string); value != nil && !strings.HasPrefix(text, "<") {
		key.Examples = append(key.Examples, value)
	}
	return true
}

// namesake returns the key of that name right below the example, or right above or around it.
func (x example) namesake(name string) *entry {
	if x.leads && x.next.key.Name == name {
		return x.next
	}
	for e := x.prev; e != nil && e.parent != nil; e = e.parent {
		if e.key.Name == name && (e == x.prev || e.column >= x.indent) {
			return e
		}
	}
	return nil
}

// keyAbove returns the key of that name in a map that ends right above the example, or nil.
func (x example) keyAbove(name string) *Key {
	for e := x.prev.parent; e != nil && e.column >= x.indent; e = e.parent {
		if key := e.key.Key(name); key != nil {
			return key
		}
	}
	return nil
}

// mapAt returns the map whose keys are indented like the example, or nearly so if only that one is read for this name.
func (p *parser) mapAt(x example, name string) *entry {
	var aligned, near *entry
	for e := x.prev; e != nil; e = e.parent {
		if !e.isMap || e.isEmpty {
			continue
		}
		if aligned == nil && e.innerColumn <= x.indent {
			aligned = e
		}
		if near == nil && max(e.innerColumn-x.indent, x.indent-e.innerColumn) <= 2 && e.key.isLacking(name) && p.isRead(e.path(name)) {
			near = e
		}
	}
	if aligned = cmp.Or(aligned, p.top); near != nil && !p.isRead(aligned.path(name)) {
		return near
	}
	return aligned
}

// isLacking reports whether k has no key of that name outside comments.
func (k *Key) isLacking(name string) bool {
	key := k.Key(name)
	return key == nil || key.Commented
}

// commentedKey returns a key of a map. One that is new takes the text above the
// example, unless the key below would be left with none.
func (x example) commentedKey(of *entry, name string, line int) *Key {
	key := of.key.addCommented(name, line)
	if key.Commented && len(key.Doc) == 0 && (!x.leads || x.end < len(x.lines)) {
		start := x.start
		for start > 0 && !x.lines[start-1].blank && !x.lines[start-1].taken {
			start--
		}
		key.describe(x.take(start, x.start))
	}
	return key
}
