package explore

import (
	"fmt"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/finding"
)

// whyIncomplete says what cut the search short, or returns "" if it ran its course.
func (s *search) whyIncomplete(rendered, timedOut bool) string {
	switch {
	case !rendered:
		return "No values were found with which the chart renders, so nothing was explored."
	case timedOut:
		return "The time limit ended the search, so another run may find other things; raise --time."
	case s.untried > 0:
		return "The budget ended the search before each value and branch had been tried; raise --budget."
	}
	return ""
}

// checkedTooLittle returns an error if the search has seen too little of a chart that renders to call it sound.
func (s *search) checkedTooLittle() []finding.Finding {
	// Helpers that nothing includes, as most of a library's, do not count.
	reachable := map[int]bool{}
	for _, g := range s.solver.BranchGoals(s.inspector.Renderer.Branches()) {
		reachable[g.Branch] = true
	}
	checked := 0
	for branch := range reachable {
		if s.judged[branch] {
			checked++
		}
	}
	const oneIn = 10
	f := finding.Finding{
		Severity: finding.Error, Check: check.NothingTested,
		Hint: "Give values with which the chart renders its objects, with -f or --set.",
	}
	switch {
	case !s.sawObject:
		f.Message = "no render gave an object, so nothing was checked"
	case s.progress().Errors > 0:
		// The branches were checked, and found broken. That the errors are known ones does not undo it.
		return nil
	case checked*oneIn < len(reachable):
		f.Message = fmt.Sprintf("only %d of %d branches ran in a render that could be checked", checked, len(reachable))
	default:
		return nil
	}
	return []finding.Finding{f}
}
