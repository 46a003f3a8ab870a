package explore

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report/shell"
)

// A report is a mistake as the user gets it: one finding, which is that of the first of its places.
type report struct {
	finding finding.Finding
	places  []place
	// own holds what a case needs, besides the suite's values, to show the finding. It is nil if the defaults show it.
	own *newCase
}

// confirmAll returns a report for each mistake that is the chart's and shows on the untouched chart, the likeliest first.
func (s *search) confirmAll(ctx context.Context, plan *suite.Plan) ([]report, error) {
	causes := slices.DeleteFunc(slices.Clone(s.causes), func(c *cause) bool { return c.ruling.Dropped() })
	slices.SortStableFunc(causes, byLikelihood)
	type confirmed struct {
		findings []finding.Finding
		err      error
	}
	results := inParallel(s.opts.Workers, causes, func(c *cause) confirmed {
		findings, err := s.confirm(ctx, c)
		return confirmed{findings, err}
	})
	var reports []report
	add := func(f finding.Finding) {
		reports = append(reports, report{finding: f, places: []place{s.placeOf(f, &cause{})}})
	}
	if s.stop != nil {
		explained, err := s.inspector.Explain(ctx, s.base, nil, []finding.Finding{*s.stop})
		if err != nil {
			return nil, err
		}
		explained[0].Hint = strings.TrimSpace(explained[0].Hint + " " + s.stopHint)
		add(explained[0])
	}
	var byCause [][]place
	for i, c := range causes {
		if results[i].err != nil {
			return nil, results[i].err
		}
		var places []place
		for _, f := range results[i].findings {
			places = append(places, s.placeOf(f, c))
		}
		if places != nil {
			byCause = append(byCause, places)
		}
	}
	for _, places := range group(byCause) {
		reports = append(reports, s.reportOf(places, plan))
	}
	if s.stop == nil && !s.sawObject {
		// That the chart gives nothing is reported, and says it all.
		return reports, nil
	}
	return s.withMiswired(reports, plan), nil
}

// confirm returns a cause's findings on the untouched chart, each at its template line.
func (s *search) confirm(ctx context.Context, c *cause) ([]finding.Finding, error) {
	// The untouched chart has no limits, and no seed to make two renders comparable.
	if c.finding.Check == finding.TemplateLimit || c.compared != nil {
		return s.base.Rules.Apply([]finding.Finding{c.finding}), nil
	}
	t := s.trialOf(c.culprits)
	request := s.request(t)
	inspect := s.inspector.InspectUntouched
	if c.finding.Check == finding.IgnoredFile {
		// Only rewritten source tells which files it reads.
		inspect = s.inspector.Inspect
	}
	untouched, err := inspect(ctx, request)
	if err != nil {
		return nil, err
	}
	findings := slices.Concat(untouched.Findings, findGlued(t, untouched.Manifests))
	var found []finding.Finding
	for _, sig := range c.signatures {
		at := slices.IndexFunc(findings, func(f finding.Finding) bool { return signatureOf(f) == sig })
		if at >= 0 {
			found = append(found, findings[at])
		} else if found == nil {
			return nil, nil
		}
	}
	if stopsRender(found[0]) {
		return found, nil
	}
	return s.inspector.Explain(ctx, request, untouched, found)
}

func (s *search) reportOf(places []place, plan *suite.Plan) report {
	r := report{finding: places[0].finding, places: places}
	f, c := &r.finding, places[0].cause
	f.Rule, f.Related = c.ruling.Rule, append(f.Related, related(places)...)
	if c.ruling.Hint != "" {
		f.Severity, f.Hint = c.ruling.Severity, c.ruling.Hint
	}

	t := s.trialOf(c.culprits)
	if len(t.Choices) > 0 {
		r.own = new(s.caseOf(t))
	}
	// The check command does not read the suite's values, so they go with the finding.
	f.Values = data.Merge(unshadowed(plan.Base.Values.Data, s.opts.Values.Data), t.Values())
	_, f.Settings = t.Target()
	f.Command = s.command(c, f.Values, f.Settings)
	return r
}

func (s *search) caseOf(t *solve.Trial) newCase {
	target, _ := t.Target()
	return newCase{values: t.Values(), target: target}
}

// unshadowed returns those of the values below that the values above leave as they are.
func unshadowed(below, above map[string]any) map[string]any {
	left := map[string]any{}
	for key, data := range below {
		under, underIsMap := data.(map[string]any)
		over, overIsMap := above[key].(map[string]any)
		if _, isSet := above[key]; !isSet {
			left[key] = data
		} else if underIsMap && overIsMap {
			left[key] = unshadowed(under, over)
		}
	}
	return left
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // values are JSON already
	return string(text)
}

// command returns the command line that renders and checks the values. For what no check of one render finds, it
// prints the render.
func (s *search) command(c *cause, values map[string]any, settings *finding.Settings) string {
	verb, flags := "check", s.opts.Flags
	if c.compared != nil {
		isForChecks := func(flag string) bool { return strings.HasPrefix(flag, "--crds=") }
		verb, flags = "render", slices.DeleteFunc(slices.Clone(flags), isForChecks)
	}
	words := append([]string{"chartest", verb, s.inspector.Renderer.Chart().Path}, flags...)
	escape := strings.NewReplacer(`\`, `\\`, ".", `\.`, ",", `\,`, "=", `\=`, "[", `\[`)
	var set func(prefix string, values map[string]any)
	set = func(prefix string, values map[string]any) {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			// Unlike -f, --set-json replaces a map that an earlier flag gave, so each leaf is set by itself.
			if entries, isMap := values[key].(map[string]any); isMap && len(entries) > 0 {
				set(prefix+escape.Replace(key)+".", entries)
			} else {
				words = append(words, "--set-json", prefix+escape.Replace(key)+"="+asJSON(values[key]))
			}
		}
	}
	set("", values)
	if settings == nil {
		return shell.Join(words...)
	}
	if settings.KubeVersion != "" {
		words = append(words, "--kube-version", settings.KubeVersion)
	}
	for _, api := range settings.APIVersions {
		if !slices.Contains(s.base.APIVersions, api) {
			words = append(words, "--api-versions", api)
		}
	}
	if release := settings.Release; release != nil && release.Name != "" {
		words = append(words, "--release-name", release.Name)
	}
	if release := settings.Release; release != nil && release.Namespace != space.ReleaseOf(s.base.Target).Namespace {
		words = append(words, "--namespace", release.Namespace)
	}
	if release := settings.Release; release != nil && release.Upgrade {
		words = append(words, "--is-upgrade")
	}
	return shell.Join(words...)
}
