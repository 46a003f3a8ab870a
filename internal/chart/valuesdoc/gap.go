package valuesdoc

import (
	"slices"
	"strings"
)

// A line is a comment or a blank line.
type line struct {
	number int
	blank  bool
	// hash is the column of the first "#", hashes how many there are, and spaces how many follow them.
	hash, hashes, spaces int
	text                 string
	// taken means that the line is no part of the next key's comment.
	taken bool
}

// column returns where the text starts.
func (l line) column() int { return l.hash + l.hashes + l.spaces }

// indent returns where the text would start without its "# ".
func (l line) indent() int { return l.hash + max(l.spaces-1, 0) }

// A gap is the comments and blank lines between two lines of content.
type gap struct {
	lines []line
	// prev is the last entry above, and next the key right below. Either may be nil.
	prev, next *entry
}

func (p *parser) gaps() []*gap {
	var gaps []*gap
	current, passed := &gap{}, 0
	for i, text := range p.lines {
		number, trimmed := i+1, strings.TrimLeft(text, " \t")
		if !p.inScalar[number] && (trimmed == "" || trimmed[0] == '#') {
			after := strings.TrimLeft(trimmed, "#")
			words := strings.TrimLeft(after, " \t")
			current.lines = append(current.lines, line{number: number, blank: trimmed == "", text: strings.TrimRight(words, " \t"),
				hash: len(text) - len(trimmed), hashes: len(trimmed) - len(after), spaces: len(after) - len(words)})
			continue
		}
		if passed < len(p.entries) && p.entries[passed].line == number && !p.entries[passed].parent.isList {
			current.next = p.entries[passed]
		}
		if len(current.lines) > 0 {
			gaps = append(gaps, current)
		}
		for passed < len(p.entries) && p.entries[passed].line <= number {
			passed++
		}
		if current = (&gap{}); passed > 0 {
			current.prev = p.entries[passed-1]
		}
	}
	return append(gaps, current)
}

// lastBlock returns the index from which the lines run on to the next key without a blank one.
func (g *gap) lastBlock() int {
	start := len(g.lines)
	for start > 0 && !g.lines[start-1].blank {
		start--
	}
	return start
}

// readGap gives the examples and the text of a gap to the keys that they speak of.
func (p *parser) readGap(g *gap) {
	g.dropAnnotations()
	p.readNamedDocs(g)
	for start := 0; start < len(g.lines); {
		end := g.exampleEnd(start)
		if end > start {
			p.readExample(g, start, end)
		}
		start = max(end, start+1)
	}

	// Text that is indented under an empty value explains that value.
	if g.prev != nil && g.prev.isEmpty {
		end := slices.IndexFunc(g.lines, func(l line) bool { return l.blank || l.hash <= g.prev.column })
		if end < 0 {
			end = len(g.lines)
		}
		g.prev.key.describe(g.take(0, end))
	}
	if g.next == nil {
		return
	}
	start := g.lastBlock()
	for start < len(g.lines) && g.lines[start].hash > g.next.column && g.prev != nil && g.prev.column >= g.next.column {
		start++
	}
	g.next.key.describe(g.take(start, len(g.lines)))
}

// take returns the text of the lines that are not yet taken.
func (g *gap) take(start, end int) []string {
	var texts []string
	for i := start; i < end; i++ {
		if l := &g.lines[i]; !l.taken {
			texts, l.taken = append(texts, l.text), true
		}
	}
	return texts
}

// dropAnnotations takes out what other tools read: "@default -- x", "@section", and blocks between two "@schema".
func (g *gap) dropAnnotations() {
	for i := range g.lines {
		l := &g.lines[i]
		if l.text == "@schema" && !l.taken {
			if n := slices.IndexFunc(g.lines[i+1:], func(l line) bool { return l.text == "@schema" }); n >= 0 {
				g.take(i, i+n+2)
			}
		}
		if isAnnotation(l.text) {
			l.taken = true
		}
	}
}

// readNamedDocs reads the comments that name their key, wherever they stand.
func (p *parser) readNamedDocs(g *gap) {
	for i := range g.lines {
		path, text, ok := cutNamedDoc(g.lines[i].text)
		if key := p.top.key.find(path); ok && key != nil {
			g.lines[i].taken = true
			key.describe([]string{text})
		}
	}
}

// find follows a path such as "ingress.hosts[0].name". A key may itself hold dots.
func (k *Key) find(path string) *Key {
	for _, key := range k.Keys {
		rest, ok := strings.CutPrefix(path, key.Name)
		if !ok {
			continue
		}
		if _, after, indexed := strings.Cut(rest, "]"); indexed && rest[0] == '[' && key.Items != nil {
			key, rest = key.Items, after
		}
		if rest == "" {
			return key
		}
		if rest[0] == '.' {
			if found := key.find(rest[1:]); found != nil {
				return found
			}
		}
	}
	return nil
}
