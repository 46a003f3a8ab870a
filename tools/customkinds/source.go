package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// source is the text of the modules. It is only parsed, a package at a time, so none of their dependencies is needed.
type source struct {
	modules map[string]module
	parsed  map[string]bool
	// declared is keyed by an import path and a name.
	declared map[string]*declaration
	err      error
}

type module struct{ Path, Version, Dir string }

// A declaration is a named type.
type declaration struct {
	scope
	name    string
	expr    ast.Expr
	markers []string
}

// A scope is the file in which an expression stands.
type scope struct {
	pkg  string
	file *ast.File
}

func download(modFile string) (*source, error) {
	text, err := os.ReadFile(modFile)
	if err != nil {
		return nil, err
	}
	parsed, err := modfile.Parse(modFile, text, nil)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("go", "mod", "download", "-json", "-modfile", modFile)
	for _, required := range parsed.Require {
		cmd.Args = append(cmd.Args, required.Mod.String())
	}
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", cmd, err, out)
	}
	s := &source{modules: map[string]module{}, parsed: map[string]bool{}, declared: map[string]*declaration{}}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var m module
		if err := decoder.Decode(&m); err != nil {
			return nil, err
		}
		s.modules[m.Path] = m
	}
	return s, nil
}

func (s *source) fail(err error) { s.err = errors.Join(s.err, err) }

// lookup returns a type, or nil if none of the modules declares it.
func (s *source) lookup(pkg, name string) *declaration {
	for _, m := range s.modules {
		if folder, inside := strings.CutPrefix(pkg, m.Path+"/"); inside && !s.parsed[pkg] {
			s.parsed[pkg] = true
			files, err := filepath.Glob(filepath.Join(m.Dir, folder, "*.go"))
			s.fail(err)
			for _, file := range files {
				if !strings.HasSuffix(file, "_test.go") && !strings.Contains(filepath.Base(file), "generated") {
					s.fail(s.parse(pkg, file))
				}
			}
		}
	}
	return s.declared[pkg+"."+name]
}

func (s *source) parse(pkg, name string) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		return err
	}
	in, previous := scope{pkg, file}, file.Name.End()
	for _, decl := range file.Decls {
		if general, ok := decl.(*ast.GenDecl); ok {
			for _, spec := range general.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					markers := in.markersBetween(previous, spec.Pos())
					s.declared[pkg+"."+spec.Name.Name] = &declaration{in, spec.Name.Name, spec.Type, markers}
				}
				previous = spec.End()
			}
		}
		previous = decl.End()
	}
	return nil
}

// markersBetween returns the markers in the comments between two declarations, without their plus signs.
// Those of Gateway API's experimental channel count, because it takes all that the standard one does.
func (in scope) markersBetween(from, to token.Pos) (markers []string) {
	for _, group := range in.file.Comments {
		if group.Pos() < from || to < group.Pos() {
			continue
		}
		for _, comment := range group.List {
			line := strings.TrimSpace(strings.TrimPrefix(comment.Text, "//"))
			if marker, ok := strings.CutPrefix(line, "+"); ok {
				markers = append(markers, marker)
			} else if marker, ok := strings.CutPrefix(line, "<gateway:experimental:validation:"); ok {
				markers = append(markers, validation+strings.TrimSuffix(marker, ">"))
			}
		}
	}
	return markers
}

// imported returns the import path for which a name stands.
func (in scope) imported(name string) string {
	for _, spec := range in.file.Imports {
		pkg, _ := strconv.Unquote(spec.Path.Value)
		own := path.Base(pkg)
		if spec.Name != nil {
			own = spec.Name.Name
		}
		if own == name {
			return pkg
		}
	}
	return ""
}
