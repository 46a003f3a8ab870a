package manifest

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
)

func TestKeptEndsAreThoseOfHelm4(t *testing.T) {
	pieces := []string{"---", "---\n", "--- # c\n", "\n", "\n", " ", "   \n", "\r\n", "\t", "a: 1\n", "b: |+\n  x\n", "c: |\n  x", "d: >2+\n  x\n"}
	r, cache, kept := rand.New(rand.NewPCG(1, 2)), new(Cache), 0
	for range 3000 {
		var text strings.Builder
		for range r.IntN(7) {
			text.WriteString(pieces[r.IntN(len(pieces))])
		}
		want, got := releaseutil.SplitManifests(text.String()), cache.SplitKeepingEnds(Output{Text: text.String()})
		if len(got) != len(want) {
			t.Fatalf("%q: got %d documents, want %q", text.String(), len(got), want)
		}
		for i, m := range got {
			written := want[fmt.Sprint("manifest-", i)]
			if m.Written != written || m.Text != strings.TrimSpace(m.Text) {
				t.Fatalf("%q: got %q as %q, want %q", text.String(), m.Written, m.Text, written)
			}
			whole := Parse(written)
			if (whole.Err == nil) != (m.Err == nil) || !reflect.DeepEqual(fieldsOfAll(whole), fieldsOfAll(m.Document)) {
				t.Fatalf("%q: got %v, want %v", written, fieldsOfAll(m.Document), fieldsOfAll(whole))
			}
			if m.Text != strings.TrimSpace(written) {
				kept++
			}
		}
	}
	if kept < 100 {
		t.Errorf("only %d documents need their end, so the test compares little", kept)
	}
}

func fieldsOfAll(d *Document) (all []map[string]any) {
	for _, o := range d.Objects {
		all = append(all, o.Fields)
	}
	return all
}
