package explore_test

import (
	"strings"
	"testing"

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
