package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"
)

// The other archives are installed from in package conformance, but it never runs on Windows.
func TestZipped(t *testing.T) {
	data, err := zipped([]file{{name: "chartest.exe", mode: 0o755, data: []byte("MZ")}})
	if err != nil {
		t.Fatal(err)
	}
	files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := fs.ReadFile(files, "chartest.exe"); err != nil || string(got) != "MZ" {
		t.Errorf("got %q, %v", got, err)
	}
}
