// Package server holds the rules by which a Kubernetes API server refuses to create a built-in object.
//
// The server's own validation cannot be used as a library, so these rules are written from its documentation and its
// behaviour, and tests hold them to a real server's recorded verdicts. They allow for the server's defaulting without
// applying it: an object is never changed. Feature gates are taken to be at their defaults, and a rule that
// depends on the cluster's setup is left out.
package server

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/kube"
)

// Validate returns the reasons why a server of version v would refuse an object of the given API. The object points
// to a k8s.io/api struct, or to a metav1.PartialObjectMetadata to have the metadata alone judged. That it has a name
// at all is left to the caller.
func Validate(object metav1.ObjectMetaAccessor, api kube.API, v kube.Version) []fault.Fault {
	root := at{verdict: &verdict{version: v}}
	if meta, ok := object.GetObjectMeta().(*metav1.ObjectMeta); ok {
		objectMeta(root.key("metadata"), meta, api)
	}
	body(root, object)
	return root.faults
}

// body applies the rules of the object's kind, and reports whether it has any.
func body(root at, object metav1.ObjectMetaAccessor) bool {
	spec := root.key("spec")
	switch o := object.(type) {
	case *corev1.Pod:
		pod(root, o)
	case *corev1.PodTemplate:
		podTemplate(root.key("template"), &o.Template)
	case *corev1.ReplicationController:
		replicationController(spec, &o.Spec)
	case *appsv1.Deployment:
		deployment(spec, &o.Spec)
	case *appsv1.StatefulSet:
		statefulSet(root, o)
	case *appsv1.DaemonSet:
		daemonSet(spec, &o.Spec)
	case *appsv1.ReplicaSet:
		replicaSet(spec, &o.Spec)
	case *batchv1.Job:
		job(root, o)
	case *batchv1.CronJob:
		cronJob(spec, &o.Spec)
	case *autoscalingv1.HorizontalPodAutoscaler:
		autoscalerV1(spec, &o.Spec)
	case *autoscalingv2.HorizontalPodAutoscaler:
		autoscaler(spec, &o.Spec)
	case *policyv1.PodDisruptionBudget:
		disruptionBudget(spec, &o.Spec)

	case *corev1.Service:
		service(root, o)
	case *corev1.Endpoints: //nolint:staticcheck // Deprecated, but served, and charts ship it.
		each(root.key("subsets"), o.Subsets, endpointSubset)
	case *discoveryv1.EndpointSlice:
		endpointSlice(root, o)
	case *networkingv1.Ingress:
		ingress(root, o)
	case *networkingv1.IngressClass:
		ingressClass(spec, &o.Spec)
	case *networkingv1.NetworkPolicy:
		networkPolicy(spec, &o.Spec)

	case *corev1.ConfigMap:
		configMap(root, o)
	case *corev1.Secret:
		secret(root, o)
	case *corev1.PersistentVolumeClaim:
		claimSpec(spec, &o.Spec)
	case *corev1.PersistentVolume:
		persistentVolume(spec, &o.Spec)
	case *storagev1.StorageClass:
		storageClass(root, o)
	case *storagev1.VolumeAttributesClass:
		volumeAttributesClass(root, o)
	case *storagev1.CSIDriver:
		csiDriver(spec, &o.Spec)

	case *rbacv1.Role:
		policyRules(root.key("rules"), o.Rules, true)
	case *rbacv1.ClusterRole:
		clusterRole(root, o)
	case *rbacv1.RoleBinding:
		binding(root, o.RoleRef, o.Subjects, true)
	case *rbacv1.ClusterRoleBinding:
		binding(root, o.RoleRef, o.Subjects, false)

	case *admissionv1.ValidatingWebhookConfiguration:
		validatingWebhooks(root.key("webhooks"), o.Webhooks)
	case *admissionv1.MutatingWebhookConfiguration:
		mutatingWebhooks(root.key("webhooks"), o.Webhooks)
	case *admissionv1.ValidatingAdmissionPolicy:
		admissionPolicy(spec, &o.Spec)
	case *admissionv1.ValidatingAdmissionPolicyBinding:
		admissionPolicyBinding(spec, &o.Spec)
	case *apiextensionsv1.CustomResourceDefinition:
		definition(root, o)
	case *kube.APIService:
		apiService(root, o)

	case *corev1.Namespace:
		each(spec.key("finalizers"), o.Spec.Finalizers, func(p at, name *corev1.FinalizerName) { ownedFinalizer(p, string(*name)) })
	case *corev1.ResourceQuota:
		resourceQuota(spec, &o.Spec)
	case *corev1.LimitRange:
		limitRange(spec, &o.Spec)
	case *schedulingv1.PriorityClass:
		priorityClass(root, o)
	case *nodev1.RuntimeClass:
		runtimeClass(root, o)
	case *coordinationv1.Lease:
		lease(spec, &o.Spec)
	case *flowcontrolv1.FlowSchema:
		flowSchema(spec, o.Name, &o.Spec)
	case *flowcontrolv1.PriorityLevelConfiguration:
		priorityLevel(spec, o.Name, &o.Spec)
	default:
		return false
	}
	return true
}
