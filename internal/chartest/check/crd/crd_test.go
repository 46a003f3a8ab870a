package crd

import (
	"slices"
	"testing"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
)

func definitionWith(schema map[string]any) map[string]any {
	version := map[string]any{"name": "v1", "schema": map[string]any{"openAPIV3Schema": schema}}
	return map[string]any{"spec": map[string]any{"versions": []any{version}}}
}

func TestCacheSharesTheDefinitionOfOneSpec(t *testing.T) {
	var cache Cache
	fields := definitionWith(map[string]any{"type": "object"})
	relabelled := map[string]any{"metadata": map[string]any{}, "spec": fields["spec"]}
	if first := cache.Definition(fields); first != cache.Definition(relabelled) {
		t.Error("one spec gave two definitions")
	}
	if other := cache.Definition(definitionWith(map[string]any{"type": "string"})); len(other.SchemaFaults(kube.Default)) != 1 {
		t.Errorf("another spec has faults %v, want one", other.SchemaFaults(kube.Default))
	}
}

func TestUnusableSchemaIsAnError(t *testing.T) {
	for name, schema := range map[string]map[string]any{
		"missing":        nil,
		"mistyped":       {"type": "object", "required": "spec"},
		"not structural": {"type": "object", "properties": map[string]any{"spec": map[string]any{}}},
	} {
		if _, err := new(Cache).Definition(definitionWith(schema)).Versions[0].Validate(map[string]any{}, kube.Default); err == nil {
			t.Errorf("a schema that is %s passed an object", name)
		}
	}
}

func FuzzFollowFindsAKeyWithDots(f *testing.F) {
	f.Add("example.com/tier")
	f.Add("a[0].b")
	f.Fuzz(func(t *testing.T, key string) {
		object := map[string]any{"spec": []any{map[string]any{key: "found"}}}
		want := data.PathOf("spec").Item(0).Key(key)
		for _, text := range []string{"spec[0]." + key, "spec[0][" + key + "]"} {
			if got := follow(object, text, false); !slices.Equal(got, want) {
				t.Errorf("%s: got %s, want %s", text, got, want)
			}
		}
	})
}

func TestFollowGoesOnWhereTheObjectEnds(t *testing.T) {
	object := map[string]any{"spec": map[string]any{}}
	for lacksOnlyLast, want := range map[bool]string{true: `spec["a.b"]`, false: "spec.a.b"} {
		if got := follow(object, "spec.a.b", lacksOnlyLast).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnIntegerIsHeldToItsFormatFrom136(t *testing.T) {
	size := map[string]any{"type": "integer", "format": "int32"}
	d := new(Cache).Definition(definitionWith(map[string]any{"type": "object", "properties": map[string]any{"size": size}}))
	for server, want := range map[kube.Version]int{35: 0, 36: 1} {
		faults, err := d.Versions[0].Validate(map[string]any{"size": int64(3e9)}, server)
		if err != nil || len(faults) != want {
			t.Errorf("%s: got %v and %v, want %d faults", server, faults, err, want)
		}
	}
}
