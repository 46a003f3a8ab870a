package suite

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// A survey remembers what the whole suite was found to render, since many cases may ask the same.
type survey struct {
	sync.Mutex
	answers map[string]bool
}

// idle returns a finding for a case that tests nothing, in a suite where no other case makes up for that. One case
// may well show that a switch leaves nothing. The other cases count whether or not they are selected, so the verdict
// is the same in every shard and under every filter.
func (s *Suite) idle(ctx context.Context, c *Case, rendered *render.Result) ([]finding.Finding, error) {
	f := finding.Finding{Severity: finding.Error, Check: check.NothingTested}
	if s.opts.KeepGoldens {
		// A new suite has had no chance to get its cases.
		f.Severity = finding.Warning
	}
	if IsEmpty(rendered) {
		found, err := s.anyCase(ctx, "", func(_ *Case, result *render.Result) (bool, error) {
			return !IsEmpty(result), nil
		})
		if err != nil {
			return nil, err
		}
		if !found {
			f.Message, f.Hint = "no case renders any object", "Add a case with the values that switch the chart on."
			return []finding.Finding{f}, nil
		}
	}
	if len(c.templates) == 0 || !c.hasGolden {
		return nil, nil
	}
	records := func(other *Case, result *render.Result) bool {
		return other.hasGolden && slices.ContainsFunc(other.Recorded(result), func(m manifest.Manifest) bool {
			return len(m.Objects) > 0 && slices.ContainsFunc(c.templates, func(pattern string) bool { return Selects(pattern, m.Template) })
		})
	}
	if records(c, rendered) {
		return nil, nil
	}
	filter := "[" + strings.Join(c.templates, ", ") + "]"
	asked := func(other *Case, result *render.Result) (bool, error) { return records(other, result), nil }
	if found, err := s.anyCase(ctx, filter, asked); found || err != nil {
		return nil, err
	}
	f.File, f.Line = c.Written.At("templates").Position()
	f.Outside = true
	f.Message = "`templates: " + filter + "` leaves no object in any golden"
	f.Hint = "Give a case the values that switch these templates on. To show that an object is absent, use `assert` with `count: 0`."
	return []finding.Finding{f}, nil
}

// idleAsserts returns a finding for each optional assert of a case that matches no object in any case that has it.
// One from shared settings may well be meant for other charts.
func (s *Suite) idleAsserts(ctx context.Context, c *Case) ([]finding.Finding, error) {
	var findings []finding.Finding
	for _, assert := range c.Request.Asserts {
		at := layout.WrittenAt(assert)
		if !assert.Optional || at.IsShared() {
			continue
		}
		matches := func(other *Case, result *render.Result) (bool, error) {
			for _, same := range other.Request.Asserts {
				if layout.WrittenAt(same).Equal(at) {
					return s.selects(ctx, same, other, result)
				}
			}
			return false, nil
		}
		if found, err := s.anyCase(ctx, at.String(), matches); err != nil {
			return nil, err
		} else if found {
			continue
		}
		f := finding.Finding{Severity: finding.Error, Check: check.AssertUnmatched, Outside: true,
			Message: at.String() + ": the optional assert matches no object in any case",
			Hint:    "Correct the select, or add a case that renders such an object."}
		f.File, f.Line = at.Position()
		findings = append(findings, f)
	}
	return c.Request.Enforce(c.Request.Rules.Apply(findings)), nil
}

// selects reports whether an assert picks an object of a case: in its render or, if the assert names the pinned
// version, in that of its golden.
func (s *Suite) selects(ctx context.Context, assert layout.Assert, c *Case, result *render.Result) (bool, error) {
	if found := check.Selects(assert, result.Manifests, result.Values); found || !namesPinnedVersion(assert) {
		return found, nil
	}
	pinned, err := s.Inspector.Renderer.Pin(ctx, c.Request.Request, result)
	if err != nil {
		return false, err
	}
	return check.Selects(assert, pinned.Manifests, pinned.Values), nil
}

// anyCase renders cases until one satisfies holds, and remembers the answer under the name of the question.
// A case that fails to render against expectation settles it too: its own finding is the one to read.
func (s *Suite) anyCase(
	ctx context.Context, question string, holds func(*Case, *render.Result) (bool, error),
) (bool, error) {
	s.survey.Lock()
	defer s.survey.Unlock()
	found, known := s.survey.answers[question]
	for i := 0; !known && !found && i < len(s.Plan.Cases); i++ {
		c := s.Plan.Cases[i]
		result, err := s.Inspector.Renderer.Render(ctx, c.Request.Request)
		if err != nil {
			return false, err
		}
		if c.Error == "" && !result.IsWhole() {
			found = true
		} else if found, err = holds(c, result); err != nil {
			return false, err
		}
	}
	if s.survey.answers == nil {
		s.survey.answers = map[string]bool{}
	}
	s.survey.answers[question] = found
	return found, nil
}

// IsEmpty reports whether a render has no object, in its templates' output or in crds/.
func IsEmpty(result *render.Result) bool {
	hasObject := func(m manifest.Manifest) bool { return len(m.Objects) > 0 }
	return !slices.ContainsFunc(result.Manifests, hasObject) && !slices.ContainsFunc(result.CRDs, hasObject)
}
