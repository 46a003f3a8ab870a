package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart"
)

// A place is a file or folder of a revision, which may lack it.
type place struct {
	*tree
	revision string
	// given is the folder as the user spelt it, and folder the way to it from the top.
	given, folder string
}

// findPlace reads REVISION, or REVISION:FOLDER with a folder that counts from the current one or else, as in git,
// from the top of the repository.
func findPlace(ctx context.Context, spec, defaultDir string) (place, error) {
	revision, given, named := strings.Cut(spec, ":")
	if !named {
		given = defaultDir
	}
	p := place{revision: revision, given: cmp.Or(given, ".")}
	top, local, err := findRepository(ctx, p.given)
	if err != nil {
		return p, err
	}
	id, err := resolve(ctx, top, revision, "tree")
	if err != nil {
		return p, err
	}
	if p.tree, err = listTree(ctx, top, id); err != nil {
		return p, err
	}
	p.folder = local
	if fromTop := path.Clean(filepath.ToSlash(p.given)); named && !p.holds(local) && p.holds(fromTop) {
		p.folder = fromTop
	}
	return p, nil
}

// hasChart reports whether the revision has a chart's folder or archive at a path from the place.
func (p place) hasChart(below string) bool {
	name := path.Join(p.folder, below)
	return p.isFile(name) || p.isFile(path.Join(name, chartutil.ChartfileName))
}

// findChart returns an empty copy of the revision that spec names.
func findChart(ctx context.Context, spec, defaultDir string) (*Past, error) {
	p, err := findPlace(ctx, spec, defaultDir)
	if err != nil {
		return nil, err
	}
	if !p.hasChart(".") {
		return nil, fmt.Errorf("revision %s has no chart in %s; name its folder as %[1]s:FOLDER", p.revision, p.given)
	}
	return newPast(p)
}

// openRevision loads a chart as it was committed, with the dependencies that it pinned then.
func openRevision(ctx context.Context, ref, spec string, opts Options) (*chart.Chart, error) {
	past, err := findChart(ctx, spec, opts.Dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	defer past.Close()
	if err := past.checkOutChart(ctx, past.folder, map[string]bool{}); err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	loaded, err := chart.Load(past.Dir)
	if err == nil && len(loaded.Missing()) > 0 {
		loaded, err = past.complete(ctx, loaded, opts)
	}
	if err != nil {
		return nil, errors.New(past.Spell(err.Error()))
	}
	loaded.Path, loaded.Dir = ref, ""
	return loaded, nil
}

// checkOutChart checks out a chart with its file:// dependencies.
func (p *Past) checkOutChart(ctx context.Context, folder string, seen map[string]bool) error {
	if seen[folder] || !filepath.IsLocal(folder) {
		return nil
	}
	seen[folder] = true
	if err := p.checkOut(ctx, folder); err != nil {
		return err
	}
	for _, target := range localDependencies(filepath.Join(p.root, folder), folder) {
		if err := p.checkOutChart(ctx, filepath.ToSlash(target), seen); err != nil {
			return err
		}
	}
	return nil
}

// localDependencies returns the folders of the file:// dependencies of the chart in dir, which it calls base.
// A file that does not parse is left for Helm's loader to explain.
func localDependencies(dir, base string) []string {
	var folders []string
	for _, name := range []string{chartutil.ChartfileName, "requirements.yaml"} {
		var file struct{ Dependencies []helmchart.Dependency }
		if text, err := os.ReadFile(filepath.Join(dir, name)); err != nil || yaml.Unmarshal(text, &file) != nil {
			continue
		}
		for _, dep := range file.Dependencies {
			if folder, isLocal := strings.CutPrefix(dep.Repository, "file://"); isLocal && filepath.IsAbs(folder) {
				folders = append(folders, folder)
			} else if isLocal {
				folders = append(folders, filepath.Join(base, folder))
			}
		}
	}
	return folders
}

// complete gets the dependencies that were not committed, and loads the chart again.
func (p *Past) complete(ctx context.Context, loaded *chart.Chart, opts Options) (*chart.Chart, error) {
	for _, missing := range loaded.Missing() {
		isSame := func(other chart.Missing) bool { return other.Name == missing.Name }
		// On one side alone, it would pass for a change.
		if slices.ContainsFunc(opts.lackedBeside, isSame) {
			continue
		}
		// A folder outside the copy is the user's own.
		if !p.owns(filepath.Join(missing.Dir, chartutil.ChartsDir)) || p.borrow(missing) {
			continue
		}
		if err := fetchDependency(ctx, missing, opts); err != nil {
			return nil, err
		}
	}
	return chart.Load(p.Dir)
}

func (p *Past) owns(name string) bool {
	real, _ := followLinks(name)
	root, _ := followLinks(p.root)
	return isWithin(real, root)
}

// borrow takes a dependency from the work tree, if that holds the version, packed or not.
func (p *Past) borrow(missing chart.Missing) bool {
	dir := filepath.Join(p.top, strings.TrimPrefix(missing.Dir, p.root), chartutil.ChartsDir)
	entries, _ := os.ReadDir(dir) // A fresh clone has none.
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if !strings.HasPrefix(entry.Name(), missing.Name) {
			return false
		}
		held := filepath.Join(dir, entry.Name())
		if isDir(held) {
			unpacked, err := chart.Load(held)
			to := filepath.Join(missing.Dir, chartutil.ChartsDir, entry.Name())
			return err == nil && missing.Fits(unpacked) && os.CopyFS(to, os.DirFS(held)) == nil
		}
		archive, err := os.ReadFile(held)
		return err == nil && vendor(missing, archive) == nil
	})
}
