// Package decode fills Kubernetes' Go types from an object's fields, as strictly as an API server does. Unlike the
// server's decoder it goes on after a fault, so that all of them are reported at once, each with its path.
package decode

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/kubehistory"
)

// Result says what did not fit.
type Result struct {
	Faults []fault.Fault
	// Partial is set when the value of a known field was left out, so that the target no longer stands for the object.
	Partial bool
	// Meant holds the paths of the fields that unknown ones were probably meant to be.
	Meant []string
}

// Into fills the struct that target points to from JSON values, as a server of version v would: without the fields
// that it lacks or drops. The schemas of a CustomResourceDefinition, which are large and have a check of their own,
// are left empty.
func Into(target any, fields map[string]any, v kube.Version) Result {
	d := decoder{version: v}
	d.value(nil, fields, reflect.ValueOf(target).Elem())
	return d.Result
}

type decoder struct {
	Result
	version kube.Version
	// around holds the structs being filled, outermost first.
	around []place
}

func (d *decoder) refuse(f fault.Fault) {
	d.Faults, d.Partial = append(d.Faults, f), true
}

func (d *decoder) value(path data.Path, in any, out reflect.Value) {
	// Null stands for the zero value of any type.
	if in == nil {
		return
	}
	switch out.Kind() {
	case reflect.Pointer:
		out.Set(reflect.New(out.Type().Elem()))
		d.value(path, in, out.Elem())
	case reflect.String:
		if text, ok := as[string](d, path, in, "string"); ok {
			out.SetString(text)
		}
	case reflect.Bool:
		if flag, ok := as[bool](d, path, in, "boolean"); ok {
			out.SetBool(flag)
		}
	case reflect.Int, reflect.Int32, reflect.Int64:
		d.integer(path, in, out)
	case reflect.Slice:
		d.slice(path, in, out)
	case reflect.Map:
		d.entries(path, in, out)
	case reflect.Struct:
		d.block(path, in, out)
	default:
		d.viaJSON(path, in, out, out.Kind().String())
	}
}

func as[T any](d *decoder, path data.Path, in any, want string) (T, bool) {
	value, ok := in.(T)
	if !ok {
		d.refuse(fault.Mistyped(path, in, want))
	}
	return value, ok
}

func (d *decoder) integer(path data.Path, in any, out reflect.Value) {
	n, ok := as[int64](d, path, in, "integer")
	if ok && out.OverflowInt(n) {
		d.refuse(fault.Fault{Check: fault.OutOfRange, Path: path, Message: fmt.Sprintf("got %d, which does not fit in %d bits", n, out.Type().Bits())})
	} else if ok {
		out.SetInt(n)
	}
}

func (d *decoder) slice(path data.Path, in any, out reflect.Value) {
	if out.Type().Elem().Kind() == reflect.Uint8 {
		d.bytes(path, in, out)
		return
	}
	if items, ok := as[[]any](d, path, in, "array"); ok {
		out.Set(reflect.MakeSlice(out.Type(), len(items), len(items)))
		for i, item := range items {
			d.value(path.Item(i), item, out.Index(i))
		}
	}
}

func (d *decoder) bytes(path data.Path, in any, out reflect.Value) {
	if _, isList := in.([]any); isList {
		d.viaJSON(path, in, out, "a string in base64")
		return
	}
	text, ok := as[string](d, path, in, "string")
	if !ok {
		return
	}
	value, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		d.refuse(fault.Fault{Check: fault.InvalidValue, Path: path, Message: "not base64: " + err.Error(), Hint: "Pipe the value through b64enc."})
	}
	out.SetBytes(value)
}

func (d *decoder) entries(path data.Path, in any, out reflect.Value) {
	fields, ok := as[map[string]any](d, path, in, "object")
	if !ok {
		return
	}
	out.Set(reflect.MakeMapWithSize(out.Type(), len(fields)))
	key, value := reflect.New(out.Type().Key()).Elem(), reflect.New(out.Type().Elem()).Elem()
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		key.SetString(name)
		value.SetZero()
		d.value(path.Key(name), fields[name], value)
		out.SetMapIndex(key, value)
	}
}

func (d *decoder) block(path data.Path, in any, out reflect.Value) {
	switch target := out.Addr().Interface().(type) {
	case *intstr.IntOrString:
		d.intOrString(path, in, target)
	case *resource.Quantity:
		d.quantity(path, in, out)
	case *metav1.Time, *metav1.MicroTime:
		d.viaJSON(path, in, out, "a time such as 2006-01-02T15:04:05Z")
	case *apiextensionsv1.JSONSchemaProps:
		as[map[string]any](d, path, in, "object")
	case json.Unmarshaler:
		d.viaJSON(path, in, out, "a "+out.Type().Name())
	default:
		d.fields(path, in, out)
	}
}

func (d *decoder) fields(path data.Path, in any, out reflect.Value) {
	fields, ok := as[map[string]any](d, path, in, "object")
	if !ok {
		return
	}
	known := jsonfield.Of(out.Type())
	d.around = append(d.around, place{path, out.Type()})
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		field, current := known[name]
		switch life := kubehistory.Of(out.Type(), name); {
		case !life.ExistsIn(d.version):
			d.absent(path.Key(name), life)
		case life.Shape != nil:
			d.former(path.Key(name), fields[name], life)
		case !current:
			d.unknown(name, fields)
		case !life.WorksIn(d.version):
			d.value(path.Key(name), fields[name], reflect.New(field.Type).Elem())
			d.dropped(path.Key(name), fields[name], life.Gate)
		default:
			d.value(path.Key(name), fields[name], out.FieldByIndex(field.Index))
		}
	}
	d.around = d.around[:len(d.around)-1]
}

func (d *decoder) intOrString(path data.Path, in any, target *intstr.IntOrString) {
	switch in := in.(type) {
	case string:
		*target = intstr.FromString(in)
	case int64:
		d.integer(path, in, reflect.ValueOf(&target.IntVal).Elem())
	default:
		d.refuse(fault.Mistyped(path, in, "integer or string"))
	}
}

func (d *decoder) quantity(path data.Path, in any, out reflect.Value) {
	const want = "a quantity such as 500m, 2 or 1Gi"
	// An exponent of many digits would take the parser, and every comparison after it, minutes.
	if text, ok := in.(string); ok {
		if _, exponent, found := strings.Cut(strings.ToLower(text), "e"); found && len(exponent) > 4 {
			d.refuse(unreadable(path, in, want))
			return
		}
	}
	d.viaJSON(path, in, out, want)
}

// viaJSON leaves a value to its type's own way of reading JSON.
func (d *decoder) viaJSON(path data.Path, in any, out reflect.Value, want string) {
	value, err := json.Marshal(in)
	if err != nil || json.Unmarshal(value, out.Addr().Interface()) != nil {
		d.refuse(unreadable(path, in, want))
	}
}

func unreadable(path data.Path, in any, want string) fault.Fault {
	f := fault.Mistyped(path, in, want)
	if text, ok := in.(string); ok {
		f.Check, f.Message = fault.InvalidValue, "got "+fault.Quote(text)+", want "+want
	}
	return f
}
