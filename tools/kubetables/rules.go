package main

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// machinery lists the packages of k8s.io/apimachinery that values may name,
// each with the types taken from it. No list means all of them.
var machinery = map[string][]string{
	"k8s.io/apimachinery/pkg/api/resource":              {"Quantity"},
	"k8s.io/apimachinery/pkg/apis/meta/v1":              nil,
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured": {"Unstructured"},
	"k8s.io/apimachinery/pkg/labels":                    {"Set"},
	"k8s.io/apimachinery/pkg/runtime":                   {"RawExtension", "TypeMeta"},
	"k8s.io/apimachinery/pkg/runtime/schema":            {"GroupKind", "GroupResource", "GroupVersion", "GroupVersionKind", "GroupVersionResource"},
	"k8s.io/apimachinery/pkg/types":                     {"NamespacedName", "NodeName", "UID"},
	"k8s.io/apimachinery/pkg/util/intstr":               {"IntOrString"},
}

// unmarkedEnums have no +enum marker, yet a server takes only their constants.
var unmarkedEnums = []string{
	"ContainerRestartPolicy", "ContainerRestartRuleOnExitCodesOperator", "FSGroupPolicy",
	"HPAScalingPolicyType", "LabelSelectorOperator", "MetricSourceType", "MetricTargetType", "OSName",
	"ParameterNotFoundActionType", "PersistentVolumeClaimRetentionPolicyType", "PodSELinuxChangePolicy",
	"RecursiveReadOnlyMode", "ResourceResizeRestartPolicy", "ScalingPolicySelect", "VolumeLifecycleMode",
}

// zeroAccepted are fields that read as required, though a server fills them in
// or takes their zero value.
var zeroAccepted = []string{
	"CSIDriver.spec", "CSINode.spec", "CSINodeSpec.drivers", "ContainerResizePolicy.restartPolicy",
	"HTTPHeader.value", "ISCSIPersistentVolumeSource.lun", "ISCSIVolumeSource.lun", "LimitRangeSpec.limits",
	"PodFailurePolicy.rules", "PreferredSchedulingTerm.preference", "PriorityClass.value",
	"ScaleIOPersistentVolumeSource.secretRef", "ScaleIOVolumeSource.secretRef",
	"SleepAction.seconds", "Sysctl.value", "TokenRequest.audience",
}

func isEnum(typeName string, markers []string) bool {
	return slices.Contains(markers, "enum") || slices.Contains(unmarkedEnums, typeName)
}

// requiredName returns the JSON name of a field if the field is required. As
// in Kubernetes' OpenAPI, markers decide, and failing those, omitempty.
func requiredName(typeName string, field *types.Var, tag string, markers []string) (string, bool) {
	name, options, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ",")
	switch {
	case name == "" || name == "-" || slices.Contains(markers, "optional"):
		return "", false
	case slices.Contains(zeroAccepted, typeName+"."+name) || field.Type() == types.Typ[types.Bool]:
		return "", false
	case strings.HasSuffix(typeName, "Status") || strings.HasSuffix(typeName, "List"):
		// A server discards the status that a chart sends, and a list may be empty.
		return "", false
	}
	return name, slices.Contains(markers, "required") || !strings.Contains(options, "omit")
}
