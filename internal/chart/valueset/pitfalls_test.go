package valueset

import (
	"testing"

	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding"
)

func TestSecondDocumentIsAnErrorOnlyWhereItIsLost(t *testing.T) {
	file, err := yamlfile.Parse("two.yaml", []byte("a: 1\n---\nb: 2\n"))
	if err != nil {
		t.Fatal(err)
	}
	for asHelm3, want := range map[bool]finding.Severity{true: finding.Error, false: finding.Warning} {
		if got := FromFile(file).Pitfalls(asHelm3); len(got) != 1 || got[0].Severity != want {
			t.Errorf("as Helm 3: %v: got %v, want one %v", asHelm3, got, want)
		}
	}
}
