package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestAShellGetsTheWordsBack(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no shell")
	}
	words := []string{"plain/a=1", "", "two words", "it's", `$(echo x) "y" \`, "*", "~", "é\nline", "a;b#"}
	out, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\0' `+Join(words...)).Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, words) {
		t.Errorf("got %q, %v, want %q", got, err, words)
	}
}
