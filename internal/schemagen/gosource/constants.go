package gosource

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// addConstants makes t an enum of its typed constants, in the order declared.
func (l *loader) addConstants(t *gotype.Type, named *types.Named) {
	// The standard library's constants are mostly flags and units.
	if l.standard[t.PkgPath] {
		return
	}
	scope := named.Obj().Pkg().Scope()
	var constants []*types.Const
	for _, name := range scope.Names() {
		c, ok := scope.Lookup(name).(*types.Const)
		if ok && (types.Identical(c.Type(), named) || c.Type() == types.Typ[types.Invalid] && mentions(l.syntax[c.Pos()].node, t.BaseName())) {
			constants = append(constants, c)
		}
	}
	if len(constants) == 0 && t.Like != nil {
		t.Constants = t.Like.Constants
	}
	if !areChoices(constants, t.Kind != reflect.String) {
		return
	}
	slices.SortFunc(constants, func(a, b *types.Const) int { return cmp.Compare(a.Pos(), b.Pos()) })
	for _, c := range constants {
		value := valueOf(c)
		if value == nil {
			t.Constants = nil
			t.Problem = fmt.Sprintf("the value of %s at %s cannot be worked out; write it as a literal", c.Name(), l.position(c.Pos()))
			return
		}
		if !slices.Contains(t.Constants, value) {
			t.Constants = append(t.Constants, value)
		}
	}
	t.Strays = l.strays(t, named)
}

// valueOf returns a constant as a string or a json.Number, or nil if it is neither.
func valueOf(c *types.Const) any {
	switch c.Val().Kind() {
	case constant.String:
		return constant.StringVal(c.Val())
	case constant.Int:
		return json.Number(c.Val().ExactString())
	}
	return nil
}

// areChoices reports whether constants are all that their type may hold. DefaultPort
// and MaxPort each name one value of many.
func areChoices(constants []*types.Const, numeric bool) bool {
	landmarks := []string{"default"}
	if numeric {
		landmarks = append(landmarks, "min", "max", "minimum", "maximum")
	}
	return slices.ContainsFunc(constants, func(c *types.Const) bool {
		return !slices.ContainsFunc(data.LowerWords(c.Name()), func(word string) bool {
			return slices.Contains(landmarks, strings.TrimRight(word, "0123456789"))
		})
	})
}

func (l *loader) recordConstants(importPath string, file *ast.File) {
	for _, decl := range file.Decls {
		if block, ok := decl.(*ast.GenDecl); ok && block.Tok == token.CONST {
			l.constantBlocks[importPath] = append(l.constantBlocks[importPath], block)
		}
	}
}

// strays finds the constants that seem to belong to the enum t and are not in it: those that lack
// the type but stand among its constants or are named after it, and those of other packages.
func (l *loader) strays(t *gotype.Type, named *types.Named) []gotype.Stray {
	var strays []gotype.Stray
	for _, importPath := range slices.Sorted(maps.Keys(l.constantBlocks)) {
		for _, block := range l.constantBlocks[importPath] {
			constants := constantsIn(block, l.packages[importPath])
			for i, c := range constants {
				value := valueOf(c)
				if reflect.TypeOf(value) != reflect.TypeOf(t.Constants[0]) || slices.Contains(t.Constants, value) {
					continue
				}
				stray := gotype.Stray{Name: c.Name(), Pos: l.position(c.Pos())}
				switch {
				case types.Identical(c.Type(), named):
					stray.Why = "it is declared in another package than " + t.Name
				case importPath != t.PkgPath || !isBasic(c) || !areChoices([]*types.Const{c}, t.Kind != reflect.String):
					continue
				case isNamedAfter(c, named) || l.standsAmong(constants, i, named):
					stray.Why = "it is not declared with the type " + t.Name
				default:
					continue
				}
				strays = append(strays, stray)
			}
		}
	}
	return strays
}

func constantsIn(block *ast.GenDecl, pkg *types.Package) []*types.Const {
	var constants []*types.Const
	for _, spec := range block.Specs {
		for _, name := range spec.(*ast.ValueSpec).Names {
			if c, ok := pkg.Scope().Lookup(name.Name).(*types.Const); ok {
				constants = append(constants, c)
			}
		}
	}
	return constants
}

func isBasic(c *types.Const) bool {
	_, basic := c.Type().(*types.Basic)
	return basic
}

// isNamedAfter reports whether c is to the type Format what FormatText is: the type's name, and then its own value.
func isNamedAfter(c *types.Const, named *types.Named) bool {
	rest, found := strings.CutPrefix(c.Name(), named.Obj().Name())
	text, _ := valueOf(c).(string)
	return found && text != "" && strings.EqualFold(rest, strings.NewReplacer("-", "", "_", "").Replace(text))
}

// standsAmong reports whether the nearest constant of a block that has a declared type, looking up and
// then down from the one at index, is of this type, and is either not set apart from it or named alike.
func (l *loader) standsAmong(block []*types.Const, index int, named *types.Named) bool {
	for _, step := range []int{-1, 1} {
		together := true
		for i := index + step; 0 <= i && i < len(block); i += step {
			together = together && l.adjoin(block[min(i, i-step)], block[max(i, i-step)])
			if !isBasic(block[i]) {
				return types.Identical(block[i].Type(), named) && (together || namedAlike(block[i], block[index]))
			}
		}
	}
	return false
}

// adjoin reports whether no blank line is between two constants.
func (l *loader) adjoin(upper, lower *types.Const) bool {
	start := lower.Pos()
	if spec, ok := l.syntax[start].node.(*ast.ValueSpec); ok && spec.Doc != nil {
		start = spec.Doc.Pos()
	}
	return l.line(start) <= l.line(upper.Pos())+1
}

func namedAlike(a, b *types.Const) bool {
	first, second := data.LowerWords(a.Name()), data.LowerWords(b.Name())
	if len(first) < 2 || len(second) < 2 {
		return false
	}
	return first[0] == second[0] || first[len(first)-1] == second[len(second)-1]
}
