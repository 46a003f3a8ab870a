package textfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/helmignore"
)

const (
	tempPrefix = ".chartest-tmp-"
	// helmLimit is the size of the largest file that Helm loads into a chart, from 3.17.3 on.
	helmLimit = 5 << 20
	// attempts allows for other processes that Sweep away the temporary file of a live Write.
	attempts = 5
)

// Write replaces path with data, or what path points to if it is a symbolic link. A file keeps its permissions,
// and a new one obeys the umask. It refuses a link to nothing, and whatever Fits does.
func Write(path string, data []byte) error {
	if err := Fits(path, data); err != nil {
		return err
	}
	if err := write(path, data); err != nil {
		// The temporary file's name would only confuse.
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// Fits returns an error if data at path would be too large for a chart that loads the file.
func Fits(path string, data []byte) error {
	if len(data) <= helmLimit {
		return nil
	}
	if target, _ := filepath.EvalSymlinks(path); len(loaders(path)) > 0 || target != "" && len(loaders(target)) > 0 {
		return fmt.Errorf("write %s: it would have %d bytes, and Helm cannot load a chart with a file of more than %d",
			path, len(data), helmLimit)
	}
	return nil
}

// loaders returns the charts that load a file, the nearest first.
func loaders(path string) []helmignore.Place {
	return slices.DeleteFunc(helmignore.Places(path), func(p helmignore.Place) bool { return helmignore.Hides(p.Chart, p.Name) })
}

func write(path string, data []byte) error {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 && filepath.Dir(path) != "/dev" {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return errors.New("broken link")
		}
	}
	// Renaming onto a device, or a link to one, would take it from the whole machine.
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() || filepath.Dir(path) == "/dev" {
		return errors.New("not a regular file")
	}
	// Helm loads no dot file from templates/, so what a kill leaves there is never packaged.
	// Where that folder is missing or on another disk, the next Sweep has to do.
	if charts := loaders(path); len(charts) > 0 {
		if replace(path, old, data, filepath.Join(charts[len(charts)-1].Chart, "templates")) == nil {
			return nil
		}
	}
	for range attempts {
		if err = replace(path, old, data, filepath.Dir(path)); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return err
}

// replace writes data to a temporary file in tempDir and moves it to path. Old is nil for a new file.
func replace(path string, old fs.FileInfo, data []byte, tempDir string) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	temp, err := os.OpenFile(filepath.Join(tempDir, tempPrefix+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err == nil && old != nil {
		err = temp.Chmod(mode)
	}
	if err == nil {
		err = temp.Sync()
	}
	if closeErr := temp.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// IsLeftover reports whether a file name is one that a killed Write left behind.
func IsLeftover(name string) bool { return strings.HasPrefix(name, tempPrefix) }

// Sweep removes what killed Writes left in dir, as far as it can.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if IsLeftover(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
