package server

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// addVolumes judges the pod's volumes and makes them known to its containers.
func (s podScope) addVolumes(p at) {
	names := seen{}
	each(p, s.spec.Volumes, func(p at, v *corev1.Volume) {
		// A StatefulSet's claim replaces the volume of its name.
		if s.volumes[v.Name] && !names[v.Name] {
			return
		}
		p.key("name").needName(v.Name, dnsLabel)
		names.once(p.key("name"), v.Name)
		s.volumes[v.Name] = v.PersistentVolumeClaim != nil || v.Ephemeral != nil
		volumeSource(p, &v.VolumeSource)
	})
}

// volumeSource allows a volume with no source, which the server makes an emptyDir.
func volumeSource(p at, v *corev1.VolumeSource) {
	p.atMostOne(sources(p, v, "hostPath", "emptyDir", "nfs", "secret", "configMap", "persistentVolumeClaim", "downwardAPI",
		"projected", "csi", "ephemeral")...)
	ifSet(p.key("hostPath"), v.HostPath, hostPath)
	ifSet(p.key("nfs"), v.NFS, nfs)
	if o := v.EmptyDir; o != nil {
		ifSet(p.key("emptyDir", "sizeLimit"), o.SizeLimit, nonNegative)
	}
	if o := v.Secret; o != nil {
		p.key("secret", "secretName").need(o.SecretName != "")
		fileMode(p.key("secret", "defaultMode"), o.DefaultMode)
		each(p.key("secret", "items"), o.Items, keyToPath)
	}
	if o := v.ConfigMap; o != nil {
		p.key("configMap", "name").need(o.Name != "")
		fileMode(p.key("configMap", "defaultMode"), o.DefaultMode)
		each(p.key("configMap", "items"), o.Items, keyToPath)
	}
	if o := v.PersistentVolumeClaim; o != nil {
		p.key("persistentVolumeClaim", "claimName").need(o.ClaimName != "")
	}
	if o := v.DownwardAPI; o != nil {
		fileMode(p.key("downwardAPI", "defaultMode"), o.DefaultMode)
		each(p.key("downwardAPI", "items"), o.Items, downwardFile)
	}
	ifSet(p.key("projected"), v.Projected, projected)
	if o := v.CSI; o != nil {
		p.key("csi", "driver").needName(o.Driver, driverName)
		if o.NodePublishSecretRef != nil {
			objectName(p.key("csi", "nodePublishSecretRef", "name"), &o.NodePublishSecretRef.Name)
		}
	}
	if o := v.Ephemeral; o != nil {
		if p := p.key("ephemeral", "volumeClaimTemplate"); p.need(o.VolumeClaimTemplate != nil) {
			labelsAndAnnotations(p.key("metadata"), &o.VolumeClaimTemplate.ObjectMeta)
			p.key("metadata", "name").forbid(o.VolumeClaimTemplate.Name != "", "here: the claim is named after the pod")
			p.key("metadata", "namespace").forbid(o.VolumeClaimTemplate.Namespace != "", "here: the claim is in the pod's namespace")
			p.key("metadata", "finalizers").forbid(len(o.VolumeClaimTemplate.Finalizers) > 0, "in a claim's template")
			claimSpec(p.key("spec"), &o.VolumeClaimTemplate.Spec)
		}
	}
}

// sources returns the blocks that are set in a struct of alternatives. Those that the caller has no rules of its own
// for, the storage vendors' above all, are held to their required fields.
func sources(p at, alternatives any, ownRules ...string) []choice {
	var set []choice
	for field, block := range reflect.ValueOf(alternatives).Elem().Fields() {
		if block.IsNil() {
			continue
		}
		name := jsonfield.ReadTag(field.Tag).Name
		set = append(set, choice{name, true})
		if slices.Contains(ownRules, name) {
			continue
		}
		vendorSource(p.key(name), block.Interface())
		required := kubetypes.Required(field.Type.Elem())
		for inner, value := range block.Elem().Fields() {
			if key := jsonfield.ReadTag(inner.Tag).Name; slices.Contains(required, key) {
				p.key(name, key).need(!value.IsZero() || value.CanInt())
			}
		}
	}
	return set
}

// vendorSource holds the rules, beyond required fields, of the sources that charts still offer.
func vendorSource(p at, source any) {
	switch o := source.(type) {
	case *corev1.AWSElasticBlockStoreVolumeSource:
		between(p.key("partition"), &o.Partition, 0, 255)
	case *corev1.GCEPersistentDiskVolumeSource:
		between(p.key("partition"), &o.Partition, 0, 255)
	case *corev1.GitRepoVolumeSource:
		p.key("directory").text(o.Directory, relativePath)
	case *corev1.ISCSIVolumeSource:
		iscsi(p, o.IQN, o.Lun, o.DiscoveryCHAPAuth || o.SessionCHAPAuth, o.SecretRef != nil)
	case *corev1.ISCSIPersistentVolumeSource:
		iscsi(p, o.IQN, o.Lun, o.DiscoveryCHAPAuth || o.SessionCHAPAuth, o.SecretRef != nil)
	case *corev1.FCVolumeSource:
		p.exactlyOne(choice{"targetWWNs", len(o.TargetWWNs) > 0}, choice{"wwids", len(o.WWIDs) > 0})
		if len(o.TargetWWNs) > 0 && p.key("lun").needFor(o.Lun != nil, "when targetWWNs is set") {
			between(p.key("lun"), o.Lun, 0, 255)
		}
	case *corev1.AzureDiskVolumeSource:
		nilOr(p.key("cachingMode"), o.CachingMode)
		nilOr(p.key("kind"), o.Kind)
		if ptr.Deref(o.Kind, "") == corev1.AzureManagedDisk {
			p.key("diskURI").text(o.DataDiskURI, startsWith("/subscriptions/"))
		} else {
			p.key("diskURI").text(o.DataDiskURI, startsWith("https://"))
		}
	case *corev1.ScaleIOVolumeSource:
		nonEmpty(p.key("volumeName"), &o.VolumeName)
	case *corev1.ScaleIOPersistentVolumeSource:
		nonEmpty(p.key("volumeName"), &o.VolumeName)
	case *corev1.ImageVolumeSource:
		emptyOr(p.key("pullPolicy"), o.PullPolicy)
	}
}

func iscsi(p at, target string, lun int32, chap, hasSecret bool) {
	p.key("iqn").text(target, startsWith("iqn.", "eui.", "naa."))
	between(p.key("lun"), &lun, 0, 255)
	p.key("secretRef").needFor(hasSecret || !chap, "for CHAP")
}

func hostPath(p at, o *corev1.HostPathVolumeSource) {
	p.key("path").needText(o.Path, noBacksteps)
	if o.Type != nil {
		emptyOr(p.key("type"), *o.Type)
	}
}

func nfs(p at, o *corev1.NFSVolumeSource) {
	p.key("server").need(o.Server != "")
	p.key("path").needText(o.Path, absolutePath)
}

func keyToPath(p at, item *corev1.KeyToPath) {
	p.key("key").need(item.Key != "")
	p.key("path").needText(item.Path, projectedPath)
	fileMode(p.key("mode"), item.Mode)
}

func downwardFile(p at, file *corev1.DownwardAPIVolumeFile) {
	p.key("path").needText(file.Path, projectedPath)
	fileMode(p.key("mode"), file.Mode)
	p.exactlyOne(choice{"fieldRef", file.FieldRef != nil}, choice{"resourceFieldRef", file.ResourceFieldRef != nil})
	if file.FieldRef != nil {
		fieldRef(p.key("fieldRef"), file.FieldRef,
			"metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations")
	}
	if ref := file.ResourceFieldRef; ref != nil {
		p.key("resourceFieldRef", "containerName").need(ref.ContainerName != "")
		resourceFieldRef(p.key("resourceFieldRef"), ref)
	}
}

func projected(p at, v *corev1.ProjectedVolumeSource) {
	fileMode(p.key("defaultMode"), v.DefaultMode)
	paths := seen{}
	keys := func(p at, name string, items []corev1.KeyToPath) {
		p.key("name").need(name != "")
		each(p.key("items"), items, func(p at, item *corev1.KeyToPath) {
			keyToPath(p, item)
			paths.once(p.key("path"), item.Path)
		})
	}
	each(p.key("sources"), v.Sources, func(p at, source *corev1.VolumeProjection) {
		p.atMostOne(choice{"secret", source.Secret != nil}, choice{"configMap", source.ConfigMap != nil},
			choice{"downwardAPI", source.DownwardAPI != nil}, choice{"serviceAccountToken", source.ServiceAccountToken != nil})
		if o := source.Secret; o != nil {
			keys(p.key("secret"), o.Name, o.Items)
		}
		if o := source.ConfigMap; o != nil {
			keys(p.key("configMap"), o.Name, o.Items)
		}
		if o := source.DownwardAPI; o != nil {
			each(p.key("downwardAPI", "items"), o.Items, func(p at, file *corev1.DownwardAPIVolumeFile) {
				downwardFile(p, file)
				paths.once(p.key("path"), file.Path)
			})
		}
		if o := source.ServiceAccountToken; o != nil {
			if p := p.key("serviceAccountToken", "path"); p.need(o.Path != "") && p.version >= 30 {
				p.text(o.Path, projectedPath)
			}
			p.key("serviceAccountToken").inRange(o)
		}
	})
}
