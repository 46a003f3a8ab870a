package explore

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/chartest/chartest/internal/chart/chartsecret"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding/secret"
)

// standIn takes the place of a secret that a saved case cannot do without.
const standIn = "stand-in-for-a-secret"

// guardSecrets keeps the given secrets out of the result's report and cases. What the search made up is no secret.
func (s *search) guardSecrets(ctx context.Context, result *Result) error {
	// With no manifests, a value counts that lands in a Secret on any branch.
	sources := []secret.Source{chartsecret.OfSet(result.chart, s.base.Values, nil).InCluster(s.base.Lookup)}
	if outcome, err := s.inspector.Inspect(ctx, s.base); err == nil {
		sources = append(sources, chartsecret.OfSet(result.chart, s.base.Values, outcome.Manifests))
	}
	for i := range result.reports {
		result.reports[i].finding.Secrets = sources
	}
	for i := range result.Dropped {
		result.Dropped[i].Secrets = sources
	}
	if !s.opts.Save && !s.opts.Suite {
		return ctx.Err()
	}
	var secrets secret.Set
	for _, source := range sources {
		source.AddTo(&secrets)
	}
	for _, found := range result.reports {
		if found.own != nil {
			s.addGiven(ctx, found.own, result.plan.Base.Values, &secrets, false)
		}
	}
	for i := range result.passing {
		s.addGiven(ctx, &result.passing[i], result.plan.Base.Values, &secrets, true)
	}
	return ctx.Err()
}

// addGiven adds to a case those of the given values without which it would have other findings or, with sameBranches,
// take other branches. Each secret in the case becomes a stand-in.
func (s *search) addGiven(ctx context.Context, c *newCase, ofSuite valueset.Set, secrets *secret.Set, sameBranches bool) {
	type verdict struct {
		signatures map[signature]bool
		hits       []bool
	}
	judge := func(values map[string]any) verdict {
		request, v := s.base, verdict{signatures: map[signature]bool{}}
		request.Target, request.Values = c.target, ofSuite.With(valueset.Of(values))
		if outcome, err := s.inspector.Inspect(ctx, request); err == nil {
			for _, f := range outcome.Findings {
				v.signatures[signatureOf(f)] = true
			}
			v.hits = outcome.Hits
		}
		return v
	}
	given := data.Clone(s.opts.Values.Data)
	want := judge(data.Merge(given, c.values))
	isAlike := func(values map[string]any) bool {
		got := judge(values)
		return maps.Equal(got.signatures, want.signatures) && (!sameBranches || slices.Equal(got.hits, want.hits))
	}
	dropUnneeded(given, func() bool { return isAlike(data.Merge(given, c.values)) })

	values := data.Merge(given, c.values)
	if c.values = secrets.Replace(values, func(any) any { return standIn }); !isAlike(c.values) {
		c.values = secrets.Replace(values, ofSameShape)
	}
}

// dropUnneeded deletes each entry of values, at any depth, without which holds is still true.
func dropUnneeded(values map[string]any, holds func() bool) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		entry := values[key]
		if delete(values, key); holds() {
			continue
		}
		values[key] = entry
		if entries, isMap := entry.(map[string]any); isMap {
			dropUnneeded(entries, holds)
		}
	}
}

// ofSameShape returns a stand-in with a secret's type, length and punctuation, on which a schema or a fault may depend.
func ofSameShape(value any) any {
	text, isText := value.(string)
	if !isText {
		return 1
	}
	shaped := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			return '1'
		case unicode.IsUpper(r):
			return 'A'
		case unicode.IsLetter(r):
			return 'a'
		}
		return r
	}, text)
	if shaped == text {
		return standIn
	}
	return shaped
}
