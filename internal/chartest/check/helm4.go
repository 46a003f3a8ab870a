package check

import (
	"slices"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/server"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// Helm 3 installs by creating objects, and Helm 4 by server-side apply, which is stricter.

// applyFaults returns what only Helm 4's install refuses in an object, without the schema of a custom resource.
func applyFaults(o *manifest.Object, f *facts) []fault.Fault {
	return onlyInHelm4(server.ApplyFaults(o.Fields, f.api.Type), f.faults)
}

// unnamedHook reports a hook that leaves its name to the server. Under Helm 3 that is no slip but a way to write one,
// so it gets no warning there.
func (r *release) unnamedHook(m *member) {
	if r.Engine == chart.Helm4 && m.hook && m.Name == "" && data.At[string](m.Fields, "metadata", "generateName") != "" {
		r.report(m, fault.Fault{Check: finding.Helm4Refusal, Path: data.PathOf("metadata", "generateName"),
			Message: "the hook has no name, and Helm 4 installs by name",
			Hint:    "Give it a name; .Release.Revision makes that differ for each upgrade."})
	}
}

// onlyInHelm4 names the check of faults, and drops those at a place where a create is refused too.
func onlyInHelm4(faults, ofCreate []fault.Fault) []fault.Fault {
	var kept []fault.Fault
	for _, f := range faults {
		place := f.Path
		if last := len(place) - 1; place[last].Kind == data.Item {
			place = place[:last]
		}
		if !slices.ContainsFunc(ofCreate, func(other fault.Fault) bool { return other.Path.HasPrefix(place) }) {
			f.Check, f.Message = finding.Helm4Refusal, f.Message+"; Helm 4 will refuse to install this"
			kept = append(kept, f)
		}
	}
	return kept
}
