package valuestable

import (
	"strings"
	"testing"
)

func TestAnAlignedTableIsLeftAlone(t *testing.T) {
	const table = "| Key | Default |\n|---|---|\n| `a` | `\"x\\|y\"` |\n"
	const aligned = startMarker + "\n\n| Key | Default  | \n| :-- | -------- |\n| `a` | `\"x\\|y\"`   |\n\n" + endMarker + "\n"
	if got, err := Update("README.md", aligned, table); err != nil || got != aligned {
		t.Errorf("got %q, %v, want it unchanged", got, err)
	}
	for _, stale := range []string{strings.Replace(aligned, "|y", "| y", 1), strings.Replace(aligned, "`a`", "`b`", 1)} {
		if got, err := Update("README.md", stale, table); err != nil || !strings.Contains(got, table) {
			t.Errorf("got %q, %v, want the table written again", got, err)
		}
	}
}
