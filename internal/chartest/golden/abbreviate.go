package golden

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

const versionLabel, imageKey = "app.kubernetes.io/version", "image"

var (
	holdsVersion = regexp.MustCompile(`\d\.\d`)
	isVersion    = regexp.MustCompile(`^v?\d+\.\d+(\.\d+)?([-+_][\w.+-]+)?$`)
	// isBare holds for the texts that a path spells as it spells their placeholders.
	isBare = regexp.MustCompile(`^\w[\w.+:@-]*$`)
	// isDistinctive holds for the texts that are not met by chance, as "1" and "stable" are.
	isDistinctive = regexp.MustCompile(`\d\.\d+\.\d|\d.{6}|.{6}\d`)
)

// A source is a part of default.yaml that changes for all cases at once: a version, an image's tag or some labels.
type source struct {
	pointer
	kind string
	// text is the version or the tag, and whole the string that holds it.
	text, whole string
	labels      map[string]any
}

// sourcesOf lists the sources of one object, but for the object's name.
func sourcesOf(o *manifest.Object) []source {
	type sourcesKey struct{}
	return manifest.Memo(o, sourcesKey{}, func() (sources []source) {
		change.Walk(o.Fields, func(path data.Path, value any) {
			s := source{kind: o.Kind}
			s.whole, _ = value.(string)
			switch key := lastKey(path); {
			case isLabels(path):
				s.labels, _ = value.(map[string]any)
			case key == imageKey:
				s.text, s.tag = manifest.ImageTag(s.whole), true
			case key == versionLabel, isVersion.MatchString(s.whole):
				s.text = s.whole
			case len(path) > 1 && isLabels(path[:len(path)-1]) && holdsVersion.MatchString(s.whole):
				s.text = s.whole
			}
			moves := isBare.MatchString(s.text) && !strings.HasSuffix(s.text, render.PinnedVersion)
			if moves || len(s.labels) > 0 {
				s.path = slices.Clone(path)
				sources = append(sources, s)
			}
		})
		return sources
	})
}

func isLabels(path data.Path) bool {
	return len(path) > 1 && path[len(path)-2].Name == "metadata" && path[len(path)-1].Name == "labels"
}

// An abbreviator puts placeholders where a golden would repeat a source.
type abbreviator struct {
	sources []source
	// plain is the golden without placeholders. None may be spelt like a text of it.
	plain    string
	pointers map[string]pointer
}

func newAbbreviator(base *file, plain string) (*abbreviator, error) {
	a := &abbreviator{plain: plain, pointers: map[string]pointer{}}
	for i, d := range base.documents {
		o, err := d.object()
		if err != nil {
			return nil, err
		}
		for _, s := range sourcesOf(o) {
			s.object = base.names[i]
			// A pointer that spelt a version would not outlast its bump.
			steady := !holdsVersion.MatchString(s.String()) && !strings.Contains(s.object, pathSeparator)
			if used := s.labels != nil || strings.Contains(plain, s.text); used && steady {
				a.sources = append(a.sources, s)
			}
		}
	}
	// A short version must not take a part of a longer one.
	slices.SortStableFunc(a.sources, func(a, b source) int { return len(b.text) - len(a.text) })
	return a, nil
}

// abbreviate does labels first, since those compare with default's as they were rendered.
func (a *abbreviator) abbreviate(c *changes, own []*manifest.Object) (*changes, []*manifest.Object) {
	own = slices.SortedStableFunc(slices.Values(own), change.Order)
	for _, r := range []rewriting{
		{text: func(_, text string) string { return text }, whole: a.labels},
		{text: a.versions, whole: func(_ string, _ data.Path, value any) any { return value }},
	} {
		c = r.changes(c)
		for i, o := range own {
			own[i] = r.object(o)
		}
	}
	c.pointers = a.pointers
	return c, own
}

// placeholder returns the name of a source, and gives it one if need be.
func (a *abbreviator) placeholder(word string, s source) string {
	for n := 1; ; n++ {
		name := "<" + word + ">"
		if n > 1 {
			name = "<" + word + strconv.Itoa(n) + ">"
		}
		p, taken := a.pointers[name]
		if taken && p.String() == s.String() {
			return name
		}
		if !taken && !strings.Contains(a.plain, name) {
			a.pointers[name] = s.pointer
			return name
		}
	}
}

// labels spells a map of labels by those of default.yaml that are most like it.
func (a *abbreviator) labels(kind string, path data.Path, value any) any {
	labels, _ := value.(map[string]any)
	if !isLabels(path) {
		return value
	}
	var best source
	var bestRest map[string]any
	var bestWithout []any
	bestScore := 0
	for _, s := range a.sources {
		rest, without := map[string]any{}, []any{}
		for key, label := range labels {
			if text, isText := label.(string); !isText || s.labels[key] != text {
				rest[key] = label
			}
		}
		for step := range data.Children(s.labels) {
			if _, kept := labels[step.Name]; !kept {
				without = append(without, step.Name)
			}
		}
		// A pod's labels mostly come from another helper than an object's, so the same place counts for most.
		score := 2 * (len(labels) - len(rest))
		if score > 0 && (len(s.path) == 2) == (len(path) == 2) {
			score += 4 * len(labels)
		}
		if score -= 2 * len(without); score > 0 && s.kind == kind {
			score++
		}
		if score > bestScore {
			best, bestRest, bestWithout, bestScore = s, rest, without, score
		}
	}
	if bestScore == 0 {
		return value
	}
	switch name := a.placeholder("labels", best); {
	case len(bestWithout) > 0:
		bestRest[name] = map[string]any{withoutKey: bestWithout}
	case len(bestRest) > 0:
		bestRest[name] = allEntries
	default:
		return name
	}
	return bestRest
}

// versions replaces the versions and tags in a string.
func (a *abbreviator) versions(key, text string) string {
	fitting := slices.DeleteFunc(slices.Clone(a.sources), func(s source) bool {
		return s.text == "" || !strings.Contains(text, s.text)
	})
	// Several sources may say the same today. The one that is most alike is the likeliest to move with this string.
	unlikeness := func(s source) int {
		return slices.Index([]bool{s.whole == text && lastKey(s.path) == key, lastKey(s.path) == key, true}, true)
	}
	slices.SortStableFunc(fitting, func(a, b source) int { return unlikeness(a) - unlikeness(b) })
	whole := text
	for _, s := range fitting {
		word := "version"
		if s.tag {
			word = "tag"
		}
		var b strings.Builder
		done := 0
		for at := 0; at+len(s.text) <= len(text); at++ {
			if !strings.HasPrefix(text[at:], s.text) || at < done || !standsAlone(text, at, at+len(s.text)) {
				continue
			}
			asTag := s.tag && at > 0 && text[at-1] == ':' && manifest.ImageTag(whole) == s.text
			asSame := whole == s.text && lastKey(s.path) == key
			if asTag || asSame || isDistinctive.MatchString(s.text) {
				b.WriteString(text[done:at] + a.placeholder(word, s))
				done = at + len(s.text)
			}
		}
		text = b.String() + text[done:]
	}
	return text
}

// standsAlone reports whether a part of text is not within a longer word or number. A "v" may come before it.
func standsAlone(text string, start, end int) bool {
	if start > 0 && text[start-1] == 'v' {
		start--
	}
	afterNumber := strings.HasSuffix(text[:start], ".") && isDigit(text, start-2)
	beforeNumber := strings.HasPrefix(text[end:], ".") && isDigit(text, end+1)
	return !continuesWord(text, start-1) && !continuesWord(text, end) && !afterNumber && !beforeNumber
}
