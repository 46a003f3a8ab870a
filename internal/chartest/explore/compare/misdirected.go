package compare

import (
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/chartest/explore/space"
)

// misdirected finds the pods whose only checksum is of what other pods read, as when a template was copied.
func (l *Lab) misdirected(scene *release, all []configSetting, changes []*space.Option) (found []mishap) {
	for i := range scene.Nodes {
		workload := &scene.Nodes[i]
		if workload.Pods == nil {
			continue
		}
		var hashed []string
		for _, s := range all {
			if !slices.Contains(hashed, s.template) && l.isCovered(scene, s, workload) {
				hashed = append(hashed, s.template)
			}
		}
		if len(hashed) != 1 {
			continue
		}
		isOwn := func(ref *graph.Reference) bool { return ref.From == workload }
		others := l.readersOf(scene, hashed[0])
		if len(others) == 0 || slices.ContainsFunc(others, isOwn) {
			continue
		}
		var own *graph.Reference
		at := slices.IndexFunc(all, func(s configSetting) bool {
			readers := l.readersOf(scene, s.template)
			if j := slices.IndexFunc(readers, isOwn); j >= 0 && readers[j].To.Kind == others[0].To.Kind {
				own = readers[j]
				return slices.Contains(changes, s.change) && l.isInEffect(scene, s)
			}
			return false
		})
		if at < 0 {
			continue
		}
		change := all[at].change
		r := l.renamingOf(scene, []*space.Option{change})
		if r != nil && r.changesWhatIsRead(own) && !r.restarts(workload) {
			found = append(found, mishap{
				check: check.MissedRestart, mistake: all[at].template, traces: fmt.Sprint(change.Data),
				at: spot{r.after, r.now[workload], podAnnotations(), ""}, other: spot{scene, own.To, namePath, "they read"},
				message: fmt.Sprintf("a change of %s changes %s, but restarts none of these pods: their "+
					"checksum is of %s, which they do not read", change.Knob.Value, own.To, others[0].To),
			})
		}
	}
	return found
}
