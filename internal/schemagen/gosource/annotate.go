package gosource

import (
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/kube/kubetypes"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// Annotate gives root and the compiled types below it their comments, markers, constants
// and positions. The path is the source of the package that declares root. If
// it is empty, only the types of pkg/values gain anything.
func Annotate(root *gotype.Type, path string) error {
	l := newLoader()
	if path != "" && root.PkgPath != ValuesPath() {
		if _, err := l.loadRoot(path, root.BaseName()); err != nil {
			// A compiled type may also come from a test.
			l = newLoader()
			l.withTests = true
			if _, inTests := l.loadRoot(path, root.BaseName()); inTests != nil {
				return err
			}
		}
		l.packages[root.PkgPath] = l.packages[rootPath]
	}
	return l.annotate(root)
}

func (l *loader) annotate(root *gotype.Type) error {
	a := annotator{l, map[*gotype.Type]bool{root: true}}
	err := a.copyFrom(a.declaration(root), root)
	root.Unheeded = l.unheeded
	return err
}

type annotator struct {
	*loader
	seen map[*gotype.Type]bool
}

// annotateAt copies what only source knows to the type at slot. The source of an undeclared type
// is found by descending both trees together; it is nil if there is none.
func (a annotator) annotateAt(slot **gotype.Type, source *gotype.Type) error {
	t := *slot
	if t == nil {
		return nil
	}
	written := source
	if t.Name != "" {
		source = a.declaration(t)
	}
	if t.Name == "" || !a.seen[t] {
		if t.Name == "" {
			// Types without a name that are spelt alike are one compiled type, but have their own comments.
			t = new(*t)
			t.Fields, *slot = slices.Clone(t.Fields), t
		}
		a.seen[t] = true
		if err := a.copyFrom(source, t); err != nil {
			return err
		}
	}
	// Only the place where a type is written knows that it is an alias with markers.
	if written != nil && len(written.Markers) > len(t.Markers) {
		*slot = withMarkers(t, written.Markers[:len(written.Markers)-len(t.Markers)])
	}
	return nil
}

func (a annotator) copyFrom(source, t *gotype.Type) error {
	if t.Name != "" && source != nil {
		if source.Kind == reflect.Invalid {
			return fmt.Errorf("%s: %s: %s", source.Pos, t.Name, source.Problem)
		}
		t.Pos, t.Doc, t.Markers, t.Like = source.Pos, source.Doc, source.Markers, source.Like
		t.Constants, t.Strays, t.Problem = source.Constants, source.Strays, source.Problem
	}
	if source == nil || source.Kind != t.Kind {
		source = &gotype.Type{}
	}
	var errs []error
	for i := range t.Fields {
		field, written := &t.Fields[i], gotype.Field{}
		if i < len(source.Fields) && source.Fields[i].Name == field.Name {
			written = source.Fields[i]
			field.Pos, field.Doc, field.Markers = written.Pos, written.Doc, written.Markers
		}
		errs = append(errs, a.annotateAt(&field.Type, written.Type))
	}
	for _, slot := range t.Hooks.Types() {
		errs = append(errs, a.annotateAt(slot, nil))
	}
	return errors.Join(append(errs, a.annotateAt(&t.Key, source.Key), a.annotateAt(&t.Elem, source.Elem))...)
}

func (a annotator) wantsSource(t *gotype.Type) bool {
	return a.dir != "" && t.PkgPath != "" && !isBuiltIn(t)
}

// isBuiltIn reports whether a compiled type is part of a package whose source is never read.
func isBuiltIn(t *gotype.Type) bool { return t.Compiled != nil && kubetypes.Owns(t.Compiled) }

// declaration returns the source of a declared type, or nil.
func (a annotator) declaration(t *gotype.Type) *gotype.Type {
	// A hook may name a type of a package that only its body imports.
	if t.PkgPath == ValuesPath() || a.wantsSource(t) {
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
