//go:build unix

package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestWriteKeepsTheModeAndLeavesNoOtherFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Write(path, []byte("new"), ""); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	info, _ := os.Stat(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(data) != "new" || info.Mode().Perm() != 0o600 || len(entries) != 1 {
		t.Errorf("got %q with mode %v among %v", data, info.Mode(), entries)
	}
}

func TestOnlyANewFileObeysTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	for umask, want := range map[int]os.FileMode{0o077: 0o600, 0o002: 0o664} {
		path := filepath.Join(t.TempDir(), "file")
		for _, umask := range []int{umask, 0o277} {
			before := syscall.Umask(umask)
			err := Write(path, nil, "")
			syscall.Umask(before)
			if info, _ := os.Stat(path); err != nil || info.Mode().Perm() != want {
				t.Errorf("under %o: got %v and %v, want %v", umask, info, err, want)
			}
		}
	}
}

func TestWriteFollowsALink(t *testing.T) {
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
	if err := os.Symlink("target", link); err != nil {
		t.Fatal(err)
	}
	if err := Write(link, nil, ""); err == nil || !strings.Contains(err.Error(), "broken link") {
		t.Errorf("through a link to nothing: got %v", err)
	}
	if err := errors.Join(Write(target, []byte("old"), ""), Write(link, []byte("through"), "")); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(target); string(got) != "through" {
		t.Errorf("got %q", got)
	}
}

func TestWriteReplacesOnlyRegularFiles(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Write(pipe, nil, ""); err == nil || !strings.Contains(err.Error(), pipe+": not a regular file") {
		t.Errorf("got %v", err)
	}
}
