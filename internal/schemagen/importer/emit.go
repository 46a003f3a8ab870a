package importer

import (
	"bytes"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubetypes"
	"github.com/chartest/chartest/internal/schemagen/gosource"
)

// openMarker starts the line that gives an open field's reason. Like any such marker, it stays out of the schema.
const openMarker = "+open"

// valuesName is the name of the package that has Either.
const valuesName = "values"

// scalarName is the name of the type for the entries of a map that are only printed.
const scalarName = "Scalar"

// An emitter writes one Go file.
type emitter struct {
	body      bytes.Buffer
	declared  map[*goType]*declaration
	imports   map[string]string // path to name
	hasScalar bool
}

func emit(root *goType, chartName, pkg string) ([]byte, error) {
	all, declared := declare(root)
	e := &emitter{declared: declared, imports: map[string]string{}}
	for _, d := range all {
		e.declaration(d, chartName)
	}
	if e.hasScalar {
		fmt.Fprintf(&e.body, "\n// %s is a string, a number or a boolean.\n", scalarName)
		fmt.Fprintf(&e.body, "type %s = %s.Either[string, %[2]s.Either[float64, bool]]\n", scalarName, valuesName)
	}

	var file bytes.Buffer
	writeComment(&file, "", []string{
		fmt.Sprintf("Package %s describes the values of the %s chart.", pkg, chartName),
		"",
		`"schemagen import" wrote the first version of this file. Edit it, then run "schemagen generate".`,
		`A field marked ` + openMarker + ` accepts more than it may need to: narrow it if you know better.`,
	})
	fmt.Fprintf(&file, "package %s\n", pkg)
	if len(e.imports) > 0 {
		file.WriteString("\nimport (\n")
		for _, importPath := range slices.Sorted(maps.Keys(e.imports)) {
			if name := e.imports[importPath]; name != path.Base(importPath) {
				file.WriteString(name + " ")
			}
			fmt.Fprintf(&file, "%q\n", importPath)
		}
		file.WriteString(")\n")
	}
	file.Write(e.body.Bytes())
	return format.Source(file.Bytes())
}

// packageName returns the package of the other Go files in a chart's folder, or "values".
func packageName(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".go" || name == FileName {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.PackageClauseOnly)
		if err == nil && file.Name.Name != "main" {
			return strings.TrimSuffix(file.Name.Name, "_test")
		}
	}
	return "values"
}

func (e *emitter) declaration(d *declaration, chartName string) {
	t := d.users[0]
	e.body.WriteByte('\n')
	if d.name == rootName {
		writeComment(&e.body, "", []string{fmt.Sprintf("Values are the values of the %s chart.", chartName)})
	} else {
		// A doc comment would become the description of each key that has none, and a marker does not.
		fmt.Fprintf(&e.body, "// +for: %s\n", strings.Join(strings.Fields(listPaths(d.users)), " "))
	}
	fmt.Fprintf(&e.body, "type %s struct {\n", d.name)

	taken := map[string]bool{}
	spaced := false
	if t.base != nil {
		fmt.Fprintf(&e.body, "%s `json:\",inline\"`\n", e.use(t.base))
		taken[t.base.Name()], spaced = true, true
	}
	if tag := t.keywords(); d.name == rootName && len(tag) > 0 {
		if t.doubt != "" {
			fmt.Fprintf(&e.body, "// %s: %s\n", openMarker, t.doubt)
		}
		fmt.Fprintf(&e.body, "_ struct{} `jsonschema:%q`\n", strings.Join(tag, ","))
		spaced = true
	}
	for i, f := range t.fields {
		doc, pointer := sharedDoc(d.users, f.key), ""
		reason := f.typ.reason()
		commented := len(doc) > 0 || reason != ""
		if spaced || commented && i > 0 {
			e.body.WriteByte('\n')
		}
		spaced = commented
		writeComment(&e.body, "\t", doc)
		if reason != "" {
			fmt.Fprintf(&e.body, "// %s: %s\n", openMarker, reason)
		}
		if slices.ContainsFunc(d.users, func(user *goType) bool { return user.field(f.key).pointer }) {
			pointer = "*"
		}
		fmt.Fprintf(&e.body, "%s %s%s %s\n", unique(f.name(), taken), pointer, e.expression(f.typ), literal(f.tag()))
	}
	e.body.WriteString("}\n")
}

func (e *emitter) expression(t *goType) string {
	switch t.kind {
	case reflect.Interface:
		return "any"
	case reflect.Slice:
		return "[]" + e.member(t.elem)
	case reflect.Map:
		return "map[string]" + e.member(t.elem)
	case reflect.Struct:
		return e.declared[t].name
	}
	return e.use(t.base)
}

// member spells what a list or map holds. Only a field has a tag to say "or", so further shapes go into the type.
func (e *emitter) member(t *goType) string {
	if t.kind == reflect.Interface {
		return "any"
	}
	if t.also != 0 {
		e.imports[gosource.ValuesPath()] = valuesName
	}
	if data.Scalars.Beyond(t.shapes()) == 0 {
		e.hasScalar = true
		return scalarName
	}
	spelt := e.expression(t)
	for _, other := range t.also.Names() {
		spelt = fmt.Sprintf("%s.Either[%s, %s]", valuesName, spelt, map[string]string{
			"string": "string", "integer": "int", "number": "float64", "boolean": "bool",
			"array": "[]any", "object": "map[string]any",
		}[other])
	}
	return spelt
}

// use spells a type and imports its package.
func (e *emitter) use(t reflect.Type) string {
	if t.PkgPath() != "" {
		e.imports[t.PkgPath()] = importName(t.PkgPath())
	}
	return spell(t)
}

// importName returns the customary name of a Kubernetes package, such as corev1.
func importName(importPath string) string {
	name := path.Base(importPath)
	if len(name) > 1 && name[0] == 'v' && '0' <= name[1] && name[1] <= '9' {
		return path.Base(path.Dir(importPath)) + name
	}
	return name
}

// spell returns a compiled type as Go source has it, or "" for nil.
func spell(t reflect.Type) string {
	switch {
	case t == nil:
		return ""
	case t.PkgPath() != "":
		return importName(t.PkgPath()) + "." + t.Name()
	case t.Kind() == reflect.Slice:
		return "[]" + spell(t.Elem())
	case t.Kind() == reflect.Map:
		return "map[" + spell(t.Key()) + "]" + spell(t.Elem())
	case kubetypes.IsCustom(t):
		return "struct{…}"
	}
	return t.String()
}

// name returns the Go name of a field.
func (f *field) name() string {
	if f.key == otherKeys {
		return "Others"
	}
	return exported(f.key)
}

// tag returns the struct tag of a field.
func (f *field) tag() string {
	omit, keywords := ",omitempty", f.typ.keywords()
	if f.typ.kind == reflect.Struct || f.typ.kind == 0 && f.typ.base.Kind() == reflect.Struct {
		omit = ",omitzero"
	}
	if f.required {
		keywords = append([]string{"required"}, keywords...)
	}
	tag := "json:" + strconv.Quote(f.key+omit)
	if f.key == otherKeys {
		tag = `json:",inline"`
	}
	if len(keywords) > 0 {
		tag += " jsonschema:" + strconv.Quote(strings.Join(keywords, ","))
	}
	return tag
}

// keywords returns the jsonschema tag for a type, which also speaks for what a list or map holds.
func (t *goType) keywords() []string {
	var keywords []string
	if t.also != 0 && t.kind == reflect.Interface {
		keywords = append(keywords, "type="+inTag(t.also))
	} else if t.also != 0 {
		keywords = append(keywords, "or="+inTag(t.also))
	}
	if t.kind == reflect.Slice && t.elem.kind == reflect.Interface && t.elem.also != 0 {
		keywords = append(keywords, "type="+inTag(t.elem.also))
	}
	for inner := t; inner != nil; inner = inner.elem {
		for _, flag := range inner.flags {
			if !slices.Contains(keywords, flag) {
				keywords = append(keywords, flag)
			}
		}
		for _, l := range inner.limits {
			if l.values == nil {
				keywords = append(keywords, l.keyword)
			}
			for _, value := range l.values {
				keywords = append(keywords, l.keyword+"="+strings.ReplaceAll(value, ",", `\,`))
			}
		}
	}
	return keywords
}

func literal(text string) string {
	if strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}
