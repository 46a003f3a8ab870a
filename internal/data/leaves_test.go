package data

import (
	"fmt"
	"slices"
	"testing"
)

func TestLeavesComeInOrderAndStop(t *testing.T) {
	value := map[string]any{"b": []any{1, map[string]any{"c": nil}, "stop", "beyond"}, "a": true, "a0": []any{}, "z": 2}
	var got []string
	for path, leaf := range Leaves(value) {
		if leaf == "stop" {
			break
		}
		got = append(got, fmt.Sprintf("%s=%v", path, leaf))
	}
	if want := []string{"a=true", "b[0]=1", "b[1].c=<nil>"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
