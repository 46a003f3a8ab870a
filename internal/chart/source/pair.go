package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
)

// A Pair is one chart as the two sides of a comparison have it.
type Pair struct {
	// Refs are the old and the new side, as Open takes them.
	Refs [2]string
	// Absent marks a side that does not have the chart.
	Absent [2]bool
	// Dir is the chart's folder in the work tree, which need not exist. It is empty if neither side names one.
	Dir string
}

// Open loads the sides that have the chart, and leaves the other nil.
func (p Pair) Open(ctx context.Context, opts Options) (charts [2]*chart.Chart, err error) {
	opts.Dir = cmp.Or(p.Dir, opts.Dir)
	order := []int{1, 0}
	// A folder comes first, so that a revision finds the dependencies that were fetched for it.
	if isDir(p.Refs[0]) {
		order = []int{0, 1}
	}
	for _, i := range order {
		if p.Absent[i] {
			continue
		}
		if charts[i], err = Open(ctx, p.Refs[i], opts); err != nil {
			return charts, err
		}
		if charts[i].Dir != "" {
			opts.lackedBeside = charts[i].Missing()
		}
	}
	return charts, nil
}

// A side is an argument of a comparison that is a folder, of the work tree or of a revision.
type side struct {
	ref string
	// past is nil for the work tree.
	past *place
}

// Pairs matches the charts that two arguments stand for. If both are folders of charts, as many says, it matches them
// by their paths within. A chart may be absent from one side only then, or if both sides mean the same folder.
func Pairs(ctx context.Context, refs [2]string, withLibraries bool) (pairs []Pair, many bool, err error) {
	single := Pair{Refs: refs, Dir: sharedFolder(ctx, refs)}
	var sides [2]side
	for i, ref := range refs {
		sides[i].ref = ref
		if ref == single.Dir || isDir(ref) {
			continue
		}
		spec, isRevision := revisionSpec(ref)
		if !isRevision {
			return []Pair{single}, false, nil
		}
		found, err := findPlace(ctx, spec, single.Dir)
		if err != nil {
			return []Pair{single}, false, nil // Open says what is wrong.
		}
		sides[i].past = &found
	}
	if has := [2]bool{sides[0].hasChart("."), sides[1].hasChart(".")}; has[0] || has[1] {
		if sides[0].folder() == sides[1].folder() {
			single.Absent = [2]bool{!has[0], !has[1]}
		}
		return []Pair{single}, false, nil
	}
	pairs, err = pairsWithin(ctx, sides, withLibraries)
	return pairs, true, err
}

// sharedFolder returns the folder that a revision without one means: the one that the other side names.
func sharedFolder(ctx context.Context, refs [2]string) string {
	var named, vanished string
	for _, ref := range refs {
		spec, mayBeRevision := revisionSpec(ref)
		_, folder, hasFolder := strings.Cut(spec, ":")
		switch {
		case isDir(ref) || !mayBeRevision:
		case hasFolder:
			named = folder
		case spec == ref && isVanished(ctx, ref, refs):
			vanished = ref
		}
	}
	for _, dir := range []string{refs[1], refs[0]} {
		if isDir(dir) {
			return dir
		}
	}
	if vanished != "" {
		return vanished
	}
	return named
}

// isVanished reports whether ref is no revision, but a folder that a revision among refs has.
func isVanished(ctx context.Context, ref string, refs [2]string) bool {
	other, isRevision := revisionSpec(refs[1-slices.Index(refs[:], ref)])
	if !isRevision {
		return false
	}
	if _, err := findPlace(ctx, ref, ""); !errors.Is(err, errNoRevision) {
		return false
	}
	revision, _, _ := strings.Cut(other, ":")
	found, err := findPlace(ctx, revision, ref)
	return err == nil && found.holds(found.folder)
}

func pairsWithin(ctx context.Context, sides [2]side, withLibraries bool) ([]Pair, error) {
	var listed [2][]string
	for i, s := range sides {
		var err error
		if listed[i], err = s.list(ctx, withLibraries); err != nil {
			return nil, err
		}
		if listed[i] == nil && sides[0].folder() != sides[1].folder() {
			return nil, fmt.Errorf("%s: no chart: neither it nor a folder in it has a Chart.yaml", s.ref)
		}
	}
	var pairs []Pair
	for _, below := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(listed[0], listed[1])))) {
		var pair Pair
		for i, s := range sides {
			pair.Refs[i], pair.Absent[i] = s.refTo(below), !s.hasChart(below)
		}
		// The new side says what is excluded.
		if !pair.Absent[1] && !slices.Contains(listed[1], below) {
			continue
		}
		pair.Dir = filepath.Join(sides[1].given(), below)
		if sides[0].past == nil && sides[1].past != nil {
			pair.Dir = pair.Refs[0]
		}
		pairs = append(pairs, pair)
	}
	if pairs == nil {
		return nil, fmt.Errorf("no chart: neither %s nor %s has one that is not excluded", sides[0].ref, sides[1].ref)
	}
	return pairs, nil
}

func (s side) given() string {
	if s.past == nil {
		return s.ref
	}
	return s.past.given
}

// folder is the same for two sides that mean one folder.
func (s side) folder() string {
	if s.past != nil {
		return filepath.Join(s.past.top, s.past.folder)
	}
	real, _ := followLinks(s.ref)
	return real
}

func (s side) hasChart(below string) bool {
	if s.past == nil {
		return chart.IsChartDir(filepath.Join(s.ref, below))
	}
	return s.past.hasChart(below)
}

func (s side) refTo(below string) string {
	if s.past == nil {
		return filepath.Join(s.ref, below)
	}
	return s.past.revision + ":" + path.Join(filepath.ToSlash(s.past.given), below)
}

// list returns the charts in the side's folder, by their paths from it.
func (s side) list(ctx context.Context, withLibraries bool) ([]string, error) {
	dir := s.ref
	if s.past != nil {
		// The search needs only these files, and is then the work tree's.
		past, err := newPast(*s.past)
		if err != nil {
			return nil, err
		}
		defer past.Close()
		names := slices.DeleteFunc(slices.Clone(s.past.names), func(name string) bool {
			stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
			return path.Base(name) != chartutil.ChartfileName && stem+".yaml" != layout.SharedSettingsFile
		})
		if err := errors.Join(past.checkOut(ctx, names...), os.Mkdir(filepath.Join(past.root, ".git"), 0o700)); err != nil {
			return nil, fmt.Errorf("%s: %w", s.ref, err)
		}
		dir = past.Dir
	}
	if !isDir(dir) {
		return nil, nil
	}
	found, err := layout.FindCharts(dir, withLibraries)
	for i := range found {
		below, _ := filepath.Rel(dir, found[i]) // The search started there.
		found[i] = filepath.ToSlash(below)
	}
	return found, err
}
