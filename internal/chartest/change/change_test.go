package change

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/chartest/change/changetest"
	"github.com/chartest/chartest/internal/data/yamltext"
	"github.com/chartest/chartest/internal/kube/manifest"
)

func TestApplyUndoesFields(t *testing.T) {
	seen := map[Op]int{}
	for seed := range uint64(5000) {
		random := changetest.New(seed)
		before := random.Map(3)
		after := random.EditMap(before)
		original := yamltext.Encode(before)

		fields := Fields(before, after)
		var leaves []Field
		for _, f := range fields {
			seen[f.Op]++
			leaves = append(leaves, f.Leaves()...)
		}
		random.Shuffle(len(leaves), func(i, j int) { leaves[i], leaves[j] = leaves[j], leaves[i] })
		for _, changes := range [][]Field{fields, leaves} {
			got, err := Apply(before, changes)
			if err != nil || !cmp.Equal(after, got) {
				t.Fatalf("seed %d: %v\n%s", seed, err, cmp.Diff(after, got))
			}
		}
		if yamltext.Encode(before) != original {
			t.Fatalf("seed %d: Apply changed its input", seed)
		}
		if same := Fields(before, before); same != nil {
			t.Fatalf("seed %d: equal objects differ by %v", seed, same)
		}
	}
	for op := Add; op <= EditLines; op++ {
		if seen[op] < 20 {
			t.Errorf("op %d came up only %d times", op, seen[op])
		}
	}
}

func TestFindings(t *testing.T) {
	const pod, secret = "kind: Pod\nmetadata: {name: p}\n", "kind: Secret\nmetadata: {name: s}\n"
	tests := []struct{ name, before, after, want string }{
		{"layout", pod + "a: 1\nb: [x]", "# note\nb:\n- x\na: 1.0\n" + pod, ""},
		{"type", pod + "a: 1", pod + "a: '1'", `Pod/p: a: changed: old 1, new "1"`},
		{"null is not missing", pod + "a: null", pod, "Pod/p: a: removed: null"},
		{"first label", pod, "kind: Pod\nmetadata: {name: p, labels: {a.b/c: d}}", `Pod/p: metadata.labels["a.b/c"]: added: "d"`},
		{"item by name", pod + "env: [{name: A, value: x}]", pod + "env: [{name: B}, {name: A, value: z}]",
			"Pod/p: env[name=A]: added before this item\n+- name: B\n" + `Pod/p: env[name=A].value: changed: old "x", new "z"`},
		{"order counts", pod + "env: [{name: A}, {name: B}]", pod + "env: [{name: B}, {name: A}]",
			"Pod/p: env: the items are in another order\n-- A\n-- B\n+- B\n+- A"},
		{"argument", pod + "args: [-a, -b=1]", pod + "args: [-a, -b=2]", `Pod/p: args[value=-b=1]: changed: old "-b=1", new "-b=2"`},
		{"unnamed item", pod + "rules: [{verbs: [get]}]", pod + "rules: [{verbs: [get, list]}]", "Pod/p: rules[0].verbs: added at the end\n+- list"},
		{"lines", pod + `t: "1\n2\n3\n4\n5"`, pod + `t: "1\n2\n3\nx\n5"`, "Pod/p: t: lines changed\n 2\n 3\n-4\n+x"},
		{"secret stays out of the message", secret + "data: {a: old}", secret + "data: {a: new}", "Secret/s: data.a: changed\n-old\n+new"},
		{"objects", pod, secret, "Secret/s: the object is new\n+kind: Secret\n+metadata:\n+  name: s\nPod/p: the object is no longer rendered"},
		{"moved", pod, "kind: Pod\nmetadata: {name: p, namespace: web}", `Pod/p: metadata.namespace: added: "web"`},
		{"namesakes", "kind: Pod\nmetadata: {name: p, namespace: a}\n---\nkind: Pod\nmetadata: {name: p, namespace: b}",
			"kind: Pod\nmetadata: {name: p, namespace: b}", "Pod/p (namespace a): the object is no longer rendered"},
		{"twins", pod + "---\n" + pod, pod, "Pod/p #2: the object is no longer rendered"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var got strings.Builder
			for _, f := range Findings(manifest.Split("", tt.before), manifest.Split("", tt.after)) {
				got.WriteString(f.String() + "\n" + f.Diff)
			}
			if diff := cmp.Diff(tt.want, strings.TrimSpace(got.String())); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func fieldsOf(text string) map[string]any { return manifest.Parse(text).Objects[0].Fields }

func TestApplyToAnotherObject(t *testing.T) {
	tests := []struct{ name, before, after, other, want, wantErr string }{
		{name: "item shifted", before: "l: [a, b]", after: "l: [a, c]", other: "l: [z, a, b]", want: "l: [z, a, c]"},
		{name: "line shifted", before: `t: "a\nb\nc"`, after: `t: "a\nx\nc"`, other: `t: "z\na\nb\nc"`, want: `t: "z\na\nx\nc"`},
		{name: "already gone", before: "m: {a: 1, b: 2}", after: "m: {b: 2}", other: "z: 1", want: "z: 1"},
		{name: "item gone", before: "l: [a, b]", after: "l: [a, c]", other: "l: [a]", wantErr: "there is no item [value=b]"},
		{name: "line gone", before: `t: "a\nb"`, after: `t: "a\nx"`, other: `t: "a\nz"`, wantErr: "hunk 1"},
		{name: "other type", before: "m: {a: 1}", after: "m: {a: 2}", other: "m: 1", wantErr: "m is not a map"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, err := Apply(fieldsOf(tt.other), Fields(fieldsOf(tt.before), fieldsOf(tt.after)))
			if tt.wantErr != "" {
				if err == nil || !strings.Contains(err.Error(), tt.wantErr) {
					t.Errorf("got error %v, want %q", err, tt.wantErr)
				}
			} else if diff := cmp.Diff(fieldsOf(tt.want), got); err != nil || diff != "" {
				t.Error(err, diff)
			}
		})
	}
}

func TestHide(t *testing.T) {
	const text = "kind: Pod\nmetadata: {name: web, annotations: {checksum/a: '1', other: '2'}}\nenv: [{name: A, value: x}, {name: B, value: z}]"
	tests := []struct {
		object, path string
		want         []string
	}{
		{"", "metadata.annotations.checksum/*", []string{"metadata.annotations.checksum/a"}},
		{"Pod", "env[*].value", []string{"env[name=A].value", "env[name=B].value"}},
		{"P*/w*b", "env[name=B].value", []string{"env[name=B].value"}},
		{"Pod/web", "env[0].value", []string{"env[name=A].value"}},
		{"", "**.value", []string{"env[name=A].value", "env[name=B].value"}},
		{"Pod/we", "env", nil},
		{"", "metadata.labels.missing", nil},
	}
	for _, tt := range tests {
		mask, err := ParseMask(tt.object, tt.path)
		if err != nil {
			t.Fatal(err)
		}
		rendered := manifest.Split("", text)
		var got []string
		for _, f := range Findings(rendered, Hide(rendered, []Mask{mask})) {
			if strings.Contains(f.Message, Masked) {
				got = append(got, f.Path.String())
			}
		}
		if !slices.Equal(got, tt.want) {
			t.Errorf("mask %q %q hides %q, want %q", tt.object, tt.path, got, tt.want)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add("a\nb\na\nb\n", "a\nb\na\nx\n")
	f.Add("\n\n", "@@\n \n-")
	f.Fuzz(func(t *testing.T, before, after string) {
		_, _ = applyPatch(before, after)
		if before == after {
			return
		}
		if got, err := applyPatch(before, Patch(before, after, 0)); err != nil || got != after {
			t.Errorf("got %q, %v; want %q", got, err, after)
		}
	})
}

func rolesIn(namespaces ...string) []*manifest.Object {
	var objects []*manifest.Object
	for _, namespace := range namespaces {
		objects = append(objects, &manifest.Object{APIVersion: "v1", Kind: "Role", Name: "r", Namespace: namespace})
	}
	return objects
}

func TestNamesTellNamesakesApart(t *testing.T) {
	var got []string
	for _, name := range Names(rolesIn("a", "", "a", "b", "", "a")) {
		got = append(got, name.Apart)
	}
	want := []string{" (namespace a)", "", " (namespace a) #2", " (namespace b)", " #2", " (namespace a) #3"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkNamesakes(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			objects := rolesIn(make([]string, count)...)
			for b.Loop() {
				Names(objects)
			}
		})
	}
}
