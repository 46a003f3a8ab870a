package server

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/kube"
)

// RulesOfKind returns the faults that the rules of an object's own kind find, and whether the kind has rules.
func RulesOfKind(object metav1.ObjectMetaAccessor, v kube.Version) ([]fault.Fault, bool) {
	root := at{verdict: &verdict{version: v}}
	hasRules := body(root, object)
	return root.faults, hasRules
}
