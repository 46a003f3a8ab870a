package chartdiff

import (
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
)

func TestHeirOf(t *testing.T) {
	analyse := func(fields string) *usage.Analysis {
		text := "apiVersion: v1\nkind: ConfigMap\ndata:\n"
		for field := range strings.FieldsSeq(fields) {
			key, value, _ := strings.Cut(field, "=")
			text += "  " + key + ": {{ .Values." + value + " }}\n"
		}
		loaded, err := chart.Load(testchart.Dir(t, map[string]string{
			"Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0}", "templates/a.yaml": text}))
		if err != nil {
			t.Fatal(err)
		}
		return usage.Analyze(loaded)
	}
	for _, tt := range []struct{ name, key, old, new, want string }{
		{"the same field", "size", "a=size", "a=storage.capacity b=other", "storage.capacity"},
		{"the same words", "serviceType", "a=serviceType", "b=service.type c=service.port", "service.type"},
		{"a slip", "replica", "a=replica", "b=replicas", "replicas"},
		{"the newer of two spellings", "host", "a=host a=db.host", "a=db.host", "db.host"},
		{"a mere neighbour", "metrics.path", "a=metrics.path", "b=metrics.port", ""},
		{"a field that many share", "web.path", "a=web.path", "a=web.level a=other", ""},
		{"a common name", "psp.enabled", "a=psp.enabled", "b=x.enabled c=y.enabled d=z.tls.enabled", ""},
		{"two alike", "host", "a=host", "b=x.host c=y.host", ""},
	} {
		before := analyse(tt.old)
		key := droppedKey{path: data.PathOf(strings.Split(tt.key, ".")...), value: "given", old: before.Values}
		for _, step := range key.path {
			key.old = within(key.old, step)
		}
		got := ""
		if heir := heirOf(key, before, analyse(tt.new)); heir != nil {
			got = heir.String()
		}
		if got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}
