package server

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/kube"
)

func envName(v kube.Version) format {
	if v >= 32 {
		return validation.IsRelaxedEnvVarName
	}
	return validation.IsEnvVarName
}

func envVar(p at, env *corev1.EnvVar) {
	p.key("name").needName(env.Name, envName(p.version))
	from := env.ValueFrom
	if from == nil {
		return
	}
	p = p.key("valueFrom")
	p.forbid(env.Value != "", "together with value")
	p.exactlyOne(choice{"fieldRef", from.FieldRef != nil}, choice{"resourceFieldRef", from.ResourceFieldRef != nil},
		choice{"configMapKeyRef", from.ConfigMapKeyRef != nil}, choice{"secretKeyRef", from.SecretKeyRef != nil},
		choice{"fileKeyRef", from.FileKeyRef != nil})
	if ref := from.FieldRef; ref != nil && ref.FieldPath == "status.hostIPs" && p.version < 29 {
		p.key("fieldRef", "fieldPath").fail(fault.UnsupportedValue, "got status.hostIPs, which needs Kubernetes 1.29")
	}
	// spec.host is the old name of spec.nodeName, which the server still takes.
	if ref := from.FieldRef; ref != nil && ref.FieldPath != "spec.host" {
		fieldRef(p.key("fieldRef"), ref, "metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName",
			"spec.serviceAccountName", "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs")
	}
	ifSet(p.key("resourceFieldRef"), from.ResourceFieldRef, resourceFieldRef)
	if ref := from.ConfigMapKeyRef; ref != nil {
		keyRef(p.key("configMapKeyRef"), ref.Name, ref.Key)
	}
	if ref := from.SecretKeyRef; ref != nil {
		keyRef(p.key("secretKeyRef"), ref.Name, ref.Key)
	}
}

func keyRef(p at, name, key string) {
	p.key("name").needName(name, subdomain)
	p.key("key").needName(key, validation.IsConfigMapKey)
}

func envSource(p at, source *corev1.EnvFromSource) {
	p.key("prefix").name(source.Prefix, envName(p.version))
	p.exactlyOne(choice{"configMapRef", source.ConfigMapRef != nil}, choice{"secretRef", source.SecretRef != nil})
	// The server judges these two names as prefixes, so a dash may end them.
	prefix := func(name string) []string { return apivalidation.NameIsDNSSubdomain(name, true) }
	if ref := source.ConfigMapRef; ref != nil {
		p.key("configMapRef", "name").needName(ref.Name, prefix)
	}
	if ref := source.SecretRef; ref != nil {
		p.key("secretRef", "name").needName(ref.Name, prefix)
	}
}

// fieldRef judges a reference to one of the given fields of the pod, or to one of its labels or annotations.
func fieldRef(p at, ref *corev1.ObjectFieldSelector, fields ...string) {
	emptyOr(p.key("apiVersion"), ref.APIVersion, "v1")
	p = p.key("fieldPath")
	if inner, closed := strings.CutSuffix(ref.FieldPath, "']"); closed {
		if key, ok := strings.CutPrefix(inner, "metadata.labels['"); ok {
			p.matches(fault.InvalidLabel, key, qualifiedName)
			return
		}
		if key, ok := strings.CutPrefix(inner, "metadata.annotations['"); ok {
			p.matches(fault.InvalidAnnotation, strings.ToLower(key), qualifiedName)
			return
		}
	}
	oneOf(p, ref.FieldPath, fields...)
}

func resourceFieldRef(p at, ref *corev1.ResourceFieldSelector) {
	bound, name, _ := strings.Cut(ref.Resource, ".")
	if (bound != "limits" && bound != "requests") || !strings.HasPrefix(name, corev1.ResourceHugePagesPrefix) {
		oneOf(p.key("resource"), ref.Resource, "limits.cpu", "limits.memory", "limits.ephemeral-storage",
			"requests.cpu", "requests.memory", "requests.ephemeral-storage")
	}
	if ref.Divisor.IsZero() {
		return
	}
	divisors := []string{"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"}
	if name == "cpu" {
		divisors = []string{"1m", "1"}
	}
	if divisor := ref.Divisor.DeepCopy(); !slices.Contains(divisors, divisor.String()) {
		oneOf(p.key("divisor"), divisor.String(), divisors...)
	}
}
