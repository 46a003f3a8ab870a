package usage

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// A node is a place in a rendered document that the template's text opens.
type node struct {
	parent *node
	step   string // a key, or itemStep or anyKeyStep
	keys   map[string]*node
	words  []string // the constant scalars written here
	writes int      // items, and values written as whole blocks
	// twins are the items that one line opens, once for each arm of an if that begins before the line ends.
	twins *[]*node

	computed bool // a value is written here as a scalar
	nested   bool // something is written beneath the key, indented further
}

const (
	itemStep   = "[]"
	anyKeyStep = "*"
	// hole stands in a line for a slot.
	hole = "\x00"
	// maxCursors bounds the ways in which one line is followed through forks.
	maxCursors = 8
)

func (n *node) child(step string) *node {
	if step == itemStep {
		n.writes++
		return &node{parent: n, step: step}
	}
	if n.keys[step] == nil {
		if n.keys == nil {
			n.keys = map[string]*node{}
		}
		n.keys[step] = &node{parent: n, step: step}
	}
	return n.keys[step]
}

// A placement is a slot and where it is written. The node is nil if unknown.
type placement struct {
	slot   slot
	node   *node
	form   Form
	quoted bool
	placed bool
	after  string
	// margin is the indentation that the slot's second line would get.
	margin int
}

type level struct {
	indent int
	node   *node
	// inline means that something follows the key on its own line. Another arm of an if may write the key otherwise.
	inline bool
}

// A cursor is a position in the output, on one way through its forks.
type cursor struct {
	root   *node
	levels []level // the keys and items that are open
	scalar *level  // the key of the block scalar that is open, if any
	line   string
	holes  []*placement
	twins  *[]*node // set if the line has met a fork
}

// A layout follows the YAML structure of a text without its values. Each arm
// of a fork starts from the same place; what follows continues from the first.
type layout struct {
	placements []*placement
}

func layOut(t text) []*placement {
	var l layout
	for _, c := range l.write([]cursor{{root: &node{}}}, t, 0, false) {
		c.endLine()
	}
	return l.placements
}

func (l *layout) write(cursors []cursor, t text, margin int, inQuotes bool) []cursor {
	for _, p := range t {
		switch p := p.(type) {
		case verbatim:
			cursors = writeVerbatim(cursors, string(p), margin, inQuotes)
		case indented:
			cursors = l.write(extend(cursors, strings.Repeat(" ", p.width)), p.text, margin+p.width, inQuotes)
		case quoted:
			cursors = extend(l.write(extend(cursors, `"`), p.text, margin, true), `"`)
		case slot:
			place := &placement{slot: p, margin: margin}
			l.placements = append(l.placements, place)
			cursors = extend(cursors, hole)
			for i := range cursors {
				cursors[i].holes = append(slices.Clip(cursors[i].holes), place)
			}
		case fork:
			cursors = l.writeFork(cursors, p, margin, inQuotes)
		}
	}
	return cursors
}

func (l *layout) writeFork(cursors []cursor, f fork, margin int, inQuotes bool) []cursor {
	for i, c := range cursors {
		if c.twins == nil && strings.TrimSpace(c.line) != "" {
			cursors[i].twins = new([]*node)
		}
	}
	var ends []cursor
	for _, a := range f {
		ends = append(ends, l.write(slices.Clone(cursors), a.text, margin, inQuotes)...)
	}
	if len(ends) == 0 {
		return cursors
	}
	for i := maxCursors; i < len(ends); i++ {
		if inQuotes {
			ends[i].line += `"`
		}
		ends[i].endLine()
	}
	return ends[:min(len(ends), maxCursors)]
}

func extend(cursors []cursor, s string) []cursor {
	for i := range cursors {
		cursors[i].line += s
	}
	return cursors
}

func writeVerbatim(cursors []cursor, s string, margin int, inQuotes bool) []cursor {
	s = strings.ReplaceAll(s, hole, "?")
	if inQuotes {
		return extend(cursors, strings.NewReplacer("\n", " ", `"`, "'").Replace(s))
	}
	for {
		line, rest, ended := strings.Cut(s, "\n")
		cursors = extend(cursors, line)
		if !ended {
			return cursors
		}
		for i := range cursors {
			cursors[i].endLine()
		}
		cursors, s = extend(cursors[:1], strings.Repeat(" ", margin)), rest
	}
}

// endLine reads the line that is complete, and places its slots.
func (c *cursor) endLine() {
	line := strings.TrimRight(c.line, " \t\r")
	content := strings.TrimLeft(line, " ")
	indent := len(line) - len(content)
	switch {
	case content == "":
	case indent == 0 && strings.HasPrefix(content, "---"):
		// Helm lets the next document start on the same line.
		c.root, c.levels, c.scalar, c.line = &node{}, nil, nil, strings.TrimLeft(content[len("---"):], "- ")
		c.endLine()
	case c.scalar != nil && indent > c.scalar.indent:
		c.place(len(c.holes), c.scalar.node, Fragment, true)
	case content[0] == '#':
	default:
		c.scalar = nil
		c.readEntry(indent, content)
	}
	c.line, c.holes, c.twins = "", nil, nil
}

// place puts the line's next n slots at a node, unless another way through the line has.
func (c *cursor) place(n int, at *node, form Form, quoted bool) {
	for _, p := range c.holes[:n] {
		if !p.placed {
			p.placed, p.node, p.form, p.quoted = true, at, form, quoted
			if form == Structure || form == Source {
				at.writes++
			}
		}
	}
	c.holes = c.holes[n:]
}

func (c *cursor) top() level {
	if len(c.levels) == 0 {
		return level{indent: -1, node: c.root}
	}
	return c.levels[len(c.levels)-1]
}

// closeTo closes what cannot hold a line of this indentation. YAML lets the
// items of a list stand level with its key.
func (c *cursor) closeTo(indent int, item bool) *node {
	for top := c.top(); top.indent > indent || top.indent == indent && (!item || top.node.step == itemStep); top = c.top() {
		c.levels = c.levels[:len(c.levels)-1]
	}
	top := c.top()
	top.node.nested = top.node.nested || top.indent < indent
	return top.node
}

func (c *cursor) open(indent int, n *node) {
	c.levels = append(slices.Clip(c.levels), level{indent: indent, node: n})
}

func (c *cursor) readEntry(indent int, content string) {
	inItem := false
	for content == "-" || strings.HasPrefix(content, "- ") {
		item := c.closeTo(indent, true).child(itemStep)
		if item.twins = c.twins; c.twins != nil {
			*c.twins = append(*c.twins, item)
		}
		c.open(indent, item)
		rest := strings.TrimLeft(content[1:], " ")
		indent, content, inItem = indent+len(content)-len(rest), rest, true
	}
	key, value, isEntry := cutKey(content)
	switch {
	case isEntry:
		c.readKey(indent, key)
		c.readValue(value)
	case inItem:
		c.readValue(content)
	case strings.Trim(content, hole+" ") == "":
		for len(c.holes) > 0 {
			c.placeBlock(indent)
		}
	default:
		c.place(len(c.holes), c.closeTo(indent, false), Fragment, false)
	}
}

// cutKey splits "key: value" at the first colon outside quotes.
func cutKey(content string) (key, value string, ok bool) {
	start := 0
	if content == "" || content[0] == '[' || content[0] == '{' {
		return "", "", false
	}
	if content[0] == '"' || content[0] == '\'' {
		if start = strings.IndexByte(content[1:], content[0]) + 1; start == 0 {
			return "", "", false
		}
	}
	colon := strings.Index(content[start:]+" ", ": ")
	if colon < 0 {
		return "", "", false
	}
	return strings.TrimSpace(content[:start+colon]), strings.TrimSpace(content[start+colon+1:]), true
}

func unquote(s string) (bare string, wasQuoted bool) {
	if len(s) >= 2 && (s[0] == '"' || s[0] == '\'') && s[len(s)-1] == s[0] {
		return s[1 : len(s)-1], true
	}
	return s, false
}

func (c *cursor) readKey(indent int, key string) {
	key, quoted := unquote(key)
	parent := c.closeTo(indent, false)
	// Objects in the arms of an if need no "---" between them.
	if parent == c.root && (key == "apiVersion" || key == "kind") && parent.keys[key] != nil && parent.keys["metadata"] != nil {
		c.root = &node{}
		parent = c.root
	}
	if holes := strings.Count(key, hole); holes > 0 {
		form := Fragment
		if key == hole {
			form = Name
		}
		key = anyKeyStep
		c.place(holes, parent.child(key), form, quoted)
	}
	c.open(indent, parent.child(key))
}

func (c *cursor) readValue(value string) {
	top := c.top()
	if value != "" && value[0] != '"' && value[0] != '\'' {
		value, _, _ = strings.Cut(" "+value, " #")
		value = strings.TrimSpace(value)
	}
	if value == "" {
		return
	}
	if top.inline = true; len(c.levels) > 0 {
		c.levels = append(slices.Clip(c.levels[:len(c.levels)-1]), top)
	}
	if value[0] == '|' || value[0] == '>' {
		c.scalar = &top
		return
	}
	value, quoted := unquote(value)
	holes := strings.Count(value, hole)
	switch {
	case holes == 0:
		top.node.words = append(top.node.words, value)
	case value == hole && c.holes[0].slot.encoded && !quoted:
		c.place(1, top.node, Structure, false)
	case value == hole && !c.holes[0].slot.encoded:
		top.node.computed = true
		if r, ok := c.holes[0].slot.term.(ref); ok {
			if word, _ := r.value.Default.(string); word != "" {
				top.node.words = append(top.node.words, word)
			}
		}
		c.place(1, top.node, Scalar, quoted)
	case !quoted && strings.HasSuffix(value, "  "+hole) && c.holes[holes-1].slot.encoded:
		// A block that lacks its line break is placed where it was meant to go.
		c.place(holes-1, top.node, Fragment, false)
		c.placeBlock(c.holes[0].margin)
	case !quoted && strings.HasSuffix(value, hole) && c.holes[holes-1].slot.encoded:
		c.place(holes-1, top.node, Fragment, false)
	default:
		for i, before := range strings.Split(value, hole)[:holes] {
			if !c.holes[i].placed {
				c.holes[i].after = before
			}
		}
		c.place(holes, top.node, Fragment, quoted)
	}
}

// placeBlock places the next slot, which starts a line.
func (c *cursor) placeBlock(indent int) {
	s := c.holes[0].slot
	form, shape := Source, data.Unknown
	if s.encoded {
		form = Structure
	}
	switch t := s.term.(type) {
	case ref:
		shape = data.ShapeOf(t.value.Default)
	case *list:
		shape = data.Array
	case *dict:
		shape = data.Object
	}
	// Level with a key, a block is that key's list or else more keys beside it.
	items := shape == data.Array
	if shape != data.Array && shape != data.Object {
		items = slices.ContainsFunc(c.levels, func(l level) bool {
			return l.indent == indent && l.node.step != itemStep && !l.inline && !l.node.nested
		})
	}
	at := c.closeTo(indent, items)
	// Beneath a key that has its value already, a block is indented too far, and was meant to stand beside it.
	if c.top().inline && at.parent != nil && form == Structure {
		at = at.parent
	}
	c.place(1, at, form, false)
}
