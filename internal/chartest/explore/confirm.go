package explore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/chartest/suite"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report/shell"
)

// A report is a finding as the user gets it.
type report struct {
	finding  finding.Finding
	culprits []*space.Option
	// keys are the paths of the values to blame, and source the text of the finding's line.
	keys   []data.Path
	source string
	// own holds what a case needs, besides the suite's values, to show the finding. It is nil if the defaults show it.
	own *newCase
}

// confirmAll returns a report for each cause that is the chart's fault and shows on the untouched chart.
func (s *search) confirmAll(ctx context.Context, plan *suite.Plan) ([]report, error) {
	causes := slices.DeleteFunc(slices.Clone(s.causes), func(c *cause) bool { return c.ruling.severity == "" })
	// Of two causes on one line, the graver and then the simpler is told.
	slices.SortStableFunc(causes, func(a, b *cause) int {
		return cmp.Or(cmp.Compare(a.ruling.severity, b.ruling.severity), cmp.Compare(len(a.culprits), len(b.culprits)), cmp.Compare(a.order(), b.order()))
	})
	causes = s.mergeLongNames(causes)
	type confirmed struct {
		places []finding.Finding
		err    error
	}
	results := inParallel(s.opts.Workers, causes, func(c *cause) confirmed {
		places, err := s.confirm(ctx, c)
		return confirmed{places, err}
	})
	var reports []report
	if s.stop != nil {
		explained, err := s.inspector.Explain(ctx, s.base, nil, []finding.Finding{*s.stop})
		if err != nil {
			return nil, err
		}
		explained[0].Hint = strings.TrimSpace(explained[0].Hint + " " + s.stopHint)
		reports = append(reports, report{finding: explained[0]})
	}
	told := map[string][]*cause{}
	for i, c := range causes {
		if results[i].err != nil {
			return nil, results[i].err
		}
		var places []finding.Finding
		for _, f := range results[i].places {
			place := f.Position()
			if f.Line == 0 {
				place += " " + f.Message
			}
			if !slices.ContainsFunc(told[place], c.isLike) {
				told[place], places = append(told[place], c), append(places, f)
			}
		}
		if len(places) > 0 && !slices.ContainsFunc(reports, func(r report) bool { return r.isNextTo(c, places[0]) }) {
			reports = append(reports, s.reportOf(c, places, plan))
		}
	}
	for _, f := range s.base.Rules.Apply(s.solver.Analysis.Unused(s.inspector.Renderer.Chart())) {
		reports = append(reports, report{finding: f})
	}
	for i, r := range reports {
		lines := s.inspector.Renderer.SourceLines(r.finding.File)
		if line := r.finding.Line; line > 0 && line <= len(lines) {
			reports[i].source = strings.TrimSpace(lines[line-1])
		}
	}
	return reports, nil
}

// mergeLongNames keeps the first of the causes that take the long release name: what it overflows all has one cure.
func (s *search) mergeLongNames(causes []*cause) []*cause {
	told := map[bool]bool{}
	return slices.DeleteFunc(causes, func(c *cause) bool {
		if !slices.ContainsFunc(c.culprits, func(o *space.Option) bool { return o.Knob == s.solver.Settings.Release }) {
			return false
		}
		// Names that were cut until they collide need another cure than names that were not cut.
		collides := c.finding.Check == check.DuplicateObject
		isRepeat := told[collides]
		told[collides] = true
		return isRepeat
	})
}

// order puts a fault in the text before the faults that follow from it.
func (c *cause) order() int {
	if isAboutText(c.finding) {
		return 0
	}
	return 1
}

// isNextTo reports whether a finding is another face of the report's: the same values break the same few lines.
func (r report) isNextTo(c *cause, f finding.Finding) bool {
	const near = 5
	return len(c.culprits) > 0 && slices.Equal(r.culprits, c.culprits) && r.finding.File == f.File &&
		max(r.finding.Line-f.Line, f.Line-r.finding.Line) <= near
}

// isLike reports whether two causes whose findings lie on one line are the same fault.
func (c *cause) isLike(other *cause) bool {
	return c.finding.Check == other.finding.Check || len(other.culprits) == 0 || slices.ContainsFunc(c.culprits, func(o *space.Option) bool {
		return data.ShapeOf(o.Data) != data.Boolean && len(without(other.culprits, o)) < len(other.culprits)
	})
}

// confirm returns a cause's findings on the untouched chart, each at its template line.
func (s *search) confirm(ctx context.Context, c *cause) ([]finding.Finding, error) {
	// The untouched chart has no limits, and no seed to make two renders comparable.
	if c.finding.Check == finding.TemplateLimit || c.finding.Check == check.SwallowedValue {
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

func (s *search) reportOf(c *cause, places []finding.Finding, plan *suite.Plan) report {
	const listed = 5
	r := report{finding: places[0], culprits: c.culprits}
	f := &r.finding
	hints := []string{f.Hint}
	if c.ruling.hint != "" {
		f.Severity, hints = c.ruling.severity, []string{c.ruling.hint}
	}
	var others []string
	for _, other := range places[1:] {
		others = append(others, other.Position())
	}
	if len(others) > listed {
		others = append(others[:listed], fmt.Sprintf("%d more places", len(others)-listed))
	}
	if len(others) > 0 {
		hints = append(hints, "The same happens at "+strings.Join(others, ", ")+".")
	}
	f.Hint = strings.TrimSpace(strings.Join(hints, " "))

	t := s.trialOf(c.culprits)
	if len(t.Choices) > 0 {
		r.own = new(s.caseOf(t))
	}
	// The check command does not read the suite's values, so they go with the finding.
	f.Values = data.Merge(unshadowed(plan.Base.Values.Data, s.opts.Values.Data), t.Values())
	_, f.Settings = t.Target()
	f.Command = s.command(f.Values, f.Settings)
	for _, o := range c.culprits {
		if o.Knob.Value != nil {
			r.keys = append(r.keys, o.Knob.Value.Path())
		}
	}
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

// command returns the command line that renders and checks the values.
func (s *search) command(values map[string]any, settings *finding.Settings) string {
	words := append([]string{"chartest", "check", s.inspector.Renderer.Chart().Path}, s.opts.Flags...)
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
	if release := settings.Release; release != nil && release.Upgrade {
		words = append(words, "--is-upgrade")
	}
	return shell.Join(words...)
}
