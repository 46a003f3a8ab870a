package golden

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/chartest/change/changetest"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// A release is the texts that a chart spreads over its objects.
type release struct{ name, instance, namespace, version, tag, extraLabel string }

func (r release) render(workloads ...string) []manifest.Manifest {
	var b strings.Builder
	for _, suffix := range workloads {
		labels := fmt.Sprintf("{app: %q, instance: %q, version: %q, part: %q%s}", r.name, r.instance, r.version, suffix, r.extraLabel)
		fmt.Fprintf(&b, "---\napiVersion: v1\nkind: Pod\nmetadata: {name: %q, namespace: %q, labels: %s}\n", r.name+suffix, r.namespace, labels)
		fmt.Fprintf(&b, "spec: {account: default, containers: [{name: %q, image: %q, args: [%q]}], script: %q}\n",
			r.name, "shop:"+r.tag, "--version="+r.version, "run "+r.name+"\necho <tag> v"+r.version+"\n")
	}
	return manifest.Split("templates/pods.yaml", b.String())
}

func baseOf(t *testing.T, rendered []manifest.Manifest) *file {
	t.Helper()
	base, err := parseFile("default.yaml", []byte(fullText(manifest.Objects(rendered))))
	if err != nil {
		t.Fatal(err)
	}
	return base
}

func recorded(t *testing.T, base *file, rendered []manifest.Manifest) *file {
	t.Helper()
	text, err := record(base, Changes, Render{Manifests: rendered})
	if err != nil {
		t.Fatal(err)
	}
	f, err := parseFile("case.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return f
}

func TestNamesAndVersionsAreLossless(t *testing.T) {
	for seed := range uint64(150) {
		random := changetest.New(seed)
		pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
		name := func() string { return pick("a", "a-b", "b", "b-a", "default", "shop", "v1", "<labels>", "a in b", "") }
		version := func() string { return pick("1", "1.2", "1.2.3", "v1.2.3", "1.2.30", "<version>", "latest") }
		some := func() release { return release{name(), name(), name(), version(), version(), pick("", ", x: a")} }
		first, second := some(), some()
		if seed%2 == 0 {
			second.version, second.tag = first.version, first.tag
		}
		base, rendered := baseOf(t, first.render("", "-b")), second.render("", pick("-b", "-c"), "-d")
		stored := recorded(t, base, rendered)
		expected, misfits, err := stored.expected(base)
		if err != nil || misfits != nil {
			t.Fatalf("seed %d: %v %v", seed, err, misfits)
		}
		restored, err := (&file{documents: expected}).objects()
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		objects := manifest.Objects(rendered)
		if diff := cmp.Diff(fullText(objects), fullText(restored)); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
		at := random.IntN(len(objects))
		for path := range data.Leaves(objects[at].Fields) {
			edited := slices.Clone(objects)
			edited[at] = manifest.NewObject(data.MapLeaves(nil, objects[at].Fields, func(other data.Path, value any) any {
				if slices.Equal(other, path) {
					return fmt.Sprint(value, " ")
				}
				return value
			}).(map[string]any))
			if findings, _ := compare(expected, []manifest.Manifest{{Document: &manifest.Document{Objects: edited}}}); findings == nil {
				t.Fatalf("seed %d: an edit to %s passes against\n%s", seed, path, stored.text)
			}
		}
	}
}

func TestAServiceFollowsDefault(t *testing.T) {
	first := release{"release-name", "release-name", "default", "1.2.3", "4.5.6", ""}
	service := release{"orders", "orders-prod", "prod", "1.2.3", "4.5.6", ""}
	stored := recorded(t, baseOf(t, first.render("", "-web")), service.render("", "-web", "-worker"))
	if diff := cmp.Diff(strings.ReplaceAll(contents(t, "testdata")["service-v2.yaml"], "\r", ""), stored.text); diff != "" {
		t.Error(diff)
	}
	before := service.render("", "-web", "-worker")
	for _, r := range []*release{&first, &service} {
		r.version, r.tag, r.extraLabel = "2.0.0", "5.0.0", ", team: x"
	}
	base, after := baseOf(t, first.render("", "-web")), service.render("", "-web", "-worker")
	if !stored.standsFor(base, after) || stored.standsFor(base, before) || change.Findings(before, after) == nil {
		t.Errorf("the golden did not follow default:\n%s", stored.text)
	}
}
