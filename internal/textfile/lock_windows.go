package textfile

import (
	"errors"
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"
)

// Windows denies access to a file that is being deleted, just as to a read-only folder. Only the first soon passes.
const maxDenials = 50

// lock holds an unshared file that the system deletes once it is closed, because Windows cannot lock a folder.
func lock(dir string) (func(), error) {
	name, err := windows.UTF16PtrFromString(filepath.Join(dir, ".chartest-lock"))
	if err != nil {
		return nil, err
	}
	for denials := 0; ; time.Sleep(10 * time.Millisecond) {
		handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, 0, nil,
			windows.OPEN_ALWAYS, windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
		switch {
		case err == nil:
			return func() { _ = windows.CloseHandle(handle) }, nil
		case errors.Is(err, windows.ERROR_SHARING_VIOLATION):
			denials = 0
		case errors.Is(err, windows.ERROR_ACCESS_DENIED) && denials < maxDenials:
			denials++
		default:
			return nil, err
		}
	}
}
