package program

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/render"
)

// A staging is the folder that holds what a Helm program is given.
type staging struct {
	dir string
	// names holds pairs of a staged file and what the user calls it.
	names []string
}

func (s *staging) write(name string, content []byte) (path string, err error) {
	// To Helm's --set-file a backslash is an escape.
	path = filepath.ToSlash(filepath.Join(s.dir, strconv.Itoa(len(s.names))+".yaml"))
	s.names = append(s.names, path, name)
	return path, os.WriteFile(path, content, 0o600)
}

// inUsersNames takes the staged files, whose names differ in each run, out of the program's output.
func (s *staging) inUsersNames(text string) string {
	return strings.NewReplacer(s.names...).Replace(text)
}

// job writes the chart and the values, and returns Helm's arguments.
func (s *staging) job(j *render.Job) ([]string, error) {
	tree := j.PinnedTree()
	for _, c := range chart.Flatten(tree) {
		// The program would fetch what the schema refers to.
		if needsOtherDocuments(c.Schema) {
			c.Schema = nil
		}
		// An old chart's requirements.yaml would bring the real versions back.
		if c.Metadata.APIVersion == helmchart.APIVersionV1 {
			c.Files = slices.DeleteFunc(slices.Clone(c.Files), func(f *helmchart.File) bool { return f.Name == "requirements.yaml" })
			requirements, _ := json.Marshal(map[string][]*helmchart.Dependency{"dependencies": c.Metadata.Dependencies})
			c.Files = append(c.Files, &helmchart.File{Name: "requirements.yaml", Data: requirements})
		}
	}
	archive, err := chartutil.Save(tree, s.dir)
	if err != nil {
		return nil, fmt.Errorf("package %s: %w", j.Chart.Path, err)
	}
	s.names = append(s.names, archive, j.Chart.Path)
	values, err := s.values(j.Values)
	if err != nil {
		return nil, err
	}
	args := []string{"template", j.ReleaseName, archive, "--namespace=" + j.Namespace, "--kube-version=" + j.KubeVersion}
	for _, api := range j.APIVersions {
		args = append(args, "--api-versions="+api)
	}
	if j.Upgrade {
		args = append(args, "--is-upgrade")
	}
	return append(args, values...), nil
}

// values returns the arguments that give a program the values as the user wrote them: each file's own bytes and
// each flag's own text. Helm versions read them differently, and a --set integer has no spelling in a file.
func (s *staging) values(values valueset.Set) (args []string, err error) {
	for _, layer := range values.Layers() {
		var arg string
		if layer.Flag != nil {
			arg, err = s.flag(layer)
		} else {
			arg, err = s.file(layer)
		}
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	return args, nil
}

func (s *staging) file(layer valueset.Source) (arg string, err error) {
	var content []byte
	if layer.File != nil && layer.File.Raw != nil && len(layer.Under) == 0 {
		content = layer.File.Raw
	} else if content, err = json.Marshal(layer.Data); err != nil {
		return "", err
	} else {
		// Helm 4 may lose a last line that has no newline.
		content = append(content, '\n')
	}
	path, err := s.write(layer.Name, content)
	return "--values=" + path, err
}

// flag stages the files that a flag names, since standard input or a pipe can be read only once.
func (s *staging) flag(layer valueset.Source) (arg string, err error) {
	text := layer.Flag.Text + ","
	for _, name := range slices.Sorted(maps.Keys(layer.Flag.Files)) {
		path, err := s.write(name, []byte(layer.Flag.Files[name]))
		if err != nil {
			return "", err
		}
		text = strings.ReplaceAll(text, "="+name+",", "="+path+",")
	}
	return layer.Name + "=" + strings.TrimSuffix(text, ","), nil
}
