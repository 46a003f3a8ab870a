package generate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// marks writes markers, with "+" between them, as lines of a comment. A leading ":" stands for kubebuilder:validation:.
func marks(markers string) string {
	var lines string
	for marker := range strings.SplitSeq(markers, " +") {
		if rest, ok := strings.CutPrefix(marker, ":"); ok {
			marker = validation + rest
		}
		lines += "// +" + marker + "\n"
	}
	return lines
}

func marked(markers, goType string) string { return marks(markers) + v(goType, "") }

func validated(goType, rules string) string {
	return `V ` + goType + ` 'json:"v" validate:"` + rules + `"'`
}

func asV(text string) string { return "v: " + text }

func TestMarkers(t *testing.T) {
	const pair = "type S struct{ A, B, C *int }"
	for _, test := range []verdicts{
		{"bounds", marked(":Minimum=1 +:Maximum:=9", "int32"), "", `1 | 9 | null`, `0 | 10`},
		{"exclusive bounds", marked(":ExclusiveMinimum=true +:Minimum=0 +:Maximum=1 +:ExclusiveMaximum=false", "float64"), "", `0.1 | 1`, `0 | 1.1`},
		{"bounds of Kubernetes' spelling", marked("k8s:minimum=2 +:MultipleOf=2", "int"), "", `2`, `0 | 3`},
		{"a bound beyond the type", marked(":Maximum=300", "uint8"), "", `255`, `256`},
		{"text", marked(":MinLength=2 +:MaxLength=3 +:Pattern='^[a,]{1,5}$'", "string"), "", `aa | "a,"`, `a | aaaa | bb`},
		{"a pattern in double quotes", marked(`:Pattern="^\\d+$"`, "string"), "", `"1"`, `a`},
		{"enum", marked(`:Enum=a;"b;c";"";1`, "*string"), "", `a | b;c | "" | "1" | null`, `b | 1`},
		{"enum in braces", marked(`:Enum={1,2}`, "int"), "", `1 | 2`, `3 | "1"`},
		{"formats", marked(":Format=date-time", "string"), "", `2030-01-31T12:00:00Z`, `today`},
		{"a server's uri", marked(":Format=uri", "string"), "", `/path | "https://a"`, `a`},
		{"a server's duration", marked(":Format=duration", "string"), "", `1h30m | 3 days`, `soon | "5"`},
		{"counts", marked(":MinItems=1 +:MaxItems=2 +listType=set", "[][]int"), "", `[[]] | [[1, 1, 1]]`, `[] | [[1], [2], [3]] | [[1], [1]]`},
		{"keys", marked(":MinProperties=1 +:MaxProperties=1", "map[string]int"), "", `{a: 1}`, `{} | {a: 1, b: 2}`},
		{"items", marked(":items:Enum=a;bb +:items:MaxLength=1 +:MaxItems=2", "[]string"), "", `[a, a]`, `[c] | [bb] | [a, a, a]`},
		{"items of a named list", v("L", ""), marks(":items:Minimum=1 +:MinItems=1") + "type L []int", `[1]`, `[] | [0]`},
		{"a named type wherever it is", v("map[string][]N", ""), marks(":Minimum=1") + "type N int", `{a: [1]}`, `{a: [0]}`},
		{"a type as a key", v("map[K]int", ""), marks(":MaxLength=1") + "type K string", `{a: 1}`, `{ab: 1}`},
		{"field and type both hold", marked(":Pattern=a +:MaxLength=9", "T"), marks(":Pattern=b +:MaxLength=2") + "type T string", `ab`, `a | b | abc`},
		{"the field's enum stands alone", marked(":Enum=c", "T"), marks(":Enum=a;b") + "type T string", `c`, `a`},
		{"a type defined from another", v("B", ""), marks(":MinLength=2") + "type A string\n" + marks(":MaxLength=2") + "type B A", `ab`, `a | abc`},
		{"Kubernetes' own", marked("k8s:minLength=2 +k8s:maxLength=3 +k8s:format=k8s-short-name +k8s:optional", "string"), "", `ab`, `a | abcd | A_`},
		{"an alias", v("[]A", ""), marks(":MinLength=2") + "type A = string", `[ab]`, `[a]`},
		{"a comment set apart", v("T", ""), marks(":MinLength=2") + "\n// T is text.\ntype T string", `ab`, `a`},
		{"a comment in a function", v("T", ""), "func f() {\n" + marks(":MinLength=2") + "}\n\ntype T string", `a`, `1`},
		{"a type's marker opens it", v("Level", ""), marks(":MaxLength=5") + level, `warn`, `verbose`},
		{"also where a constant is unknown", v("X", ""), marks(":Enum=a") + "type X string; const A = X(corev1.PullAlways)", `a`, `b`},
		{"unless it is an enum", v("Level", ""), marks("enum +:MaxLength=5") + level, `info`, `warn`},
		{"another generator's does not", v("Level", ""), marks("kubebuilder:object:generate=true") + level, `info`, `warn`},
		{"a field's marker wins over constants", marked(":Enum=warn", "Level"), level, `warn`, `info`},
		{"and over Kubernetes' enum", marked(":Enum=Always;Maybe", "corev1.PullPolicy"), "", `Maybe`, `Never`},
		{"our tag wins", marks(":Minimum=5 +:Maximum=9") + v("int", "exclusiveMinimum=0"), "", `1`, `0 | 10`},
		{"our tag wins for items", marks(":items:MinLength=3") + v("[]string", "minLength=1"), "", `[a]`, `[""]`},
		{"our tag opens an enum", v("T", "open"), marks(":Enum=a") + "type T string", `b`, `1`},
		{"our tag takes more", marks(":Pattern=^a$") + v("T", "empty,tpl"), marks(":Pattern=a") + "type T string", `a | "" | "{{ .x }}"`, `b`},
		{"required", marked("required", "string"), "", `""`, `null`},
		{"required and nullable", marked(":Required +nullable +optional", "string"), "", `null`, `1`},
		{"optional goes first", marked("required +optional", "string"), "", `null`, `1`},
		{"required with a default", marked("required +kubebuilder:default=a", "string"), "", `null`, `1`},
		{"our tag takes required back", marks("required") + v("string", "required=false"), "", `null`, `1`},
		{"partial", v("S", "partial"), marks(":ExactlyOneOf=A;B") + "type S struct{ A, B int\n" + marks(":Required") + "C int }", `{}`, `{A: 1, B: 1}`},
		{"schemaless", marked(":Schemaless", "S"), pair, `1 | {A: a} | null`, ``},
		{"schemaless object", marked(":Schemaless +:Type=object", "S"), pair, `{A: a}`, `1`},
		{"preserved", marked("kubebuilder:pruning:PreserveUnknownFields", "[]S"), pair, `[{other: 1}]`, `[{A: a}]`},
		{"preserved type", v("S", ""), marks(":XPreserveUnknownFields") + pair, `{other: 1}`, `{A: a}`},
		{"embedded resource", marked(":EmbeddedResource", "json.RawMessage"), "", `{apiVersion: v1, kind: Pod} | null`, `{kind: Pod} | a`},
		{"int or string", marked(":XIntOrString +:Pattern=%$", "X"), "type X struct{}\nfunc (*X) UnmarshalJSON([]byte) error", `1 | 5%`, `a | {}`},
		{"a pattern for Kubernetes' int or string", marked(":XIntOrString +:Pattern=%$", "intstr.IntOrString"), "", `1 | 5%`, `a | 2147483648`},
		{"a pattern for a duration", marked(":Type=string +:Pattern=s$", "*metav1.Duration"), "", `5s | null`, `5m | as`},
		{"a type that decodes itself", v("X", ""), marks(":Type=string +:MinLength=2") + "type X struct{}\nfunc (*X) UnmarshalJSON([]byte) error", `ab`, `a | {}`},
		{"exactly one", v("S", ""), marks(":ExactlyOneOf=A;B") + pair, `{A: 0} | {A: null, B: 1, C: 1} | null`, `{} | {C: 1} | {A: 0, B: 0}`},
		{"at most one", v("S", ""), marks(":AtMostOneOf=A;B;C") + pair, `{} | {C: 1}`, `{A: 1, C: 1}`},
		{"at least one, embedded", v("struct{ S }", ""), marks(":AtLeastOneOf=A;B") + pair, `{A: 1, B: 1}`, `{C: 1}`},
	} {
		t.Run(test.name, func(t *testing.T) { test.runCarried(t, asV) })
	}
}

// runCarried is run for source of which nothing may be left out.
func (test verdicts) runCarried(t *testing.T, wrap func(string) string) {
	test.run(t, Options{}, wrap)
	root, _ := load(t, test.fields, test.declarations)
	if omitted := Omissions(root); omitted != nil {
		t.Errorf("left out %v", omitted)
	}
}

func TestValidateTags(t *testing.T) {
	for _, test := range []verdicts{
		{"required text", validated("string", "required"), "", `a`, `"" | null`},
		{"required number", validated("int", "required"), "", `-1`, `0 | null`},
		{"required pointer", validated("*bool", "required"), "", `false`, `null`},
		{"required list", validated("[]int", "required"), "", `[] | [0]`, `null`},
		{"numbers", validated("int", "gt=1,lte=3"), "", `2 | 3 | null`, `1 | 4`},
		{"lengths", validated("string", "gt=1,lt=4"), "", `éé | abc`, `a | abcd`},
		{"len", validated("map[string]int", "len=1"), "", `{a: 1}`, `{} | {a: 1, b: 1}`},
		{"eq and ne", validated("[]string", "eq=1,dive,ne=a"), "", `[b]`, `[a] | []`},
		{"omitempty", validated("int", "omitempty,min=5,max=9"), "", `0 | 5 | null`, `4 | 10`},
		{"omitempty on a pointer", validated("*int", "omitempty,min=5"), "", `5 | null`, `0`},
		{"omitempty on a list", validated("[]int", "omitempty,min=1"), "", `[1] | null`, `[]`},
		{"omitzero on a list", validated("[]int", "omitzero,min=2"), "", `[] | [1, 2]`, `[1]`},
		{"oneof", validated("Level", "omitempty,oneof=warn a0x2Cb"), level, `warn | "a,b" | "" | null`, `info`},
		{"oneof numbers", validated("uint8", "oneof=1 2"), "", `1`, `0 | "1"`},
		{"dive", validated("[][]string", "max=1,dive,min=1,unique,dive,required,max=1"), "", `[[a, b]]`, `[[a], [b]] | [[]] | [[a, a]] | [[""]] | [[ab]]`},
		{"keys", validated("map[string]int", "dive,keys,alpha,max=2,endkeys,min=1"), "", `{ab: 1}`, `{a1: 1} | {abc: 1} | {a: 0}`},
		{"formats", validated("string", "omitempty,email"), "", `a@example.com | ""`, `a`},
		{"url", validated("string", "url"), "", `"https://a/b" | "mailto:a"`, `a | /a | "https://"`},
		{"host", validated("string", "hostname"), "", `a | a.b`, `1a | a-`},
		{"host and port", validated("string", "hostname_port"), "", `"db:65535" | ":80"`, `db | "db:0" | "db:65536"`},
		{"choices", validated("string", "ipv4|cidr|startswith=*."), "", `10.0.0.1 | 10.0.0.0/8 | "*.a" | null`, `10.0.0.0/33 | a.a`},
		{"parts of text", validated("string", "contains=a,excludesall=]^,endsnotwith=z"), "", `za | null`, `b | "a]" | az`},
		{"our tag wins", `V int 'json:"v" validate:"min=5,max=9" jsonschema:"minimum=1"'`, "", `1`, `0 | 10`},
		{"a marker holds too", marks(":Minimum=2") + validated("int", "omitempty,min=1"), "", `2`, `0 | 1`},
		{"other fields, and a zero that is not set", v("S", ""), `type S struct {
			Min int 'json:"min"'
			Max int 'json:"max" validate:"omitempty,gtefield=Min"'
			Name string 'json:"name"'
			Count int 'json:"count" validate:"excluded_with=Name"' }`,
			`{min: 2, max: 0} | {min: 2, max: 2} | {name: a, count: 0}`,
			`{min: 2, max: 1} | {min: 5001, max: 5000} | {name: a, count: 1}`},
		{"other fields", v("S", ""), `type S struct {
			Min int 'json:"min" validate:"ltefield=Max"'
			Max int 'json:"max"'
			Top int 'json:"top" validate:"gtefield=Max"'
			Mode string 'json:"mode"'
			Key string 'json:"key" validate:"required_if=Mode tls"'
			Cert string 'json:"cert" validate:"required_with=Key"'
			Plain bool 'json:"plain" validate:"excluded_with=Key"' }`,
			`{min: 1, max: 1, top: 1} | {mode: tls, key: a, cert: b}`,
			`{min: 2, max: 1} | {max: 2, top: 1} | {mode: tls} | {key: a} | {key: a, cert: b, plain: true}`},
	} {
		t.Run(test.name, func(t *testing.T) { test.runCarried(t, asV) })
	}
}

func TestNotesFromMarkers(t *testing.T) {
	for _, test := range []struct{ field, want string }{
		{marked(`kubebuilder:default:="a b"`, "string"), `"default":"a b"`},
		{marked(`kubebuilder:default=30s`, "metav1.Duration"), `"default":"30s"`},
		{marked(`kubebuilder:default={}`, "[]int"), `"default":[]`},
		{marked(`kubebuilder:default={a: {1, 2}, "b c": 3;4}`, "map[string][]int"), `"default":{"a":[1,2],"b c":[3,4]}`},
		{marked(`kubebuilder:default={{name: a}}`, "[]corev1.EnvVar"), `"default":[{"name":"a"}]`},
		{marked(`default=["a"]`, "[]string"), `"default":["a"]`},
		{marked(`default=1 +kubebuilder:default=2`, "int"), `"default":2`},
		{marks(`kubebuilder:default=2`) + v("int", "default=3"), `"default":3`},
		{marked(`kubebuilder:example=true`, "bool"), `"examples":[true]`},
		{marked(`kubebuilder:title="A title"`, "bool"), `"title":"A title"`},
	} {
		data, err := fromSource(t, test.field, "", Options{})
		if compact, _ := json.Marshal(json.RawMessage(data)); err != nil || !strings.Contains(string(compact), test.want) {
			t.Errorf("%s: got %s, %v, want %s", test.field, compact, err, test.want)
		}
	}
}

func TestWhatIsNotCarriedIsNamedAndIsNoError(t *testing.T) {
	const typed = "type F string\nconst (\nFJSON F = \"json\"\n"
	for _, test := range []struct {
		field, declarations string
		line                int
		want                string
	}{
		{marked(`:XValidation:rule="self > 1",message="a"`, "int"), "", 15, "Values.V: +kubebuilder:validation:XValidation is not carried"},
		{v("[]T", ""), marks(`:XValidation:rule="true"`) + "type T struct{}", 17, "T: +kubebuilder:validation:XValidation"},
		{v("[]A", ""), marks(":MinProperties=1") + "type A = T\ntype T struct{}", 17, "A: +kubebuilder:validation:MinProperties=1"},
		{v("*A", ""), marks(":MinItems=1") + "type A = T\ntype T []int", 17, "do not count on an alias"},
		{v("A", ""), marks(":Minimum=1 +genclient") + "type A = *int", 17, "do not count on an alias"},
		{marked("kubebuilder:defoult=1", "int"), "", 15, `did you mean "kubebuilder:default"?`},
		{marked("kubebuidler:validation:Minimum=1", "int"), "", 15, "no such marker"},
		{marked("k8s:neq=1", "int"), "", 15, "Kubernetes' own validation markers"},
		{marked("k8s:conversion-gen=false +kubebuilder:object:root=true +kubebuilder:resource:path=a", "int"), "", 0, ""},
		{validated("string", "omitempty,required_with=W") + "; W string", "", 15, "omitempty comes first"},
		{marked(":Minimun=1", "int"), "", 15, `did you mean "kubebuilder:validation:Minimum"?`},
		{v("int", "") + " " + marks(":Minimum=1") + "W string", "", 15, "only the markers above"},
		{marked(":Minimum=one", "int"), "", 15, "want a number"},
		{marked(":Minimum=1", "[]int"), "", 15, "does not fit a slice of int"},
		{marked(":items:Minimum=1", "int"), "", 15, "does not fit the type int"},
		{marked(":ExclusiveMinimum=true", "int"), "", 15, "there is none"},
		{marks(":Maximum=1") + v("int", "minimum=2"), "", 15, "no value fits"},
		{marked(":Pattern=(?=a)", "string"), "", 15, "Go's regular expressions"},
		{marked(":Format=isbn", "string"), "", 15, "no such format"},
		{marked(":Enum=a", "int"), "", 15, "do not fit the type int"},
		{marked("listType=map", "[]corev1.EnvVar"), "", 15, "two items with one key"},
		{marked("kubebuilder:default=a", "int"), "", 15, "does not fit the field"},
		{marked("kubebuilder:default={a", "[]string"), "", 15, "not closed"},
		{v("T", ""), marks("kubebuilder:default=1") + "type T int", 17, "only on a field"},
		{v("T", ""), marks(":AtMostOneOf=name;nome") + "type T struct{ A int 'json:\"name\"' }", 17, `no key "nome"`},
		{v("T", ""), "type T struct{\n" + marks("required") + "A int }\nfunc (*T) UnmarshalJSON([]byte) error", 17, "its UnmarshalJSON method"},
		{validated("string", "file"), "", 15, `Values.V: validate:"file" is not carried`},
		{validated("time.Duration", "min=1s"), "", 15, "about the Go value"},
		{validated("int", "dive,min=1"), "", 15, "does not fit the type int"},
		{validated("string", "ltefield=W") + "; W string", "", 15, "compares integers"},
		{v("F", ""), typed + "// Plain is text.\nPlain = \"text\"\n)", 21, "the constant Plain is left out of the enum F"},
		{v("map[F]int", ""), typed + ")\nconst FText string = \"text\"", 21, "the constant FText"},
		{v("F", ""), typed + "\nFinalizer = \"a\"\nretries = 3\n)", 0, ""},
		{v("F", "open"), typed + "Plain = \"text\"\n)", 0, ""},
		{marked("optional +listType=atomic +mapType=granular +patchStrategy=merge +:Format=int64", "int"), "", 0, ""},
	} {
		root, err := load(t, test.field, test.declarations)
		if err == nil {
			_, err = Schema(root, Options{})
		}
		if err != nil {
			t.Errorf("%s: %v", test.field, err)
			continue
		}
		got := Omissions(root)
		isWanted := func(o Omission) bool {
			return strings.HasSuffix(o.File, "values.go") && o.Line == test.line && strings.Contains(o.Message, test.want)
		}
		if len(got) != min(test.line, 1) || slices.ContainsFunc(got, isWanted) != (test.line > 0) {
			t.Errorf("%s %s: got %v, want %q at line %d", test.field, test.declarations, got, test.want, test.line)
		}
	}
}

// FuzzBorrowed holds that no marker and no validate tag is ever an error.
func FuzzBorrowed(f *testing.F) {
	goTypes := []string{"int32", "string", "[]float64", "map[string]Level", "any", "corev1.Sysctl", "intstr.IntOrString"}
	for i, seed := range [][2]string{
		{":Enum={}", "min=,oneof="}, {":Enum=;", "|"}, {"kubebuilder:default={:}", "dive,keys"}, {":items:Type=", "dive,keys,len=x"},
		{"default=null", "required"}, {":Enum={{a:1}}", "required_if=W 1"}, {":MultipleOf=0", "ltefield=V"},
	} {
		for j := range goTypes {
			f.Add(uint8(i+j), seed[0], seed[1])
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, marker, rules string) {
		field := fmt.Sprintf("%sV %s %q\nW int", marks(marker), goTypes[int(which)%len(goTypes)], fmt.Sprintf("validate:%q", rules))
		if root, err := load(t, field, level); err == nil && !strings.ContainsAny(marker+rules, "\n'") {
			if _, err := Schema(root, Options{}); err != nil {
				t.Error(err)
			}
		}
	})
}
