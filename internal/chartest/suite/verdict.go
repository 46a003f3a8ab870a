package suite

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/finding"
)

// judge gives the verdict on a case, goldens aside. It is that of the chart's real versions and line endings.
func (s *Suite) judge(ctx context.Context, c *Case) (*inspect.Outcome, Result, error) {
	request := c.Request
	request.MeantToFail = c.Error != ""
	outcome, findings, err := s.Inspect(ctx, request)
	if err != nil {
		return nil, Result{}, err
	}
	if c.Error != "" {
		findings = expectError(c, findings)
	}
	return outcome, Result{Findings: findings, Unchecked: outcome.Unchecked}, nil
}

// Inspect renders and checks a request as that of a case, with no golden and no expected error.
func (s *Suite) Inspect(ctx context.Context, request inspect.Request) (*inspect.Outcome, []finding.Finding, error) {
	var err error
	if request.Asserts, err = s.openAsserts(ctx, request); err != nil {
		return nil, nil, err
	}
	return s.Inspector.Report(ctx, request)
}

// openAsserts returns the asserts that the real render must meet. One that names the pinned version was written
// from the golden, and is settled if it holds there.
func (s *Suite) openAsserts(ctx context.Context, request inspect.Request) ([]layout.Assert, error) {
	pins := request.PinVersion || request.PinAppVersion
	if !pins || !slices.ContainsFunc(request.Asserts, namesPinnedVersion) {
		return request.Asserts, nil
	}
	actual, err := s.Inspector.Renderer.Render(ctx, request.Request)
	if err != nil {
		return nil, err
	}
	pinned, err := s.Inspector.Renderer.Pin(ctx, request.Request, actual)
	if err != nil {
		return nil, err
	}
	var open []layout.Assert
	for _, assert := range request.Asserts {
		// To match nothing is no way to hold where the other render has something to say.
		if assert.Optional && namesPinnedVersion(assert) && check.Selects(assert, pinned.Manifests, pinned.Values) {
			assert.Optional = false
		}
		if !assert.Optional && namesPinnedVersion(assert) {
			alone := inspect.Standard{Asserts: []layout.Assert{assert}}
			outcome, err := s.Inspector.Inspect(ctx, inspect.Request{Request: pinned.Request, Standard: alone})
			if err != nil {
				return nil, err
			}
			if outcome.Rendered && !slices.ContainsFunc(outcome.Findings, isOfAssert) {
				continue
			}
		}
		open = append(open, assert)
	}
	return open, nil
}

func isOfAssert(f finding.Finding) bool {
	return f.Check == check.AssertFailed || f.Check == check.AssertUnmatched
}

// pinnedVersion matches 0.0.0 as labels and names spell it, but not within an address such as 0.0.0.0 or 10.0.0.1.
var pinnedVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[^\d.])0[-._]0[-._]0\.?($|[^\d.])`)
})

func namesPinnedVersion(assert layout.Assert) bool {
	selector, _ := json.Marshal(assert.Select) // It holds only strings.
	// In a regular expression the dots are escaped.
	text := strings.NewReplacer(`\`, "", "[.]", ".").Replace(assert.Expr + " " + assert.Where + " " + string(selector))
	return pinnedVersion().MatchString(text)
}
