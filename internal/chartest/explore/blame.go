package explore

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/fault"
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

func incomplete(k *knob) ruling {
	return ruling{finding.Warning, fmt.Sprintf("These values also need %s. Have the schema or required ask for it.", k.value)}
}

// A feed is a value that lands on, above or beneath the field of a finding.
type feed struct {
	knob   *knob
	option *option // nil if the value has its default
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
		f := feed{knob: k, use: landed.use, depth: len(steps) - len(l.Path), option: seen.trial.source(k)}
		if f.active = seen.trial.exists(k) && seen.trial.decide(f.use.Guard) != fails; f.active {
			f.found = f.depth < 0 || isFrom(seen.trial.build(k, true), l, object.Fields, steps)
		}
		feeds = append(feeds, f)
	}
	return feeds
}

// isMisplaced reports whether the value is right for what its name or its other landings say, and spliced in here among things of another type.
func (f feed) isMisplaced() bool {
	l, own := f.use.Landing, f.knob.landing
	return f.knob.misplaced || f.option.trust == sure && f.knob.typ != nil && l.Partial && l.Type != nil && l.Type != own.Type && lastStep(l) != lastStep(own)
}

// source returns the option that gave a knob its data, or nil if it has its default.
func (t *trial) source(k *knob) *option {
	for above := k; above != nil; above = above.parent {
		if o := t.chosen[above.id]; o != nil {
			if _, changed := t.lookup(k); changed || above == k || k.inItem {
				return o
			}
		}
	}
	for _, o := range t.choices {
		if t.touched[k.id] > 0 && o.knob.value != nil && o.knob.value.Under(k.value) {
			return o
		}
	}
	return nil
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
		return isUnset(value) || len(l.Via) > 0 && !l.Verbatim() || strings.Contains(text, own) || strings.Contains(text, secondName(own))
	}
	if len(steps) == len(l.Path) || !l.Partial && len(l.Path) > 0 && !slices.Contains(l.Path, data.Step{Kind: data.Each}) {
		return !isEmpty(value)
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
	return !isEmpty(value)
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
	case t.chosen[s.model.settings.kube.id] != nil && !masks(f):
		// Objects for another Kubernetes are judged by its rules, which the chart need not meet.
		return ruling{}
	case t.chosen[s.model.settings.kube.id] != nil:
		return ruling{finding.Warning, "This takes another version of Kubernetes. If the chart does not support it, say so with kubeVersion in Chart.yaml."}
	case f.Check == check.AssertFailed || f.Check == check.GluedValue:
		return guilty
	case s.printsEmptied(seen) || t.dropsWhatIsNamedIn(f):
		return ruling{}
	case f.Check == finding.UnknownHook && slices.ContainsFunc(t.choices, func(o *option) bool { return o.knob.value != nil && o.isNamedIn(f) }):
		return ruling{}
	case f.Check == check.UnservedAPI && len(seen.choices) > 0 && seen.isOfRetiredKind():
		return ruling{finding.Warning, "These values work only on older clusters. Test .Capabilities.APIVersions.Has, or take the feature out."}
	case f.Check == fault.ConflictingFields && t.switchesOn(f), t.hasTooFewItemsFor(f):
		return contradiction()
	}
	feeds := s.feeds(seen)
	for _, feed := range feeds {
		switch {
		case !feed.found || feed.depth < 0:
		case feed.option != nil:
			if r, decided := t.ruleOnFeed(f, feed); decided {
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
		switch empty := !t.filled(feed.knob) && isUnset(t.data(feed.knob)); {
		case !mayFollow || feed.knob.value.Step.Kind == data.Keys:
		case empty && missing && (feed.depth <= 0 || feed.depth == 1 && structure), empty && feed.found && feed.depth == 0 && !structure:
			if feed.option != nil && feed.option.style == emptied && t.chosen[feed.knob.id] != nil {
				return ruling{}
			}
			return incomplete(feed.knob)
		case !empty && feed.found && isAboutRelation(f) && (feed.depth >= 0 || f.Check == fault.ConflictingFields):
			return contradiction()
		}
	}
	for _, o := range seen.choices {
		// Whoever takes something away can expect to be asked for it.
		if o.style == emptied && (f.Check == fault.RequiredField || isUnset(o.data) && f.Check != fault.WrongType) {
			return contradiction()
		}
	}
	return guilty
}

// setBy returns the options that fill just the scalar of a finding.
func setBy(feeds []feed) (options []*option) {
	for _, f := range feeds {
		if f.option != nil && f.active && f.depth == 0 && f.use.Landing.Form == usage.Scalar && !slices.Contains(options, f.option) {
			options = append(options, f.option)
		}
	}
	return options
}

// areAlternatives reports whether a few options set two keys whose names make them two ways to give one thing, as config and configSecret.
func areAlternatives(options []*option) bool {
	const few = 5
	if len(options) > few {
		return false
	}
	var above []*knob
	for _, o := range options {
		for k := o.knob; k.parent != nil; k = k.parent {
			above = append(above, k)
		}
	}
	return slices.ContainsFunc(above, func(a *knob) bool {
		return slices.ContainsFunc(above, func(b *knob) bool {
			rest, isLonger := strings.CutPrefix(b.name, a.name)
			return a != b && a.parent == b.parent && (isLonger && mentions(rest, "secret from file ref") || mentions(b.name, "existing"))
		})
	})
}

// ruleOnFeed rules on a finding in a field that one of our options filled, unless that leaves it to the chart.
func (t *trial) ruleOnFeed(f finding.Finding, feed feed) (r ruling, decided bool) {
	o, l := feed.option, feed.use.Landing
	inBlock := feed.depth > 0 && (l.Form == usage.Structure || l.Form == usage.Source)
	switch {
	case f.Check == check.UnknownKind || f.Check == check.UnservedAPI || f.Check == check.DeprecatedAPI:
		return r, true
	case f.Check == fault.WrongType && lastStep(l) == "*" && feed.knob.value.Step.Kind == data.Keys:
		// The type is that of the entry, not of its key.
		return r, false
	case feed.isMisplaced() && (isAboutText(f) || f.Check == fault.InvalidLabel):
		return r, false
	case o.trust == sure && o.count() > 1 && l.Form == usage.Scalar && feed.knob == o.knob && shapeOfType(l.Type) == data.Array:
		// Go prints a list without commas, so that two items make one.
		return r, false
	case o.style == awkward || f.Check == fault.SelectorMismatch && l.Form != usage.Structure && !feed.knob.inItem:
		return r, false
	case f.Check == fault.MissingVolume && slices.ContainsFunc(feed.knob.value.Landings(), func(l *usage.Landing) bool { return slices.Contains(l.Path.Names(), "volumes") }):
		return r, t.lacksVolumeSource(feed.knob)
	case f.Check == fault.RequiredField && l.Form == usage.Structure && feed.depth == 0 && o.style == plain && o.knob == feed.knob && !isEmpty(o.data) && isUnset(feed.knob.base):
		// The block is ours, and so is what it lacks.
		return r, true
	case isAboutText(f):
		// A value of the type that its field or its default has should arrive as such.
		// A default of false often just means none.
		typed := feed.knob.typ != nil || !isEmpty(feed.knob.base) || l.Form == usage.Structure && feed.knob.declared && feed.knob.base != false
		return r, inBlock || f.Check == fault.WrongType && (o.trust == guessed || !typed)
	case f.Check == check.FormatLeftover || f.Check == check.RepeatedKey:
		return r, o.trust != sure
	case isAboutRelation(f) && o.trust == sure && o.style != emptied:
		return contradiction(), true
	}
	return r, true
}

// mayBeMisshapen reports whether a finding could come from our mistaking a value's shape, since another shape does not bring it.
func (s *search) mayBeMisshapen(seen sighting) bool {
	slipped := isScopeSlip(seen.finding)
	for _, o := range seen.trial.choices {
		if o.trust == sure || slices.Contains(s.footing, o) {
			continue
		}
		if data.ShapeOf(o.data) == data.String && !slipped && (o.trust == guessed || masks(seen.finding) && o.knob.isTakenApart()) {
			return true
		}
		if o.data == true && !slipped && isAboutText(seen.finding) && strings.Contains(seen.finding.Path.String()+seen.finding.Message, "."+o.knob.name) {
			return true
		}
		if !masks(seen.finding) && o.isNamedIn(seen.finding) {
			return true
		}
		// An example from elsewhere may well refer to things that these values lack.
		if seen.finding.Severity == finding.Warning && seen.finding.Check != check.GluedValue && data.ShapeOf(o.data).Has(data.Collections) {
			return true
		}
		for _, rival := range o.rivals() {
			rest := slices.DeleteFunc(slices.Clone(seen.choices), func(other *option) bool { return other.knob.value != nil && other.knob.value.Under(o.knob.value) })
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
func (o *option) isNamedIn(f finding.Finding) bool {
	message, _, _ := strings.Cut(f.Message, " (from ")
	return strings.Contains(asJSON(o.data), o.knob.label) && strings.Contains(f.Path.String()+message, o.knob.label)
}
