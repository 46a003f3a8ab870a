//go:build unix

package atomicfile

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
	if err := Write(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	info, _ := os.Stat(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(data) != "new" || info.Mode().Perm() != 0o600 || len(entries) != 1 {
		t.Errorf("got %q with mode %v among %v", data, info.Mode(), entries)
	}
}

func TestOnlyWriteThroughFollowsALink(t *testing.T) {
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
	if err := os.Symlink("target", link); err != nil {
		t.Fatal(err)
	}
	if err := WriteThrough(link, nil); err == nil || !strings.Contains(err.Error(), "broken link") {
		t.Errorf("through a link to nothing: got %v", err)
	}
	if err := errors.Join(Write(target, []byte("old")), WriteThrough(link, []byte("through")), Write(link, []byte("over"))); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{target: "through", link: "over"} {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestWriteReplacesOnlyRegularFiles(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Write(pipe, nil); err == nil || !strings.Contains(err.Error(), pipe+": not a regular file") {
		t.Errorf("got %v", err)
	}
}
