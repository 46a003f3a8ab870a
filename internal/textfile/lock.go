package textfile

import "fmt"

// Lock waits until no other writer, of any process, holds dir, which must exist. A lock leaves nothing behind, even
// if its process is killed.
func Lock(dir string) (unlock func(), err error) {
	if unlock, err = lock(dir); err != nil {
		return nil, fmt.Errorf("lock %s: %w", dir, err)
	}
	return unlock, nil
}
