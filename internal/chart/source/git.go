package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart"
)

var errNoRevision = errors.New("no such git revision")

// openRevision loads a chart as it was committed.
func openRevision(ctx context.Context, ref, spec, defaultDir string) (*chart.Chart, error) {
	past, err := findChart(ctx, ref, spec, defaultDir)
	if err != nil {
		return nil, err
	}
	defer past.Close()
	if err := past.tree.checkOut(ctx, past.root, func(c *checkout) error { return c.chart(past.folder) }); err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	loaded, err := chart.Load(past.Dir)
	if err != nil {
		return nil, errors.New(past.Spell(err.Error()))
	}
	loaded.Path, loaded.Dir = ref, ""
	return loaded, nil
}

// findChart returns an empty copy of the revision that spec names. The spec is REVISION, or REVISION:FOLDER with a
// folder that counts from the current one or else, as in git, from the top of the repository.
func findChart(ctx context.Context, ref, spec, defaultDir string) (*Past, error) {
	revision, folder, named := strings.Cut(spec, ":")
	if !named {
		folder = defaultDir
	}
	folder = cmp.Or(folder, ".")
	t, local, err := findTree(ctx, revision, folder)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	for _, name := range []string{local, path.Clean(filepath.ToSlash(folder))} {
		if t.has(path.Join(name, chartutil.ChartfileName)) || t.has(name) {
			return newPast(revision, t, name)
		}
	}
	return nil, fmt.Errorf("%s: revision %s has no chart in %s; name its folder as %[2]s:FOLDER", ref, revision, folder)
}

// findTree lists a revision of the repository that holds folder, which need no longer exist. It also returns the
// folder's path from the top of the repository.
func findTree(ctx context.Context, revision, folder string) (t *tree, fromTop string, err error) {
	existing, rest := filepath.Clean(folder), ""
	for !isDir(existing) && filepath.Dir(existing) != existing {
		existing, rest = filepath.Dir(existing), path.Join(filepath.Base(existing), rest)
	}
	if revision == "" || revision[0] == '-' {
		return nil, "", errNoRevision
	}
	out, err := git(ctx, existing, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, "", fmt.Errorf("%w: %w", errNoRevision, err)
	}
	top, prefix, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	id, err := git(ctx, top, "rev-parse", "--verify", "--quiet", revision+"^{tree}")
	if err != nil {
		return nil, "", fmt.Errorf("%w %s; a shallow clone may need `git fetch` first", errNoRevision, revision)
	}
	t, err = listTree(ctx, top, strings.TrimSpace(id))
	return t, path.Join(".", prefix, rest), err
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := gitCommand(ctx, dir, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return string(out), nil
}

func gitCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	// Git sets this for hooks, and would then take any folder for the top of the repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_DIR=") })
	return cmd
}

// chart checks out a chart with the dependencies that it is built with.
func (c *checkout) chart(dir string) error {
	if slices.Contains(c.charts, dir) {
		return nil
	}
	c.charts = append(c.charts, dir)
	if err := c.copy(dir, dir, 0); err != nil {
		return err
	}
	for _, dep := range c.dependencies(dir) {
		if target, isLocal := strings.CutPrefix(dep.Repository, "file://"); isLocal && !path.IsAbs(target) {
			if err := c.chart(path.Join(dir, target)); err != nil {
				return err
			}
			continue
		}
		// Few commit what `helm dependency build` fetches, but the work tree may hold that very version.
		archive := path.Join(dir, chartutil.ChartsDir, dep.Name+"-"+dep.Version+".tgz")
		if !filepath.IsLocal(archive) || c.has(archive) || c.has(path.Join(dir, chartutil.ChartsDir, dep.Name, chartutil.ChartfileName)) {
			continue
		}
		if data, err := os.ReadFile(filepath.Join(c.top, archive)); err == nil {
			if err := c.write(archive, data); err != nil {
				return err
			}
		}
	}
	return nil
}

// dependencies lists those that a chart's lock file pins, then those that it declares.
// A file that does not parse is left for Helm's loader to explain.
func (c *checkout) dependencies(dir string) []helmchart.Dependency {
	var all []helmchart.Dependency
	for _, name := range []string{"Chart.lock", "requirements.lock", chartutil.ChartfileName, "requirements.yaml"} {
		var file struct{ Dependencies []helmchart.Dependency }
		if data, err := c.root.ReadFile(path.Join(dir, name)); err == nil && yaml.Unmarshal(data, &file) == nil {
			all = append(all, file.Dependencies...)
		}
	}
	return all
}
