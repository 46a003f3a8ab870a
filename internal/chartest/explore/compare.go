package explore

import "github.com/chartest/chartest/internal/chartest/explore/space"

// A comparison finds a fault that no one render shows, by rendering a knob in several ways.
type comparison struct {
	// renders is how many it takes for one knob.
	renders int
	// suspects reports, without rendering, whether a knob is worth them.
	suspects func(*space.Knob) bool
	// judge returns the fault, or nil. It only reads the search, so several may run at once.
	judge func(*search, *space.Knob) *cause
}

func comparisons() []comparison {
	return []comparison{{
		renders:  3,
		suspects: func(k *space.Knob) bool { return k.IsField() && swallower(k) != nil },
		judge:    (*search).swallowed,
	}}
}

// compareRenders runs each comparison on its suspects, as far as the budget goes.
func (s *search) compareRenders() {
	const keptBack = 0.07
	for _, c := range comparisons() {
		var suspects []*space.Knob
		for _, k := range s.solver.Knobs {
			if len(suspects) < s.left(keptBack)/c.renders && c.suspects(k) {
				suspects = append(suspects, k)
			}
		}
		for _, found := range inParallel(s.opts.Workers, suspects, func(k *space.Knob) *cause { return c.judge(s, k) }) {
			if found != nil && s.ctx.Err() == nil {
				s.causes = append(s.causes, found)
			}
		}
	}
}
