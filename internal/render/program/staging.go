package render

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/chart/valueset"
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
