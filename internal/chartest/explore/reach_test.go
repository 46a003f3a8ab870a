package explore_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartest/chartest/internal/chartest/explore"
)

func TestIncomplete(t *testing.T) {
	chart := manyFaults(t)
	for _, test := range []struct {
		opts explore.Options
		want string
	}{
		{explore.Options{}, ""},
		{explore.Options{Time: 1}, "--time"},
		{explore.Options{Budget: 2}, "--budget"},
	} {
		got := run(t, chart, test.opts).Incomplete
		if !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("with %+v: got %q, want a reason that names %q", test.opts, got, test.want)
		}
	}
}

func TestSummaryCountsUnjudgedSuspects(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/kinds/lost-false.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for budget, isShort := range map[int]bool{10: true, 1000: false} {
		result := run(t, load(t, archive.Files...), explore.Options{Budget: budget})
		line := fmt.Sprintf("left for: %d; to judge more, raise --budget from %d", result.Unjudged, budget)
		summary := strings.Join(result.Summary(), "\n")
		if (result.Unjudged > 0) != isShort || strings.Contains(summary, line) != isShort {
			t.Errorf("with a budget of %d: got %d unjudged and\n%s", budget, result.Unjudged, summary)
		}
	}
}
