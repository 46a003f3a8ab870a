package customkind

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// goTypes holds the result of GoType for each schema.
var goTypes sync.Map

// GoType returns a type of the schema's shape, for code that reads the fields of built-in kinds by reflection.
// What a kind takes from Kubernetes has Kubernetes' type. Its own structs have no name, which kubetypes.IsCustom
// tells, and its own strings are plain ones, since their enums change with the CRD's version.
func (s *Schema) GoType() reflect.Type {
	if t, ok := goTypes.Load(s); ok {
		return t.(reflect.Type)
	}
	t := s.newGoType()
	if s.ZeroMatters {
		t = reflect.PointerTo(t)
	}
	goTypes.Store(s, t)
	return t
}

func (s *Schema) newGoType() reflect.Type {
	if dot := strings.LastIndex(s.Go, "."); dot >= 0 {
		// To a CRD, a duration or a time is only a string.
		if t, ok := kubetypes.Lookup(s.Go[:dot], s.Go[dot+1:]); ok && (s.Type != "string" || t.Kind() == reflect.String) {
			return t
		}
	}
	switch {
	case s.Items != nil:
		return reflect.SliceOf(s.Items.GoType())
	case s.Entries != nil:
		return reflect.MapOf(reflect.TypeFor[string](), s.Entries.GoType())
	case s.Type == "object":
		return s.newStruct()
	case s.Type == "string":
		return reflect.TypeFor[string]()
	case s.Type == "boolean":
		return reflect.TypeFor[bool]()
	case s.Type == "integer" && s.Format == "int32":
		return reflect.TypeFor[int32]()
	case s.Type == "integer":
		return reflect.TypeFor[int64]()
	case s.Type == "number":
		return reflect.TypeFor[float64]()
	case s.Type == IntOrString:
		return reflect.TypeFor[intstr.IntOrString]()
	}
	return reflect.TypeFor[runtime.RawExtension]()
}

func (s *Schema) newStruct() reflect.Type {
	var fields []reflect.StructField
	for i, name := range slices.Sorted(maps.Keys(s.Fields)) {
		field := s.Fields[name]
		tag := fmt.Sprintf(`json:"%s,omitempty"`, name)
		if slices.Contains(s.Required, name) && field.Default == nil {
			tag = fmt.Sprintf(`json:"%s"`, name)
		}
		fields = append(fields,
			reflect.StructField{Name: fmt.Sprint("F", i), Type: field.GoType(), Tag: reflect.StructTag(tag)})
	}
	return reflect.StructOf(fields)
}
