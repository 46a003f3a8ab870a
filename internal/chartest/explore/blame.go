package explore

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// A ruling says whose fault a finding is. The zero ruling is that it is ours,
// for making up values that nobody would write, and so is not reported.
type ruling struct {
	severity finding.Severity
	hint     string // why an error of the check is only a warning here
}

func contradiction() ruling {
	return ruling{finding.Warning, "Each value is of the right type, but together they cannot work. Have the schema or a fail refuse the combination."}
}

func incomplete(k *space.Knob) ruling {
	return ruling{finding.Warning, fmt.Sprintf("These values also need %s. Have the schema or required ask for it.", k.Value)}
}

// A feed is a value that lands on, above or beneath the field of a finding.
type feed struct {
	knob   *space.Knob
	option *space.Option // nil if the value has its default
	use    usage.Use
	// depth is how much longer the finding's path is than the landing's.
	depth int
	// active says that the template may have written the value, and found that the
	// object does hold it there, and not the chart's own text or another value.
	active, found bool
}

func (s *search) feeds(seen sighting) []feed {
	steps, object := seen.finding.Path, seen.object(seen.finding)
	if object == nil {
		return nil
	}
	var feeds []feed
	for _, landed := range s.landings[s.sourceOf(seen.finding)] {
		k, l := landed.knob, landed.use.Landing
		if !overlaps(l, steps) || len(steps) == 0 && len(l.Path) > 0 {
			continue
		}
		f := feed{knob: k, use: landed.use, depth: len(steps) - len(l.Path), option: seen.trial.Source(k)}
		if f.active = seen.trial.Exists(k) && seen.trial.Decide(f.use.Guard) != solve.Fails; f.active {
			f.found = f.depth < 0 || isFrom(seen.trial.Build(k, true), l, object.Fields, steps)
		}
		feeds = append(feeds, f)
	}
	return feeds
}

// isMisplaced reports whether the value is right for what its name or its other landings say, and spliced in here among things of another type.
func (f feed) isMisplaced() bool {
	l, own := f.use.Landing, f.knob.Landing
	return f.knob.Misplaced || f.option.Trust == space.Sure && f.knob.Type != nil && l.Partial && l.Type != nil && l.Type != own.Type && space.LastStep(l) != space.LastStep(own)
}

// isFrom reports whether what an object holds along the steps came from a value, which lands at l.
func isFrom(value any, l *usage.Landing, object map[string]any, steps data.Path) bool {
	here := dataAt(object, steps[:len(l.Path)])
	if l.Form != usage.Structure && l.Form != usage.Source {
		text := fmt.Sprint(here)
		if l.Form == usage.Name {
			text = steps[len(l.Path)-1].Name
		}
		own := fmt.Sprint(value)
		return space.IsUnset(value) || len(l.Via) > 0 && !l.Verbatim() || strings.Contains(text, own) || strings.Contains(text, space.SecondName(own))
	}
	if len(steps) == len(l.Path) || !l.Partial && len(l.Path) > 0 && !slices.Contains(l.Path, data.Step{Kind: data.Each}) {
		return !space.IsEmpty(value)
	}
	next := steps[len(l.Path)]
	switch value := value.(type) {
	case map[string]any:
		_, has := value[next.Name]
		return has || dataAt(here, data.Path{next}) == nil && len(value) > 0
	case []any:
		item := asJSON(dataAt(here, data.Path{next}))
		return slices.ContainsFunc(value, func(own any) bool { return asJSON(own) == item })
	}
	return !space.IsEmpty(value)
}

func asJSON(data any) string {
	text, _ := json.Marshal(data) // values and objects are JSON already
	return string(text)
}

// rule decides whose fault a sighting is, from what the trial fed into the field.
func (s *search) rule(seen sighting) ruling {
	f, t := seen.finding, seen.trial
	guilty := ruling{severity: f.Severity}
	switch {
	case isRefusal(f) || f.Check == check.AssertUnmatched || f.Check == finding.ValuesFile:
		return ruling{}
	case (f.Check == check.HPARequests || f.Check == check.Millibytes) && len(seen.choices) > 0:
		// These judge amounts, which charts rightly leave to their users, and which the search only makes up.
		return ruling{}
	case t.Chosen(s.solver.Settings.Kube) != nil && !masks(f):
		// Objects for another Kubernetes are judged by its rules, which the chart need not meet.
		return ruling{}
	case t.Chosen(s.solver.Settings.Kube) != nil:
		return ruling{finding.Warning, "This takes another version of Kubernetes. If the chart does not support it, say so with kubeVersion in Chart.yaml."}
	case f.Check == check.AssertFailed || f.Check == check.GluedValue:
		return guilty
	case s.printsEmptied(seen) || dropsWhatIsNamedIn(t, f):
		return ruling{}
	case f.Check == finding.UnknownHook && slices.ContainsFunc(t.Choices, func(o *space.Option) bool { return o.Knob.Value != nil && isNamedIn(o, f) }):
		return ruling{}
	case f.Check == check.UnservedAPI && len(seen.choices) > 0 && seen.isOfRetiredKind():
		return ruling{finding.Warning, "These values work only on older clusters. Test .Capabilities.APIVersions.Has, or take the feature out."}
	case f.Check == fault.ConflictingFields && switchesOn(t, f), hasTooFewItemsFor(t, f):
		return contradiction()
	}
	feeds := s.feeds(seen)
	for _, feed := range feeds {
		switch {
		case !feed.found || feed.depth < 0:
		case feed.option != nil:
			if r, decided := ruleOnFeed(t, f, feed); decided {
				return r
			}
		case len(seen.choices) > 0 && f.Severity == finding.Error && feed.isPlaceholder():
			return incomplete(feed.knob)
		}
	}
	if !slices.ContainsFunc(feeds, func(f feed) bool { return f.found }) {
		if r, decided := s.ruleUnfed(seen); decided {
			return r
		}
	}
	if f.Check == check.DuplicateKey && (len(setBy(feeds)) > 1 || areAlternatives(seen.choices)) {
		return contradiction()
	}
	if f.Severity != finding.Error || isAboutText(f) && f.Check != fault.WrongType {
		return guilty
	}
	if f.Check == fault.MinOverMax || f.Check == fault.RequestOverLimit {
		return contradiction()
	}
	for _, feed := range feeds {
		missing := f.Check == fault.RequiredField || f.Check == check.MissingName
		structure := feed.use.Landing.Form == usage.Structure
		// Leaving something out changes a type only by leaving a bare number or word behind.
		mayFollow := f.Check != fault.WrongType || feed.use.Landing.Form == usage.Fragment && !feed.use.Landing.Quoted
		switch empty := !t.Filled(feed.knob) && space.IsUnset(t.Data(feed.knob)); {
		case !mayFollow || feed.knob.Value.Step.Kind == data.Keys:
		case empty && missing && (feed.depth <= 0 || feed.depth == 1 && structure), empty && feed.found && feed.depth == 0 && !structure:
			if feed.option != nil && feed.option.Style == space.Emptied && t.Chosen(feed.knob) != nil {
				return ruling{}
			}
			return incomplete(feed.knob)
		case !empty && feed.found && isAboutRelation(f) && (feed.depth >= 0 || f.Check == fault.ConflictingFields):
			return contradiction()
		}
	}
	for _, o := range seen.choices {
		// Whoever takes something away can expect to be asked for it.
		if o.Style == space.Emptied && (f.Check == fault.RequiredField || space.IsUnset(o.Data) && f.Check != fault.WrongType) {
			return contradiction()
		}
	}
	return guilty
}

// setBy returns the options that fill just the scalar of a finding.
func setBy(feeds []feed) (options []*space.Option) {
	for _, f := range feeds {
		if f.option != nil && f.active && f.depth == 0 && f.use.Landing.Form == usage.Scalar && !slices.Contains(options, f.option) {
			options = append(options, f.option)
		}
	}
	return options
}

// areAlternatives reports whether a few options set two keys whose names make them two ways to give one thing, as config and configSecret.
func areAlternatives(options []*space.Option) bool {
	const few = 5
	if len(options) > few {
		return false
	}
	var above []*space.Knob
	for _, o := range options {
		for k := o.Knob; k.Parent != nil; k = k.Parent {
			above = append(above, k)
		}
	}
	return slices.ContainsFunc(above, func(a *space.Knob) bool {
		return slices.ContainsFunc(above, func(b *space.Knob) bool {
			rest, isLonger := strings.CutPrefix(b.Name, a.Name)
			return a != b && a.Parent == b.Parent && (isLonger && space.Mentions(rest, "secret from file ref") || space.Mentions(b.Name, "existing"))
		})
	})
}

// ruleOnFeed rules on a finding in a field that one of our options filled, unless that leaves it to the chart.
func ruleOnFeed(t *solve.Trial, f finding.Finding, feed feed) (r ruling, decided bool) {
	o, l := feed.option, feed.use.Landing
	inBlock := feed.depth > 0 && (l.Form == usage.Structure || l.Form == usage.Source)
	switch {
	case f.Check == check.UnknownKind || f.Check == check.UnservedAPI || f.Check == check.DeprecatedAPI:
		return r, true
	case f.Check == fault.WrongType && space.LastStep(l) == "*" && feed.knob.Value.Step.Kind == data.Keys:
		// The type is that of the entry, not of its key.
		return r, false
	case feed.isMisplaced() && (isAboutText(f) || f.Check == fault.InvalidLabel):
		return r, false
	case o.Trust == space.Sure && o.Count() > 1 && l.Form == usage.Scalar && feed.knob == o.Knob && space.ShapeOfType(l.Type) == data.Array:
		// Go prints a list without commas, so that two items make one.
		return r, false
	case o.Style == space.Awkward || f.Check == fault.SelectorMismatch && l.Form != usage.Structure && !feed.knob.InItem:
		return r, false
	case f.Check == fault.MissingVolume && slices.ContainsFunc(feed.knob.Value.Landings(), func(l *usage.Landing) bool { return slices.Contains(l.Path.Names(), "volumes") }):
		return r, lacksVolumeSource(t, feed.knob)
	case f.Check == fault.RequiredField && l.Form == usage.Structure && feed.depth == 0 && o.Style == space.Plain && o.Knob == feed.knob && !space.IsEmpty(o.Data) && space.IsUnset(feed.knob.Base):
		// The block is ours, and so is what it lacks.
		return r, true
	case isAboutText(f):
		// A value of the type that its field or its default has should arrive as such.
		// A default of false often just means none.
		typed := feed.knob.Type != nil || !space.IsEmpty(feed.knob.Base) || l.Form == usage.Structure && feed.knob.Declared && feed.knob.Base != false
		return r, inBlock || f.Check == fault.WrongType && (o.Trust == space.Guessed || !typed)
	case f.Check == check.FormatLeftover || f.Check == check.RepeatedKey:
		return r, o.Trust != space.Sure
	case isAboutRelation(f) && o.Trust == space.Sure && o.Style != space.Emptied:
		return contradiction(), true
	}
	return r, true
}

// mayBeMisshapen reports whether a finding could come from our mistaking a value's shape, since another shape does not bring it.
func (s *search) mayBeMisshapen(seen sighting) bool {
	slipped := isScopeSlip(seen.finding)
	for _, o := range seen.trial.Choices {
		if o.Trust == space.Sure || slices.Contains(s.footing, o) {
			continue
		}
		if data.ShapeOf(o.Data) == data.String && !slipped && (o.Trust == space.Guessed || masks(seen.finding) && o.Knob.IsTakenApart()) {
			return true
		}
		if o.Data == true && !slipped && isAboutText(seen.finding) && strings.Contains(seen.finding.Path.String()+seen.finding.Message, "."+o.Knob.Name) {
			return true
		}
		if !masks(seen.finding) && isNamedIn(o, seen.finding) {
			return true
		}
		// An example from elsewhere may well refer to things that these values lack.
		if seen.finding.Severity == finding.Warning && seen.finding.Check != check.GluedValue && data.ShapeOf(o.Data).Has(data.Collections) {
			return true
		}
		for _, rival := range o.Rivals() {
			rest := slices.DeleteFunc(slices.Clone(seen.choices), func(other *space.Option) bool { return other.Knob.Value != nil && other.Knob.Value.Under(o.Knob.Value) })
			out := s.observe(append(rest, rival))
			if !slices.ContainsFunc(out.findings, func(f finding.Finding) bool {
				sig := signatureOf(f)
				// The rival's content is made up, so it may be wrong where it lands though its shape is right.
				isContent := masks(seen.finding) && !masks(f) && s.isWithin(sighting{out, f, sig}, rival)
				return !s.inBase[sig] && !isContent && (f.Severity == finding.Error || f.Check == seen.finding.Check)
			}) {
				return true
			}
		}
	}
	return false
}

// isScopeSlip reports whether a template stopped because it wrote .Values where the dot is something else, which no shape of value mends.
func isScopeSlip(f finding.Finding) bool {
	return f.Check == finding.TemplateError && strings.Contains(f.Message, "<.Values.") &&
		(strings.Contains(f.Message, "can't evaluate field Values") || strings.Contains(f.Message, "nil pointer"))
}

// isNamedIn reports whether a finding is about the name that we made up for a placeholder.
func isNamedIn(o *space.Option, f finding.Finding) bool {
	message, _, _ := strings.Cut(f.Message, " (from ")
	return strings.Contains(asJSON(o.Data), o.Knob.Label) && strings.Contains(f.Path.String()+message, o.Knob.Label)
}
