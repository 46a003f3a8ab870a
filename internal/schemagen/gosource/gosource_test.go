package gosource

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

func folder(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func load(t *testing.T, files map[string]string) *gotype.Type {
	t.Helper()
	root, err := Load(Find(folder(t, files)), "Values")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

const commented = `package chart

type Values struct {
	// One paragraph
	// on two lines.
	//
	//	indented
	// - item
	// +optional
	A int
	B int // After the field.
}
`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(commented)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":            commented,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(commented, "\n", "\r\n"),
		"UTF-16":           utf16,
		"no final newline": strings.TrimSpace(commented),
	} {
		fields := load(t, map[string]string{"values.go": text}).Fields
		if got, want := fields[0].Doc, "One paragraph on two lines.\n\n\tindented\n- item"; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
		if got := fields[1]; got.Doc != "After the field." || !strings.HasSuffix(got.Pos, "values.go:11") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOnlyThePackagesTypesMatter(t *testing.T) {
	root := load(t, map[string]string{
		"values.go":      "//go:build ignore\n\npackage chart\n\nimport \"example.com/absent\"\n\ntype Values struct{ A Other }\n\nfunc f() { absent.F() }\n",
		"other.go":       "package chart\n\ntype Other bool\n",
		"main.go":        "package main\n\ntype Other int\n",
		"values_test.go": "not Go",
	})
	if got := root.Fields[0].Type; got.Kind != reflect.Bool {
		t.Errorf("got %+v", got)
	}
}

func TestImportsNeedAModule(t *testing.T) {
	files := map[string]string{
		"values/values.go": "package values\n\nimport (\n\t\"io/fs\"\n\t\"example.com/m/go-db\"\n)\n\ntype Values struct {\n\tA db.Mode\n\tB fs.FileMode\n}\n",
		"go-db/db.go":      "package db\n\n// Mode is how.\ntype Mode string\n\nconst Fast Mode = \"fast\"\n",
	}
	if got := load(t, files).Fields[1].Type.Problem; !strings.Contains(got, "cannot import io/fs: outside a Go module") {
		t.Errorf("got %q", got)
	}
	if got := load(t, files).Fields[0].Type.Problem; !strings.Contains(got, "cannot import example.com/m/go-db: outside a Go module") {
		t.Errorf("got %q", got)
	}
	files["go.mod"] = "module example.com/m\n\ngo 1.22\n"
	fields := load(t, files).Fields
	if got := fields[0].Type; got.Doc != "Mode is how." || len(got.Constants) != 1 {
		t.Errorf("got %+v", got)
	}
	if got := fields[1].Type; got.Kind != reflect.Uint32 || got.Constants != nil || got.Doc != "" {
		t.Errorf("the standard library's flags or comments were taken: %+v", got)
	}
	t.Setenv("PATH", "")
	if got := load(t, files).Fields[0].Type.Problem; !strings.Contains(got, "none is on PATH") {
		t.Errorf("got %q", got)
	}
}

func TestAnUnusedImportIsPassedOver(t *testing.T) {
	for _, imports := range []string{`import "fmt"`, `import ("fmt")`, `import ()`, `import _ "embed"`, "import \"fmt\"\nimport \"os\""} {
		root := load(t, map[string]string{"values.go": "package chart\n\n" + imports + "\n\ntype Values struct{ A bool }\n"})
		if got := root.Fields[0].Type; got.Kind != reflect.Bool {
			t.Errorf("%s: got %+v", imports, got)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"package chart\n\ntype Values struct {":                "values.go:3:",
		"package chart\n\ntype Value struct{}":                 `no type Values is declared; did you mean "Value"?`,
		"package chart\n\ntype Values[T any] struct{}":         "values.go:3: Values is generic",
		"package chart\n\ntype Values struct{ A, A int }":      "values.go:3: A redeclared",
		"package chart\n\ntype Values int\ntype Values string": "values.go:4: Values redeclared",
	} {
		if _, err := Load(Find(folder(t, map[string]string{"values.go": text})), "Values"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestEndlessExpansionEnds(t *testing.T) {
	at := load(t, map[string]string{"values.go": "package chart\n\ntype Values T[int]\n\ntype T[P any] struct{ X *T[[]P] }\n"})
	for at.Kind == reflect.Struct {
		at = at.Fields[0].Type.Target()
	}
	if !strings.Contains(at.Problem, "without end") {
		t.Errorf("got %+v", at)
	}
}

// FuzzLoad holds that no source makes the reader panic or hang.
func FuzzLoad(f *testing.F) {
	f.Add(commented)
	f.Add("package p\nimport \"fmt\"\nimport . \"time\"\ntype Values struct{ *G[Duration]; E }\ntype G[T any] []T\ntype E int\nconst (A E = iota; B)\nfunc (E) MarshalText() { fmt.Println() }\n")
	f.Fuzz(func(t *testing.T, text string) {
		file := filepath.Join(folder(t, map[string]string{"values.go": text}), "values.go")
		if root, err := Load(file, "Values"); (root == nil) == (err == nil) {
			t.Errorf("got %v and %v", root, err)
		}
	})
}

func TestAliasesInTypeArgumentsNameNoNewType(t *testing.T) {
	fields := load(t, map[string]string{"values.go": "package chart\n\ntype Alias = uint8\ntype G[T any] struct{ V T }\n" +
		"type Values struct { A G[map[string][]*G[Alias]]; B G[map[string][]*G[byte]] }\n"}).Fields
	if a, b := fields[0].Type, fields[1].Type; a != b || a.Name != "G[map[string][]*main.G[uint8]]" {
		t.Errorf("got %s and %s", a.Name, b.Name)
	}
}
