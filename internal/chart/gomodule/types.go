package gomodule

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/report/shell"
	"github.com/chartest/chartest/internal/textfile"
)

const (
	typesFile   = "values.go"
	typesFolder = "values"
)

// TypesDir returns the folder of a chart's Go types, or "" if it has none.
func TypesDir(chartDir string) string {
	switch folder := filepath.Join(chartDir, typesFolder); {
	case chartDir == "":
		return ""
	case exists(filepath.Join(chartDir, typesFile)):
		return chartDir
	case len(goFiles(folder)) > 0:
		return folder
	}
	return ""
}

// Exposure returns advice if the chart's Go types would make go mod tidy add our module to a pinned one, or else "".
func Exposure(chartDir string) (string, error) {
	outer, err := exposed(chartDir)
	if outer == nil {
		return "", err
	}
	advice := "run '" + shell.Join("chartest", "init", chartDir, "--go") + "', which gives them a module of their own"
	if !canPart(chartDir) {
		advice = "move them into " + filepath.Join(chartDir, typesFolder) + ", and " + advice
	}
	return "The chart's Go types import " + Ours + ", so 'go mod tidy' would raise the Kubernetes libraries in " +
		filepath.Join(outer.Dir, "go.mod") + ". Before that, " + advice + ".", nil
}

// exposed returns the pinned module in which the chart's types import ours, or nil.
func exposed(chartDir string) (*Module, error) {
	dir := TypesDir(chartDir)
	if dir == "" || !slices.ContainsFunc(goFiles(dir), importsOurs) {
		return nil, nil
	}
	if exists(filepath.Join(dir, "go.mod")) {
		return nil, nil // The module is there for the types.
	}
	outer, err := Around(dir)
	if err != nil {
		return nil, err
	}
	if pinned, err := outer.Pinned(); !pinned {
		return nil, err
	}
	return outer, nil
}

// canPart reports whether the types are in values/, or can move there without leaving or joining other Go files.
func canPart(chartDir string) bool {
	if TypesDir(chartDir) != chartDir {
		return true
	}
	info, err := os.Lstat(filepath.Join(chartDir, typesFile))
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	return len(goFiles(chartDir)) == 1 && len(goFiles(filepath.Join(chartDir, typesFolder))) == 0
}

// IsolateTypes makes values/ a module, and moves values.go there, if the chart's types import our packages within a
// pinned module. It returns a line about each change, or about what the user has to do.
//
// Nothing in that module can be using the types, since they do not compile there. A go.mod beside values.go would save
// the move, but go:embed skips other modules, so an operator that embeds its chart would lose it.
func IsolateTypes(chartDir string) (notes []string, err error) {
	outer, err := exposed(chartDir)
	if outer == nil {
		return nil, err
	}
	if !canPart(chartDir) {
		advice, err := Exposure(chartDir)
		return []string{advice}, err
	}
	if notes, err = packaging.Hide(chartDir, packaging.Coming{Go: true}); err != nil {
		return nil, err
	}
	dir := filepath.Join(chartDir, typesFolder)
	written, err := outer.Nest(chartDir, dir)
	if err != nil {
		return nil, err
	}
	notes = append(notes, written...)
	if from, to := filepath.Join(chartDir, typesFile), filepath.Join(dir, typesFile); exists(from) {
		if err := os.Rename(from, to); err != nil {
			return nil, err
		}
		notes = append(notes, "Moved "+from+" to "+to)
	}
	return append(notes,
		"The types use chartest's own, so they have a module apart from "+filepath.Join(outer.Dir, "go.mod")+".",
		"To compile them there, as an editor does, with CHECKOUT as the absolute path of your copy of chartest:",
		"  "+shell.Join("go", "-C", dir)+" "+Require,
		"  "+shell.Join("go", "-C", dir, "mod", "tidy")), nil
}

// IsolatedFile returns the file that IsolateTypes has moved, if that still holds all of the chart's types, or else "".
func IsolatedFile(chartDir string) string {
	dir := TypesDir(chartDir)
	name := filepath.Join(chartDir, typesFolder, typesFile)
	if exists(filepath.Join(dir, "go.mod")) && slices.Equal(goFiles(dir), []string{name}) {
		return name
	}
	return ""
}

func goFiles(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" {
			names = append(names, filepath.Join(dir, entry.Name()))
		}
	}
	return names
}

// importsOurs is false for a file that cannot be read, which is for schemagen to report.
func importsOurs(name string) bool {
	text, err := textfile.Read(name, textfile.MaxSize)
	if err != nil {
		return false
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, textfile.Text(text), parser.ImportsOnly)
	if err != nil {
		return false
	}
	for _, spec := range file.Imports {
		if path, _ := strconv.Unquote(spec.Path.Value); strings.HasPrefix(path, Ours+"/") {
			return true
		}
	}
	return false
}
