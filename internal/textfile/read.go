package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// MaxSize is the most that a values, case, settings or source file may hold. Helm allows a chart's own files 5 MiB.
const MaxSize = 16 << 20

// Read returns the content of a file as it is, and refuses one of more than limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, cause(err))
	}
	defer file.Close()
	return read(path, file, limit)
}

// ReadArgument is Read for a command's argument: the path "-" is stdin, if that is not nil.
func ReadArgument(path string, stdin io.Reader, limit int64) ([]byte, error) {
	if path == "-" && stdin != nil {
		return read(path, stdin, limit)
	}
	return Read(path, limit)
}

func read(name string, r io.Reader, limit int64) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, cause(err))
	}
	if int64(len(raw)) > limit {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", name, limit>>20)
	}
	return raw, nil
}

// cause leaves out the operation and the path of an error, which may be that of a temporary file.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// List returns the names in a folder, sorted. There are none if the path is missing, or no folder.
func List(dir string) ([]string, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		if errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}
