package check

import (
	"slices"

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
