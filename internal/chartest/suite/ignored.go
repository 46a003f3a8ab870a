package suite

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render"
)

// standIn is the text that a golden has for one from a file that git ignores. Goldens depend on it.
const standIn = "not-in-git"

// PublicValues returns the case's values with a stand-in for each text and number from a file that git ignores.
// Masking the output would not do: a template may encode, cut or hash a secret.
func (c *Case) PublicValues(tested *chart.Chart) valueset.Set {
	return c.Request.Values.ReplacingSecrets(func(value any) any {
		switch value := value.(type) {
		case string:
			// A text that a template compares with, such as a mode, is no secret, and picks a branch.
			if value != "" && !tested.Spells(strconv.Quote(value)) {
				return standIn
			}
		case float64:
			if value != 0 {
				return 1.0
			}
		}
		return value
	})
}

// pinPublic renders a case for its golden, with its PublicValues.
func (s *Suite) pinPublic(ctx context.Context, c *Case) (render.Pinned, error) {
	request := c.Request.Request
	request.Values, request.Unvalidated = c.PublicValues(s.Chart()), true
	result, err := s.Inspector.Renderer.Render(ctx, request)
	if err != nil {
		return render.Pinned{}, err
	}
	if !result.IsWhole() {
		return render.Pinned{}, needsSecrets{c.Written.Ignored}
	}
	return s.Inspector.Renderer.Pin(ctx, request, result)
}

// compareUnsure takes a case that differs from its golden, and of whose files git may ignore one. The case passes if
// the golden holds stand-ins for those. Otherwise there is no telling which differences are real.
func (s *Suite) compareUnsure(ctx context.Context, c *Case) error {
	pinned, err := s.pinPublic(ctx, c)
	if errors.As(err, new(needsSecrets)) {
		return c.Written.Unsure
	} else if err != nil {
		return err
	}
	changes, err := s.goldens.Compare(c.Name, s.renderOf(ctx, c, pinned))
	if len(changes) > 0 {
		return fmt.Errorf("the case %s does not match its golden: %w", c.Name, c.Written.Unsure)
	}
	return err
}

// needsSecrets says that a case renders only with the true values of files that git ignores.
type needsSecrets struct{ files []string }

func (e needsSecrets) Error() string {
	return fmt.Sprintf("git ignores %s, so a golden gets stand-ins for the values there, "+
		"and the chart does not render with those",
		strings.Join(e.files, " and "))
}

func (e needsSecrets) finding() finding.Finding {
	return finding.Finding{Severity: finding.Error, Check: finding.GoldenMissing, File: e.files[0], Outside: true,
		Message: e.Error(), Hint: "Give the case a committed file of made-up values, or `golden: none`."}
}
