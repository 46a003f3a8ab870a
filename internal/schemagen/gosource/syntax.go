package gosource

import (
	"cmp"
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

func typeNames(file *ast.File) []string {
	var names []string
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.TYPE {
			for _, spec := range decl.Specs {
				names = append(names, spec.(*ast.TypeSpec).Name.Name)
			}
		}
	}
	return names
}

// trim leaves in a file only types, constants, the names of JSON methods, and
// the imports that those need. What a function imports is then never read.
func trim(file *ast.File) {
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		if method, ok := decl.(*ast.FuncDecl); ok {
			method.Type, method.Body = &ast.FuncType{Func: method.Type.Func, Params: &ast.FieldList{}}, nil
			return method.Recv == nil || !slices.Contains(gotype.JSONMethods(), method.Name.Name)
		}
		general, ok := decl.(*ast.GenDecl)
		return !ok || general.Tok == token.VAR
	})
	used := map[string]bool{".": true}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if qualifier, ok := selector.X.(*ast.Ident); ok {
				used[qualifier.Name] = true
			}
		}
	}
	// A package's name may differ from its path, and then any import may be the one.
	for qualifier := range used {
		if qualifier != "." && !slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return likelyName(spec) == qualifier }) {
			return
		}
	}
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
			decl.Specs = slices.DeleteFunc(decl.Specs, func(spec ast.Spec) bool { return !used[likelyName(spec.(*ast.ImportSpec))] })
		}
	}
	// go/types cannot place a declaration that is left with nothing.
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		general, ok := decl.(*ast.GenDecl)
		return ok && len(general.Specs) == 0
	})
}

func likelyName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	importPath, _ := strconv.Unquote(spec.Path.Value)
	return path.Base(importPath)
}

func mentions(node ast.Node, name string) bool {
	for node := range ast.Preorder(node) {
		if identifier, ok := node.(*ast.Ident); ok && identifier.Name == name {
			return true
		}
	}
	return false
}

// record remembers where each type, field and constant is declared.
func (l *loader) record(file *ast.File) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.GenDecl:
			for _, spec := range node.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					doc := spec.Doc
					if !node.Lparen.IsValid() {
						doc = node.Doc
					}
					l.syntax[spec.Name.Pos()] = declaration{spec, cmp.Or(doc, spec.Comment)}
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						l.syntax[name.Pos()] = declaration{node: spec}
					}
				}
			}
		case *ast.Field:
			declared := declaration{node, cmp.Or(node.Doc, node.Comment)}
			for _, name := range node.Names {
				l.syntax[name.Pos()] = declared
			}
			if node.Names == nil {
				l.syntax[embeddedName(node.Type).Pos()] = declared
			}
		}
		return true
	})
}

// embeddedName returns the part of an embedded type that names the field.
func embeddedName(expr ast.Expr) ast.Expr {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return embeddedName(expr.X)
	case *ast.IndexExpr:
		return embeddedName(expr.X)
	case *ast.IndexListExpr:
		return embeddedName(expr.X)
	case *ast.SelectorExpr:
		return expr.Sel
	}
	return expr
}

// description returns a comment without markers such as +optional, and with
// each paragraph on one line. Lists and indented lines keep their breaks.
func description(comment *ast.CommentGroup) string {
	var text strings.Builder
	flowing := false
	for line := range strings.Lines(comment.Text()) {
		line = strings.TrimRight(line, "\n")
		if isMarker(line) {
			continue
		}
		prose := line != "" && !strings.ContainsAny(line[:1], " \t")
		if flowing && prose && !strings.HasPrefix(line, "- ") && !strings.HasPrefix(line, "* ") {
			text.WriteString(" " + line)
		} else {
			text.WriteString("\n" + line)
		}
		flowing = prose
	}
	return strings.TrimSpace(text.String())
}

func isMarker(line string) bool {
	return len(line) > 1 && line[0] == '+' && 'a' <= line[1] && line[1] <= 'z'
}
