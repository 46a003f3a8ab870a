package schema_test

import (
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	invopop "github.com/invopop/jsonschema"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/kube/kubetypes"
	"github.com/chartest/chartest/internal/schemagen/generate"
	"github.com/chartest/chartest/internal/schemagen/gosource"
	"github.com/chartest/chartest/pkg/schema"
	"github.com/chartest/chartest/pkg/schema/internal/sample"
	"github.com/chartest/chartest/pkg/schema/internal/sample/storage"
	"github.com/chartest/chartest/pkg/values"
)

const sampleSource = "internal/sample"

func mustFor[T any](t *testing.T, opts schema.Options) []byte {
	t.Helper()
	data, err := schema.For[T](opts)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestCompiledTypesGiveWhatTheirSourceGives(t *testing.T) {
	root, err := gosource.Load(sampleSource, "Values")
	if err != nil {
		t.Fatal(err)
	}
	want, err := generate.Schema(root, generate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := string(mustFor[sample.Values](t, schema.Options{Source: sampleSource}))
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Error(diff)
	}
	for _, part := range []string{`"Config": {`, `"storage.Config": {`, `"Range-uint16": {`, "Deep is in a struct", "From is the start.", `["fast", "slow", null]`} {
		if !strings.Contains(got, part) {
			t.Errorf("the schema lacks %s", part)
		}
	}
}

func TestWhateverAStructMarshalsToIsValid(t *testing.T) {
	compiled, err := jsonschema.Compile("schema", mustFor[sample.Values](t, schema.Options{Source: sampleSource}))
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(300) {
		var v sample.Values
		filler{rand.New(rand.NewPCG(seed, 0))}.fill(reflect.ValueOf(&v).Elem(), 0, false)
		plain, err := jsonschema.Plain(v)
		if err != nil {
			t.Fatal(err)
		}
		if violations := compiled.Check(plain); violations != nil {
			t.Fatalf("seed %d: %q", seed, violations)
		}
	}
}

// A filler makes up values. It keeps to what the types say beyond their shape: enums and required fields.
type filler struct{ *rand.Rand }

func (f filler) pick(options ...any) any { return options[f.IntN(len(options))] }

func (f filler) special(t reflect.Type) any {
	switch t {
	case reflect.TypeFor[resource.Quantity]():
		return *resource.NewMilliQuantity(f.Int64()>>f.IntN(63), f.pick(resource.DecimalSI, resource.BinarySI, resource.DecimalExponent).(resource.Format))
	case reflect.TypeFor[intstr.IntOrString]():
		return f.pick(intstr.FromInt32(1+f.Int32N(65535)), intstr.FromString("http"))
	case reflect.TypeFor[metav1.Duration]():
		return metav1.Duration{Duration: time.Duration(f.Int64()>>f.IntN(64) - 9)}
	case reflect.TypeFor[time.Time]():
		return time.Unix(f.Int64N(1<<32), f.Int64N(1e9)).In(time.FixedZone("", 3600*f.IntN(3)))
	case reflect.TypeFor[json.RawMessage]():
		return json.RawMessage(f.pick(`null`, `[1]`).(string))
	case reflect.TypeFor[metav1.FieldsV1]():
		return metav1.FieldsV1{}
	case reflect.TypeFor[corev1.ResourceName]():
		return f.pick("cpu", "hugepages-2Mi", "nvidia.com/gpu")
	case reflect.TypeFor[sample.Level]():
		return f.pick(sample.Quiet, sample.Loud)
	case reflect.TypeFor[storage.Class]():
		return f.pick(storage.Fast, storage.Slow)
	}
	if enum := kubetypes.Enum(t); enum != nil {
		return enum[f.IntN(len(enum))]
	}
	return nil
}

func (f filler) fill(v reflect.Value, depth int, required bool) {
	if value := f.special(v.Type()); value != nil {
		v.Set(reflect.ValueOf(value).Convert(v.Type()))
		return
	}
	size := f.IntN(3)
	if depth > 9 {
		size = 0
	}
	if required {
		size = max(size, 1)
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if value.CanInt() && kubetypes.Owns(v.Type()) {
				value.SetInt(1 + f.Int64N(100)) // Ports and weights have ranges of their own.
			} else if field.IsExported() {
				f.fill(value, depth+1, slices.Contains(kubetypes.Required(v.Type()), name))
			}
		}
	case kind == reflect.Pointer && size > 0:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem(), depth, required)
	case kind == reflect.Slice && size > 0 || kind == reflect.Array:
		if kind == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), size, size))
		}
		for _, item := range v.Seq2() {
			f.fill(item, depth+1, false)
		}
	case kind == reflect.Map && size > 0:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		f.fill(key, depth, false)
		f.fill(value, depth+1, false)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case kind == reflect.Interface && size > 0:
		v.Set(reflect.ValueOf(f.pick(1.5, "a", []any{nil})))
	case kind == reflect.String:
		v.SetString(f.pick("a", "{{ é }}", "1.10").(string))
	case kind == reflect.Bool:
		v.SetBool(size > 0)
	case v.CanInt():
		v.SetInt(int64(f.Uint64())) // Setting cuts a number down to its type.
	case v.CanUint():
		v.SetUint(f.Uint64())
	case v.CanFloat():
		v.SetFloat(f.NormFloat64() * 1e9)
	}
}

type (
	percent struct{ hundredths int }
	pair    struct{}
	aliased struct{}
	opaque  struct{}
)

func (p percent) MarshalJSON() ([]byte, error) { return json.Marshal(p.hundredths) }
func (*percent) JSONSchema() *invopop.Schema {
	return &invopop.Schema{Type: "integer", Maximum: "100"}
}

func (pair) JSONSchema() *invopop.Schema {
	return &invopop.Schema{
		Type:        "array",
		PrefixItems: []*invopop.Schema{{Ref: "#/$defs/Word"}},
		Items:       invopop.FalseSchema,
		Definitions: invopop.Definitions{"Word": {Type: "string"}},
	}
}
func (aliased) JSONSchemaAlias() any       { return false }
func (*opaque) UnmarshalJSON([]byte) error { return nil }

func TestTypesThatDescribeThemselves(t *testing.T) {
	data := mustFor[struct {
		A percent `jsonschema:"minimum=1"`
		B pair
		C aliased
	}](t, schema.Options{})
	compiled, err := jsonschema.Compile("schema", data)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{
		`{"A": 100, "B": ["a"], "C": true}`: 0,
		`{"A": null, "B": null, "C": null}`: 0,
		`{"A": 101, "B": [1], "C": {}}`:     3,
		`{"A": 0, "B": ["a", "b"]}`:         2,
	} {
		plain, err := jsonschema.Plain(json.RawMessage(text))
		if got := compiled.Check(plain); err != nil || len(got) != want {
			t.Errorf("%s: got %q, %v, want %d violations", text, got, err, want)
		}
	}
	if _, err := schema.For[struct{ A opaque }](schema.Options{}); err == nil || !strings.Contains(err.Error(), "opaque has its own UnmarshalJSON") {
		t.Errorf("got %v", err)
	}
}

func TestUnsetBuiltInValuesMarshalToNothing(t *testing.T) {
	if data, err := json.Marshal(values.ApplicationChart{}); err != nil || string(data) != "{}" {
		t.Errorf("got %s, %v", data, err)
	}
}

func TestErrors(t *testing.T) {
	if _, err := schema.For[int](schema.Options{}); err == nil {
		t.Error("a number is no document")
	}
	if _, err := schema.For[opaque](schema.Options{Source: sampleSource}); err == nil {
		t.Error("the source does not declare the type")
	}
}

func TestHelmIsNotLinked(t *testing.T) {
	packages, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || strings.Contains(string(packages), "helm.sh/") {
		t.Errorf("got %s, %v", packages, err)
	}
}

type inTest struct {
	// Only this file has the comment.
	A int
}

func TestSourceMayBeATestOrNeedless(t *testing.T) {
	if got := mustFor[inTest](t, schema.Options{Source: "."}); !strings.Contains(string(got), "Only this file") {
		t.Errorf("got %s", got)
	}
	if diff := cmp.Diff(mustFor[values.HPA](t, schema.Options{}), mustFor[values.HPA](t, schema.Options{Source: "."})); diff != "" {
		t.Error(diff)
	}
}
