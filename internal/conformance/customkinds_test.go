//go:build conformance

package conformance

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/checktest"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/customkind"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// Gateway API's module also holds its CRDs, and many right and wrong examples.
func TestCustomKindsAgreeWithTheirCRDs(t *testing.T) {
	out, err := exec.Command("go", "mod", "download", "-json", "-modfile", "../../tools/customkinds/sources.mod",
		"sigs.k8s.io/gateway-api").Output()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var module struct{ Dir string }
	if err := json.Unmarshal(out, &module); err != nil {
		t.Fatal(err)
	}
	in := func(folder string) []*manifest.Object { return objectsUnder(t, filepath.Join(module.Dir, folder)) }
	judgeAlike(t, in("config/crd/experimental"), slices.Concat(in("examples"), in("hack/invalid-examples")))
}

// judgeAlike holds the built-in table to CRDs, on objects and on all that are one slip away from them.
func judgeAlike(t *testing.T, crds, objects []*manifest.Object) {
	var checker check.Checker
	places := func(o *manifest.Object, crds []*manifest.Object) (found []string) {
		source := manifest.Manifest{Template: "a.yaml", Document: &manifest.Document{Objects: []*manifest.Object{o}}}
		for _, f := range checker.Release([]manifest.Manifest{source}, check.Options{CRDs: crds}).Findings {
			if check.IsRefusal(f) || f.Check == finding.Helm4Refusal {
				found = append(found, fmt.Sprint(f.Check, " ", f.Path))
			}
		}
		slices.Sort(found)
		return found
	}
	tried, refused := 0, 0
	compare := func(name string, o *manifest.Object) {
		got, want := places(o, nil), places(o, crds)
		if tried++; len(want) > 0 {
			refused++
		}
		// No marker states the form of a Gateway's IP addresses, so there the table may find less.
		isAboutAddress := o.Kind == "Gateway" && slices.ContainsFunc(want, func(place string) bool {
			return strings.Contains(place, "spec.addresses")
		})
		if !slices.Equal(got, want) && !isAboutAddress {
			t.Errorf("%s: the table finds %q, and the CRD %q", name, got, want)
		}
	}
	for _, o := range objects {
		if customkind.Lookup(o.APIVersion, o.Kind) == nil {
			continue
		}
		compare(o.String(), o)
		for slip, damaged := range checktest.Damaged(o) {
			compare(slip, damaged)
		}
	}
	t.Logf("%d objects, of which the CRDs refuse %d", tried, refused)
	if refused == 0 || refused == tried {
		t.Error("the objects do not tell the verdicts apart")
	}
}

func objectsUnder(t *testing.T, dir string) (objects []*manifest.Object) {
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".yaml" {
			return err
		}
		text, err := os.ReadFile(path)
		objects = append(objects, manifest.Objects(manifest.Split(path, string(text)))...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return objects
}
