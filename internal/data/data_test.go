package data_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/data"
)

func sample() map[string]any {
	return map[string]any{"hosts": []any{map[string]any{"a.b/c": 1.0}}, "ports": map[string]any{"0": nil}}
}

func TestGet(t *testing.T) {
	for keys, want := range map[string]bool{
		"hosts 0 a.b/c": true, "ports 0": true, "": true,
		"hosts 1": false, "hosts -1": false, "hosts first": false, "ports 0 below": false,
	} {
		if _, found := data.Get(sample(), strings.Fields(keys)...); found != want {
			t.Errorf("%q: got found %v, want %v", keys, found, want)
		}
	}
	if got := data.At[float64](sample(), "hosts", "0", "a.b/c"); got != 1 {
		t.Errorf("got %v, want 1", got)
	}
	if got := data.At[string](sample(), "hosts"); got != "" {
		t.Errorf("got %q for a list, want the zero value", got)
	}
}

func TestMergeJoinsMapsAndReplacesTheRest(t *testing.T) {
	base := sample()
	got := data.Merge(base, map[string]any{"hosts": []any{}, "ports": map[string]any{"1": "web"}})
	want := map[string]any{"hosts": []any{}, "ports": map[string]any{"0": nil, "1": "web"}}
	if diff := cmp.Diff(want, got) + cmp.Diff(sample(), base); diff != "" {
		t.Error(diff)
	}
}

func TestCloneSharesNothing(t *testing.T) {
	original := sample()
	clear(data.At[map[string]any](data.Clone(original), "hosts", "0"))
	if diff := cmp.Diff(sample(), original); diff != "" {
		t.Error(diff)
	}
}

func TestShapes(t *testing.T) {
	for _, test := range []struct {
		value         any
		broad, narrow string
	}{
		{nil, "null", "null"},
		{"1", "string", "string"},
		{int64(1), "number", "integer"},
		{1.0, "number", "integer"},
		{1.5, "number", "number"},
		{1e30, "number", "number"},
		{json.Number("2"), "number", "integer"},
		{false, "boolean", "boolean"},
		{[]any{}, "array", "array"},
		{sample(), "object", "object"},
	} {
		broad, narrow := data.ShapeOf(test.value), data.NarrowShapeOf(test.value)
		if broad.String() != test.broad || narrow != data.ShapeNamed(test.narrow) {
			t.Errorf("%#v: got %s and %s, want %s and %s", test.value, broad, narrow, test.broad, test.narrow)
		}
	}
	if got := data.ShapeNamed("integer", "string", "other").Beyond(data.Number); got != data.String {
		t.Errorf("got %s beyond number, want string", got)
	}
}

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"tlsCACert": "tls CA Cert", "max_open-files": "max open files", "MAX_PORT": "MAX PORT",
		"installCRDs": "install CRDs", "useIPv6": "use IPv6", "s3Bucket": "s3 Bucket", "größeMax": "größe Max", "-": "",
	} {
		if got := strings.Join(data.Words(name), " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestCacheKeepsWhatIsUsedAndForgetsTheRest(t *testing.T) {
	var cache data.Cache[string, int]
	computed := 0
	compute := func() int { computed++; return computed }
	cache.Store("idle", 1, -1)
	for i := range 40 {
		if got := cache.Get("used", 1, compute); got != 1 {
			t.Fatalf("after %d MiB: got result %d, want the first", i, got)
		}
		cache.Store(strconv.Itoa(i), 1<<20, i)
	}
	if _, found := cache.Load("idle"); found {
		t.Error("the idle entry is still there")
	}
}

func TestCacheGivesAllCallersOneResult(t *testing.T) {
	var cache data.Cache[string, string]
	got := cache.Get("key", 1, func() string {
		cache.Get("key", 1, func() string { return "first done" })
		return "second done"
	})
	if got != "first done" {
		t.Errorf("got %q", got)
	}
}
