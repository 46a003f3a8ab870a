package kubefield

import (
	"reflect"
	"strings"
)

// A Form is the JSON form of a type of Kubernetes whose Go fields do not tell it. Other types have the form "".
type Form string

// The forms.
const (
	Quantity    Form = "Quantity"
	IntOrString Form = "IntOrString"
	Duration    Form = "Duration"
	Time        Form = "Time"
	String      Form = "String"
	Object      Form = "Object"
	Any         Form = "Any"
)

// FormOf returns the form of a type.
func FormOf(t reflect.Type) Form {
	return FormNamed(t.PkgPath(), t.Name())
}

// FormNamed returns the form of the type that a package declares under a name.
func FormNamed(importPath, name string) Form {
	switch strings.TrimPrefix(importPath, "k8s.io/apimachinery/pkg/") + "." + name {
	case "api/resource.Quantity":
		return Quantity
	case "util/intstr.IntOrString":
		return IntOrString
	case "apis/meta/v1.Duration":
		return Duration
	case "apis/meta/v1.Time", "apis/meta/v1.MicroTime":
		return Time
	case "apis/meta/v1.GroupVersion":
		return String
	case "apis/meta/v1.FieldsV1", "apis/meta/v1/unstructured.Unstructured":
		return Object
	case "runtime.RawExtension", "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1.JSON":
		return Any
	}
	return ""
}

// JSONTypes returns what the form takes, in the words of JSON Schema, or nil if it takes anything.
func (f Form) JSONTypes() []string {
	switch f {
	case Quantity:
		return []string{"string", "number"}
	case IntOrString:
		return []string{"integer", "string"}
	case Duration, Time, String:
		return []string{"string"}
	case Object:
		return []string{"object"}
	}
	return nil
}
