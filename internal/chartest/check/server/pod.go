package server

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

// podScope is what a container's rules need to know of the pod around it.
type podScope struct {
	spec *corev1.PodSpec
	// bare is true of a Pod object, which the server defaults further than a template and holds to more rules.
	bare bool
	// volumes tells for each volume's name whether it is backed by a claim.
	volumes map[string]bool
}

func pod(p at, o *corev1.Pod) {
	podAnnotations(p.key("metadata"), &o.ObjectMeta, &o.Spec)
	podSpec(p.key("spec"), podScope{spec: &o.Spec, bare: true, volumes: map[string]bool{}})
	p.key("spec", "nodeName").forbid(o.Spec.NodeName != "" && len(o.Spec.SchedulingGates) > 0, "together with schedulingGates")
}

// podTemplate judges a workload's pods. Each of a StatefulSet's claims gives them a volume of its name.
func podTemplate(p at, template *corev1.PodTemplateSpec, claims []corev1.PersistentVolumeClaim) {
	labelsAndAnnotations(p.key("metadata"), &template.ObjectMeta)
	podAnnotations(p.key("metadata"), &template.ObjectMeta, &template.Spec)
	scope := podScope{spec: &template.Spec, volumes: map[string]bool{}}
	for i := range claims {
		scope.volumes[claims[i].Name] = true
	}
	podSpec(p.key("spec"), scope)
}

func podAnnotations(p at, meta *metav1.ObjectMeta, spec *corev1.PodSpec) {
	for _, key := range sortedKeys(meta.Annotations) {
		value, p := meta.Annotations[key], p.key("annotations", key)
		profile := func(builtIn ...string) {
			if !slices.Contains(builtIn, value) && !strings.HasPrefix(value, "localhost/") {
				p.fail(fault.InvalidAnnotation, "got %s, want runtime/default, unconfined or localhost/NAME", fault.Quote(value))
			}
		}
		if name, ok := strings.CutPrefix(key, "container.apparmor.security.beta.kubernetes.io/"); ok {
			if !hasContainer(spec, name) {
				p.fail(fault.InvalidAnnotation, "the pod has no container %s", fault.Quote(name))
			}
			profile("", "runtime/default", "unconfined")
			if field := appArmorType(spec, name); field != "" && value != "" {
				legacy := map[string]string{"RuntimeDefault": "runtime/default", "Unconfined": "unconfined", "Localhost": "localhost/"}
				p.forbid(!strings.HasPrefix(value, legacy[field]), "to another profile than the container's appArmorProfile")
			}
		}
		if key == "seccomp.security.alpha.kubernetes.io/pod" || strings.HasPrefix(key, "container.seccomp.security.alpha.kubernetes.io/") {
			profile("runtime/default", "docker/default", "unconfined")
		}
		if key == corev1.PodDeletionCost {
			if _, err := strconv.ParseInt(value, 10, 32); err != nil {
				p.fail(fault.InvalidAnnotation, "got %s, want an integer", fault.Quote(value))
			}
		}
	}
}

func podSpec(p at, scope podScope) {
	spec := scope.spec
	scope.addVolumes(p.key("volumes"))
	scope.containers(p)
	if len(spec.EphemeralContainers) > 0 {
		p.key("ephemeralContainers").forbid(true, "except on a running pod")
	}
	emptyOr(p.key("restartPolicy"), spec.RestartPolicy)
	p.inRange(spec)
	if spec.ServiceAccountName != "" {
		p.key("serviceAccountName").name(spec.ServiceAccountName, subdomain)
	} else {
		p.key("serviceAccount").name(spec.DeprecatedServiceAccount, subdomain)
	}
	if spec.RuntimeClassName != nil {
		p.key("runtimeClassName").needName(*spec.RuntimeClassName, subdomain)
	}
	each(p.key("readinessGates"), spec.ReadinessGates, func(p at, gate *corev1.PodReadinessGate) {
		p.key("conditionType").needText(string(gate.ConditionType), qualifiedName)
	})
	claims := seen{}
	each(p.key("resourceClaims"), spec.ResourceClaims, func(p at, claim *corev1.PodResourceClaim) {
		p.key("name").needName(claim.Name, dnsLabel)
		claims.once(p.key("name"), claim.Name)
		p.exactlyOne(choice{"resourceClaimName", claim.ResourceClaimName != nil},
			choice{"resourceClaimTemplateName", claim.ResourceClaimTemplateName != nil})
		ifSet(p.key("resourceClaimName"), claim.ResourceClaimName, objectName)
		ifSet(p.key("resourceClaimTemplateName"), claim.ResourceClaimTemplateName, objectName)
	})
	if p.version >= 34 {
		ifSet(p.key("resources"), spec.Resources, podResources)
	}
	podNetwork(p, spec)
	podSecurity(p, spec)
	scheduling(p, spec)
}

func hasContainer(spec *corev1.PodSpec, name string) bool {
	named := func(c corev1.Container) bool { return c.Name == name }
	return slices.ContainsFunc(spec.Containers, named) || slices.ContainsFunc(spec.InitContainers, named)
}

func objectName(p at, name *string) {
	p.needName(*name, subdomain)
}

func podNetwork(p at, spec *corev1.PodSpec) {
	p.key("hostname").name(spec.Hostname, dnsLabel)
	p.key("subdomain").name(spec.Subdomain, dnsLabel)
	each(p.key("hostAliases"), spec.HostAliases, func(p at, alias *corev1.HostAlias) {
		p.key("ip").needText(alias.IP, ipAddress)
		each(p.key("hostnames"), alias.Hostnames, objectName)
	})
	emptyOr(p.key("dnsPolicy"), spec.DNSPolicy)
	config, p := ptr.Deref(spec.DNSConfig, corev1.PodDNSConfig{}), p.key("dnsConfig")
	if spec.DNSPolicy == corev1.DNSNone {
		p.key("nameservers").needFor(len(config.Nameservers) > 0, "when dnsPolicy is None")
	}
	p.key("nameservers").atMostItems(len(config.Nameservers), 3)
	each(p.key("nameservers"), config.Nameservers, func(p at, ip *string) { p.needText(*ip, ipAddress) })
	p.key("searches").atMostItems(len(config.Searches), 32)
	each(p.key("searches"), config.Searches, func(p at, domain *string) {
		if p.version < 33 {
			p.needText(strings.TrimSuffix(*domain, "."), subdomain)
		} else if *domain != "." {
			p.needText(strings.TrimSuffix(*domain, "."), validation.IsDNS1123SubdomainWithUnderscore)
		}
	})
	each(p.key("options"), config.Options, func(p at, option *corev1.PodDNSConfigOption) {
		p.key("name").need(option.Name != "")
	})
}

func (s podScope) containers(p at) {
	names, hostPorts := seen{}, seen{}
	p.key("containers").need(len(s.spec.Containers) > 0)
	each(p.key("containers"), s.spec.Containers, func(p at, c *corev1.Container) {
		names.once(p.key("name"), c.Name)
		s.container(p, c)
		s.hostPorts(p.key("ports"), c.Ports, hostPorts)
		// 1.34 drops the field here, and later versions give it a meaning.
		if p.version < 34 {
			p.key("restartPolicy").forbid(c.RestartPolicy != nil, "except on an init container")
		}
		if s.spec.HostNetwork {
			each(p.key("ports"), c.Ports, func(p at, port *corev1.ContainerPort) {
				if port.HostPort != 0 && port.HostPort != port.ContainerPort {
					p.key("hostPort").fail(fault.ConflictingFields, "got %d, want containerPort (%d) when hostNetwork is true",
						port.HostPort, port.ContainerPort)
				}
			})
		}
	})
	each(p.key("initContainers"), s.spec.InitContainers, func(p at, c *corev1.Container) {
		names.once(p.key("name"), c.Name)
		s.container(p, c)
		// Init containers run one at a time, so each may take the same host port.
		s.hostPorts(p.key("ports"), c.Ports, seen{})
		if p.version < 34 {
			nilOr(p.key("restartPolicy"), c.RestartPolicy, "Always")
		}
		if ptr.Deref(c.RestartPolicy, "") != corev1.ContainerRestartPolicyAlways {
			const reason = "on an init container unless its restartPolicy is Always"
			p.key("lifecycle").forbid(c.Lifecycle != nil, reason)
			p.key("livenessProbe").forbid(c.LivenessProbe != nil, reason)
			p.key("readinessProbe").forbid(c.ReadinessProbe != nil, reason)
			p.key("startupProbe").forbid(c.StartupProbe != nil, reason)
		}
	})
}

func (s podScope) hostPorts(p at, ports []corev1.ContainerPort, taken seen) {
	each(p, ports, func(p at, port *corev1.ContainerPort) {
		number := port.HostPort
		if number == 0 && s.bare && s.spec.HostNetwork {
			number = port.ContainerPort
		}
		if number != 0 {
			taken.once(p.key("hostPort"), fmt.Sprintf("%s:%d/%s", port.HostIP, number, cmp.Or(port.Protocol, corev1.ProtocolTCP)))
		}
	})
}
