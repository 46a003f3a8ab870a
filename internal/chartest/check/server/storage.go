package server

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

func claimSpec(p at, spec *corev1.PersistentVolumeClaimSpec) {
	accessModes(p.key("accessModes"), spec.AccessModes)
	storageSize(p.key("resources", "requests", "storage"), spec.Resources.Requests)
	ifSet(p.key("selector"), spec.Selector, labelSelector)
	p.key("storageClassName").name(ptr.Deref(spec.StorageClassName, ""), subdomain)
	p.key("volumeAttributesClassName").name(ptr.Deref(spec.VolumeAttributesClassName, ""), subdomain)
	nilOr(p.key("volumeMode"), spec.VolumeMode)
	if ref := spec.DataSourceRef; ref != nil {
		dataSource(p.key("dataSourceRef"), ptr.Deref(ref.APIGroup, ""), ref.Kind, ref.Name)
	}
	// The server drops, unjudged, a dataSource of any other kind.
	if ref := spec.DataSource; ref != nil && (ref.Kind == "PersistentVolumeClaim" || ref.Kind == "VolumeSnapshot") {
		if group := ptr.Deref(ref.APIGroup, ""); (ref.Kind == "PersistentVolumeClaim" && group == "") || group == "snapshot.storage.k8s.io" {
			p.key("dataSource", "name").need(ref.Name != "")
			if other := spec.DataSourceRef; other != nil {
				same := other.Kind == ref.Kind && other.Name == ref.Name && ptr.Deref(other.APIGroup, "") == group
				p.key("dataSource").forbid(!same, "to another object than dataSourceRef")
			}
		}
	}
}

func dataSource(p at, group, kind, name string) {
	p.key("name").need(name != "")
	if p.version >= 29 {
		p.key("apiGroup").name(group, subdomain)
	}
	if p.key("kind").need(kind != "") {
		p.key("apiGroup").needFor(group != "" || kind == "PersistentVolumeClaim", "unless kind is PersistentVolumeClaim")
	}
}

func accessModes(p at, modes []corev1.PersistentVolumeAccessMode) {
	p.need(len(modes) > 0)
	each(p, modes, func(p at, mode *corev1.PersistentVolumeAccessMode) {
		oneOf(p, *mode)
		p.forbid(*mode != corev1.ReadWriteOncePod && slices.Contains(modes, corev1.ReadWriteOncePod), "together with ReadWriteOncePod")
	})
}

func storageSize(p at, list corev1.ResourceList) {
	if size, ok := list[corev1.ResourceStorage]; p.need(ok) {
		positive(p, &size)
	}
}

func persistentVolume(p at, spec *corev1.PersistentVolumeSpec) {
	accessModes(p.key("accessModes"), spec.AccessModes)
	storageSize(p.key("capacity", "storage"), spec.Capacity)
	p.key("capacity").atMostItems(len(spec.Capacity), 1)
	emptyOr(p.key("persistentVolumeReclaimPolicy"), spec.PersistentVolumeReclaimPolicy)
	p.key("storageClassName").name(spec.StorageClassName, subdomain)
	nilOr(p.key("volumeMode"), spec.VolumeMode)
	if a := spec.NodeAffinity; a != nil && p.key("nodeAffinity", "required").need(a.Required != nil) {
		nodeSelector(p.key("nodeAffinity", "required"), a.Required)
	}
	if !p.atMostOne(sources(p, &spec.PersistentVolumeSource, "hostPath", "nfs", "local", "csi")...) {
		p.fail(fault.RequiredField, "needs a source, such as csi, nfs, local or hostPath")
	}
	if class := spec.VolumeAttributesClassName; class != nil {
		p.key("volumeAttributesClassName").needName(*class, subdomain)
		p.key("csi").needFor(spec.CSI != nil, "when volumeAttributesClassName is set")
	}
	wholeHost := spec.HostPath != nil && path.Clean(spec.HostPath.Path) == "/"
	p.key("persistentVolumeReclaimPolicy").forbid(wholeHost && spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimRecycle,
		"to Recycle for the host's root")
	ifSet(p.key("hostPath"), spec.HostPath, hostPath)
	ifSet(p.key("nfs"), spec.NFS, nfs)
	if spec.Local != nil {
		p.key("local", "path").needText(spec.Local.Path, noBacksteps)
		p.key("nodeAffinity").needFor(spec.NodeAffinity != nil, "for a local volume")
	}
	if csi := spec.CSI; csi != nil {
		p = p.key("csi")
		p.key("driver").needName(csi.Driver, driverName)
		p.key("volumeHandle").need(csi.VolumeHandle != "")
		ifSet(p.key("controllerPublishSecretRef"), csi.ControllerPublishSecretRef, secretRef)
		ifSet(p.key("controllerExpandSecretRef"), csi.ControllerExpandSecretRef, secretRef)
		ifSet(p.key("nodePublishSecretRef"), csi.NodePublishSecretRef, secretRef)
		ifSet(p.key("nodeExpandSecretRef"), csi.NodeExpandSecretRef, secretRef)
	}
}

func secretRef(p at, ref *corev1.SecretReference) {
	if p.version < 27 {
		p.key("name").needName(ref.Name, dnsLabel)
	} else {
		p.key("name").needName(ref.Name, subdomain)
	}
	p.key("namespace").needName(ref.Namespace, dnsLabel)
}

func storageClass(p at, o *storagev1.StorageClass) {
	p.key("provisioner").needName(strings.ToLower(o.Provisioner), qualifiedName)
	if o.ReclaimPolicy != nil {
		emptyOr(p.key("reclaimPolicy"), *o.ReclaimPolicy, "Delete", "Retain")
	}
	nilOr(p.key("volumeBindingMode"), o.VolumeBindingMode)
	classParameters(p.key("parameters"), o.Parameters)
	terms := seen{}
	each(p.key("allowedTopologies"), o.AllowedTopologies, func(p at, term *corev1.TopologySelectorTerm) {
		terms.once(p, fmt.Sprint(term.MatchLabelExpressions))
		p.key("matchLabelExpressions").need(len(term.MatchLabelExpressions) > 0)
		keys := seen{}
		each(p.key("matchLabelExpressions"), term.MatchLabelExpressions, func(p at, r *corev1.TopologySelectorLabelRequirement) {
			labelKey(p.key("key"), &r.Key)
			keys.once(p.key("key"), r.Key)
			p.key("values").need(len(r.Values) > 0)
			distinct(p.key("values"), r.Values)
		})
	})
}

func volumeAttributesClass(p at, o *storagev1.VolumeAttributesClass) {
	p.key("driverName").needName(strings.ToLower(o.DriverName), qualifiedName)
	p.key("parameters").need(len(o.Parameters) > 0)
	classParameters(p.key("parameters"), o.Parameters)
}

func classParameters(p at, parameters map[string]string) {
	p.atMostItems(len(parameters), 512)
	_, unnamed := parameters[""]
	p.forbid(unnamed, "with an empty key")
}

func csiDriver(p at, spec *storagev1.CSIDriverSpec) {
	nilOr(p.key("fsGroupPolicy"), spec.FSGroupPolicy)
	allOf(p.key("volumeLifecycleModes"), spec.VolumeLifecycleModes)
	audiences := seen{}
	each(p.key("tokenRequests"), spec.TokenRequests, func(p at, request *storagev1.TokenRequest) {
		audiences.once(p.key("audience"), cmp.Or(request.Audience, "(no audience)"))
		p.inRange(request)
	})
}
