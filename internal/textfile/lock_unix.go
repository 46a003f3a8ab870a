//go:build unix

package textfile

import (
	"errors"
	"os"
	"syscall"
)

func lock(dir string) (func(), error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	// Some network file systems cannot lock a folder. Going on without is better than never writing there.
	for errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX), syscall.EINTR) {
		continue
	}
	return func() { _ = file.Close() }, nil
}
