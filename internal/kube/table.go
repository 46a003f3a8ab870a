package kube

import (
	"reflect"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	authnv1 "k8s.io/api/authentication/v1"
	authzv1 "k8s.io/api/authorization/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	eventsv1 "k8s.io/api/events/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	networkingv1 "k8s.io/api/networking/v1"
	networkingv1beta1 "k8s.io/api/networking/v1beta1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	resourcev1 "k8s.io/api/resource/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// table lists every API. It is written out, not generated, because k8s.io/api drops the types of removed APIs and
// with them their history. A test holds it to the history that k8s.io/api still has.
func table() []API {
	return slices.Concat(stableAPIs(), removedAPIs(), optionalAPIs())
}

func stableAPIs() []API {
	endpoints := namespaced[corev1.Endpoints]() //nolint:staticcheck // Deprecated, but served, and charts ship it.
	endpoints.Deprecated = 33
	componentStatus := global[corev1.ComponentStatus]()
	componentStatus.Deprecated = 19

	return slices.Concat(
		stable("v1", 0,
			namespaced[corev1.Binding](), componentStatus, namespaced[corev1.ConfigMap](), endpoints,
			namespaced[corev1.Event](), namespaced[corev1.LimitRange](), global[corev1.Namespace](), global[corev1.Node](),
			global[corev1.PersistentVolume](), namespaced[corev1.PersistentVolumeClaim](), namespaced[corev1.Pod](),
			namespaced[corev1.PodTemplate](), namespaced[corev1.ReplicationController](), namespaced[corev1.ResourceQuota](),
			namespaced[corev1.Secret](), namespaced[corev1.Service](), namespaced[corev1.ServiceAccount]()),
		stable("admissionregistration.k8s.io/v1", 16,
			global[admissionv1.MutatingWebhookConfiguration](), global[admissionv1.ValidatingWebhookConfiguration]()),
		stable("admissionregistration.k8s.io/v1", 30,
			global[admissionv1.ValidatingAdmissionPolicy](), global[admissionv1.ValidatingAdmissionPolicyBinding]()),
		stable("admissionregistration.k8s.io/v1", 36,
			global[admissionv1.MutatingAdmissionPolicy](), global[admissionv1.MutatingAdmissionPolicyBinding]()),
		stable("apiextensions.k8s.io/v1", 16, global[apiextensionsv1.CustomResourceDefinition]()),
		stable("apiregistration.k8s.io/v1", 10, global[APIService]()),
		stable("apps/v1", 9,
			namespaced[appsv1.ControllerRevision](), namespaced[appsv1.DaemonSet](), namespaced[appsv1.Deployment](),
			namespaced[appsv1.ReplicaSet](), namespaced[appsv1.StatefulSet]()),
		stable("authentication.k8s.io/v1", 6, global[authnv1.TokenReview]()),
		stable("authentication.k8s.io/v1", 28, global[authnv1.SelfSubjectReview]()),
		stable("authorization.k8s.io/v1", 6,
			namespaced[authzv1.LocalSubjectAccessReview](), global[authzv1.SelfSubjectAccessReview](),
			global[authzv1.SelfSubjectRulesReview](), global[authzv1.SubjectAccessReview]()),
		stable("autoscaling/v2", 23, namespaced[autoscalingv2.HorizontalPodAutoscaler]()),
		stable("autoscaling/v1", 2, namespaced[autoscalingv1.HorizontalPodAutoscaler]()),
		stable("batch/v1", 2, namespaced[batchv1.Job]()),
		stable("batch/v1", 21, namespaced[batchv1.CronJob]()),
		stable("certificates.k8s.io/v1", 19, global[certificatesv1.CertificateSigningRequest]()),
		stable("certificates.k8s.io/v1", 37,
			global[certificatesv1.ClusterTrustBundle](), namespaced[certificatesv1.PodCertificateRequest]()),
		stable("coordination.k8s.io/v1", 14, namespaced[coordinationv1.Lease]()),
		stable("discovery.k8s.io/v1", 21, namespaced[discoveryv1.EndpointSlice]()),
		stable("events.k8s.io/v1", 19, namespaced[eventsv1.Event]()),
		stable("flowcontrol.apiserver.k8s.io/v1", 29,
			global[flowcontrolv1.FlowSchema](), global[flowcontrolv1.PriorityLevelConfiguration]()),
		stable("networking.k8s.io/v1", 7, namespaced[networkingv1.NetworkPolicy]()),
		stable("networking.k8s.io/v1", 19, namespaced[networkingv1.Ingress](), global[networkingv1.IngressClass]()),
		stable("networking.k8s.io/v1", 33, global[networkingv1.IPAddress](), global[networkingv1.ServiceCIDR]()),
		stable("node.k8s.io/v1", 20, global[nodev1.RuntimeClass]()),
		stable("policy/v1", 21, namespaced[policyv1.PodDisruptionBudget]()),
		stable("rbac.authorization.k8s.io/v1", 8, rbacKinds()...),
		stable("resource.k8s.io/v1", 34,
			global[resourcev1.DeviceClass](), namespaced[resourcev1.ResourceClaim](),
			namespaced[resourcev1.ResourceClaimTemplate](), global[resourcev1.ResourceSlice]()),
		stable("resource.k8s.io/v1", 37, global[resourcev1.DeviceTaintRule]()),
		stable("scheduling.k8s.io/v1", 14, global[schedulingv1.PriorityClass]()),
		stable("storage.k8s.io/v1", 6, global[storagev1.StorageClass]()),
		stable("storage.k8s.io/v1", 13, global[storagev1.VolumeAttachment]()),
		stable("storage.k8s.io/v1", 17, global[storagev1.CSINode]()),
		stable("storage.k8s.io/v1", 18, global[storagev1.CSIDriver]()),
		stable("storage.k8s.io/v1", 24, namespaced[storagev1.CSIStorageCapacity]()),
		stable("storage.k8s.io/v1", 34, global[storagev1.VolumeAttributesClass]()),
		stable("storagemigration.k8s.io/v1", 37, globalKind("StorageVersionMigration")),
	)
}

// removedAPIs lists the betas that clusters once served by default. One that went stable with its shape and rules
// unchanged borrows the stable type.
func removedAPIs() []API {
	const flowcontrol = "flowcontrol.apiserver.k8s.io/"
	flowKinds := []API{globalKind("FlowSchema"), globalKind("PriorityLevelConfiguration")}
	deployment, daemonSet := namespacedKind("Deployment"), namespacedKind("DaemonSet")
	replicaSet, statefulSet := namespacedKind("ReplicaSet"), namespacedKind("StatefulSet")
	revision := namespacedKind("ControllerRevision")

	return slices.Concat(
		beta("admissionregistration.k8s.io/v1beta1", 9, 16, 22, "admissionregistration.k8s.io/v1",
			globalKind("MutatingWebhookConfiguration"), globalKind("ValidatingWebhookConfiguration")),
		beta("apiextensions.k8s.io/v1beta1", 7, 16, 22, "apiextensions.k8s.io/v1", globalKind("CustomResourceDefinition")),
		beta("apiregistration.k8s.io/v1beta1", 7, 19, 22, "apiregistration.k8s.io/v1", global[APIService]()),
		beta("apps/v1beta2", 8, 9, 16, "apps/v1", revision, daemonSet, deployment, replicaSet, statefulSet),
		beta("apps/v1beta1", 5, 8, 16, "apps/v1", revision, deployment, statefulSet),
		beta("authentication.k8s.io/v1beta1", 4, 19, 22, "authentication.k8s.io/v1", globalKind("TokenReview")),
		beta("authorization.k8s.io/v1beta1", 2, 19, 22, "authorization.k8s.io/v1",
			namespacedKind("LocalSubjectAccessReview"), globalKind("SelfSubjectAccessReview"),
			globalKind("SelfSubjectRulesReview"), globalKind("SubjectAccessReview")),
		beta("autoscaling/v2beta2", 12, 23, 26, "autoscaling/v2", namespaced[autoscalingv2.HorizontalPodAutoscaler]()),
		beta("autoscaling/v2beta1", 8, 22, 25, "autoscaling/v2", namespacedKind("HorizontalPodAutoscaler")),
		beta("batch/v1beta1", 8, 21, 25, "batch/v1", namespaced[batchv1.CronJob]()),
		beta("certificates.k8s.io/v1beta1", 12, 19, 22, "certificates.k8s.io/v1", globalKind("CertificateSigningRequest")),
		beta("coordination.k8s.io/v1beta1", 12, 19, 22, "coordination.k8s.io/v1", namespaced[coordinationv1.Lease]()),
		beta("discovery.k8s.io/v1beta1", 16, 21, 25, "discovery.k8s.io/v1", namespacedKind("EndpointSlice")),
		beta("events.k8s.io/v1beta1", 8, 22, 25, "events.k8s.io/v1", namespacedKind("Event")),
		beta(flowcontrol+"v1beta3", 26, 29, 32, flowcontrol+"v1", flowKinds...),
		beta(flowcontrol+"v1beta2", 23, 26, 29, flowcontrol+"v1", flowKinds...),
		beta(flowcontrol+"v1beta1", 20, 23, 26, flowcontrol+"v1", flowKinds...),
		beta("networking.k8s.io/v1beta1", 14, 19, 22, "networking.k8s.io/v1", namespaced[networkingv1beta1.Ingress]()),
		beta("networking.k8s.io/v1beta1", 18, 19, 22, "networking.k8s.io/v1", global[networkingv1.IngressClass]()),
		beta("node.k8s.io/v1beta1", 13, 22, 25, "node.k8s.io/v1", global[nodev1.RuntimeClass]()),
		beta("policy/v1beta1", 5, 21, 25, "policy/v1", namespaced[policyv1.PodDisruptionBudget]()),
		beta("policy/v1beta1", 10, 21, 25, "", globalKind("PodSecurityPolicy")),
		beta("rbac.authorization.k8s.io/v1beta1", 6, 17, 22, "rbac.authorization.k8s.io/v1", rbacKinds()...),
		beta("scheduling.k8s.io/v1beta1", 11, 14, 22, "scheduling.k8s.io/v1", global[schedulingv1.PriorityClass]()),
		beta("storage.k8s.io/v1beta1", 4, 19, 22, "storage.k8s.io/v1",
			global[storagev1.StorageClass](), global[storagev1.VolumeAttachment](), global[storagev1.CSIDriver]()),
		beta("storage.k8s.io/v1beta1", 14, 17, 22, "storage.k8s.io/v1", global[storagev1.CSINode]()),
		beta("storage.k8s.io/v1beta1", 21, 24, 27, "storage.k8s.io/v1", namespaced[storagev1.CSIStorageCapacity]()),
		beta("extensions/v1beta1", 1, 8, 16, "apps/v1", daemonSet, deployment, replicaSet),
		beta("extensions/v1beta1", 1, 14, 22, "networking.k8s.io/v1", namespaced[networkingv1beta1.Ingress]()),
		beta("extensions/v1beta1", 3, 9, 16, "networking.k8s.io/v1", namespacedKind("NetworkPolicy")),
		beta("extensions/v1beta1", 2, 11, 16, "", globalKind("PodSecurityPolicy")),
	)
}

// optionalAPIs lists the alphas and betas that are off by default, as every new one has been since 1.24.
func optionalAPIs() []API {
	const admission, resource = "admissionregistration.k8s.io/", "resource.k8s.io/"
	validating := []API{globalKind("ValidatingAdmissionPolicy"), globalKind("ValidatingAdmissionPolicyBinding")}
	mutating := []API{globalKind("MutatingAdmissionPolicy"), globalKind("MutatingAdmissionPolicyBinding")}
	claims := []API{namespacedKind("ResourceClaim"), namespacedKind("ResourceClaimTemplate")}
	devices := append([]API{globalKind("DeviceClass"), globalKind("ResourceSlice")}, claims...)

	apis := slices.Concat(
		beta(admission+"v1beta1", 28, 31, 34, admission+"v1", validating...),
		beta(admission+"v1beta1", 34, 37, 40, admission+"v1", mutating...),
		beta(admission+"v1alpha1", 26, 29, 32, admission+"v1", validating...),
		beta(admission+"v1alpha1", 32, 35, 38, admission+"v1", mutating...),
		beta("certificates.k8s.io/v1beta1", 33, 37, 40, "certificates.k8s.io/v1", globalKind("ClusterTrustBundle")),
		beta("certificates.k8s.io/v1alpha1", 26, 34, 37, "certificates.k8s.io/v1", globalKind("ClusterTrustBundle")),
		beta("coordination.k8s.io/v1beta1", 33, 36, 39, "", namespacedKind("LeaseCandidate")),
		beta("networking.k8s.io/v1beta1", 31, 34, 37, "networking.k8s.io/v1", globalKind("IPAddress"), globalKind("ServiceCIDR")),
		beta(resource+"v1beta2", 33, 36, 39, resource+"v1", devices...),
		beta(resource+"v1beta2", 36, 39, 42, resource+"v1", globalKind("DeviceTaintRule")),
		beta(resource+"v1beta1", 32, 35, 38, resource+"v1", devices...),
		beta(resource+"v1alpha3", 31, 0, 34, resource+"v1", devices...),
		beta(resource+"v1alpha3", 33, 36, 39, resource+"v1", globalKind("DeviceTaintRule")),
		beta(resource+"v1alpha2", 27, 0, 31, resource+"v1", claims...),
		beta("scheduling.k8s.io/v1beta1", 37, 40, 43, "", namespacedKind("PodGroup"), namespacedKind("Workload")),
		beta("storage.k8s.io/v1beta1", 31, 34, 37, "storage.k8s.io/v1", globalKind("VolumeAttributesClass")),
		beta("storage.k8s.io/v1alpha1", 29, 32, 35, "storage.k8s.io/v1", globalKind("VolumeAttributesClass")),
		beta("storagemigration.k8s.io/v1beta1", 35, 37, 40, "storagemigration.k8s.io/v1", globalKind("StorageVersionMigration")),
	)
	for i := range apis {
		apis[i].Optional = true
	}
	return apis
}

func rbacKinds() []API {
	return []API{
		global[rbacv1.ClusterRole](), global[rbacv1.ClusterRoleBinding](),
		namespaced[rbacv1.Role](), namespaced[rbacv1.RoleBinding](),
	}
}

func stable(apiVersion string, introduced Version, kinds ...API) []API {
	for i := range kinds {
		kinds[i].APIVersion, kinds[i].Introduced = apiVersion, introduced
	}
	return kinds
}

func beta(apiVersion string, introduced, deprecated, removed Version, replacement string, kinds ...API) []API {
	apis := stable(apiVersion, introduced, slices.Clone(kinds)...)
	for i := range apis {
		apis[i].Deprecated, apis[i].Removed, apis[i].Replacement = deprecated, removed, replacement
	}
	return apis
}

func namespaced[T any]() API {
	api := global[T]()
	api.Namespaced = true
	return api
}

func global[T any]() API {
	t := reflect.TypeFor[T]()
	return API{Kind: t.Name(), Type: t}
}

func namespacedKind(kind string) API { return API{Kind: kind, Namespaced: true} }

func globalKind(kind string) API { return API{Kind: kind} }
