package gosource

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// A generic type can expand without end. These limits are far above real use.
const (
	maxTypes      = 20_000
	maxNameLength = 1_000
)

// convert describes a type that is written in the declaration of the name at pos.
func (l *loader) convert(from types.Type, pos token.Pos) *gotype.Type {
	if alias, ok := from.(*types.Alias); ok {
		t, markers := l.convert(alias.Rhs(), pos), l.markers[alias.Obj().Pos()]
		if len(markers) > 0 && !takesAliasMarkers(t) {
			l.unheeded = append(l.unheeded, gotype.AliasMarkers{Alias: alias.Obj().Name(), Markers: markers})
		}
		return withMarkers(t, markers)
	}
	if compiled, ok := l.builtIn[from]; ok {
		return l.compiled.Of(compiled)
	}
	named, ok := from.(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		t := &gotype.Type{}
		l.fill(t, from.Underlying(), pos)
		return t
	}
	declared, id := named.Obj(), spell(named)
	if t, ok := l.converted[id]; ok {
		return t
	}
	if len(id) > maxNameLength || len(l.converted) > maxTypes {
		return &gotype.Type{Problem: declared.Name() + " expands without end"}
	}
	t := &gotype.Type{
		PkgPath: declared.Pkg().Path(),
		Name:    declared.Name() + typeArguments(named),
		Pos:     l.position(declared.Pos()),
		Local:   l.local[declared.Pkg().Path()],
	}
	t.Markers, t.Like = l.lineage(declared)
	// The standard library's comments are for programmers, and change with the toolchain.
	if !l.standard[t.PkgPath] {
		t.Doc = description(l.syntax[declared.Pos()].doc)
	}
	l.converted[id] = t
	for _, method := range gotype.JSONMethods() {
		if found, _, _ := types.LookupFieldOrMethod(named, true, declared.Pkg(), method); found != nil {
			if _, isMethod := found.(*types.Func); isMethod {
				t.Methods = append(t.Methods, method)
			}
		}
	}
	l.fill(t, named.Underlying(), declared.Pos())
	if t.Kind == reflect.String || reflect.Int <= t.Kind && t.Kind <= reflect.Uint64 {
		l.addConstants(t, named)
	}
	return t
}

// typeArguments spells the arguments of a generic type much as reflect does.
func typeArguments(named *types.Named) string {
	var arguments []string
	for argument := range named.TypeArgs().Types() {
		arguments = append(arguments, spell(argument))
	}
	if arguments == nil {
		return ""
	}
	return "[" + strings.Join(arguments, ",") + "]"
}

// spell writes a type without aliases, which a compiled type does not remember.
func spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil {
			return pkg.Path() + "." + t.Obj().Name() + typeArguments(t)
		}
		return t.Obj().Name()
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Pointer:
		return "*" + spell(t.Elem())
	case *types.Slice:
		return "[]" + spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), spell(t.Elem()))
	case *types.Map:
		return "map[" + spell(t.Key()) + "]" + spell(t.Elem())
	default:
		return types.TypeString(t, nil)
	}
}

func (l *loader) fill(t *gotype.Type, underlying types.Type, pos token.Pos) {
	if compiled, ok := l.builtIn[underlying]; ok {
		like := l.compiled.Of(compiled)
		if like.Kind == reflect.Struct && len(like.Methods) > 0 && len(t.Methods) == 0 {
			t.Problem = fmt.Sprintf("%s does not inherit the methods that give %s its JSON form; write type %[1]s = %[2]s", t.Name, compiled)
			return
		}
		t.Kind, t.Key, t.Elem, t.Len, t.Fields = like.Kind, like.Key, like.Elem, like.Len, like.Fields
		return
	}
	switch from := underlying.(type) {
	case *types.Basic:
		if t.Kind = basicKind(from); t.Kind == reflect.Invalid {
			t.Problem = l.problem(pos)
		}
	case *types.Pointer:
		t.Kind, t.Elem = reflect.Pointer, l.convert(from.Elem(), pos)
	case *types.Slice:
		t.Kind, t.Elem = reflect.Slice, l.convert(from.Elem(), pos)
	case *types.Array:
		t.Kind, t.Elem, t.Len = reflect.Array, l.convert(from.Elem(), pos), int(from.Len())
	case *types.Map:
		t.Kind, t.Key, t.Elem = reflect.Map, l.convert(from.Key(), pos), l.convert(from.Elem(), pos)
	case *types.Interface:
		t.Kind = reflect.Interface
	case *types.Chan:
		t.Kind = reflect.Chan
	case *types.Signature:
		t.Kind = reflect.Func
	case *types.Struct:
		t.Kind = reflect.Struct
		for i := range from.NumFields() {
			t.Fields = append(t.Fields, l.field(from.Field(i), from.Tag(i)))
		}
	}
}

func (l *loader) field(from *types.Var, tag string) gotype.Field {
	field := gotype.Field{
		Name:     from.Name(),
		Pos:      l.position(from.Pos()),
		Doc:      description(l.syntax[from.Pos()].doc),
		Markers:  l.markers[from.Pos()],
		Tag:      reflect.StructTag(tag),
		Embedded: from.Embedded(),
		Exported: from.Exported(),
	}
	if field.NeedsType() {
		field.Type = l.convert(from.Type(), from.Pos())
	}
	return field
}

func basicKind(basic *types.Basic) reflect.Kind {
	// Going by the kind turns byte and rune into the types that they stand for.
	name := types.Typ[basic.Kind()].Name()
	for kind := reflect.Bool; kind <= reflect.String; kind++ {
		if kind.String() == name {
			return kind
		}
	}
	return reflect.Invalid
}

// problem says why the declaration of the name at pos has no valid type.
func (l *loader) problem(pos token.Pos) string {
	if node := l.syntax[pos].node; node != nil {
		for _, err := range l.typeErrors {
			if node.Pos() <= err.Pos && err.Pos < node.End() {
				return l.explain(err)
			}
		}
	}
	if len(l.typeErrors) == 0 {
		return "its type has no JSON form"
	}
	return l.position(l.typeErrors[0].Pos) + ": " + l.explain(l.typeErrors[0])
}

// explain adds to an undefined name why its package is missing, or which name was meant.
func (l *loader) explain(err types.Error) string {
	name, undefined := strings.CutPrefix(err.Msg, "undefined: ")
	if !undefined {
		return oneLine(err.Msg)
	}
	name, _, _ = strings.Cut(name, " ")
	for _, pkg := range l.packages {
		scope := pkg.Scope().Innermost(err.Pos)
		if scope == nil {
			continue
		}
		qualifier, member, _ := strings.Cut(name, ".")
		_, found := scope.LookupParent(qualifier, token.NoPos)
		imported, ok := found.(*types.PkgName)
		if !ok {
			// Only its source tells that example.com/go-db/v2 is package db.
			for _, importPath := range slices.Sorted(maps.Keys(l.unavailable)) {
				if strings.Contains(importPath, qualifier) {
					return fmt.Sprintf("cannot import %s: %v", importPath, l.unavailable[importPath])
				}
			}
			return "undefined: " + name + suggest.DidYouMean(name, append(pkg.Scope().Names(), types.Universe.Names()...))
		}
		if cause := l.unavailable[imported.Imported().Path()]; cause != nil {
			return fmt.Sprintf("cannot import %s: %v", imported.Imported().Path(), cause)
		}
		return "undefined: " + name + suggest.DidYouMean(member, imported.Imported().Scope().Names())
	}
	return err.Msg
}
