package golden

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/kube/manifest"
)

// record returns the text of a golden that stands for a render, given default's.
func record(base *file, form Form, r Render) (string, error) {
	text, err := shortest(base, changes{whole: form == Whole}, r.Manifests)
	if err != nil || !checksumPattern.MatchString(text) {
		return text, err
	}
	manifests, changed, err := r.pinChecksums(func(actual, _ string) bool { return strings.Contains(text, actual) })
	if err != nil || !changed {
		return text, err
	}
	return shortest(base, changes{whole: form == Whole, pinned: true}, manifests)
}

// shortest returns the shortest of the spellings that read back as the manifests. The plainest always does.
func shortest(base *file, start changes, manifests []manifest.Manifest) (string, error) {
	objects := manifest.Objects(manifests)
	found, err := findRenames(base, objects)
	if err != nil {
		return "", err
	}
	choices := []renames{nil}
	if len(found) > 0 {
		choices = append(choices, found)
	}
	var plainest string
	var spellings []string
	for _, start.renames = range choices {
		view, err := base.renamed(start.renames)
		if err != nil {
			return "", err
		}
		c, own, err := start.diff(view, objects)
		if err != nil {
			return "", err
		}
		plain := c.text(own)
		if plainest == "" {
			plainest = plain
		}
		a, err := newAbbreviator(view, plain)
		if err != nil {
			return "", err
		}
		c, own = a.abbreviate(c, own)
		spellings = append(spellings, c.text(own))
	}
	slices.SortStableFunc(spellings, func(a, b string) int { return len(a) - len(b) })
	for _, text := range spellings {
		if text == plainest {
			break
		}
		if f, err := parseFile(base.path, []byte(text)); err == nil && f.standsFor(base, manifests) {
			return text, nil
		}
	}
	if start.whole && !start.pinned && !slices.ContainsFunc(spellings, func(text string) bool { return text != plainest }) {
		return fullText(objects), nil
	}
	return plainest, nil
}

// standsFor reports whether the manifests pass against the golden, beside the given golden of default.
func (f *file) standsFor(base *file, manifests []manifest.Manifest) bool {
	expected, misfits, err := f.expected(base)
	if err != nil || misfits != nil {
		return false
	}
	findings, err := compare(expected, manifests)
	return err == nil && findings == nil
}
