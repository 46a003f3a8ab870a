package explore

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/compare"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// A signature is what stays the same in a finding when unrelated values change.
type signature struct {
	gist
	template, kind, path string
}

// A gist is what findings have in common when one helper writes them into many objects.
type gist struct{ check, place, message string }

var particulars = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(\\.|[^"\\])*"|\d+|my-[\w-]+|(?s:[:;].*)`) })

func signatureOf(f finding.Finding) signature {
	s := signature{gist: gist{check: f.Check}, template: templateOf(f)}
	switch {
	case f.Check == finding.ValuesSchema:
		s.path = generalised(f.Path).String()
	case stopsRender(f):
		s.template, s.place = "", f.Position()
	case f.Check == check.AssertFailed:
		s.template, s.message = "", f.Message
	case f.Check == check.DuplicateObject:
		// The message names the object's first namesake, which is any of several.
		s.kind = f.Object.Kind
	case f.Check != finding.YAMLSyntax:
		// The parser's words for one fault change with the text around it, so they are left out.
		s.kind = f.Object.Kind
		s.path = generalised(f.Path).String()
		s.place = s.path[strings.LastIndexByte(s.path, '.')+1:]
		s.message = particulars().ReplaceAllString(f.Message, "")
	}
	return s
}

func templateOf(f finding.Finding) string { return cmp.Or(f.Template, f.File) }

// isRefusal reports whether the chart turned the values down on purpose.
func isRefusal(f finding.Finding) bool   { return check.Is(f, finding.Refusal) }
func stopsRender(f finding.Finding) bool { return check.Is(f, finding.Stops) }
func masks(f finding.Finding) bool       { return check.Is(f, finding.Masks) }
func isAboutText(f finding.Finding) bool { return check.Is(f, finding.Text) }

// A cause is the fewest options that bring about a finding.
type cause struct {
	culprits []*space.Option
	finding  finding.Finding
	// signatures are those of all new findings of the same check that the culprits bring about.
	signatures   []signature
	fatal, masks bool
	ruling       blame.Ruling
	// cure, for a refusal, is an option that gives the chart what it asks for.
	cure *space.Option
	// compared is set if a comparison found the fault, so that no one render shows it.
	compared *compare.Fault
}

// covers reports whether an option is the culprit, or a larger value of the same sort.
func covers(o, culprit *space.Option) bool {
	return o == culprit || o != nil && culprit.Style == space.Plain && o.Style != space.Emptied && o.Rank > culprit.Rank
}

// completedBy reports whether the trial, given one more option, would hold all the culprits.
func (c *cause) completedBy(t *solve.Trial, next *space.Option) bool {
	for _, culprit := range c.culprits {
		have := t.Chosen(culprit.Knob)
		if next != nil && next.Knob == culprit.Knob {
			have = next
		}
		if !covers(have, culprit) {
			return false
		}
	}
	return true
}

// explains reports whether a finding of a trial is this cause again.
func (c *cause) explains(t *solve.Trial, s signature) bool {
	if s.check != c.finding.Check {
		return false
	}
	// Every name that a long release name overflows has the same cure.
	if release := t.Chosen(t.Space().Settings.Release); release != nil && slices.Contains(c.culprits, release) {
		return true
	}
	if slices.Contains(c.signatures, s) {
		// A warning does not speak for other values, with which the same finding may be an error.
		isSettled := !c.masks && c.ruling.Severity == c.finding.Severity
		return isSettled || c.completedBy(t, nil)
	}
	return !c.masks && len(c.culprits) > 0 && s.gist == c.signatures[0].gist && c.completedBy(t, nil)
}

// generalised returns a path without its indexes, and without the keys that are made up or may be anything.
func generalised(path data.Path) data.Path {
	general := slices.Clone(path)
	for i, step := range path {
		isMadeUp := i > 0 && strings.HasPrefix(step.Name, "my-")
		if step.Kind == data.Item || isMadeUp || strings.HasPrefix(path[i:i+1].String(), `["`) {
			general[i] = data.Step{Kind: data.Each}
		}
	}
	return general
}
