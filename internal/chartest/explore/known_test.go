package explore

import (
	"testing"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

func TestKnownPathsMatchInEverySpellingThatWasStored(t *testing.T) {
	for _, test := range []struct {
		stored, found string
		want          bool
	}{
		{"spec.ports[].name", "spec.ports[2].name", true},
		{"spec.ports[].name", "spec.ports[2].port", false},
		{"spec.ports[]", "spec.ports[2].name", false},
		{"metadata.labels[]", `metadata.labels["a.b/c"]`, true},
		{"metadata.labels[]", "metadata.labels.my-labels", true},
		{"metadata.labels[]", "metadata.labels.tier", false},
		// The first release wrote these.
		{"ann.a.b/c", `ann["a.b/c"]`, true},
		{"ann.a.b/c", `ann["a.b/d"]`, false},
		{"a.b/c.items[]", `["a.b/c"].items[1]`, true},
		{"data.my key", `data["my key"]`, true},
		{"data[].conf", `data["my-files.conf"]`, true},
		{"metadata.annotations[helm.sh/hook]", `metadata.annotations["helm.sh/hook"]`, true},
		{"spec.routes[main].port", "spec.routes.main.port", true},
		{"rules[].limit", "rules.{all}.limit", true},
	} {
		path, err := data.ParsePath(test.found)
		if err != nil {
			t.Fatal(err)
		}
		found := place{finding: finding.Finding{Check: "c", Path: path}, keys: []data.Path{path}}
		if got := (knownFinding{Check: "c", Path: test.stored}).names(found); got != test.want {
			t.Errorf("%s for %s: got %v, want %v", test.stored, test.found, got, test.want)
		}
		if !found.asKnown().names(found) {
			t.Errorf("%s does not match its own entry", test.found)
		}
	}
}

func TestKnownKeysMatchInEverySpellingThatWasStored(t *testing.T) {
	for stored, path := range map[string]data.Path{
		"hosts[].name":   data.PathOf("hosts").Each().Key("name"),
		"env{}":          data.PathOf("env").With(data.Step{Kind: data.Keys}),
		`rules["{all}"]`: data.PathOf("rules", "{all}"),
		`say."hi"`:       data.PathOf("say", `"hi"`),
	} {
		known := knownFinding{Keys: []string{stored}}
		if !known.names(place{keys: []data.Path{path}}) || known.names(place{keys: []data.Path{path.Key("more")}}) {
			t.Errorf("%s should match %s and nothing below it", stored, path)
		}
	}
}
