// Package helmignore tells which files Helm loads from a chart's folder, and so would package.
package helmignore

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"helm.sh/helm/v3/pkg/ignore"

	"github.com/chartest/chartest/internal/textfile"
)

// Name is the file's name in a chart.
const Name = ".helmignore"

// Rules are those of one chart.
type Rules struct{ parsed *ignore.Rules }

// Read returns the rules of the chart in dir. A file that Helm could not use hides nothing; loading the chart reports it.
func Read(dir string) Rules {
	parsed, err := ignore.ParseFile(filepath.Join(dir, Name))
	if err != nil {
		parsed = ignore.Empty()
	}
	parsed.AddDefaults()
	return Rules{parsed}
}

// loneReturn matches where one rule runs into the next, since Helm ends a line only at a line feed.
var loneReturn = regexp.MustCompile(`\S[ \t]*\r[ \t\r]*\S`)

// CheckText fails for a file that is saved so that Helm does not see its rules.
func CheckText(raw []byte) error {
	switch {
	case textfile.IsUTF16(raw):
		return errors.New("the file is in UTF-16, so Helm does not see its rules")
	case loneReturn.Match(raw):
		return errors.New("lines end in a carriage return alone, so Helm does not see their rules")
	}
	return nil
}

// Of returns just the given rules, which must be valid.
func Of(rules ...string) Rules {
	parsed, _ := ignore.Parse(strings.NewReader(strings.Join(rules, "\n")))
	return Rules{parsed}
}

// Hides reports whether Helm passes over a file, named from the top of the chart with slashes. It need not exist.
func (r Rules) Hides(name string) bool {
	return r.parsed.Ignore(name, entry{}) || r.HidesFolder(path.Dir(name))
}

// HidesFolder is Hides for a whole folder.
func (r Rules) HidesFolder(name string) bool {
	return name != "." && (r.parsed.Ignore(name, entry{isDir: true}) || r.HidesFolder(path.Dir(name)))
}

// An entry stands in for a file, of which Helm's rules ask only whether it is a folder.
type entry struct {
	fs.FileInfo
	isDir bool
}

func (e entry) IsDir() bool { return e.isDir }

// A Place is where a file lies in a chart.
type Place struct {
	// Chart is the chart's folder, as an absolute path, and Name leads from there to the file, with slashes.
	Chart, Name string
}

// Places returns the charts whose folders hold a file, the nearest first. Helm asks only the .helmignore
// of the chart that it is given, so each of them decides for itself whether the file ships.
func Places(file string) []Place {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil
	}
	var places []Place
	name := ""
	for dir := filepath.Dir(file); dir != file; file, dir = dir, filepath.Dir(dir) {
		name = path.Join(filepath.Base(file), name)
		if _, err := os.Stat(filepath.Join(dir, "Chart.yaml")); err == nil {
			places = append(places, Place{Chart: dir, Name: name})
		}
	}
	return places
}
