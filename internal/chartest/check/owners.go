package check

import (
	"fmt"

	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
)

// This file holds the checks for one thing that two parties set.

func (r *release) replicasBesideAutoscaler(ref *graph.Reference) []tie {
	if ref.Use != graph.Scales || ref.To == nil || data.At[any](ref.To.Fields, "spec", "replicas") == nil {
		return nil
	}
	// An autoscaler that is held at one number has nothing to lose.
	least, most := data.At[any](ref.From.Fields, "spec", "minReplicas"), data.At[any](ref.From.Fields, "spec", "maxReplicas")
	if replicas := data.At[any](ref.To.Fields, "spec", "replicas"); fmt.Sprint(least, most) == fmt.Sprint(replicas, replicas) {
		return nil
	}
	// A chart may look up the number that the autoscaler has chosen.
	if r.Spells != nil && r.Spells(`lookup "apps/v1"`) {
		return nil
	}
	return []tie{{in: ref.To, path: data.PathOf("spec", "replicas"), other: ref.From, otherPath: ref.Path,
		mistake: ref.To.String(),
		message: fmt.Sprintf("replicas is set though %s scales this, so each upgrade undoes the scaling", called(ref.From))}}
}

// twoOwners warns of a second controller that scales or writes an object, and of one that writes what Helm does.
func (r *release) twoOwners(ref *graph.Reference) []tie {
	owns := ref.Use == graph.Scales || ref.Use == graph.Writes
	if !owns || sharesOwnership(ref.From) {
		return nil
	}
	if ref.Use == graph.Writes && ref.To != nil && !isPlaceholder(ref.To) {
		return []tie{{path: ref.Path, other: ref.To, otherPath: namePath(), message: fmt.Sprintf(
			"this writes into %s, which the chart renders too, so each overwrites the other", called(ref.To))}}
	}
	first := r.firstOwner(ref)
	if first == ref {
		return nil
	}
	verb := "writes"
	if ref.Use == graph.Scales {
		verb = "scales"
	}
	return []tie{{path: ref.Path, other: first.From, otherPath: first.Path, message: fmt.Sprintf(
		"%s %s the %s %q too, so each undoes the other's work", called(first.From), verb, ref.Kind, ref.Name)}}
}

// firstOwner returns the first reference that scales or writes the same object as another.
func (r *release) firstOwner(ref *graph.Reference) *graph.Reference {
	key := [3]string{ref.Kind, ref.Namespace, ref.Name}
	if r.owners[key] == nil {
		r.owners[key] = ref
	}
	return r.owners[key]
}

// sharesOwnership reports whether an object is told to take over from another owner, or to add to its work.
func sharesOwnership(n *graph.Node) bool {
	policy := data.At[string](n.Fields, "spec", "target", "creationPolicy")
	takesOver := annotationsOf(n)["scaledobject.keda.sh/transfer-hpa-ownership"] == "true"
	return policy == "Merge" || policy == "None" || takesOver
}

// isPlaceholder reports whether a Secret is only there to be filled with a certificate.
func isPlaceholder(secret *graph.Node) bool {
	hasContent := func(_ string, value any) bool { return data.At[string](value) != "" }
	for _, block := range secret.Find("data stringData") {
		if holdsAny(data.At[map[string]any](block.Value), hasContent) {
			return false
		}
	}
	return secret.Fields["type"] == "kubernetes.io/tls"
}
