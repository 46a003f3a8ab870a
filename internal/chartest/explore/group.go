package explore

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// A place is one line at which a mistake shows.
type place struct {
	finding finding.Finding
	cause   *cause
	// keys are the paths of the values to blame, and source the text of the finding's line.
	keys   []data.Path
	source string
}

func (s *search) placeOf(f finding.Finding, c *cause) place {
	p := place{finding: f, cause: c}
	if lines := s.inspector.Renderer.SourceLines(f.File); f.Line > 0 && f.Line <= len(lines) {
		p.source = strings.TrimSpace(lines[f.Line-1])
	}
	for _, k := range c.blamed() {
		if k.Value != nil {
			p.keys = append(p.keys, k.Value.Path())
		}
	}
	return p
}

func (c *cause) blamed() (knobs []*space.Knob) {
	if c.compared != nil && c.compared.Blamed != nil {
		return c.compared.Blamed
	}
	for _, o := range c.culprits {
		knobs = append(knobs, o.Knob)
	}
	return knobs
}

// byLikelihood puts the graver cause first, then the one that more users meet, and then a fault in the text before
// the faults that follow from it.
func byLikelihood(a, b *cause) int {
	follows := func(c *cause) int {
		if isAboutText(c.finding) {
			return 0
		}
		return 1
	}
	return cmp.Or(
		cmp.Compare(a.ruling.Severity, b.ruling.Severity),
		cmp.Compare(a.rarity(), b.rarity()),
		cmp.Compare(follows(a), follows(b)),
	)
}

// rarity grows with each thing that a user must set to meet a cause, and with how unusual that is.
func (c *cause) rarity() (sum int) {
	for _, o := range c.culprits {
		sum += 2
		if o.Style == space.Awkward || o.Style == space.Emptied || o.Count() > 1 {
			sum++
		}
		if o.Knob.Value == nil || !o.Knob.IsDocumented() {
			sum += 2
		}
	}
	return sum
}

// group sorts places into mistakes. Both keep the order of the places, and those of one cause stay together.
func group(byCause [][]place) (mistakes [][]place) {
	for _, places := range byCause {
		i := slices.IndexFunc(mistakes, func(mistake []place) bool {
			return slices.ContainsFunc(mistake, places[0].isSameMistake)
		})
		if i < 0 {
			i, mistakes = len(mistakes), append(mistakes, nil)
		}
		mistakes[i] = append(mistakes[i], places...)
	}
	return mistakes
}

func (p place) isSameMistake(other place) bool {
	const near = 5
	f, g, c, d := p.finding, other.finding, p.cause, other.cause
	contents, others := c.contents(), d.contents()
	sameCheck := f.Check == g.Check
	switch {
	case c.compared != nil || d.compared != nil:
		areCompared := c.compared != nil && d.compared != nil
		return areCompared && sameCheck && c.compared.Mistake != "" && c.compared.Mistake == d.compared.Mistake
	case sameCheck && f.Check == check.FormatLeftover && f.Hint != g.Hint && len(c.culprits) == 0:
		// One printf may print an unset value by default, and mistake the type of another.
		return false
	case f.Position() == g.Position() && (f.Line > 0 || f.Message == g.Message):
		sharesValue := slices.ContainsFunc(contents, func(k *space.Knob) bool { return slices.Contains(others, k) })
		return sameCheck || len(d.culprits) == 0 || sharesValue
	case sameCheck && c.ruling.Rule == blame.NoRegistry && d.ruling.Rule == blame.NoRegistry:
		// A chart builds all its images in one way.
		return true
	case c.takesLongName() && d.takesLongName():
		// Names that were cut until they collide need another cure than names that were not cut.
		return (f.Check == check.DuplicateObject) == (g.Check == check.DuplicateObject)
	case len(c.culprits) > 0 && slices.Equal(c.culprits, d.culprits) && f.File == g.File &&
		max(f.Line-g.Line, g.Line-f.Line) <= near:
		// The same values break the same few lines.
		return true
	case !sameCheck || c.ruling.Rule != d.ruling.Rule || !slices.Equal(contents, others):
		return false
	case len(contents) == 0:
		// Only switches lead here, so it takes the same line, copied, and the same fault.
		return p.source != "" && p.source == other.source && f.Message == g.Message
	}
	isCopied := p.source != "" && shapeOf(p.source) == shapeOf(other.source)
	return isCopied || slices.Equal(c.contentOptions(), d.contentOptions())
}

// shapeOf returns a template line without its widths and white space.
func shapeOf(source string) string {
	isLayout := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(source, isLayout), "")
}

// contentOptions returns the culprits but for those that only open a branch.
func (c *cause) contentOptions() []*space.Option {
	return slices.DeleteFunc(slices.Clone(c.culprits), blame.IsSwitch)
}

func (c *cause) contents() (knobs []*space.Knob) {
	for _, o := range c.contentOptions() {
		knobs = append(knobs, o.Knob)
	}
	return knobs
}

func (c *cause) takesLongName() bool {
	return slices.ContainsFunc(c.culprits, func(o *space.Option) bool {
		return o.Knob.Value == nil && o.Style == space.Awkward
	})
}

// related returns the positions of a mistake's places but the first, each once.
func related(places []place) (others []finding.Place) {
	told := map[string]bool{places[0].finding.Position(): true}
	for _, p := range places[1:] {
		if f := p.finding; !told[f.Position()] {
			told[f.Position()] = true
			others = append(others, finding.Place{File: f.File, Line: f.Line, Outside: f.Outside, Role: "also at"})
		}
	}
	return others
}
