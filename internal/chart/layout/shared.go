package layout

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// sharedNames are the names that shared settings may have.
var sharedNames = []string{SharedSettingsFile, ".chartest.yml", ".chartest.json"}

// readShared returns the shared settings of the folders above the tests, the farthest first. The search ends at the
// top of the repository. An export of one has no such mark, and must give the same verdicts, so there it goes on.
func (t *Tests) readShared() ([]*document, error) {
	var top string
	if t.revision != nil {
		top = absolute(filepath.Join(t.Dir, t.revision.Top()))
	} else {
		top, _ = repositoryOf(absolute(t.Dir))
	}
	var documents []*document
	for dir, up := absolute(t.Dir), "."; dir != top && dir != filepath.Dir(dir); {
		dir, up = filepath.Dir(dir), filepath.Join(up, "..")
		d, err := t.readSharedIn(up)
		if err != nil {
			return nil, err
		}
		if d != nil {
			documents = slices.Insert(documents, 0, d)
		}
	}
	return documents, nil
}

// readSharedIn returns the shared settings in a folder that is named from the tests, or nil.
func (t *Tests) readSharedIn(dir string) (*document, error) {
	var found []string
	for _, name := range sharedNames {
		name = filepath.Join(dir, name)
		if t.revision != nil && t.lacks(name) {
			continue
		}
		path, err := t.path(name)
		if err != nil {
			return nil, err
		}
		t.Consulted = append(t.Consulted, path)
		if _, err := os.Lstat(path); err == nil {
			found = append(found, path)
		}
	}
	if len(found) == 0 {
		return nil, nil
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("%s and %s are both settings files; keep one", found[0], found[1])
	}
	d, err := readDocument(found[0], true)
	if err != nil {
		return nil, err
	}
	d.dir = dir
	return d, nil
}

func (d *document) checkExclude() error {
	for i, pattern := range d.Exclude {
		if _, err := path.Match(pattern, ""); err != nil || !filepath.IsLocal(pattern) {
			return d.at("exclude", i).Errorf(
				"got %q, want a path or pattern within this folder, such as charts/legacy-*", pattern)
		}
	}
	return nil
}

// isExcluded reports whether shared settings leave a folder out of a search from above it.
func isExcluded(dir string) (bool, error) {
	t := &Tests{Dir: dir}
	documents, err := t.readShared()
	for _, d := range documents {
		name, err := PathFrom(filepath.Join(dir, d.dir), dir)
		if err != nil {
			return false, err
		}
		for _, pattern := range d.Exclude {
			if matches, _ := path.Match(path.Clean(pattern), name); matches {
				return true, nil
			}
		}
	}
	return false, err
}
