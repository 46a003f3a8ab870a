package textfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	tempPrefix = ".chartest-tmp-"
	// attempts allows for other processes that Sweep away the temporary file of a live Write.
	attempts = 5
)

// Write replaces path with data, or what path points to if it is a symbolic link. A reader, or a crash, sees either
// all of the old content or all of the new. A file keeps its permissions, and a new one obeys the umask.
//
// The temporary file is in tempDir or, if that is empty, missing or on another disk, beside the file.
func Write(path string, data []byte, tempDir string) error {
	if err := write(path, data, tempDir); err != nil {
		return fmt.Errorf("write %s: %w", path, cause(err))
	}
	return nil
}

func write(path string, data []byte, tempDir string) error {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 && filepath.Dir(path) != "/dev" {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return errors.New("broken link")
		}
	}
	// Renaming onto a device, or a link to one, would take it from the whole machine.
	old, err := os.Stat(path)
	isSpecial := err == nil && !old.Mode().IsRegular()
	if isSpecial || filepath.Dir(path) == "/dev" {
		return errors.New("not a regular file")
	}
	if tempDir != "" && replace(path, old, data, tempDir) == nil {
		return nil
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
