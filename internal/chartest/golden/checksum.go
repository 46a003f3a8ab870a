package golden

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/kube/manifest"
)

// A Render is what a case gave.
type Render struct {
	Manifests []manifest.Manifest
	// Steady renders the case again with its appVersion and default image tags pinned, for the checksums that depend
	// on those. It is called only for a case with checksums of its own. It may be nil, or return nothing.
	Steady func() ([]manifest.Manifest, error)
}

var checksumPattern = regexp.MustCompile(`\b[0-9a-f]{8,}\b`)

// pinChecksums returns the manifests with the wanted checksums as the steady render has them, and whether any differ.
func (r Render) pinChecksums(wanted func(actual, pinned string) bool) (_ []manifest.Manifest, changed bool, err error) {
	if r.Steady == nil {
		return r.Manifests, false, nil
	}
	steady, err := r.Steady()
	if err != nil {
		return nil, false, err
	}
	actual, held := manifest.Objects(r.Manifests), manifest.Objects(steady)
	pins := map[string]string{}
	for to, from := range pairRenamed(held, actual) {
		if from < 0 || held[from] == actual[to] {
			continue
		}
		eachCounterpart("", held[from].Fields, actual[to].Fields, func(c counterpart) {
			if c.was == c.is {
				return
			}
			pinned, sums := checksumPattern.FindAllString(c.was, -1), checksumPattern.FindAllString(c.is, -1)
			if !slices.EqualFunc(pinned, sums, func(a, b string) bool { return len(a) == len(b) }) {
				return
			}
			for i, sum := range sums {
				if sum != pinned[i] && wanted(sum, pinned[i]) {
					pins[sum] = pinned[i]
				}
			}
		})
	}
	if len(pins) == 0 {
		return r.Manifests, false, nil
	}
	var pairs []string
	// The longest goes first, since a name may hold the start of an annotation's checksum.
	for _, sum := range slices.Backward(slices.Sorted(maps.Keys(pins))) {
		pairs = append(pairs, sum, pins[sum])
	}
	replacer := strings.NewReplacer(pairs...)
	manifests := slices.Clone(r.Manifests)
	for i, m := range manifests {
		manifests[i].Document = &manifest.Document{}
		for _, o := range m.Objects {
			pinned := editObject(o, func(_, text string) string { return replacer.Replace(text) })
			manifests[i].Objects = append(manifests[i].Objects, pinned)
		}
	}
	return manifests, true, nil
}

// asHeldBy returns the manifests to compare with a golden: with a pinned checksum wherever it holds just that one.
func (r Render) asHeldBy(f *file) ([]manifest.Manifest, error) {
	if f.changes == nil || !f.changes.pinned {
		return r.Manifests, nil
	}
	manifests, _, err := r.pinChecksums(func(_, pinned string) bool { return strings.Contains(f.text, pinned) })
	return manifests, err
}
