package server

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

func (s podScope) container(p at, c *corev1.Container) {
	p.key("name").needName(c.Name, dnsLabel)
	if p.key("image").need(c.Image != "") && s.bare {
		p.key("image").text(c.Image, unpadded)
	}
	emptyOr(p.key("imagePullPolicy"), c.ImagePullPolicy)
	emptyOr(p.key("terminationMessagePolicy"), c.TerminationMessagePolicy)
	if p.version >= 35 {
		nilOr(p.key("restartPolicy"), c.RestartPolicy)
		p.key("restartPolicy").needFor(c.RestartPolicy != nil || len(c.RestartPolicyRules) == 0, "when there are restartPolicyRules")
	}
	containerPorts(p.key("ports"), c.Ports)
	each(p.key("env"), c.Env, envVar)
	each(p.key("envFrom"), c.EnvFrom, envSource)
	s.mounts(p, c)
	s.containerResources(p, c)
	ifSet(p.key("securityContext"), c.SecurityContext, s.containerSecurity)

	ifSet(p.key("livenessProbe"), c.LivenessProbe, restartingProbe)
	ifSet(p.key("startupProbe"), c.StartupProbe, restartingProbe)
	ifSet(p.key("readinessProbe"), c.ReadinessProbe, readinessProbe)
	if c.Lifecycle != nil {
		ifSet(p.key("lifecycle", "postStart"), c.Lifecycle.PostStart, s.lifecycleHandler)
		ifSet(p.key("lifecycle", "preStop"), c.Lifecycle.PreStop, s.lifecycleHandler)
	}
}

func containerPorts(p at, ports []corev1.ContainerPort) {
	names := seen{}
	each(p, ports, func(p at, o *corev1.ContainerPort) {
		p.key("name").name(o.Name, validation.IsValidPortName)
		names.once(p.key("name"), o.Name)
		needPort(p.key("containerPort"), o.ContainerPort)
		if o.HostPort != 0 {
			port(p.key("hostPort"), &o.HostPort)
		}
		emptyOr(p.key("protocol"), o.Protocol)
	})
}

func (s podScope) mounts(p at, c *corev1.Container) {
	paths, mounted := seen{}, seen{}
	each(p.key("volumeMounts"), c.VolumeMounts, func(p at, m *corev1.VolumeMount) {
		s.volumeNamed(p.key("name"), m.Name)
		mounted[m.Name] = true
		p.key("mountPath").need(m.MountPath != "")
		paths.once(p.key("mountPath"), m.MountPath)
		p.key("subPath").text(m.SubPath, relativePath)
		p.key("subPathExpr").text(m.SubPathExpr, relativePath)
		p.atMostOne(choice{"subPath", m.SubPath != ""}, choice{"subPathExpr", m.SubPathExpr != ""})

		nilOr(p.key("mountPropagation"), m.MountPropagation)
		propagation := ptr.Deref(m.MountPropagation, corev1.MountPropagationNone)
		privileged := c.SecurityContext != nil && ptr.Deref(c.SecurityContext.Privileged, false)
		p.key("mountPropagation").forbid(propagation == corev1.MountPropagationBidirectional && !privileged,
			"to Bidirectional unless the container is privileged")
		nilOr(p.key("recursiveReadOnly"), m.RecursiveReadOnly)
		if mode := ptr.Deref(m.RecursiveReadOnly, ""); mode == "IfPossible" || mode == "Enabled" {
			p.key("recursiveReadOnly").forbid(!m.ReadOnly || propagation != corev1.MountPropagationNone,
				"unless readOnly is true and mountPropagation is None")
		}
	})
	ownUsers := !ptr.Deref(s.spec.HostUsers, true)
	p.key("volumeDevices").forbid(len(c.VolumeDevices) > 0 && ownUsers && p.version >= 34, "when hostUsers is false")
	each(p.key("volumeDevices"), c.VolumeDevices, func(p at, d *corev1.VolumeDevice) {
		if s.volumeNamed(p.key("name"), d.Name) && !s.volumes[d.Name] {
			p.key("name").fail(fault.ConflictingFields, "volume %s is no claim, so it cannot be a block device", fault.Quote(d.Name))
		}
		mounted.once(p.key("name"), d.Name)
		p.key("devicePath").needText(d.DevicePath, noBacksteps)
		paths.once(p.key("devicePath"), d.DevicePath)
	})
}

func (s podScope) volumeNamed(p at, name string) bool {
	_, found := s.volumes[name]
	if p.need(name != "") && !found {
		has := "it has none"
		if len(s.volumes) > 0 {
			has = "it has " + strings.Join(sortedKeys(s.volumes), ", ")
		}
		p.fail(fault.MissingVolume, "the pod has no volume %s; %s", fault.Quote(name), has)
	}
	return found
}

func (s podScope) containerResources(p at, c *corev1.Container) {
	resources(p.key("resources"), &c.Resources)
	claimed := seen{}
	each(p.key("resources", "claims"), c.Resources.Claims, func(p at, claim *corev1.ResourceClaim) {
		declared := slices.ContainsFunc(s.spec.ResourceClaims, func(o corev1.PodResourceClaim) bool { return o.Name == claim.Name })
		if p.key("name").need(claim.Name != "") && !declared {
			p.key("name").fail(fault.InvalidValue, "the pod's resourceClaims has no %s", fault.Quote(claim.Name))
		}
		p.key("request").name(claim.Request, dnsLabel)
		whole := slices.Contains(c.Resources.Claims, corev1.ResourceClaim{Name: claim.Name})
		p.key("request").forbid(claim.Request != "" && whole, "when the container has the whole claim too")
		claimed.once(p, strings.TrimSuffix(claim.Name+"/"+claim.Request, "/"))
	})
	resized := seen{}
	each(p.key("resizePolicy"), c.ResizePolicy, func(p at, policy *corev1.ContainerResizePolicy) {
		oneOf(p.key("resourceName"), policy.ResourceName, "cpu", "memory")
		resized.once(p.key("resourceName"), string(policy.ResourceName))
		oneOf(p.key("restartPolicy"), policy.RestartPolicy)
		p.key("restartPolicy").forbid(policy.RestartPolicy == corev1.RestartContainer && s.spec.RestartPolicy == corev1.RestartPolicyNever,
			"to RestartContainer when the pod's restartPolicy is Never")
	})
}

// restartingProbe judges a liveness or startup probe.
func restartingProbe(p at, o *corev1.Probe) {
	probe(p, o)
	if o.SuccessThreshold > 1 {
		p.key("successThreshold").fail(fault.OutOfRange, "got %d, want 1 in a liveness or startup probe", o.SuccessThreshold)
	}
	atLeast(p.key("terminationGracePeriodSeconds"), o.TerminationGracePeriodSeconds, 1)
}

func readinessProbe(p at, o *corev1.Probe) {
	probe(p, o)
	p.key("terminationGracePeriodSeconds").forbid(o.TerminationGracePeriodSeconds != nil, "in a readiness probe")
}

func probe(p at, o *corev1.Probe) {
	p.exactlyOne(choice{"exec", o.Exec != nil}, choice{"httpGet", o.HTTPGet != nil},
		choice{"tcpSocket", o.TCPSocket != nil}, choice{"grpc", o.GRPC != nil})
	actions(p, o.Exec, o.HTTPGet, o.TCPSocket)
	if o.GRPC != nil {
		needPort(p.key("grpc", "port"), o.GRPC.Port)
	}
	p.inRange(o)
}

func (s podScope) lifecycleHandler(p at, h *corev1.LifecycleHandler) {
	p.exactlyOne(choice{"exec", h.Exec != nil}, choice{"httpGet", h.HTTPGet != nil},
		choice{"tcpSocket", h.TCPSocket != nil}, choice{"sleep", h.Sleep != nil})
	actions(p, h.Exec, h.HTTPGet, h.TCPSocket)
	if h.Sleep == nil {
		return
	}
	p.key("sleep").inRange(h.Sleep)
	p = p.key("sleep", "seconds")
	p.forbid(h.Sleep.Seconds == 0 && p.version < 33, "to 0 before Kubernetes 1.33")
	grace := ptr.Deref(s.spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	if h.Sleep.Seconds > grace {
		p.fail(fault.MinOverMax, "got %d, want at most the pod's terminationGracePeriodSeconds (%d)", h.Sleep.Seconds, grace)
	}
}

func actions(p at, exec *corev1.ExecAction, get *corev1.HTTPGetAction, tcp *corev1.TCPSocketAction) {
	if exec != nil {
		p.key("exec", "command").need(len(exec.Command) > 0)
	}
	if get != nil {
		portOrName(p.key("httpGet", "port"), &get.Port)
		emptyOr(p.key("httpGet", "scheme"), get.Scheme)
		each(p.key("httpGet", "httpHeaders"), get.HTTPHeaders, func(p at, header *corev1.HTTPHeader) {
			p.key("name").needText(header.Name, validation.IsHTTPHeaderName)
		})
	}
	if tcp != nil {
		portOrName(p.key("tcpSocket", "port"), &tcp.Port)
	}
}
