// The modules whose types the table is made from. They are read and never compiled, and so stay out of go.mod.
module sources

go 1.26.0

require (
	github.com/cert-manager/cert-manager v1.21.3
	github.com/kedacore/keda/v2 v2.20.2
	github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring v0.95.2
	k8s.io/api v0.37.1
	k8s.io/apimachinery v0.37.1
	k8s.io/autoscaler/vertical-pod-autoscaler v1.8.1
	sigs.k8s.io/gateway-api v1.6.3
)
