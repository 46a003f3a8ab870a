// Package dirlock lets one writer at a time, of any process, into a folder. A lock leaves nothing behind, even if
// its process is killed.
package dirlock

import "fmt"

// Lock waits until nobody else holds dir, which must exist.
func Lock(dir string) (unlock func(), err error) {
	if unlock, err = lock(dir); err != nil {
		return nil, fmt.Errorf("lock %s: %w", dir, err)
	}
	return unlock, nil
}
