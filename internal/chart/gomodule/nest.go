package gomodule

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/chartest/chartest/internal/chart/packaging"
)

// goVersion is that of our own go.mod.
const goVersion = "1.26.0"

// Require holds the arguments of the go command that make a module require a checkout of ours.
const Require = "mod edit -require=" + Ours + "@v0.0.0 -replace=" + Ours + "=$CHECKOUT"

// Nest makes dir, a folder of m, a module of its own. That can import the packages of m, of its workspace and of the
// others. Nest keeps the files out of the chart's package, and returns a line about each change.
func (m *Module) Nest(chartDir, dir string, others ...*Module) (notes []string, err error) {
	work, err := workspaceAround(m.Dir)
	if err != nil {
		return nil, err
	}
	goMod, err := m.nestedFile(dir, work, others)
	if err != nil {
		return nil, err
	}
	names := []string{"go.mod", "go.sum"}
	if work.dir != "" {
		names = append(names, "go.work", "go.work.sum")
	}
	for _, name := range names {
		added, err := packaging.Hide(chartDir, packaging.Coming{File: filepath.Join(dir, name)})
		if err != nil {
			return nil, err
		}
		notes = append(notes, added...)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if name := filepath.Join(dir, "go.work"); work.dir != "" && !exists(name) {
		const why = "// The modules of a workspace share their versions, so this one stays out of the workspace above.\n"
		if err := packaging.Write(name, []byte(why+"go "+goVersion+"\n\nuse .\n")); err != nil {
			return nil, err
		}
		notes = append(notes, "Wrote "+name)
	}
	name := filepath.Join(dir, "go.mod")
	if exists(name) {
		return notes, nil
	}
	return append(notes, "Wrote "+name), packaging.Write(name, goMod)
}

// nestedFile requires nothing: go mod tidy adds a replaced module once something imports it.
func (m *Module) nestedFile(dir string, work workspace, others []*Module) ([]byte, error) {
	// A path under that of m may import its internal packages.
	name, err := m.ImportPath(dir)
	if err != nil {
		return nil, err
	}
	if module.CheckImportPath(name) != nil {
		name = path.Join(m.file.Module.Mod.Path, "chart", filepath.Base(dir))
	}
	const why = "// This is a module of its own, so that the one around it keeps its versions of Kubernetes' libraries.\n"
	file, err := modfile.Parse("go.mod", []byte(why+"module "+modfile.AutoQuote(name)+"\n\ngo "+goVersion+"\n"), nil)
	if err != nil {
		return nil, err
	}

	// Go reads the replacements of the main module alone. Of two for one module, the later wins.
	modules := slices.Concat(work.members, others, []*Module{m})
	for _, source := range modules {
		if err := inherit(file, dir, source.Dir, source.file.Replace); err != nil {
			return nil, err
		}
	}
	if err := inherit(file, dir, work.dir, work.replaces); err != nil {
		return nil, err
	}
	for _, source := range modules {
		if err := replaceByFolder(file, dir, source.file.Module.Mod.Path, source.Dir); err != nil {
			return nil, err
		}
	}
	file.Cleanup()
	return file.Format()
}

// inherit copies the replacements that say where a module is: a folder or a fork. Those that hold a version down, and
// all of Kubernetes' libraries, would keep our own packages from compiling.
func inherit(file *modfile.File, dir, from string, replaces []*modfile.Replace) error {
	for _, r := range replaces {
		var err error
		switch {
		case isKubernetes(r.Old.Path), r.Old.Path == r.New.Path:
		case r.New.Version == "":
			err = replaceByFolder(file, dir, r.Old.Path, resolve(from, r.New.Path))
		default:
			err = file.AddReplace(r.Old.Path, r.Old.Version, r.New.Path, r.New.Version)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func replaceByFolder(file *modfile.File, dir, module, folder string) error {
	way, err := Relative(dir, folder)
	if err != nil || way == "." {
		return err
	}
	if !modfile.IsDirectoryPath(way) {
		way = "./" + way
	}
	return file.AddReplace(module, "", way, "")
}
