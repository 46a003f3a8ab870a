package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/report"
)

func TestSummaryStaysWithinGitHubsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "summary")
	long := report.Report{Summary: []string{strings.Repeat("a line of the report\n", 5000)}}
	for range 20 {
		if err := addToSummary(path, "chartest run", long, report.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if len(got) >= report.MaxStepSummary || !strings.HasSuffix(string(got), "chartest run is left out for length.\n\n") {
		t.Errorf("got %d bytes, ending in %q", len(got), got[len(got)-50:])
	}
}
