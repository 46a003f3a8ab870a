package generate

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/gosource"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

const header = `package chart

import (
	"encoding/json"
	"time"

	"github.com/chartest/chartest/pkg/values"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

type Values struct {
`

// fromSource generates the schema of a struct with these fields, the first of
// which is on line 15. A ' in them stands for a backtick.
func fromSource(t testing.TB, fields, declarations string, opts Options) ([]byte, error) {
	t.Helper()
	root, err := load(t, fields, declarations)
	if err != nil {
		return nil, err
	}
	return Schema(root, opts)
}

func load(t testing.TB, fields, declarations string) (*gotype.Type, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "values.go")
	source := strings.ReplaceAll(header+fields+"\n}\n"+declarations, "'", "`")
	if err := os.WriteFile(file, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return gosource.Load(file, "Values")
}

// v declares the one field that most tests need.
func v(goType, tag string) string { return `V ` + goType + ` 'json:"v" jsonschema:"` + tag + `"'` }

// verdicts holds values in YAML's flow style, with " | " between them.
type verdicts struct {
	name, fields, declarations string
	accepted, refused          string
}

func (test verdicts) run(t *testing.T, opts Options, wrap func(string) string) {
	data, err := fromSource(t, test.fields, test.declarations, opts)
	if err != nil {
		t.Fatal(err)
	}
	schema, err := jsonschema.Compile("schema", data)
	if err != nil {
		t.Fatal(err)
	}
	for list, want := range map[string]bool{test.accepted: true, test.refused: false} {
		for text := range strings.SplitSeq(list, " | ") {
			if text == "" {
				continue
			}
			var values map[string]any
			if err := yaml.Unmarshal([]byte(wrap(text)), &values); err != nil {
				t.Fatal(err)
			}
			if violations := schema.Check(values); (len(violations) == 0) != want {
				t.Errorf("%s: want accepted to be %v, got %q", text, want, violations)
			}
		}
	}
}

const level = `type Level string; const (Debug Level = "debug"; Info = Level("info"))`

var valueTests = []verdicts{
	{"int32", v("int32", ""), "", `0 | -2147483648 | 2147483647 | 1.0 | null`, `2147483648 | 1.5 | "1" | true`},
	{"uint8", v("uint8", ""), "", `0 | 255`, `-1 | 256`},
	{"required", v("*bool", "required"), "", `false`, `null | "false"`},
	{"required and nullable", v("bool", "required,nullable"), "", `null`, `0`},
	{"required any", v("any", "required"), "", `0 | {} | ""`, `null`},
	{"quoted number", `V int 'json:"v,string"'`, "", `"1"`, `1`},
	{"string enum", v("Level", ""), level, `debug | info | null`, `warn | ""`},
	{"integer enum", v("N", ""), `type N int; const (A N = iota + 1; B; _; D)`, `1 | 2 | 4`, `0 | 3`},
	{"a default is no enum", v("Port", ""), `type Port int32; const DefaultPort Port = 80`, `81`, `a`},
	{"limits are no enum", v("Port", ""), `type Port int32; const (MinPort Port = 1; portMax Port = 9; PortDefault Port = 8)`, `5`, `a`},
	{"strings named like limits", v("Pick", ""), `type Pick string; const (Min Pick = "Min"; Max Pick = "Max")`, `Min`, `Mid`},
	{"numbers that only begin like limits", v("Step", ""), `type Step int; const (Minor Step = iota; Minute)`, `1`, `2`},
	{"shifted constants", v("Size", ""), `type Size int; const (S Size = 1 << iota; M; L)`, `4`, `3`},
	{"tpl with a type tag", v("any", "type=integer,tpl"), "", `1 | "{{ .x }}"`, `a`},
	{"stray commas", v("int", ",minimum=1,"), "", `1`, `0`},
	{"types of a list's items", v("[]any", "oneof_type=string;integer,minItems=1"), "", `[a, 1]`, `a | [] | [true]`},
	{"a sort that repeats", v("metav1.Duration", "is=duration"), "", `1s`, `1`},
	{"resources", v("corev1.ResourceRequirements", ""), "", `{limits: {cpu: 0, memory: 1Gi}} | {requests: {cpu: null}}`, `{limits: {cpu: -1}} | {requests: {memory: -1Gi}}`},
	{"narrowed enum", v("Level", "enum=info"), level, `info`, `debug`},
	{"open enum", v("Level", "open"), level, `warn`, `1`},
	{"list", v("[]string", "minItems=1,uniqueItems,pattern=^a=$"), "", `[a=]`, `[] | [a=, a=] | [b] | [null] | a=`},
	{"uniqueItems=false", v("[]int", "uniqueItems=false"), "", `[1, 1]`, `[a]`},
	{"named list with a tag", v("Names", "maxItems=1,minLength=2"), `type Names []string`, `[ab]`, `[ab, cd] | [a]`},
	{"array", v("[2]int", ""), "", `[1, 2]`, `[1]`},
	{"bytes", v("[]byte", ""), "", `aGk=`, `[1]`},
	{"map", v("map[string]int", "keys=dnsLabel,minimum=1,maxProperties=1"), "", `{a: 1} | {a: null}`, `{A: 1} | {a: 0} | {a: 1, b: 1}`},
	{"integer keys", v("map[int]bool", ""), "", `{"-1": true}`, `{a: true}`},
	{"enum keys", v("map[Level]bool", ""), level, `{info: true}`, `{warn: true}`},
	{"escapes", v("string", `pattern=^\\d{1\\,2}$`), "", `"12"`, `"123"`},
	{"recursive struct", v("Node", ""), `type Node struct{ Next *Node; All []Node }`, `{Next: {All: [{Next: null}]}}`, `{Next: {Nxt: {}}} | {All: [null]}`},
	{"recursive map", v("Tree", ""), `type Tree map[string]Tree`, `{a: {b: {c: {}}}}`, `{a: {b: {c: 1}}}`},
	{"generic", v("struct{ A Box[int]; B Box[[]string] }", ""), `type Box[T any] struct{ In T }`, `{A: {In: 1}, B: {In: [a]}}`, `{A: {In: [a]}} | {B: {In: 1}}`},
	{"alias", v("Pull", ""), `type Pull = corev1.PullPolicy`, `Always`, `Sometimes`},
	{"defined from Kubernetes", v("Mine", ""), `type Mine corev1.Toleration`, `{effect: NoSchedule}`, `{effect: Never}`},
	{"rules of a type defined from Kubernetes", v("Mine", ""), `type Mine Other; type Other corev1.Container`, `{name: a, imagePullPolicy: ""}`, `{image: a}`},
	{"enum defined from Kubernetes", v("Pull", ""), `type Pull corev1.PullPolicy`, `Always`, `Sometimes`},
	{"quoted enum", `V N 'json:"v,string"'`, `type N int; const (A N = iota + 1; B)`, `"2" | null`, `"3" | 2`},
	{"text form", v("IP", ""), `type IP struct{ n int }; func (*IP) UnmarshalText([]byte) error { return nil }`, `a`, `{}`},
	{"own JSON with a type tag", v("X", "type=string;integer,minimum=1"), `type X struct{}; func (*X) UnmarshalJSON([]byte) error { return nil }`, `a | 1`, `0 | {}`},
	{"a type tag that repeats", v("int8", "type=integer"), "", `127`, `128`},
	{"oneof_type", v("any", "oneof_type=string;array"), "", `a | []`, `1`},
	{"raw JSON", v("[]json.RawMessage", ""), "", `[1, null, {}]`, `1`},

	{"quantity", v("resource.Quantity", ""), "", `1 | 0.5 | 500m | -8m | "1.5" | 1Gi | "1e3" | null`, `1GB | "" | 1 Gi | true | "{{ .x }}"`},
	{"positive quantity", v("resource.Quantity", "required,is=positiveQuantity"), "", `0.5 | 10k | "0.01"`, `0 | "0" | 0.0m | -1 | null`},
	{"int or string", v("intstr.IntOrString", ""), "", `1 | 25% | http`, `1.5 | 2147483648`},
	{"count or percent", v("intstr.IntOrString", "is=countOrPercent"), "", `0 | 100%`, `-1 | 101% | "1"`},
	{"duration", v("metav1.Duration", ""), "", `1h30m | 0.5s | "0"`, `30 | 1d | "30"`},
	{"Go duration", v("time.Duration", ""), "", `5m | 300000000000`, `five`},
	{"time", v("metav1.Time", ""), "", `2030-01-31T12:00:00Z`, `today`},
	{"toleration", v("[]corev1.Toleration", ""), "", `[{operator: Exists}] | [{effect: ""}]`, `[{effect: NoShedule}] | {key: a} | [{keys: a}]`},
	{"required by Kubernetes", v("corev1.Container", ""), "", `{name: a, resources: {limits: {nvidia.com/gpu: 1}}}`, `{} | {name: a, resources: {limits: {cpus: 1}}} | {name: a, ports: [{containerPort: 70000}]}`},
	{"inlined by Kubernetes", v("corev1.Volume", ""), "", `{name: a, emptyDir: {medium: HugePages-2Mi}} | {name: a, hostPath: {path: /, type: ""}}`, `{name: a, hostPath: {}}`},
	{"host", v("string", "is=host"), "", `a.example.com | "*.example.com" | localhost | 1a`, `10.0.0.1 | A.com | a.*.com | a-.com | ""`},
	{"port", v("[]int32", "is=port"), "", `[1, 65535]`, `[0] | [65536]`},

	{"open", v("S", "open"), `type S struct{ A int; B struct{} }`, `{other: 1}`, `{A: a} | {B: {other: 1}}`},
	{"open type", v("S", ""), `type S struct{ _ struct{} 'jsonschema:"open"'; A int }`, `{other: 1}`, `{A: a}`},
	{"inline map", v("S", ""), `type S struct{ A int; Rest map[string]bool 'json:",inline"' }`, `{A: 1, other: true}`, `{other: 1}`},
	{"partial", v("[]corev1.Container", "partial"), "", `[{livenessProbe: {httpGet: {path: /}}}]`, `[{env: [{value: a}]}] | [{nam: a}]`},
	{"tpl", v("int32", "tpl"), "", `1 | "{{ .x }}"`, `"1"`},
	{"tpl within", v("[]corev1.Container", "tpl"), "",
		`"{{ .x }}" | ["{{ .x }}"] | [{name: a, imagePullPolicy: "{{ .x }}", resources: {limits: {cpu: "{{ .x }}"}}}]`,
		`text | [{name: a, imagePullPolicy: x}] | [{name: a, stdin: "{{ .x }}"}]`},
	{"empty enum", v("Level", "empty"), level, `"" | info`, `warn`},
	{"empty object", v("corev1.Affinity", "empty"), "", `"" | {} | null`, `a`},
	{"or", v("map[string]string", "or=string"), "", `text | {a: b}`, `1 | {a: 1}`},
	{"or an empty map", v("[]corev1.Toleration", "or=object,maxProperties=0"), "", `{} | [{key: a}] | null`, `{key: a} | a`},
	{"or an empty list", v("map[string][]int", "or=array;string,maxItems=0"), "", `[] | a | {a: [1]}`, `[1] | 1`},
	{"or with a size of its own", v("[]int", "or=object,maxItems=1"), "", `{a: 1, b: 2} | [1]`, `[1, 2]`},
	{"quoted integer", v("int", "quoted,empty,minimum=1"), "", `3 | "3" | "" | null`, `0 | "3.5" | three | true`},
	{"quoted boolean", v("bool", "quoted"), "", `true | "false"`, `"no" | 1`},
	{"quoted number", v("float64", "quoted"), "", `0.5 | "0.5" | "2"`, `"1Gi"`},
	{"or with an enum", v("Level", "or=boolean"), level, `false | info`, `warn`},
	{"either", v("values.Either[map[string]string, []corev1.EnvVar]", ""), "", `{a: b} | [{name: a}] | null`, `{a: 1} | [{}] | a`},
	{"either of one JSON type", v("[]values.Either[corev1.EnvVar, corev1.SecretKeySelector]", ""), "", `[{name: a}, {key: a}]`, `[{value: a, key: b}]`},
	{"either with a tag", v("values.Either[int, string]", "minimum=1,minLength=2"), "", `1 | ab`, `0 | a`},
}

func TestValues(t *testing.T) {
	for _, test := range valueTests {
		t.Run(test.name, func(t *testing.T) { test.run(t, Options{}, func(text string) string { return "v: " + text }) })
	}
}

func TestObjects(t *testing.T) {
	for _, test := range []verdicts{
		{"left out", "A int 'json:\"-\"'\nb int\nC chan int 'jsonschema:\"-\"'\nD int 'yaml:\"d\"'", "", `{d: 1}`, `{A: 1} | {b: 1} | {C: 1} | {D: 1}`},
		{"the shallower field wins", "A string\ninner\n*Other", `type inner struct{ A, B int }; type Other struct{ C int }`, `{A: a, B: 1, C: 1}`, `{A: 1} | {inner: {}}`},
		{"embedded under a name", `S 'json:"s"'`, `type S struct{ A int }`, `{s: {A: 1}}`, `{A: 1}`},
		{"recursive root", `Sub *Values`, "", `{Sub: {Sub: {}}}`, `{Sub: {global: {}}}`},
		{"at most", "A int 'jsonschema:\"atMost=B,default=2\"'\nB int 'jsonschema:\"default=3\"'", "",
			`{} | {A: 3} | {B: 2} | {A: 5, B: 5} | {A: 900, B: 901} | {A: null, B: null}`,
			`{A: 4} | {A: 4, B: null} | {B: 1} | {A: 101, B: 100} | {A: 5000, B: 100} | {A: 500, B: 300}`},
		{"required if", "T string\nB string 'jsonschema:\"requiredIf=T:x;y\"'", "", `{} | {T: z} | {T: x, B: b}`, `{T: x} | {T: "y", B: null} | {T: x, B: ""}`},
		{"required if by default", "T bool 'jsonschema:\"default=true\"'\nB int 'jsonschema:\"requiredIf=T:true\"'", "", `{T: false} | {B: 0}`, `{} | {T: null}`},
		{"required if set", "T []int\nB int 'jsonschema:\"requiredIf=T\"'", "", `{T: []} | {T: null}`, `{T: [1]}`},
		{"excludes", "A any 'jsonschema:\"excludes=B;C\"'\nB, C any", "", `{A: 1} | {B: 1, C: 1} | {A: 1, B: "", C: null}`, `{A: 0, C: 0}`},
		{"one of", "A int 'jsonschema:\"oneof_required=a\"'\nB int 'jsonschema:\"oneof_required=b\"'", "", `{A: 1} | {A: null, B: 1}`, `{} | {A: 1, B: 1}`},
		{"Helm's keys", `A int`, "", `{global: {a: 1}, enabled: true, tags: {a: false}, x-anchor: [], db: {a: 1}}`, `{enabled: "false"} | {dbs: {}}`},
		{"declared keys of other charts", "G struct{ I struct{ R string 'jsonschema:\"required\"' } } 'json:\"global\"'\nD map[string]int 'json:\"db\" jsonschema:\"required\"'", "",
			`{} | {global: {other: 1, I: {other: 1}}} | {db: {global: {}}}`, `{global: {I: {R: 1}}}`},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, Options{SubchartKeys: []string{"db"}}, strings.Clone) })
	}
}

func TestPlain(t *testing.T) {
	verdicts{fields: `A int`, accepted: `{A: 1}`, refused: `{global: {}} | {enabled: true} | {tags: {}} | {x-a: 1}`}.run(t, Options{Plain: true}, strings.Clone)
}

func TestAVariantIsDefinedOnlyWhereItDiffers(t *testing.T) {
	data, err := fromSource(t, "A corev1.Toleration\nB corev1.Toleration 'jsonschema:\"partial\"'\nC corev1.Sysctl\nD corev1.Sysctl 'jsonschema:\"partial\"'", "", Options{})
	if err != nil {
		t.Fatal(err)
	}
	if text := string(data); strings.Contains(text, "Toleration.partial") || !strings.Contains(text, `"corev1.Sysctl.partial": {`) {
		t.Errorf("got %s", text)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for _, test := range []struct{ field, declarations, want string }{
		{v("int", "minimun=1"), "", `unknown keyword "minimun" in the jsonschema tag; did you mean "minimum"?`},
		{v("int", "minimum=1, maximum=2"), "", "remove the space"},
		{v("int", "minimum=one"), "", "want a number"},
		{v("int", "minimum"), "", "needs a value"},
		{v("int", "minimum=1,minimum=2"), "", "given twice"},
		{v("int", "minimum=2,maximum=1"), "", "no value fits"},
		{v("int8", "maximum=300"), "", "outside the range of int8"},
		{v("string", "minimum=1"), "", "minimum=1 does not fit the type string"},
		{v("[]int", "pattern=a"), "", "does not fit a slice of int"},
		{v("int", "uniqueItems"), "", "uniqueItems does not fit"},
		{v("int", "open"), "", "open does not fit"},
		{v("int", "partial"), "", "partial does not fit"},
		{v("string", "is=port"), "", "is=port does not fit"},
		{v("resource.Quantity", "minimum=1"), "", "does not fit the type Quantity"},
		{v("int", "enum=a"), "", "is no integer"},
		{v("string", "enum=a,b"), "", "repeat enum="},
		{v("Level", "enum=warn"), level, "not among the type's constants"},
		{v("int", "minimum=1,default=0"), "", "default does not fit the field: got 0, want at least 1"},
		{v("[]int", "default=a"), "", "default does not fit"},
		{v("string", "pattern=^a{1,3}$"), "", `write a comma in a value as \\,`},
		{v("string", `pattern=\d`), "", "write each backslash twice"},
		{v("string", "pattern=(?=a)"), "", "Go's regular expressions"},
		{v("string", "format=duration"), "", "is=duration"},
		{v("int", "atMost=w") + `; W string 'json:"w"'`, "", "atMost compares integers"},
		{v("int", "excludes=othr") + `; W int 'json:"other"'`, "", `did you mean "other"?`},
		{v("int", "requiredIf=W:warn") + `; W Level`, level, `W cannot be "warn"`},
		{`V int 'json:"v" jsonshema:"minimum=1"'`, "", `did you mean "jsonschema"?`},
		{`V int 'jsno:"v"'`, "", `did you mean "json"?`},
		{v("string", "quoted"), "", "quoted does not fit"},
		{`V int 'json:"v,omitemty"'`, "", `did you mean "omitempty"?`},
		{`V int 'json:v'`, "", "malformed struct tag"},
		{`V int 'jsonschema_extras:"maximum=5"'`, "", "belongs in the jsonschema tag"},
		{`v int 'json:"v"'`, "", "not exported"},
		{`A int 'json:"v"'; B int 'json:"v"'`, "", `the key "v" is taken`},
		{`V chan int`, "", "no JSON form"},
		{`V map[bool]int`, "", "no JSON form"},
		{`V corev1.Tolerations`, "", `undefined: corev1.Tolerations; did you mean "Toleration"?`},
		{`V []strng`, "", `did you mean "string"?`},
		{`V X`, `type X struct{}; func (*X) UnmarshalJSON([]byte) error { return nil }`, "give it a JSONSchema method"},
		{`V X`, `type X struct{ metav1.Time }`, "X has the method UnmarshalJSON, its own or that of the embedded Time"},
		{`V X`, `type X resource.Quantity`, "write type X = resource.Quantity"},
		{v("uint8", "enum=300"), "", "outside the range of uint8"},
		{v("int", "exclusiveMinimum=5,maximum=5"), "", "no value fits"},
		{`V X`, `type X string; const A = X(corev1.PullAlways); const B X = "b"`, "cannot be worked out"},
		{`V X`, `type X *X`, "points to itself"},
	} {
		_, err := fromSource(t, test.field, test.declarations, Options{})
		if err == nil || !strings.Contains(err.Error(), "values.go:15: ") || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %v, want one error at line 15 with %q", test.field, err, test.want)
		}
	}
}

// FuzzTag holds that any tag gives a schema or an error at its own line.
func FuzzTag(f *testing.F) {
	types := []string{"int32", "string", "[]float64", "map[string]Level", "any", "corev1.Sysctl", "intstr.IntOrString", "values.Either[bool, []string]"}
	for i, tag := range []string{"minimum=1,default=2,atMost=W", `pattern=a\,b,empty,tpl`, "enum=1,enum=1.0,or=string", "keys=host,open", "type=null", "partial,required", "is=port,const=1", "default=[],requiredIf=W:1;1"} {
		f.Add(uint8(i), tag)
	}
	f.Fuzz(func(t *testing.T, which uint8, tag string) {
		if strings.Contains(tag, "'") {
			return
		}
		field := "V " + types[int(which)%len(types)] + " " + strconv.Quote("jsonschema:"+strconv.Quote(tag)) + "\nW int"
		if _, err := fromSource(t, field, level, Options{}); err != nil && !strings.Contains(err.Error(), "values.go:15: ") {
			t.Error(err)
		}
	})
}
