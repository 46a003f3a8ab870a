package kubeupdate

import (
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// defaults holds what a server fills in within the fields that may not change, by Go type and field.
var defaults = sync.OnceValue(func() map[string]any {
	const readable = int64(0o644)
	return map[string]any{
		"CSIDriverSpec.attachRequired":                    true,
		"CSIDriverSpec.fsGroupPolicy":                     "ReadWriteOnceWithFSType",
		"CSIDriverSpec.podInfoOnMount":                    false,
		"CSIDriverSpec.storageCapacity":                   false,
		"CSIDriverSpec.volumeLifecycleModes":              []any{"Persistent"},
		"ConfigMapVolumeSource.defaultMode":               readable,
		"Container.terminationMessagePath":                "/dev/termination-log",
		"Container.terminationMessagePolicy":              "File",
		"ContainerPort.protocol":                          "TCP",
		"DownwardAPIVolumeSource.defaultMode":             readable,
		"HTTPGetAction.path":                              "/",
		"HTTPGetAction.scheme":                            "HTTP",
		"HostPathVolumeSource.type":                       "",
		"JobSpec.completionMode":                          "NonIndexed",
		"ObjectFieldSelector.apiVersion":                  "v1",
		"PersistentVolumeClaim.apiVersion":                "v1",
		"PersistentVolumeClaim.kind":                      "PersistentVolumeClaim",
		"PersistentVolumeClaimSpec.volumeMode":            "Filesystem",
		"PersistentVolumeClaimStatus.phase":               "Pending",
		"PersistentVolumeSpec.volumeMode":                 "Filesystem",
		"PodFailurePolicyOnPodConditionsPattern.status":   "True",
		"PodSpec.dnsPolicy":                               "ClusterFirst",
		"PodSpec.restartPolicy":                           "Always",
		"PodSpec.schedulerName":                           "default-scheduler",
		"PodSpec.securityContext":                         map[string]any{},
		"PodSpec.terminationGracePeriodSeconds":           int64(30),
		"PriorityClass.preemptionPolicy":                  "PreemptLowerPriority",
		"Probe.failureThreshold":                          int64(3),
		"Probe.periodSeconds":                             int64(10),
		"Probe.successThreshold":                          int64(1),
		"Probe.timeoutSeconds":                            int64(1),
		"ProjectedVolumeSource.defaultMode":               readable,
		"RoleRef.apiGroup":                                "rbac.authorization.k8s.io",
		"Secret.type":                                     "Opaque",
		"SecretVolumeSource.defaultMode":                  readable,
		"ServiceAccountTokenProjection.expirationSeconds": int64(3600),
		"StatefulSetSpec.podManagementPolicy":             "OrderedReady",
		"StatefulSetSpec.revisionHistoryLimit":            int64(10),
		"StorageClass.reclaimPolicy":                      "Delete",
		"StorageClass.volumeBindingMode":                  "Immediate",
	}
})

// stored returns an object in a form that is equal for all spellings which a server stores alike: without defaults,
// empty values and unknown fields, and with each quantity in one unit. Nobody may change it.
func stored(o *manifest.Object) map[string]any {
	type storedKey struct{}
	return manifest.Memo(o, storedKey{}, func() map[string]any {
		t, isKnown := kube.TypeOf(o.APIVersion, o.Kind)
		// Of a CRD, which may be very large, the rules read only fields that have one spelling.
		if !isKnown || o.Kind == "CustomResourceDefinition" {
			return o.Fields
		}
		fields := storedStruct(o.Fields, t)
		if isSecret(o) {
			fields["data"] = secretData(o)
		}
		return fields
	})
}

// secretData returns the decoded data of a Secret, with its stringData laid over it.
func secretData(o *manifest.Object) map[string]any {
	decoded := map[string]any{}
	for key, value := range data.At[map[string]any](o.Fields, "data") {
		text, _ := value.(string)
		if plain, err := base64.StdEncoding.DecodeString(text); err == nil {
			text = string(plain)
		}
		decoded[key] = text
	}
	for key, value := range data.At[map[string]any](o.Fields, "stringData") {
		decoded[key], _ = value.(string)
	}
	return decoded
}

func storedValue(value any, t reflect.Type) any {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == reflect.TypeFor[resource.Quantity]() {
		if quantity, err := resource.ParseQuantity(fmt.Sprint(value)); err == nil {
			return quantity.AsFloat64Slow()
		}
	}
	if fields, isMap := value.(map[string]any); isMap && t.Kind() == reflect.Struct {
		return storedStruct(fields, t)
	}
	if t.Kind() != reflect.Map && t.Kind() != reflect.Slice {
		return value
	}
	children, _ := data.EditChildren(value, func(_ data.Step, child any) (any, bool) {
		return storedValue(child, t.Elem()), true
	})
	return children
}

func storedStruct(written map[string]any, t reflect.Type) map[string]any {
	fields := map[string]any{}
	for i := range t.NumField() {
		field := t.Field(i)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct {
			maps.Copy(fields, storedStruct(written, field.Type))
		} else if written[name] != nil {
			// Only a pointer can tell an empty value from none.
			value := storedValue(written[name], field.Type)
			if field.Type.Kind() == reflect.Pointer || !isEmpty(value) {
				fields[name] = value
			}
		}
	}
	maps.DeleteFunc(fields, func(name string, value any) bool {
		return reflect.DeepEqual(value, defaults()[t.Name()+"."+name])
	})
	if t == reflect.TypeFor[corev1.Container]() && fields["imagePullPolicy"] == defaultPullPolicy(fields) {
		delete(fields, "imagePullPolicy")
	}
	if account, isSet := fields["serviceAccount"]; isSet && t == reflect.TypeFor[corev1.PodSpec]() {
		delete(fields, "serviceAccount")
		fields = data.Merge(map[string]any{"serviceAccountName": account}, fields)
	}
	return fields
}

func defaultPullPolicy(container map[string]any) string {
	if tag := manifest.ImageTag(data.At[string](container, "image")); tag == "" || tag == "latest" {
		return "Always"
	}
	return "IfNotPresent"
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || reflect.ValueOf(value).IsZero()
}
