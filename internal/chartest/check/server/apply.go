package server

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// ApplyFaults returns what server-side apply refuses in an object, beyond what a create does. The faults name no
// check. Without a Go type, only the metadata is judged.
func ApplyFaults(fields map[string]any, goType reflect.Type) []fault.Fault {
	if goType == nil {
		goType = reflect.TypeFor[metav1.PartialObjectMetadata]()
	}
	faults := mergedLists(nil, fields, goType)
	metadata := data.At[map[string]any](fields, "metadata")
	if data.At[string](metadata, "uid") != "" {
		faults = append(faults, ownedByServer("uid"))
	}
	if metadata["managedFields"] != nil {
		faults = append(faults, ownedByServer("managedFields"))
	}
	return faults
}

func ownedByServer(field string) fault.Fault {
	return fault.Fault{Path: data.PathOf("metadata", field), Message: "the server alone sets this field",
		Hint: "Remove it; it is often left over from `kubectl get -o yaml`."}
}

// mergedLists judges the lists below a value whose items the server tells apart, to merge them one by one.
func mergedLists(path data.Path, value any, goType reflect.Type) (faults []fault.Fault) {
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	switch value := value.(type) {
	case []any:
		if goType.Kind() != reflect.Slice {
			return nil
		}
		for i, item := range value {
			faults = append(faults, mergedLists(path.Item(i), item, goType.Elem())...)
		}
	case map[string]any:
		// The schemas of a CustomResourceDefinition are large, and are replaced as a whole.
		if goType.Kind() != reflect.Struct || goType.Name() == "JSONSchemaProps" {
			return nil
		}
		known := jsonfield.Of(goType)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			field, isKnown := known[name]
			items, isList := value[name].([]any)
			_, isMap := value[name].(map[string]any)
			if isLeaf := !isList && !isMap; isLeaf || !isKnown {
				continue
			}
			if keys, isMerged := kubetypes.ListKeys(goType, field); isMerged {
				faults = append(faults, indistinctItems(path.Key(name), items, keys)...)
			}
			faults = append(faults, mergedLists(path.Key(name), value[name], field.Type)...)
		}
	}
	return faults
}

func indistinctItems(path data.Path, items []any, keys []string) (faults []fault.Fault) {
	first := map[string]int{}
	for i, item := range items {
		identity := identityOf(item, keys)
		earlier, isTaken := first[identity]
		switch {
		case item == nil:
			faults = append(faults, fault.Fault{Path: path.Item(i), Message: "the item is null",
				Hint: `Leave out the "-" when there is nothing to follow it.`})
		case isTaken:
			faults = append(faults, fault.Fault{Path: path.Item(i),
				Message: fmt.Sprintf("item %d already has %s", earlier, identity),
				Hint:    "Render only one of the two, or make them differ."})
		default:
			first[identity] = i
		}
	}
	return faults
}

// identityOf spells the keys of an item, or the item itself if its list is a set.
func identityOf(item any, keys []string) string {
	if len(keys) == 0 {
		return fmt.Sprintf("the value %#v", item)
	}
	fields, _ := item.(map[string]any)
	var parts []string
	for _, key := range keys {
		value := fields[key]
		switch {
		case value != nil:
		case key == "protocol":
			value = "TCP"
		default:
			value = ""
		}
		parts = append(parts, fmt.Sprintf("%s %#v", key, value))
	}
	return strings.Join(parts, " and ")
}
