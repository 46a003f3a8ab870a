// Package values holds ready-made Go types for the values of a chart that
// deploys a service. Use ApplicationChart whole, embed it to add keys, or take
// single parts such as HPA:
//
//	type Values struct {
//		values.ApplicationChart
//		Team string `json:"team" jsonschema:"required"`
//	}
//
// The comments on the types and fields become the schema's descriptions. A field
// that is not set is left out of a type's JSON, so that the chart's default applies.
// No string may hold a placeholder of Helm's, such as {{ .Values.a }}.
package values

import (
	"embed"
	"io/fs"

	corev1 "k8s.io/api/core/v1"
)

// ApplicationChart is the values of a chart that deploys one service.
type ApplicationChart struct {
	// The service and how it is run.
	Application Application `json:"application,omitzero"`
	// Autoscalers in the full autoscaling/v2 form, by name.
	HPA map[string]HPA `json:"hpa,omitempty" jsonschema:"keys=dnsLabel"`
	// Tolerations that apply unless application.tolerations is set.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty" jsonschema:"literal"`
}

//go:embed values.go application.go autoscaling.go metrics.go keda.go scalers.go workloads.go either.go
var source embed.FS

// Source returns this package's Go files. They let schemagen read the comments
// of these types where there is no Go toolchain.
func Source() fs.FS { return source }
