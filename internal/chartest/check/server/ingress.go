package server

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

func ingress(p at, o *networkingv1.Ingress) {
	const classAnnotation = "kubernetes.io/ingress.class"
	spec := &o.Spec
	if class, ok := o.Annotations[classAnnotation]; ok && spec.IngressClassName != nil {
		if p := p.key("metadata", "annotations", classAnnotation); p.version < 27 {
			p.forbid(true, "together with spec.ingressClassName before Kubernetes 1.27")
		} else {
			p.forbid(class != *spec.IngressClassName, "to another class than spec.ingressClassName")
		}
	}
	p = p.key("spec")
	ifSet(p.key("ingressClassName"), spec.IngressClassName, objectName)
	p.key("rules").needFor(len(spec.Rules) > 0 || spec.DefaultBackend != nil, "unless there is a defaultBackend")
	ifSet(p.key("defaultBackend"), spec.DefaultBackend, ingressBackend)
	each(p.key("tls"), spec.TLS, func(p at, tls *networkingv1.IngressTLS) {
		each(p.key("hosts"), tls.Hosts, func(p at, host *string) { p.needText(*host, hostPattern) })
		p.key("secretName").name(tls.SecretName, subdomain)
	})
	each(p.key("rules"), spec.Rules, func(p at, rule *networkingv1.IngressRule) {
		if ipAddress(rule.Host) == nil {
			p.key("host").fail(fault.InvalidValue, "got %s, want a DNS name, not an IP address", fault.Quote(rule.Host))
		} else {
			p.key("host").text(rule.Host, hostPattern)
		}
		if p := p.key("http", "paths"); rule.HTTP != nil && p.need(len(rule.HTTP.Paths) > 0) {
			each(p, rule.HTTP.Paths, ingressPath)
		}
	})
}

func hostPattern(host string) []string {
	if strings.Contains(host, "*") {
		return validation.IsWildcardDNS1123Subdomain(host)
	}
	return subdomain(host)
}

func ingressPath(p at, o *networkingv1.HTTPIngressPath) {
	pathType := ptr.Deref(o.PathType, "")
	oneOf(p.key("pathType"), pathType)
	if pathType == networkingv1.PathTypePrefix || pathType == networkingv1.PathTypeExact {
		p.key("path").needText(o.Path, plainURLPath)
	} else {
		p.key("path").text(o.Path, absolutePath)
	}
	ingressBackend(p.key("backend"), &o.Backend)
}

func plainURLPath(path string) []string {
	for _, part := range []string{"//", "/./", "/../", "%2f", "%2F"} {
		if strings.Contains(path, part) {
			return []string{"must not contain '" + part + "'"}
		}
	}
	return append(absolutePath(path), unless(!strings.HasSuffix(path, "/.") && !strings.HasSuffix(path, "/.."), "must not end in '/.' or '/..'")...)
}

func ingressBackend(p at, b *networkingv1.IngressBackend) {
	p.exactlyOne(choice{"service", b.Service != nil}, choice{"resource", b.Resource != nil})
	ifSet(p.key("resource"), b.Resource, typedReference)
	if b.Service == nil {
		return
	}
	p.key("service", "name").needName(b.Service.Name, serviceName(p.version))
	target, p := b.Service.Port, p.key("service", "port")
	p.exactlyOne(choice{"name", target.Name != ""}, choice{"number", target.Number != 0})
	p.key("name").name(target.Name, validation.IsValidPortName)
	if target.Number != 0 {
		port(p.key("number"), &target.Number)
	}
}

func typedReference(p at, ref *corev1.TypedLocalObjectReference) {
	ifSet(p.key("apiGroup"), ref.APIGroup, objectName)
	p.key("kind").needName(ref.Kind, pathSegment)
	p.key("name").needName(ref.Name, pathSegment)
}

func ingressClass(p at, spec *networkingv1.IngressClassSpec) {
	p.key("controller").needText(spec.Controller, domainPrefixedPath)
	p.key("controller").text(spec.Controller, atMostBytes(250))
	ref := spec.Parameters
	if ref == nil {
		return
	}
	p = p.key("parameters")
	typedReference(p, &corev1.TypedLocalObjectReference{APIGroup: ref.APIGroup, Kind: ref.Kind, Name: ref.Name})
	nilOr(p.key("scope"), ref.Scope, "Cluster", "Namespace")
	if p.key("namespace").onlyFor(ref.Namespace != nil, ptr.Deref(ref.Scope, "") == "Namespace", "scope is Namespace") {
		p.key("namespace").needName(*ref.Namespace, dnsLabel)
	}
}
