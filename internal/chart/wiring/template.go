package wiring

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
)

// A template is what one of the chart's own files, with the helpers that it includes, does with the values.
type template struct {
	file   string
	source string
	lines  []string
	uses   map[*usage.Value][]usage.Use
	// reads are the places where the file itself names a value, from the top down.
	reads []read
	// arms are those of the file's own branches.
	arms []arm

	// The rest spares the rules a search of all reads for each one.
	readsOf map[*usage.Value][]read
	// named counts, for each key, the values that are read and have it in their paths.
	named map[string]int
	// blocks holds the blocks that the template reads from, by their parent and each key of their default.
	blocks map[keyBelow][]*usage.Value
	// passedOver holds what blocksPassedOver has found.
	passedOver map[keyBelow][]*usage.Value
}

// A keyBelow is a key, or a path, in any of the blocks of a parent.
type keyBelow struct {
	parent *usage.Value
	key    string
}

type read struct {
	usage.Use
	value *usage.Value
}

// An arm is the body of an if or with, or of its else.
type arm struct {
	*usage.Branch
	// end is the offset at which the branch's text is over.
	end int
	// reads are those within it, at any depth.
	reads []read
}

func templatesOf(c *chart.Chart, a *usage.Analysis) []*template {
	byFile := map[string]*template{}
	for v := range a.Values.All() {
		for _, use := range v.Uses {
			if !strings.HasPrefix(use.Template, "templates/") || strings.HasSuffix(use.Template, "NOTES.txt") {
				continue
			}
			t := byFile[use.Template]
			if t == nil {
				source, _ := c.File(use.Template)
				t = &template{file: use.Template, source: string(source), uses: map[*usage.Value][]usage.Use{}}
				t.lines = strings.Split(t.source, "\n")
				byFile[t.file] = t
			}
			t.uses[v] = append(t.uses[v], use)
			if use.How == usage.Read && use.At.File == t.file && !use.InValue && !use.Maybe {
				t.reads = append(t.reads, read{use, v})
			}
		}
	}
	var templates []*template
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		slices.SortStableFunc(byFile[file].reads, func(a, b read) int { return cmp.Compare(a.At.Offset, b.At.Offset) })
		byFile[file].forgetHashed()
		byFile[file].index()
		templates = append(templates, byFile[file])
	}
	for _, b := range a.Branches {
		if t := byFile[b.At.File]; t != nil && b.Test != nil && !t.follows(b.At, "range") {
			t.arms = append(t.arms, t.armOf(b))
		}
	}
	return templates
}

func (t *template) index() {
	t.readsOf, t.named = map[*usage.Value][]read{}, map[string]int{}
	t.blocks, t.passedOver = map[keyBelow][]*usage.Value{}, map[keyBelow][]*usage.Value{}
	for _, r := range t.reads {
		t.readsOf[r.value] = append(t.readsOf[r.value], r)
	}
	blocks := map[*usage.Value]bool{}
	for v := range t.readsOf {
		names := map[string]bool{}
		for ; v.Parent != nil; v = v.Parent {
			if v.Step.Kind == data.Field {
				names[v.Step.Name], blocks[v] = true, true
			}
		}
		for name := range names {
			t.named[name]++
		}
	}
	for block := range blocks {
		for step := range data.Children(block.Default) {
			key := keyBelow{block.Parent, step.Name}
			t.blocks[key] = append(t.blocks[key], block)
		}
	}
}

// forgetHashed drops the uses in other templates that this one includes only for a checksum.
func (t *template) forgetHashed() {
	hashed := map[string]bool{}
	for _, uses := range t.uses {
		for _, use := range uses {
			if use.How == usage.Printed && !use.PassesOn() && use.At.File != t.file && !chart.IsHelper(use.At.File) {
				hashed[use.At.File] = true
			}
		}
	}
	for v, uses := range t.uses {
		t.uses[v] = slices.DeleteFunc(uses, func(use usage.Use) bool { return hashed[use.At.File] })
	}
}

// follows reports whether the test of a branch comes after the keywords.
func (t *template) follows(at usage.Position, keywords string) bool {
	return strings.HasSuffix(strings.TrimSpace(t.source[:min(at.Offset, len(t.source))]), keywords)
}

func (t *template) armOf(b *usage.Branch) arm {
	last, _, _ := strings.Cut(t.source[min(b.Last, len(t.source)):], "{{")
	a := arm{Branch: b, end: b.Last + len(last)}
	from := func(offset int) int {
		i, _ := slices.BinarySearchFunc(t.reads, offset, func(r read, at int) int { return cmp.Compare(r.At.Offset, at) })
		return i
	}
	for _, r := range t.reads[from(b.At.Offset):from(max(a.end+1, b.At.Offset))] {
		if r.At.Line > b.At.Line && a.holds(r.Use) {
			a.reads = append(a.reads, r)
		}
	}
	return a
}

// holds reports whether a use happens within the arm. Of one in a helper, only its guard tells.
func (a arm) holds(use usage.Use) bool {
	if use.At.File == a.At.File && (use.At.Offset < a.At.Offset || use.At.Offset > a.end) {
		return false
	}
	return slices.ContainsFunc(a.Guards, func(own *usage.Cond) bool { return isWithin(use.Guard, own) })
}

// around returns the condition under which the arm's test is made.
func (a arm) around() *usage.Cond {
	if guard := a.Guards[0]; guard != a.Test && guard.Op == usage.And {
		return guard.X
	}
	return nil
}

// names reports whether the arm names v, something within it or something that holds it.
func (a arm) names(v *usage.Value) bool {
	return slices.ContainsFunc(a.reads, func(r read) bool { return r.value.Under(v) || v.Under(r.value) })
}

// writes returns the uses by which some of v may reach the template's output.
func (t *template) writes(v *usage.Value) (writes []usage.Use) {
	for inner := range v.All() {
		writes = append(writes, t.uses[inner]...)
	}
	for above := v.Parent; above != nil; above = above.Parent {
		writes = append(writes, t.uses[above]...)
	}
	return slices.DeleteFunc(writes, func(use usage.Use) bool { return use.How != usage.Printed && use.How != usage.Lost })
}

// writesIn reports whether some of v may reach the output from within an arm.
func (t *template) writesIn(a arm, v *usage.Value) bool {
	return slices.ContainsFunc(t.writes(v), func(use usage.Use) bool { return a.holds(use) })
}

// touches reports whether the template may depend on what the keys lead to from v.
func (t *template) touches(v *usage.Value, keys []string) bool {
	if v == nil {
		return false
	}
	if len(keys) == 0 {
		for inner := range v.All() {
			if len(t.uses[inner]) > 0 {
				return true
			}
		}
		return false
	}
	whole := usage.Value{Uses: slices.DeleteFunc(slices.Clone(t.uses[v]), func(use usage.Use) bool {
		return use.Landing != nil && slices.Contains(use.Landing.Omitted, keys[0])
	})}
	return whole.Has(usage.Printed, usage.Lost) || t.touches(v.Fields[keys[0]], keys[1:]) || t.touches(v.Elem, keys[1:])
}

// text returns the lines of YAML between two lines of the file, without those that begin with an action or a comment.
func (t *template) text(after, upTo int) (lines []string) {
	for _, line := range t.lines[min(after, len(t.lines)):min(max(after, upTo), len(t.lines))] {
		trimmed := strings.TrimSpace(line)
		if trimmed != "" && !strings.HasPrefix(trimmed, "{{") && !strings.HasPrefix(trimmed, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isItem(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "- ") }
