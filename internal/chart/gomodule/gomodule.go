// Package gomodule keeps our dependencies out of the Go module that a chart lies in.
//
// Go builds a module with the highest version that anything in it requires. If an operator's module required ours, its
// k8s.io libraries would rise past what its controller-runtime compiles with. So there, whatever imports us gets a
// module of its own, which reaches the operator's packages through replace directives.
package gomodule

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/chartest/chartest/internal/textfile"
)

// Ours is the path of this project's module.
const Ours = "github.com/chartest/chartest"

// A Module is a folder with a go.mod.
type Module struct {
	// Dir is absolute.
	Dir  string
	file *modfile.File
}

// Around returns the module that holds dir, which need not exist, or nil if there is none.
func Around(dir string) (*Module, error) {
	root, err := nearest(dir, "go.mod")
	if root == "" {
		return nil, err
	}
	return read(root)
}

func read(dir string) (*Module, error) {
	name := filepath.Join(dir, "go.mod")
	text, err := textfile.Read(name, textfile.MaxSize)
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(name, textfile.Text(text), nil)
	if err != nil {
		return nil, err
	}
	if file.Module == nil {
		return nil, errors.New(name + ": no module is declared")
	}
	return &Module{Dir: dir, file: file}, nil
}

// nearest returns the first folder from dir upwards that has the file, or "".
func nearest(dir, name string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for !exists(filepath.Join(dir, name)) {
		if dir == filepath.Dir(dir) {
			return "", nil
		}
		dir = filepath.Dir(dir)
	}
	return dir, nil
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// ImportPath returns the path of the package in dir, a folder of the module.
func (m *Module) ImportPath(dir string) (string, error) {
	inside, err := Relative(m.Dir, dir)
	return path.Join(m.file.Module.Mod.Path, inside), err
}

// Relative returns the way from one folder to another, with slashes.
func Relative(from, to string) (string, error) {
	from, err := filepath.Abs(from)
	if err != nil {
		return "", err
	}
	if to, err = filepath.Abs(to); err != nil {
		return "", err
	}
	way, err := filepath.Rel(from, to)
	return filepath.ToSlash(way), err
}

// Pinned reports whether requiring our module would move versions of Kubernetes' libraries that the module, or another
// in its workspace, has chosen. It is false for a nil module.
func (m *Module) Pinned() (bool, error) {
	if m == nil || m.file.Module.Mod.Path == Ours || m.requires(func(path string) bool { return path == Ours }) {
		return false, nil
	}
	work, err := workspaceAround(m.Dir)
	if err != nil {
		return false, err
	}
	usesKubernetes := func(m *Module) bool { return m.requires(isKubernetes) }
	return usesKubernetes(m) || slices.ContainsFunc(work.members, usesKubernetes), nil
}

func (m *Module) requires(match func(path string) bool) bool {
	return slices.ContainsFunc(m.file.Require, func(r *modfile.Require) bool { return match(r.Mod.Path) })
}

// isKubernetes also takes in what brings k8s.io with it, for a go.mod that does not list indirect dependencies.
func isKubernetes(module string) bool {
	return strings.HasPrefix(module, "k8s.io/") || strings.HasPrefix(module, "helm.sh/") ||
		module == "sigs.k8s.io/controller-runtime"
}

// A workspace is a go.work. Its dir is empty where there is none.
type workspace struct {
	dir      string
	members  []*Module
	replaces []*modfile.Replace
}

// InWorkspace reports whether a go.work lies in dir or above it.
func InWorkspace(dir string) bool {
	root, _ := nearest(dir, "go.work")
	return root != ""
}

func workspaceAround(dir string) (workspace, error) {
	root, err := nearest(dir, "go.work")
	if root == "" {
		return workspace{}, err
	}
	name := filepath.Join(root, "go.work")
	text, err := textfile.Read(name, textfile.MaxSize)
	if err != nil {
		return workspace{}, err
	}
	file, err := modfile.ParseWork(name, textfile.Text(text), nil)
	if err != nil {
		return workspace{}, err
	}
	work := workspace{dir: root, replaces: file.Replace}
	for _, use := range file.Use {
		member, err := read(resolve(root, use.Path))
		if errors.Is(err, fs.ErrNotExist) {
			continue // A sparse checkout lacks some members.
		}
		if err != nil {
			return workspace{}, err
		}
		work.members = append(work.members, member)
	}
	return work, nil
}

// resolve returns the folder that a go.mod or go.work in dir means by target.
func resolve(dir, target string) string {
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(dir, target)
}
