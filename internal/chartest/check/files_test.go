package check

import (
	"strings"
	"testing"
)

func TestAFlawedSecretFileShowsNoneOfItsText(t *testing.T) {
	found := checkText(`
apiVersion: v1
kind: Secret
metadata: {name: web}
stringData:
  a.json: '{"a": Zebra}'
  b.toml: a = Zebra
  c.yaml: "Zebra: 1\nZebra: 2"
  d.yaml: "a: *Zebra"
`, Options{}).Findings
	if len(found) != 4 {
		t.Fatalf("got %v, want a finding for each file", found)
	}
	for _, f := range found {
		if strings.Contains(f.String(), "Z") {
			t.Errorf("%s shows the secret", f)
		}
	}
}
