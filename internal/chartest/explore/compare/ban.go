package compare

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/chartest/chartest/internal/chartest/explore/space"
)

// banCulprits bans the knobs that have likely stopped a render, and reports whether it found any.
func (l *Lab) banCulprits(r *Render, banned map[*space.Knob]bool) bool {
	stop := r.stop()
	if stop == nil {
		return false
	}
	// What the stop's line names is a good guess, but not once the stop has outlived a few of those.
	const guesses = 2
	var named []*space.Knob
	tried := 0
	for _, k := range l.Solver.Implicated(*stop) {
		if o := r.Trial.Source(k); slices.Contains(r.Choices, o) {
			named = append(named, o.Knob)
		} else if banned[k] {
			tried++
		}
	}
	// Little is lost with a value that only the stopped template reads.
	template := l.Source(cmp.Or(stop.Template, stop.File))
	isLocal := func(k *space.Knob) bool { return len(k.Templates) == 1 && k.Templates[template] }
	var culprits []*space.Knob
	switch {
	case slices.ContainsFunc(named, isLocal):
		culprits = slices.DeleteFunc(named, func(k *space.Knob) bool { return !isLocal(k) })
	case len(named) > 0 && tried < guesses:
		culprits = named[:1]
	case len(r.Choices) > 0 && l.Left() > 2*bits.Len(uint(len(r.Choices))):
		culprits = []*space.Knob{l.firstToStop(r.Choices).Knob}
	default:
		culprits = named
		for _, o := range r.Choices {
			if isLocal(o.Knob) {
				culprits = append(culprits, o.Knob)
			}
		}
	}
	for _, k := range culprits {
		banned[k] = true
	}
	return len(culprits) > 0
}

// firstToStop returns the last of the shortest start of some choices that stops the render, as all of them do.
func (l *Lab) firstToStop(choices []*space.Option) *space.Option {
	passes, stops := 0, len(choices)
	for stops-passes > 1 {
		if middle := (passes + stops) / 2; l.Render(choices[:middle]).Stopped() {
			stops = middle
		} else {
			passes = middle
		}
	}
	return choices[passes]
}
