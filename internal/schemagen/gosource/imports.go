package gosource

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/chartest/chartest/internal/kube/kubetypes"
	"github.com/chartest/chartest/internal/schemagen/gotype"
	"github.com/chartest/chartest/pkg/values"
)

// ValuesPath is the import path of pkg/values.
func ValuesPath() string { return reflect.TypeFor[values.Application]().PkgPath() }

// Import never fails. A package that cannot be had is empty, so that the type
// checker points at each use of it, and only uses that matter become errors.
func (l *loader) Import(importPath string) (*types.Package, error) {
	if pkg, ok := l.packages[importPath]; ok {
		return pkg, nil
	}
	// The empty package also ends an import cycle.
	l.packages[importPath] = l.standIn(importPath, nil)

	if compiled := compiledTypes(importPath); len(compiled) > 0 {
		l.packages[importPath] = l.standIn(importPath, compiled)
	} else if err := l.read(importPath); err != nil {
		l.unavailable[importPath] = err
	}
	return l.packages[importPath], nil
}

func compiledTypes(importPath string) map[string]reflect.Type {
	switch importPath {
	case "time":
		return map[string]reflect.Type{
			"Duration": reflect.TypeFor[time.Duration](), "Time": reflect.TypeFor[time.Time](),
			"Month": reflect.TypeFor[time.Month](), "Weekday": reflect.TypeFor[time.Weekday](),
		}
	case "encoding/json":
		return map[string]reflect.Type{"Number": reflect.TypeFor[json.Number](), "RawMessage": reflect.TypeFor[json.RawMessage]()}
	}
	byName := map[string]reflect.Type{}
	for _, name := range kubetypes.Names(importPath) {
		byName[name], _ = kubetypes.Lookup(importPath, name)
	}
	return byName
}

// standIn returns a package whose types only hold the place of compiled ones.
func (l *loader) standIn(importPath string, compiled map[string]reflect.Type) *types.Package {
	pkg := types.NewPackage(importPath, path.Base(importPath))
	for name, t := range compiled {
		// A basic type is kept, so that it can have constants.
		var underlying types.Type = types.NewStruct(nil, nil)
		if basic, ok := types.Universe.Lookup(t.Kind().String()).(*types.TypeName); ok {
			underlying = basic.Type()
		} else {
			l.builtIn[underlying] = t
		}
		named := types.NewNamed(types.NewTypeName(token.NoPos, pkg, name, nil), underlying, nil)
		for _, method := range gotype.MethodsOf(t) {
			receiver := types.NewParam(token.NoPos, pkg, "", named)
			named.AddMethod(types.NewFunc(token.NoPos, pkg, method, types.NewSignatureType(receiver, nil, nil, nil, nil, false)))
		}
		l.builtIn[named] = t
		pkg.Scope().Insert(named.Obj())
	}
	pkg.MarkComplete()
	return pkg
}

// read type-checks an imported package from its source.
func (l *loader) read(importPath string) error {
	var names []string
	var err error
	readFile := os.ReadFile
	if importPath == ValuesPath() {
		names, err = fs.Glob(values.Source(), "*.go")
		readFile = func(name string) ([]byte, error) { return fs.ReadFile(values.Source(), name) }
	} else {
		names, err = l.locate(importPath)
	}
	if err != nil {
		return err
	}
	files, err := l.parse(names, readFile)
	if err != nil {
		return err
	}
	l.check(importPath, files)
	return nil
}

// locate asks the go command for a package's files, and lets it download nothing.
func (l *loader) locate(importPath string) ([]string, error) {
	if !inModule(l.dir) {
		if strings.HasPrefix(importPath, "k8s.io/api/") || strings.HasPrefix(importPath, "k8s.io/apimachinery/") {
			return nil, errors.New("it is not among the packages of API types that are built in; check its path, or make the chart a Go module")
		}
		return nil, errors.New("outside a Go module, types can come only from k8s.io/api, k8s.io/apimachinery, " +
			ValuesPath() + ", time and encoding/json")
	}
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("only the go command can find it, and none is on PATH")
	}
	config := &packages.Config{Mode: packages.NeedFiles | packages.NeedModule, Dir: l.dir, Env: offline(os.Environ())}
	found, err := packages.Load(config, "pattern="+importPath)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the go command cannot list it: %s", oneLine(err.Error()))
	case len(found) != 1:
		return nil, errors.New("it is not one package")
	case len(found[0].GoFiles) == 0 && len(found[0].Errors) > 0:
		return nil, fmt.Errorf("%s; run 'go mod tidy'", oneLine(found[0].Errors[0].Msg))
	}
	l.standard[importPath] = found[0].Module == nil
	if module := found[0].Module; module != nil {
		isFolder := module.Replace != nil && module.Replace.Version == ""
		l.local[importPath] = module.Main || isFolder
	}
	return found[0].GoFiles, nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func inModule(dir string) bool {
	dir, err := filepath.Abs(dir)
	for ; err == nil; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return true
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return false
}
