package change

import (
	"fmt"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/chartest/chartest/internal/data"
)

func (d *differ) lists(path data.Path, before, after []any) {
	steps, afterSteps := itemSteps(before), itemSteps(after)
	unnamed := func(s data.Step) bool { return s.Kind != data.ByName }
	var sources []int
	if slices.ContainsFunc(steps, unnamed) || slices.ContainsFunc(afterSteps, unnamed) {
		sources = alignByContent(before, after)
	} else {
		sources = alignByName(steps, afterSteps)
	}

	kept := slices.DeleteFunc(slices.Clone(sources), func(from int) bool { return from < 0 })
	sorted := slices.Sorted(slices.Values(kept))
	if !slices.Equal(kept, sorted) {
		d.add(Field{Op: Reorder, Path: path, Old: namesAt(steps, sorted), New: namesAt(steps, kept)})
	}
	for i, item := range before {
		if _, stays := slices.BinarySearch(sorted, i); !stays {
			d.add(Field{Op: Remove, Path: path.With(steps[i]), Old: item})
		}
	}
	var added []any
	for i, from := range sources {
		if from < 0 {
			added = append(added, after[i])
			continue
		}
		if added != nil {
			d.add(Field{Op: InsertBefore, Path: path.With(steps[from]), New: added})
			added = nil
		}
		d.values(path.With(steps[from]), before[from], after[i])
	}
	if added != nil {
		d.add(Field{Op: Append, Path: path, New: added})
	}
}

func namesAt(steps []data.Step, positions []int) []any {
	names := make([]any, len(positions))
	for i, at := range positions {
		names[i] = steps[at].Name
	}
	return names
}

// alignByName returns each new item's position in the old list, or -1.
func alignByName(before, after []data.Step) []int {
	positions := make(map[data.Step]int, len(before))
	for i, s := range before {
		positions[s] = i + 1
	}
	sources := make([]int, len(after))
	for i, s := range after {
		sources[i] = positions[s] - 1
	}
	return sources
}

// alignByContent is alignByName for lists in which some item has no name of its
// own. Nothing moves. A run of unnamed items that gives way to as many others
// is taken to have been edited in place.
func alignByContent(before, after []any) []int {
	sources := make([]int, 0, len(after))
	from := 0
	keepUntil := func(end int) {
		for ; from < end; from++ {
			sources = append(sources, from)
		}
	}
	for _, run := range lcs.DiffLines(fingerprints(before), fingerprints(after)) {
		keepUntil(run.Start)
		inPlace := run.End-run.Start == run.ReplEnd-run.ReplStart
		for i, item := range after[run.ReplStart:run.ReplEnd] {
			if _, named := nameOf(item); inPlace && !named {
				sources = append(sources, run.Start+i)
			} else {
				sources = append(sources, -1)
			}
		}
		from = run.End
	}
	keepUntil(len(before))
	return sources
}

// fingerprints only guide the alignment: aligned items are still compared.
func fingerprints(list []any) []string {
	prints := make([]string, len(list))
	for i, item := range list {
		if name, ok := nameOf(item); ok {
			prints[i] = "name=" + name
		} else {
			prints[i] = fmt.Sprint(item)
		}
	}
	return prints
}
