package jsonfield

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestOf(t *testing.T) {
	type Inner struct {
		Hidden string `json:"name"`
		Port   int    `json:"port,omitempty"`
	}
	type Extra struct {
		Zone string `yaml:"zone"`
	}
	type outer struct {
		Name string `json:"name" yaml:"other"`
		Inner
		More     Extra `json:",inline"`
		Extra    `json:"extra"`
		Skipped  string `json:"-"`
		Untagged string
	}
	got := map[string][]int{}
	for name, field := range Of(reflect.TypeFor[outer]()) {
		got[name] = field.Index
	}
	want := map[string][]int{"name": {0}, "port": {1, 1}, "zone": {2, 0}, "extra": {3}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
