// Package origin finds the template line that wrote a line of rendered text.
package origin

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// An Origin is where a line came from.
type Origin struct {
	At rewrite.Position
	// Callers are the includes that led there, outermost first.
	Callers []rewrite.Position
	// Printed says that an action printed the text, rather than that it stands in the template.
	Printed bool
	// Filled says that an action printed any of a field's line, as in "memory: {{ .Values.size }}Mi".
	Filled bool
}

// An Output is one template's rendered text, with the writer of each part of each line. It is not safe for
// concurrent use.
type Output struct {
	lines [][]part
	// sources holds what sourcesOf has found, since each line of a piece may have a finding.
	sources map[*rewrite.Piece][]source
}

// A source is a line of an included frame. It has no frame where a line comes from none.
type source struct {
	frame *Output
	line  int
}

// A part is the share that one piece has in one line.
type part struct {
	text  string
	piece *rewrite.Piece
	// index counts the piece's lines before this one.
	index int
}

// Of cuts a frame into lines.
func Of(frame *rewrite.Frame) *Output {
	o := &Output{lines: make([][]part, 1), sources: map[*rewrite.Piece][]source{}}
	for i := range frame.Pieces {
		piece := &frame.Pieces[i]
		for index, text := range strings.Split(piece.Text, "\n") {
			if index > 0 {
				o.lines = append(o.lines, nil)
			}
			last := &o.lines[len(o.lines)-1]
			*last = append(*last, part{strings.TrimSuffix(text, "\r"), piece, index})
		}
	}
	return o
}

// Len returns the number of lines.
func (o *Output) Len() int { return len(o.lines) }

// Text returns a line, counted from 1.
func (o *Output) Text(line int) string {
	var text strings.Builder
	for _, p := range o.lines[line-1] {
		text.WriteString(p.text)
	}
	return text.String()
}

// writer returns the last part that put more than spaces on a line: the value after a key, or what was glued on.
func (o *Output) writer(line int) (part, bool) {
	if line < 1 || line > len(o.lines) {
		return part{}, false
	}
	for _, p := range slices.Backward(o.lines[line-1]) {
		if strings.Trim(p.text, " \t\"'") != "" {
			return p, true
		}
	}
	return part{}, false
}

func (p part) origin() Origin {
	at := p.piece.At
	if !p.piece.IsAction {
		at.Line += p.index
	}
	return Origin{At: at, Printed: p.piece.IsAction}
}

// Field returns the origin of a line that holds a field, in the innermost helper that wrote it.
func (o *Output) Field(line int) (Origin, bool) {
	p, found := o.writer(line)
	if !found {
		return Origin{}, false
	}
	// A helper that gives only a value, such as a name, is used in many fields: the field's own line says more.
	if inner, innerLine := o.included(p); inner != nil && strings.TrimSpace(p.text) == strings.TrimSpace(o.Text(line)) {
		if origin, found := inner.Field(innerLine); found {
			return p.through(origin), true
		}
	}
	origin := p.origin()
	origin.Filled = slices.ContainsFunc(o.lines[line-1], func(p part) bool {
		return p.piece.IsAction && strings.TrimSpace(p.text) != ""
	})
	return origin, true
}

// Helper returns where the innermost helper that gave a line its value starts to print it, if a helper did. For one
// that left the line without a value, it returns the definition.
func (o *Output) Helper(line int) (at rewrite.Position, found bool) {
	p, isWritten := o.writer(line)
	if !isWritten {
		return at, false
	}
	value := strings.Trim(p.text, " \t\"'")
	for _, other := range o.lines[line-1] {
		isSilent := len(other.piece.Included) > 0 && strings.Trim(other.piece.Text, " \t\r\n\"'") == ""
		if isSilent && strings.HasSuffix(value, ":") {
			return other.piece.Included[len(other.piece.Included)-1].At, true
		}
	}
	for _, frame := range slices.Backward(p.piece.Included) {
		inner := Of(frame)
		for n := 1; n <= inner.Len(); n++ {
			if strings.Trim(inner.Text(n), " \t\"'") != value {
				continue
			}
			first := slices.IndexFunc(inner.lines[n-1], func(p part) bool { return strings.TrimSpace(p.text) != "" })
			last, _ := inner.writer(n)
			if deeper, found := inner.Helper(n); found && last.piece == inner.lines[n-1][first].piece {
				return deeper, true
			}
			return inner.lines[n-1][first].origin().At, true
		}
	}
	return at, false
}

// Syntax returns the origin of the fault for which a parser gave up at a line.
func (o *Output) Syntax(line int) (Origin, bool) {
	for ; line > 0; line-- {
		if _, found := o.writer(line); found {
			break
		}
	}
	if line == 0 {
		return Origin{}, false
	}
	line = o.culprit(line)
	p, _ := o.writer(line)
	// A helper whose text is sound on its own was put in the wrong place, and that is its caller's doing.
	if inner, innerLine := o.included(p); inner != nil && !inner.parses(1, inner.Len(), nil) {
		if origin, found := inner.Syntax(innerLine); found {
			return p.through(origin), true
		}
	}
	return p.origin(), true
}

func (p part) through(inner Origin) Origin {
	inner.Callers = append([]rewrite.Position{p.piece.At}, inner.Callers...)
	return inner
}

// included finds the line of an included frame that became a part, or returns nil.
func (o *Output) included(p part) (inner *Output, line int) {
	if len(p.piece.Included) == 0 {
		return nil, 0
	}
	if o.sources[p.piece] == nil {
		o.sources[p.piece] = sourcesOf(p.piece)
	}
	found := o.sources[p.piece][p.index]
	return found.frame, found.line
}

// sourcesOf returns the source of each line of a piece. Indenting and trimming keep a line's content, so it is the
// one with the same content and as many equal lines before it, in the last frame that has such a one.
func sourcesOf(piece *rewrite.Piece) []source {
	type occurrence struct {
		content string
		earlier int
	}
	known := map[occurrence]source{}
	for _, frame := range piece.Included {
		inner, seen := Of(frame), map[string]int{}
		for line := 1; line <= inner.Len(); line++ {
			content := strings.TrimSpace(inner.Text(line))
			known[occurrence{content, seen[content]}] = source{inner, line}
			seen[content]++
		}
	}
	var sources []source
	seen := map[string]int{}
	for text := range strings.SplitSeq(piece.Text, "\n") {
		content := strings.TrimSpace(text)
		sources = append(sources, known[occurrence{content, seen[content]}])
		seen[content]++
	}
	return sources
}

// culprit returns the line to blame for an error at a line. A parser often notices a misplaced block only at the
// template's own text after it; the block is to blame if the document is sound without it.
func (o *Output) culprit(line int) int {
	const reach = 3
	if p, _ := o.writer(line); p.piece.IsAction {
		return line
	}
	first, last := o.document(line)
	var tried []*rewrite.Piece
	for before := line - 1; before >= first && len(tried) < reach; before-- {
		p, found := o.writer(before)
		if !found || !p.isBlock(o.Text(before)) || slices.Contains(tried, p.piece) {
			continue
		}
		tried = append(tried, p.piece)
		if o.parses(first, last, p.piece) {
			return before
		}
	}
	return line
}

// isBlock reports whether an action printed whole lines, rather than a value within its line.
func (p part) isBlock(line string) bool {
	return p.piece.IsAction && (strings.Contains(p.piece.Text, "\n") || strings.TrimSpace(line) == strings.TrimSpace(p.text))
}

// document returns the first and last line of the YAML document around a line.
func (o *Output) document(line int) (first, last int) {
	for first = line; first > 1 && !strings.HasPrefix(o.Text(first), "---"); first-- {
	}
	for last = line; last < o.Len() && !strings.HasPrefix(o.Text(last+1), "---"); last++ {
	}
	return first, last
}

// parses reports whether some lines are YAML once a piece, which may be nil, is left out.
func (o *Output) parses(first, last int, without *rewrite.Piece) bool {
	// Under a key, any indentation and any kind of value is sound.
	var text strings.Builder
	text.WriteString("text:")
	for _, parts := range o.lines[first-1 : last] {
		var line strings.Builder
		for _, p := range parts {
			if p.piece != without {
				line.WriteString(p.text)
			}
		}
		if strings.HasPrefix(line.String(), "---") {
			text.WriteString("\n---\ntext:")
		} else {
			text.WriteString("\n " + line.String())
		}
	}
	return !slices.ContainsFunc(manifest.Split("", text.String()), func(m manifest.Manifest) bool { return m.Err != nil })
}
