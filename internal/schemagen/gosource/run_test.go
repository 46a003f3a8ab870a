package gosource

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestHooksRunInAnyPackageOfAnyModule(t *testing.T) {
	const hooked = `package main

type Values struct{ Size size }

type size struct{}

func (size) JSONSchemaAlias() any { return `
	for returned, problem := range map[string]string{"uint8(0) }": "", "missing }": "undefined: missing"} {
		dir := t.TempDir()
		files := map[string]string{
			"go.mod":         "module example.com/chart\n\ngo 1.18\n",
			"values.go":      hooked + returned,
			"values_test.go": "package main\n\nimport _ \"example.com/missing\"",
		}
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		root, err := LoadAndRun(dir, "Values", func(string) {})
		if err != nil {
			t.Fatal(err)
		}
		hooks := root.Fields[0].Type.Hooks
		if !strings.Contains(hooks.Problem, problem) || (hooks.Alias != nil) != (problem == "") {
			t.Errorf("%s: got %+v", returned, hooks)
		} else if hooks.Alias != nil && hooks.Alias.Kind != reflect.Uint8 {
			t.Errorf("got an alias of %s", hooks.Alias.Kind)
		}
		if left, err := os.ReadDir(dir); err != nil || len(left) != len(files) {
			t.Errorf("the folder holds %v, %v", left, err)
		}
	}
}
