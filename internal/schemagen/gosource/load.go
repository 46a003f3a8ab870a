// Package gosource reads Go types from source, with their comments, constants,
// markers and positions. Only LoadAndRun runs any of the code.
//
// A lone file needs no module and no Go toolchain, because the types of
// Kubernetes, of pkg/values, and of time and encoding/json are built in. Only
// another import makes it ask the go command where that package is.
package gosource

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/schemagen/gotype"
	"github.com/chartest/chartest/internal/textfile"
)

// rootPath stands in for the import path of the package being read, which a lone file does not have.
const rootPath = "main"

// A loader holds the packages read for one root type.
type loader struct {
	fset *token.FileSet
	// dir is where the go command runs.
	dir string
	// withTests says that the root's package includes its test files.
	withTests bool
	packages  map[string]*types.Package
	// unavailable says why an import path stands for an empty package.
	unavailable map[string]error
	// standard marks the import paths that belong to no module.
	standard map[string]bool
	// local marks those whose source is the user's own.
	local map[string]bool
	// builtIn maps the stand-in for a compiled type, and its underlying struct, to that type.
	builtIn map[types.Type]reflect.Type
	// syntax maps the position of a type's, field's or constant's name to its declaration.
	syntax map[token.Pos]declaration
	// markers maps the position of a type's or field's name to the markers above it.
	markers map[token.Pos][]gotype.Marker
	// unheeded holds the markers of the aliases met so far that can have none, once for each use.
	unheeded []gotype.AliasMarkers
	// uses tells what each name in a declaration stands for.
	uses map[*ast.Ident]types.Object
	// constantBlocks holds the declarations of constants, by import path.
	constantBlocks map[string][]*ast.GenDecl
	// typeErrors matter only where they spoil a type that is used.
	typeErrors []types.Error

	compiled  gotype.Compiled
	converted map[string]*gotype.Type
}

type declaration struct {
	node ast.Node
	doc  *ast.CommentGroup
}

func newLoader() *loader {
	return &loader{
		fset:           token.NewFileSet(),
		packages:       map[string]*types.Package{},
		unavailable:    map[string]error{},
		standard:       map[string]bool{},
		local:          map[string]bool{},
		builtIn:        map[types.Type]reflect.Type{},
		syntax:         map[token.Pos]declaration{},
		markers:        map[token.Pos][]gotype.Marker{},
		uses:           map[*ast.Ident]types.Object{},
		constantBlocks: map[string][]*ast.GenDecl{},
		compiled:       gotype.Compiled{},
		converted:      map[string]*gotype.Type{},
	}
}

// Find returns the Go source in a chart's folder: values.go, or else the
// folder values. It returns "" if there is neither.
func Find(chartDir string) string {
	file, dir := filepath.Join(chartDir, "values.go"), filepath.Join(chartDir, "values")
	if _, err := os.Stat(file); err == nil {
		return file
	}
	entries, _ := os.ReadDir(dir)
	if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) == ".go" }) {
		return dir
	}
	return ""
}

// Load reads the type called name from a package. The path is the package's
// folder, or one of its files.
func Load(path, name string) (*gotype.Type, error) { return newLoader().load(path, name) }

func (l *loader) load(path, name string) (*gotype.Type, error) {
	declared, err := l.loadRoot(path, name)
	if err != nil {
		return nil, err
	}
	if generic, ok := declared.Type().(*types.Named); ok && generic.TypeParams().Len() > 0 && generic.TypeArgs().Len() == 0 {
		return nil, fmt.Errorf("%s: %s is generic; declare a type that gives it its arguments", l.position(declared.Pos()), name)
	}
	root := l.convert(declared.Type(), declared.Pos())
	root.Target().Unheeded = l.unheeded
	return root, nil
}

// LoadSource is Load for a lone file that is in memory.
func LoadSource(path string, source []byte, name string) (*gotype.Type, error) {
	l := newLoader()
	files, err := l.parse([]string{path}, func(string) ([]byte, error) { return source, nil })
	if err != nil {
		return nil, err
	}
	declared, err := l.findType(path, files, name)
	if err != nil {
		return nil, err
	}
	return l.convert(declared.Type(), declared.Pos()), nil
}

func (l *loader) loadRoot(path, name string) (*types.TypeName, error) {
	paths, err := l.goFiles(path)
	if err != nil {
		return nil, err
	}
	files, err := l.parse(paths, func(name string) ([]byte, error) { return textfile.Read(name, textfile.MaxSize) })
	if err != nil {
		return nil, err
	}
	return l.findType(path, files, name)
}

func (l *loader) findType(path string, files []*ast.File, name string) (*types.TypeName, error) {
	// A folder may hold files of other packages, such as a generator's main.
	var names []string
	for _, file := range files {
		if names = append(names, typeNames(file)...); slices.Contains(names, name) {
			pkg := l.check(rootPath, slices.DeleteFunc(files, func(f *ast.File) bool { return f.Name.Name != file.Name.Name }))
			for _, err := range l.typeErrors {
				if strings.Contains(err.Msg, "redeclared") {
					return nil, fmt.Errorf("%s: %s", l.position(err.Pos), err.Msg)
				}
			}
			if declared, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok {
				return declared, nil
			}
			break
		}
	}
	return nil, fmt.Errorf("%s: no type %s is declared%s", path, name, suggest.DidYouMean(name, names))
}

// goFiles lists the files of the package at path, starting with path if it is a file.
func (l *loader) goFiles(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	var paths []string
	if l.dir = path; !info.IsDir() {
		l.dir, paths = filepath.Dir(path), []string{filepath.Clean(path)}
	}
	entries, err := os.ReadDir(l.dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := filepath.Join(l.dir, entry.Name())
		if entry.IsDir() || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") && !l.withTests || slices.Contains(paths, name) {
			continue
		}
		// A file whose header cannot be read is kept, so that the parser says what is wrong.
		if built, err := build.Default.MatchFile(l.dir, entry.Name()); built || err != nil {
			paths = append(paths, name)
		}
	}
	return paths, nil
}

func (l *loader) parse(names []string, read func(name string) ([]byte, error)) ([]*ast.File, error) {
	var files []*ast.File
	for _, name := range names {
		raw, err := read(name)
		if err != nil {
			return nil, err
		}
		text := textfile.Text(raw)
		file, err := parser.ParseFile(l.fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			err = list[0]
		}
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// check type-checks a package's types and constants.
func (l *loader) check(importPath string, files []*ast.File) *types.Package {
	for _, file := range files {
		// Kubernetes' own markers are for other generators, and its types have their rules built in.
		if !strings.HasPrefix(importPath, "k8s.io/api/") && !strings.HasPrefix(importPath, "k8s.io/apimachinery/") {
			l.recordMarkers(file)
		}
		trim(file)
		l.record(file)
		l.recordConstants(importPath, file)
	}
	config := types.Config{
		Importer:         l,
		IgnoreFuncBodies: true,
		FakeImportC:      true,
		Error: func(err error) {
			if typeError, ok := errors.AsType[types.Error](err); ok {
				l.typeErrors = append(l.typeErrors, typeError)
			}
		},
	}
	pkg, _ := config.Check(importPath, l.fset, files, &types.Info{Uses: l.uses}) // Error has seen every error.
	l.packages[importPath] = pkg
	return pkg
}

func (l *loader) position(pos token.Pos) string {
	position := l.fset.Position(pos)
	return fmt.Sprintf("%s:%d", position.Filename, position.Line)
}
