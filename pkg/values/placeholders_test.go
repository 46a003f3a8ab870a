package values_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/pkg/schema"
	"github.com/chartest/chartest/pkg/values"
)

// It starts with a slash and has no space, so that even the pattern of a path takes it.
const placeholder = "/{{.Values.a}}"

// fill puts the placeholder into every string that v can hold.
func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(placeholder)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		if v.Type().Elem().Kind() != reflect.Uint8 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0))
		}
	case reflect.Map:
		entry := reflect.New(v.Type().Elem()).Elem()
		fill(entry)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("a").Convert(v.Type().Key()), entry)
	case reflect.Struct:
		if either, ok := v.Addr().Interface().(*intstr.IntOrString); ok {
			*either = intstr.FromString(placeholder)
			return
		}
		for _, field := range v.Fields() {
			if field.CanSet() {
				fill(field)
			}
		}
	}
}

func TestEveryStringRefusesAPlaceholder(t *testing.T) {
	text, err := schema.For[values.ApplicationChart](schema.Options{})
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := jsonschema.Compile("schema", text)
	if err != nil {
		t.Fatal(err)
	}
	var filled values.ApplicationChart
	fill(reflect.ValueOf(&filled).Elem())
	var plain map[string]any
	if text, err = json.Marshal(filled); err != nil || json.Unmarshal(text, &plain) != nil {
		t.Fatal(err)
	}
	accepted := map[string]bool{}
	for path, value := range data.Leaves(plain) {
		if value == placeholder {
			accepted[strings.Join(path.Names(), ".")] = true
		}
	}
	if len(accepted) < 500 {
		t.Fatalf("only %d strings were tried", len(accepted))
	}
	for _, violation := range compiled.Check(plain) {
		delete(accepted, strings.Join(violation.Path, "."))
	}
	if len(accepted) > 0 {
		t.Errorf("these take a placeholder: %q", slices.Sorted(maps.Keys(accepted)))
	}
}
