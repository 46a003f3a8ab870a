// Package checktest holds the examples that both the tests of package check and the conformance tests use.
package checktest

import (
	"embed"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

//go:embed testdata
var testdata embed.FS

// Example is a release that trips one check, and its nearest neighbour that trips none.
type Example struct {
	// Name is the check's name and, after a slash, what the example shows.
	Name, Check      string
	Failing, Passing string
	// Line is the line of Failing on which the finding lies, and Want a part of the finding's path and message.
	Line int
	Want string
	// KubeVersion is the version in which it holds.
	KubeVersion kube.Version
}

// Examples reads testdata/examples.txtar, whose first lines describe it.
func Examples(t testing.TB) []Example {
	t.Helper()
	var examples []Example
	for _, file := range txtar.Parse(read(t, "testdata/examples.txtar")).Files {
		e := Example{Name: file.Name, KubeVersion: kube.Default}
		for _, v := range Servers() {
			if strings.HasSuffix(file.Name, "-in-"+v.String()) {
				e.KubeVersion = v
			}
		}
		e.Check, _, _ = strings.Cut(file.Name, "/")
		e.Failing, e.Passing = Variants(string(file.Data))
		sized := strings.NewReplacer("SIZED", strings.Repeat("x", 256<<10-1))
		e.Failing, e.Passing = sized.Replace(e.Failing), sized.Replace(e.Passing)
		before, after, found := strings.Cut(e.Failing, " # want ")
		if !found {
			t.Fatalf("example %s does not say what it wants", e.Name)
		}
		want, rest, _ := strings.Cut(after, "\n")
		e.Failing, e.Line, e.Want = before+"\n"+rest, 1+strings.Count(before, "\n"), want
		e.Passing = strings.Replace(e.Passing, " # want "+want, "", 1)
		examples = append(examples, e)
	}
	return examples
}

// Variants returns text with each «wrong¦right» in it replaced by wrong, and by right.
func Variants(text string) (wrong, right string) {
	choice := regexp.MustCompile(`«([^¦]*)¦([^»]*)»`)
	return choice.ReplaceAllString(text, "$1"), choice.ReplaceAllString(text, "$2")
}

// Sound returns one release of objects that a server accepts, and that use as many kinds and fields as they can.
func Sound(t testing.TB) []manifest.Manifest {
	t.Helper()
	names, err := fs.Glob(testdata, "testdata/sound/*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var manifests []manifest.Manifest
	for _, name := range names {
		manifests = append(manifests, manifest.Split(name, string(read(t, name)))...)
	}
	return manifests
}

func read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := testdata.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
