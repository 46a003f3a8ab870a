package mend

import (
	"context"
	"reflect"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// unchanged reports whether each of the renders gives the same objects on a whole draft as on the chart.
func (m *mender) unchanged(ctx context.Context, d draft, renders []Render) (bool, error) {
	// A bad edit most often shows in the first few. The size is fixed, so that any number of cores spends alike.
	const batchSize = 8
	for batch := range slices.Chunk(renders, batchSize) {
		if err := m.spend(2 * len(batch) * d.work); err != nil {
			return false, err
		}
		same := make([]bool, len(batch))
		var group errgroup.Group
		group.SetLimit(max(m.Workers, 1))
		for i, r := range batch {
			group.Go(func() error {
				request := r.Request()
				before, err := m.Inspector.Inspect(ctx, request)
				if err != nil {
					return err
				}
				after, err := d.Inspect(ctx, request)
				same[i] = err == nil && isSame(before, after)
				return err
			})
		}
		if err := group.Wait(); err != nil || slices.Contains(same, false) {
			return false, err
		}
	}
	return true, nil
}

// touched returns the renders that may have run a line of a patch. The others skipped a branch around each line.
func (m *mender) touched(p patch, renders []Render) []Render {
	var around [][]int
	for at := range p {
		var branches []int
		for i, b := range m.Inspector.Renderer.Branches() {
			if b.File == at.file && b.Line < at.line+1 && at.line+1 < b.EndLine {
				branches = append(branches, i)
			}
		}
		around = append(around, branches)
	}
	return slices.DeleteFunc(slices.Clone(renders), func(r Render) bool {
		return !slices.ContainsFunc(around, func(branches []int) bool {
			return !slices.ContainsFunc(branches, func(i int) bool { return i < len(r.Hits) && !r.Hits[i] })
		})
	})
}

// isSame compares two renders, but for the templates that were at fault in the first: the defaults may have errors.
func isSame(before, after *inspect.Outcome) bool {
	if !before.Rendered {
		return true
	}
	faulty := map[string]bool{}
	for _, f := range before.Findings {
		faulty[templateOf(f)] = faulty[templateOf(f)] || isFlaw(f)
	}
	sound := func(o *inspect.Outcome) []manifest.Manifest {
		return slices.DeleteFunc(slices.Clone(o.Manifests), func(m manifest.Manifest) bool {
			return faulty[m.Template] || (m.Err == nil && len(m.Objects) == 0)
		})
	}
	return after.Rendered && before.Notes == after.Notes && slices.EqualFunc(sound(before), sound(after), isSameManifest)
}

func isSameManifest(a, b manifest.Manifest) bool {
	if a.Text == b.Text {
		return true
	}
	isEqual := func(a, b *manifest.Object) bool { return reflect.DeepEqual(withoutChecksums(a), withoutChecksums(b)) }
	return len(a.Duplicates) == len(b.Duplicates) && slices.EqualFunc(a.Objects, b.Objects, isEqual)
}

var aChecksum = pattern(`^[0-9a-f]{64}$`)

// withoutChecksums blanks the annotations that hash another template's text, which a quote or a space changes.
func withoutChecksums(object *manifest.Object) any {
	return data.MapLeaves(nil, object.Fields, func(path data.Path, leaf any) any {
		text, _ := leaf.(string)
		if len(path) > 1 && path[len(path)-2].Name == "annotations" && aChecksum().MatchString(text) {
			return ""
		}
		return leaf
	})
}
