package yamlfile

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
)

func TestInHelm4IsWhatHelm4Loads(t *testing.T) {
	pieces := []string{"---\n", "---\n", "--- # c\n", "--- x\n", "...\n", "# c\n", "a: {b: 1}\n", "a: {c: yes}\r\n", "a: null\n", "d: |\n  x", "[1]\n"}
	r, differ := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		var text strings.Builder
		for range r.IntN(6) {
			text.WriteString(pieces[r.IntN(len(pieces))])
		}
		file, err := Parse("values.yaml", []byte(text.String()))
		if err != nil {
			continue
		}
		got := file.InHelm4(file.Raw)
		want, err := loader.LoadValues(strings.NewReader(text.String()))
		if (got.Refusal == nil) != (err == nil) {
			t.Fatalf("%q: got %v, want %v", text.String(), got.Refusal, err)
		}
		if err == nil && !reflect.DeepEqual(got.Data, want) {
			t.Fatalf("%q: got %v, want %v", text.String(), got.Data, want)
		}
		if !reflect.DeepEqual(got.Data, file.Data) {
			differ++
		}
	}
	if differ < 100 {
		t.Errorf("only %d files differ between the Helms, so the test compares little", differ)
	}
}
