package gosource

import (
	"fmt"
	"go/types"
	"reflect"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// Annotate gives root and the compiled types below it their comments, constants
// and positions. The path is the source of the package that declares root. If
// it is empty, only the types of pkg/values gain anything.
func Annotate(root *gotype.Type, path string) error {
	a := annotator{loader: newLoader(), seen: map[*gotype.Type]bool{}}
	if path != "" && root.PkgPath != ValuesPath() {
		if _, err := a.loadRoot(path, root.BaseName()); err != nil {
			// A compiled type may also come from a test.
			a.loader = newLoader()
			a.withTests = true
			if _, inTests := a.loadRoot(path, root.BaseName()); inTests != nil {
				return err
			}
		}
		a.packages[root.PkgPath] = a.packages[rootPath]
	}
	return a.annotate(root, nil)
}

type annotator struct {
	*loader
	seen map[*gotype.Type]bool
}

// annotate copies what only source knows to t. The source of an undeclared type
// is found by descending both trees together; it is nil if there is none.
func (a annotator) annotate(t, source *gotype.Type) error {
	if t == nil {
		return nil
	}
	if t.Name != "" {
		if a.seen[t] {
			return nil
		}
		a.seen[t] = true
		if source = a.declaration(t); source != nil {
			if source.Kind == reflect.Invalid {
				return fmt.Errorf("%s: %s: %s", source.Pos, t.Name, source.Problem)
			}
			t.Pos, t.Doc, t.Constants = source.Pos, source.Doc, source.Constants
		}
	}
	if source == nil || source.Kind != t.Kind {
		source = &gotype.Type{}
	}
	for i := range t.Fields {
		field, written := &t.Fields[i], gotype.Field{}
		if i < len(source.Fields) && source.Fields[i].Name == field.Name {
			written = source.Fields[i]
			field.Pos, field.Doc = written.Pos, written.Doc
		}
		if err := a.annotate(field.Type, written.Type); err != nil {
			return err
		}
	}
	if err := a.annotate(t.Key, source.Key); err != nil {
		return err
	}
	return a.annotate(t.Elem, source.Elem)
}

// declaration returns the source of a declared type, or nil.
func (a annotator) declaration(t *gotype.Type) *gotype.Type {
	if t.PkgPath == ValuesPath() {
		_, _ = a.Import(t.PkgPath) // Import never fails.
	}
	pkg := a.packages[t.PkgPath]
	if pkg == nil {
		return nil
	}
	declared, ok := pkg.Scope().Lookup(t.BaseName()).(*types.TypeName)
	if !ok || !declared.Pos().IsValid() {
		return nil
	}
	return a.convert(declared.Type(), declared.Pos())
}
