package server

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

var sysctlPattern = sync.OnceValue(func() *regexp.Regexp {
	const word = `[a-z0-9]([-_a-z0-9]*[a-z0-9])?`
	return regexp.MustCompile(`^` + word + `([./]` + word + `)*$`)
})

func sysctlName(name string) []string {
	return unless(len(name) <= 253 && sysctlPattern().MatchString(name), "must be lower-case words joined by '.' or '/'")
}

func ipcSysctl(name string) bool {
	own := []string{"sem", "shm", "shmall", "shmmax", "shmmni", "shm_rmid_forced", "msg", "msgmax", "msgmnb", "msgmni"}
	rest, ofKernel := strings.CutPrefix(name, "kernel.")
	if ofKernel {
		return slices.Contains(own, rest)
	}
	return strings.HasPrefix(name, "fs.mqueue.")
}

// hostProcesses demands that all of a pod's containers run as processes of a Windows host, or none.
func hostProcesses(p at, spec *corev1.PodSpec) {
	var ofPod *bool
	if c := spec.SecurityContext; c != nil && c.WindowsOptions != nil {
		ofPod = c.WindowsOptions.HostProcess
	}
	kinds := map[bool]bool{}
	if ofPod != nil {
		kinds[*ofPod] = true
	}
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		options := ptr.Deref(ptr.Deref(c.SecurityContext, corev1.SecurityContext{}).WindowsOptions, corev1.WindowsSecurityContextOptions{})
		kinds[ptr.Deref(cmp.Or(options.HostProcess, ofPod), false)] = true
	}
	if len(kinds) > 1 {
		p.key("containers").fail(fault.ConflictingFields, "windowsOptions.hostProcess must be the same for the pod and all its containers")
	}
}

func windowsUser(name string) []string {
	domain, user, qualified := strings.Cut(name, `\`)
	if !qualified {
		user = domain
	}
	fits := domain != "" && len(user) <= 104 && strings.Trim(user, ". ") != "" && !strings.ContainsAny(user, `"/\:;|=,+*?<>@[]`)
	return unless(fits, `must be USER or DOMAIN\USER, where USER has none of "/\:;|=,+*?<>@[]`)
}

func podSecurity(p at, spec *corev1.PodSpec) {
	p.key("shareProcessNamespace").forbid(spec.HostPID && ptr.Deref(spec.ShareProcessNamespace, false), "together with hostPID")
	if !ptr.Deref(spec.HostUsers, true) {
		p.key("hostNetwork").forbid(spec.HostNetwork, "when hostUsers is false")
		p.key("hostPID").forbid(spec.HostPID, "when hostUsers is false")
		p.key("hostIPC").forbid(spec.HostIPC, "when hostUsers is false")
	}
	hostProcesses(p, spec)
	if spec.OS != nil {
		oneOf(p.key("os", "name"), spec.OS.Name)
	}
	if runsOn(spec, corev1.Windows) {
		p.linuxOnly(choice{"hostPID", spec.HostPID}, choice{"hostIPC", spec.HostIPC}, choice{"hostUsers", spec.HostUsers != nil},
			choice{"shareProcessNamespace", spec.ShareProcessNamespace != nil}, choice{"resources", spec.Resources != nil})
	}
	c := spec.SecurityContext
	if c == nil {
		return
	}
	p = p.key("securityContext")
	unixID(p.key("runAsUser"), c.RunAsUser)
	unixID(p.key("runAsGroup"), c.RunAsGroup)
	unixID(p.key("fsGroup"), c.FSGroup)
	each(p.key("supplementalGroups"), c.SupplementalGroups, unixID)
	nilOr(p.key("fsGroupChangePolicy"), c.FSGroupChangePolicy)
	nilOr(p.key("supplementalGroupsPolicy"), c.SupplementalGroupsPolicy)
	nilOr(p.key("seLinuxChangePolicy"), c.SELinuxChangePolicy)
	names := seen{}
	each(p.key("sysctls"), c.Sysctls, func(p at, sysctl *corev1.Sysctl) {
		p.key("name").needName(sysctl.Name, sysctlName)
		names.once(p.key("name"), sysctl.Name)
		if name := strings.ReplaceAll(sysctl.Name, "/", "."); p.version >= 29 {
			p.key("name").forbid(spec.HostNetwork && strings.HasPrefix(name, "net."), "to a network setting when hostNetwork is true")
			p.key("name").forbid(spec.HostIPC && ipcSysctl(name), "to a setting of IPC when hostIPC is true")
		}
	})
	ifSet(p.key("seccompProfile"), c.SeccompProfile, seccompProfile)
	ifSet(p.key("appArmorProfile"), c.AppArmorProfile, appArmorProfile)
	windowsOptions(p.key("windowsOptions"), c.WindowsOptions, spec)
	if runsOn(spec, corev1.Windows) {
		p.linuxOnly(choice{"runAsUser", c.RunAsUser != nil}, choice{"runAsGroup", c.RunAsGroup != nil},
			choice{"fsGroup", c.FSGroup != nil}, choice{"fsGroupChangePolicy", c.FSGroupChangePolicy != nil},
			choice{"supplementalGroups", c.SupplementalGroups != nil}, choice{"sysctls", len(c.Sysctls) > 0},
			choice{"seLinuxOptions", c.SELinuxOptions != nil}, choice{"seccompProfile", c.SeccompProfile != nil},
			choice{"appArmorProfile", c.AppArmorProfile != nil}, choice{"seLinuxChangePolicy", c.SELinuxChangePolicy != nil},
			choice{"supplementalGroupsPolicy", c.SupplementalGroupsPolicy != nil})
	}
}

func (s podScope) containerSecurity(p at, c *corev1.SecurityContext) {
	unixID(p.key("runAsUser"), c.RunAsUser)
	unixID(p.key("runAsGroup"), c.RunAsGroup)
	nilOr(p.key("procMount"), c.ProcMount)
	p.key("procMount").forbid(ptr.Deref(c.ProcMount, "") == corev1.UnmaskedProcMount && ptr.Deref(s.spec.HostUsers, true),
		"to Unmasked unless the pod's hostUsers is false")
	if !ptr.Deref(c.AllowPrivilegeEscalation, true) {
		p := p.key("allowPrivilegeEscalation")
		p.forbid(ptr.Deref(c.Privileged, false), "to false when privileged is true")
		p.forbid(c.Capabilities != nil && slices.Contains(c.Capabilities.Add, "CAP_SYS_ADMIN"), "to false when CAP_SYS_ADMIN is added")
	}
	ifSet(p.key("seccompProfile"), c.SeccompProfile, seccompProfile)
	ifSet(p.key("appArmorProfile"), c.AppArmorProfile, appArmorProfile)
	windowsOptions(p.key("windowsOptions"), c.WindowsOptions, s.spec)
	if runsOn(s.spec, corev1.Windows) {
		p.linuxOnly(choice{"runAsUser", c.RunAsUser != nil}, choice{"runAsGroup", c.RunAsGroup != nil},
			choice{"capabilities", c.Capabilities != nil}, choice{"privileged", c.Privileged != nil},
			choice{"allowPrivilegeEscalation", c.AllowPrivilegeEscalation != nil}, choice{"procMount", c.ProcMount != nil},
			choice{"readOnlyRootFilesystem", c.ReadOnlyRootFilesystem != nil}, choice{"seLinuxOptions", c.SELinuxOptions != nil},
			choice{"seccompProfile", c.SeccompProfile != nil}, choice{"appArmorProfile", c.AppArmorProfile != nil})
	}
}

func runsOn(spec *corev1.PodSpec, os corev1.OSName) bool {
	return spec.OS != nil && spec.OS.Name == os
}

func (p at) linuxOnly(fields ...choice) {
	for _, field := range fields {
		p.key(field.name).forbid(field.set, "when os.name is windows")
	}
}

func windowsOptions(p at, options *corev1.WindowsSecurityContextOptions, spec *corev1.PodSpec) {
	if options == nil {
		return
	}
	p.forbid(runsOn(spec, corev1.Linux), "when os.name is linux")
	ifSet(p.key("gmsaCredentialSpecName"), options.GMSACredentialSpecName, objectName)
	if options.RunAsUserName != nil {
		p.key("runAsUserName").needText(*options.RunAsUserName, windowsUser)
	}
	ifSet(p.key("gmsaCredentialSpec"), options.GMSACredentialSpec, nonEmpty)
	p.key("hostProcess").forbid(ptr.Deref(options.HostProcess, false) && !spec.HostNetwork, "unless hostNetwork is true")
}

func seccompProfile(p at, profile *corev1.SeccompProfile) {
	if securityProfile(p, string(profile.Type), profile.LocalhostProfile) {
		p.key("localhostProfile").text(*profile.LocalhostProfile, relativePath)
	}
}

func appArmorProfile(p at, profile *corev1.AppArmorProfile) {
	if securityProfile(p, string(profile.Type), profile.LocalhostProfile) {
		p.key("localhostProfile").needText(*profile.LocalhostProfile, unpadded)
	}
}

const (
	appArmorAnnotation   = "container.apparmor.security.beta.kubernetes.io/"
	seccompAnnotation    = "container.seccomp.security.alpha.kubernetes.io/"
	podSeccompAnnotation = "seccomp.security.alpha.kubernetes.io/pod"
)

// profilesAgree holds the annotations that once chose security profiles to the fields that now do.
func (s podScope) profilesAgree(p at, annotations map[string]string) {
	spec := s.spec
	agree := func(key, field, kind string, onNode *string) {
		names := map[string]string{"RuntimeDefault": "runtime/default", "Unconfined": "unconfined", "Localhost": "localhost/" + ptr.Deref(onNode, "")}
		if got, annotated := annotations[key]; annotated && names[kind] != "" {
			p.key(key).forbid(strings.Replace(got, "docker/default", "runtime/default", 1) != names[kind], "to another profile than "+field)
		}
	}
	pod := ptr.Deref(spec.SecurityContext, corev1.PodSecurityContext{})
	if profile := pod.SeccompProfile; profile != nil {
		agree(podSeccompAnnotation, "seccompProfile", string(profile.Type), profile.LocalhostProfile)
	}
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		own := ptr.Deref(c.SecurityContext, corev1.SecurityContext{})
		if profile := own.SeccompProfile; profile != nil {
			agree(seccompAnnotation+c.Name, "seccompProfile", string(profile.Type), profile.LocalhostProfile)
		}
		// In a Pod object the server first copies a container's annotation into its empty field.
		inherited := pod.AppArmorProfile
		if s.bare {
			inherited = nil
		}
		if profile := cmp.Or(own.AppArmorProfile, inherited); profile != nil {
			agree(appArmorAnnotation+c.Name, "appArmorProfile", string(profile.Type), profile.LocalhostProfile)
		}
	}
}

// securityProfile reports whether the profile is one on the node, with its name given.
func securityProfile(p at, kind string, onNode *string) bool {
	oneOf(p.key("type"), kind, "RuntimeDefault", "Unconfined", "Localhost")
	return p.key("localhostProfile").onlyFor(onNode != nil, kind == "Localhost", "type is Localhost")
}
