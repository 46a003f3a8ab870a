package gosource

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// recordMarkers remembers the markers of each type and field. It needs the file before it is trimmed.
func (l *loader) recordMarkers(file *ast.File) {
	previous := file.Name.End()
	for _, decl := range file.Decls {
		if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.TYPE {
			for _, spec := range general.Specs {
				spec := spec.(*ast.TypeSpec)
				start, doc := general.Pos(), general.Doc
				if general.Lparen.IsValid() {
					previous, start, doc = max(previous, general.Lparen), spec.Pos(), spec.Doc
				}
				l.markers[spec.Name.Pos()] = append(l.markersAbove(file, previous, start, doc), l.markersAfter(spec.Comment)...)
				l.recordFieldMarkers(file, spec)
				previous = spec.End()
			}
		}
		previous = decl.End()
	}
}

func (l *loader) recordFieldMarkers(file *ast.File, spec *ast.TypeSpec) {
	for node := range ast.Preorder(spec) {
		object, ok := node.(*ast.StructType)
		if !ok {
			continue
		}
		previous := object.Fields.Opening
		for _, field := range object.Fields.List {
			markers := append(l.markersAbove(file, previous, field.Pos(), field.Doc), l.markersAfter(field.Comment)...)
			for _, name := range field.Names {
				l.markers[name.Pos()] = markers
			}
			if field.Names == nil {
				l.markers[embeddedName(field.Type).Pos()] = markers
			}
			previous = field.End()
		}
	}
}

// markersAbove reads the markers of what begins at start. As for controller-gen, they are those of
// its doc comment, and of the nearest other comment that is below the line where the previous thing ends.
func (l *loader) markersAbove(file *ast.File, previous, start token.Pos, doc *ast.CommentGroup) []gotype.Marker {
	var comments []*ast.Comment
	if doc != nil {
		start, comments = doc.Pos(), doc.List
	}
	next, _ := slices.BinarySearchFunc(file.Comments, start, func(group *ast.CommentGroup, pos token.Pos) int {
		return cmp.Compare(group.Pos(), pos)
	})
	if next > 0 && l.line(file.Comments[next-1].Pos()) > l.line(previous) {
		comments = slices.Concat(file.Comments[next-1].List, comments)
	}
	return l.markersIn(comments, false)
}

func (l *loader) markersAfter(trailing *ast.CommentGroup) []gotype.Marker {
	if trailing == nil {
		return nil
	}
	return l.markersIn(trailing.List, true)
}

func (l *loader) markersIn(comments []*ast.Comment, trailing bool) []gotype.Marker {
	var markers []gotype.Marker
	for _, comment := range comments {
		if text := strings.TrimSpace(strings.TrimPrefix(comment.Text, "//")); isMarker(text) {
			markers = append(markers, gotype.Marker{Text: text[1:], Pos: l.position(comment.Pos()), Trailing: trailing})
		}
	}
	return markers
}

func (l *loader) line(pos token.Pos) int { return l.fset.Position(pos).Line }

// lineage follows "type A B" from A to B and on. It returns the markers of all
// these types, and the built-in type at which they end, if any.
func (l *loader) lineage(declared types.Object) (markers []gotype.Marker, like *gotype.Type) {
	for seen := map[types.Object]bool{nil: true}; !seen[declared]; {
		seen[declared] = true
		if compiled, ok := l.builtIn[declared.Type()]; ok {
			return markers, l.compiled.Of(compiled)
		}
		markers = append(markers, l.markers[declared.Pos()]...)
		if spec, ok := l.syntax[declared.Pos()].node.(*ast.TypeSpec); ok {
			if _, isPointer := spec.Type.(*ast.StarExpr); !isPointer {
				name, _ := embeddedName(spec.Type).(*ast.Ident)
				declared = l.uses[name]
			}
		}
	}
	return markers, nil
}

// takesAliasMarkers reports whether the markers of an alias of t count. As for controller-gen,
// they do not if it is a struct or a declared list or map.
func takesAliasMarkers(t *gotype.Type) bool {
	if t.Kind == reflect.Slice || t.Kind == reflect.Map {
		return t.Name == ""
	}
	return gotype.Basic(t.Kind) != nil
}

// withMarkers returns t as an alias with these markers stands for it.
func withMarkers(t *gotype.Type, markers []gotype.Marker) *gotype.Type {
	if len(markers) == 0 || !takesAliasMarkers(t) {
		return t
	}
	marked := *t
	marked.Markers = slices.Concat(markers, t.Markers)
	return &marked
}
