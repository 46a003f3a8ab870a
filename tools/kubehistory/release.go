package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/kube"
)

// release is the source of one k8s.io/api. It is only parsed, a package at a time, and never compiled.
type release struct {
	version kube.Version
	dir     string
	parsed  map[string]bool
	// types and constants are keyed by a type's import path and name.
	types     map[string]*declaration
	constants map[string][]string
	err       error
}

// A declaration is a named type, or with no name the type of a field.
type declaration struct {
	pkg, name string
	file      *ast.File
	expr      ast.Expr
}

func download(v kube.Version) (*release, error) {
	cmd := exec.Command("go", "mod", "download", "-json", fmt.Sprintf("%s@v0.%d.0", module, v))
	// Outside any module, no go.sum is written.
	cmd.Dir = os.TempDir()
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", cmd, err, out)
	}
	var found struct{ Dir string }
	err = json.Unmarshal(out, &found)
	return &release{version: v, dir: found.Dir, parsed: map[string]bool{}, types: map[string]*declaration{},
		constants: map[string][]string{}}, err
}

// declared returns a type of the module, or nil if this release has none of that name.
func (r *release) declared(pkg, name string) *declaration {
	if folder, inside := strings.CutPrefix(pkg, module+"/"); inside && !r.parsed[pkg] {
		r.parsed[pkg] = true
		files, err := filepath.Glob(filepath.Join(r.dir, folder, "types*.go"))
		r.err = errors.Join(r.err, err)
		for _, file := range files {
			if !strings.HasSuffix(file, "_generated.go") && !strings.HasSuffix(file, "_test.go") {
				r.err = errors.Join(r.err, r.parse(pkg, file))
			}
		}
	}
	return r.types[pkg+"."+name]
}

func (r *release) parse(pkg, name string) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			r.types[pkg+"."+node.Name.Name] = &declaration{pkg, node.Name.Name, file, node.Type}
		case *ast.ValueSpec:
			of, typed := node.Type.(*ast.Ident)
			for _, value := range node.Values {
				if literal, ok := value.(*ast.BasicLit); ok && typed {
					key := pkg + "." + of.Name
					r.constants[key] = append(r.constants[key], strings.Trim(literal.Value, `"`))
				}
			}
		}
	}
	return nil
}

// resolve returns the named type of a field, or of its items, or nil if the module does not declare it.
func (r *release) resolve(d declaration) *declaration {
	switch expr := d.expr.(type) {
	case *ast.StarExpr:
		return r.resolve(d.with(expr.X))
	case *ast.ArrayType:
		return r.resolve(d.with(expr.Elt))
	case *ast.MapType:
		return r.resolve(d.with(expr.Value))
	case *ast.Ident:
		return r.declared(d.pkg, expr.Name)
	case *ast.SelectorExpr:
		for _, spec := range d.file.Imports {
			pkg := strings.Trim(spec.Path.Value, `"`)
			name := path.Base(pkg)
			if spec.Name != nil {
				name = spec.Name.Name
			}
			if name == fmt.Sprint(expr.X) {
				return r.declared(pkg, expr.Sel.Name)
			}
		}
	}
	return nil
}

func (d declaration) with(expr ast.Expr) declaration {
	return declaration{pkg: d.pkg, file: d.file, expr: expr}
}

// fields returns a struct's fields by their names in JSON, with those of the module's structs that it inlines.
func (r *release) fields(d *declaration) map[string]declaration {
	fields := map[string]declaration{}
	block, ok := d.expr.(*ast.StructType)
	if !ok {
		return fields
	}
	for _, field := range block.Fields.List {
		var tag jsonfield.Tag
		if field.Tag != nil {
			tag = jsonfield.ReadTag(reflect.StructTag(strings.Trim(field.Tag.Value, "`")))
		}
		if !tag.Inlines(field.Names == nil) {
			fields[tag.Name] = d.with(field.Type)
		} else if inner := r.resolve(d.with(field.Type)); inner != nil {
			maps.Copy(fields, r.fields(inner))
		}
	}
	return fields
}

// shape spells a field's type without any name of the module. A type of another module takes anything.
func (r *release) shape(d declaration) string {
	switch expr := d.expr.(type) {
	case *ast.StarExpr:
		return r.shape(d.with(expr.X))
	case *ast.ArrayType:
		return "[]" + r.shape(d.with(expr.Elt))
	case *ast.MapType:
		return "map[string]" + r.shape(d.with(expr.Value))
	case *ast.StructType:
		text, fields := "struct {\n", r.fields(&d)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			text += fmt.Sprintf("%s %s `json:%s`\n", strings.ToUpper(name[:1])+name[1:], r.shape(fields[name]), strconv.Quote(name))
		}
		return text + "}"
	}
	if named := r.resolve(d); named != nil {
		return r.shape(*named)
	}
	if basic, ok := d.expr.(*ast.Ident); ok {
		return basic.Name
	}
	return "any"
}
