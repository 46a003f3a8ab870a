// Package atomicfile replaces files so that a reader, or a crash, sees either all of the old content or all of the new.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const tempPrefix = ".chartest-tmp-"

// Write replaces path with data and keeps its permissions. It replaces a symbolic link rather than following it.
func Write(path string, data []byte) error {
	if err := write(path, data); err != nil {
		// The temporary file's name would only confuse.
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// WriteThrough is Write for a file that a user may share by a symbolic link: it replaces what the link points to.
// A link to nothing is an error.
func WriteThrough(path string, data []byte) error {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			return fmt.Errorf("write %s: broken link: %w", path, err)
		}
		path = target
	}
	return Write(path, data)
}

// IsLeftover reports whether a file name is one that a killed Write left behind.
func IsLeftover(name string) bool { return strings.HasPrefix(name, tempPrefix) }

func write(path string, data []byte) error {
	// Renaming onto a device, or a link to one, would take it from the whole machine.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() || filepath.Dir(path) == "/dev" {
		return errors.New("not a regular file")
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		mode = info.Mode().Perm()
	}
	temp, err := os.CreateTemp(filepath.Dir(path), tempPrefix+"*")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err == nil {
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
