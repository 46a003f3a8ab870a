package yamlfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Stem returns a file's name without its folder and extension, and whether that is one of a values file.
func Stem(path string) (stem string, isValues bool) {
	name := filepath.Base(path)
	extension := filepath.Ext(name)
	isValues = !strings.HasPrefix(name, ".") && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(extension))
	// macOS hands out accented names decomposed.
	return norm.NFC.String(strings.TrimSuffix(name, extension)), isValues
}

// List returns the paths of the values files directly in dir, which may be missing.
func List(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if _, isValues := Stem(entry.Name()); isValues && !entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, nil
}
