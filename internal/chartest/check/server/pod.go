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
	scope := podScope{spec: &o.Spec, bare: true, volumes: map[string]bool{}}
	podSpec(p.key("spec"), scope)
	scope.profilesAgree(p.key("metadata", "annotations"), o.Annotations)
	each(p.key("spec", "volumes"), o.Spec.Volumes, func(p at, v *corev1.Volume) {
		claim := v.PersistentVolumeClaim
		taken := claim != nil && slices.ContainsFunc(o.Spec.Volumes, func(other corev1.Volume) bool {
			return other.Ephemeral != nil && claim.ClaimName == o.Name+"-"+other.Name
		})
		p.key("persistentVolumeClaim", "claimName").forbid(taken, "to the claim of an ephemeral volume")
	})
	p.key("spec", "nodeName").forbid(o.Spec.NodeName != "" && len(o.Spec.SchedulingGates) > 0, "together with schedulingGates")
}

func podTemplate(p at, template *corev1.PodTemplateSpec) {
	templateMetadata(p.key("metadata"), template)
	scope := podScope{spec: &template.Spec, volumes: map[string]bool{}}
	podSpec(p.key("spec"), scope)
	scope.profilesAgree(p.key("metadata", "annotations"), template.Annotations)
}

func templateMetadata(p at, template *corev1.PodTemplateSpec) {
	labelsAndAnnotations(p, &template.ObjectMeta)
	podAnnotations(p, &template.ObjectMeta, &template.Spec)
}

func podAnnotations(p at, meta *metav1.ObjectMeta, spec *corev1.PodSpec) {
	for _, key := range sortedKeys(meta.Annotations) {
		value, p := meta.Annotations[key], p.key("annotations", key)
		profile := func(builtIn ...string) {
			if !slices.Contains(builtIn, value) && !strings.HasPrefix(value, "localhost/") {
				p.fail(fault.InvalidAnnotation, "got %s, want runtime/default, unconfined or localhost/NAME", fault.Quote(value))
			}
		}
		if name, ok := strings.CutPrefix(key, appArmorAnnotation); ok {
			if !hasContainer(spec, name) {
				p.fail(fault.InvalidAnnotation, "the pod has no container %s", fault.Quote(name))
			}
			profile("", "runtime/default", "unconfined")
		}
		if key == podSeccompAnnotation || strings.HasPrefix(key, seccompAnnotation) {
			profile("runtime/default", "docker/default", "unconfined")
			if file, ok := strings.CutPrefix(value, "localhost/"); ok {
				p.matches(fault.InvalidAnnotation, file, relativePath)
			}
		}
		p.forbid(key == corev1.MirrorPodAnnotationKey && spec.NodeName == "", "without nodeName")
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
	if spec.Resources != nil {
		scope.podResources(p)
	}
	resourceList(p.key("overhead"), spec.Overhead, containerResourceName)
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
	if name, p := spec.HostnameOverride, p.key("hostnameOverride"); name != nil {
		p.needName(*name, func(name string) []string { return append(subdomain(name), atMostBytes(64)(name)...) })
		p.forbid(spec.HostNetwork || ptr.Deref(spec.SetHostnameAsFQDN, false), "together with hostNetwork or setHostnameAsFQDN")
	}
	each(p.key("hostAliases"), spec.HostAliases, func(p at, alias *corev1.HostAlias) {
		p.key("ip").needText(alias.IP, p.writtenIP)
		each(p.key("hostnames"), alias.Hostnames, objectName)
	})
	emptyOr(p.key("dnsPolicy"), spec.DNSPolicy)
	config, p := ptr.Deref(spec.DNSConfig, corev1.PodDNSConfig{}), p.key("dnsConfig")
	if spec.DNSPolicy == corev1.DNSNone {
		p.key("nameservers").needFor(len(config.Nameservers) > 0, "when dnsPolicy is None")
	}
	p.key("nameservers").atMostItems(len(config.Nameservers), 3)
	each(p.key("nameservers"), config.Nameservers, func(p at, ip *string) { p.needText(*ip, p.writtenIP) })
	domains, bytes := 32, 2048
	if p.version < 26 {
		domains, bytes = 6, 256
	}
	p.key("searches").atMostItems(len(config.Searches), domains)
	p.key("searches").text(strings.Join(config.Searches, " "), atMostBytes(bytes))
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
		// Before 1.28 the server fills in the host ports of a template too.
		filledIn := s.bare || p.version < 28
		if number == 0 && filledIn && s.spec.HostNetwork {
			number = port.ContainerPort
		}
		if number != 0 {
			taken.once(p.key("hostPort"), fmt.Sprintf("%s:%d/%s", port.HostIP, number, cmp.Or(port.Protocol, corev1.ProtocolTCP)))
		}
	})
}
