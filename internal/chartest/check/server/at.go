package server

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/kubefield"
	"github.com/chartest/chartest/internal/kube/kubehistory"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// at is a place in the object being judged. Its methods record faults there.
type at struct {
	path data.Path
	*verdict
}

type verdict struct {
	version kube.Version
	faults  []fault.Fault
}

func (p at) key(names ...string) at {
	p.path = p.path.Key(names...)
	return p
}

func (p at) item(i int) at {
	p.path = p.path.Item(i)
	return p
}

func (p at) fail(check, format string, args ...any) {
	p.faults = append(p.faults, fault.Fault{Check: check, Path: p.path, Message: fmt.Sprintf(format, args...)})
}

// need demands a field, and passes on whether it is there.
func (p at) need(present bool) bool {
	if !present {
		p.fail(fault.RequiredField, "required, but missing or empty")
	}
	return present
}

// needFor demands a field that another's value calls for.
func (p at) needFor(present bool, reason string) bool {
	if !present {
		p.fail(fault.RequiredField, "required %s", reason)
	}
	return present
}

// forbid refuses a field that another's value rules out.
func (p at) forbid(present bool, reason string) {
	if present {
		p.fail(fault.ConflictingFields, "may not be set %s", reason)
	}
}

// onlyFor demands a field when a condition holds and refuses it otherwise. It reports whether it is rightly there.
func (p at) onlyFor(present, holds bool, condition string) bool {
	if holds {
		return p.needFor(present, "when "+condition)
	}
	p.forbid(present, "unless "+condition)
	return false
}

// format is a rule for a string, in the form of apimachinery's validators: it returns what is wrong.
type format func(string) []string

func (p at) matches(check, value string, valid format) {
	if reasons := valid(value); len(reasons) > 0 {
		p.fail(check, "got %s: %s", fault.Quote(value), fault.Reasons(reasons))
	}
}

// text judges a string that may be left empty.
func (p at) text(value string, valid format) {
	if value != "" {
		p.matches(fault.InvalidValue, value, valid)
	}
}

func (p at) needText(value string, valid format) {
	if p.need(value != "") {
		p.matches(fault.InvalidValue, value, valid)
	}
}

// name judges a name, or a reference to one, that may be left empty.
func (p at) name(value string, valid format) {
	if value != "" {
		p.matches(fault.InvalidName, value, valid)
	}
}

func (p at) needName(value string, valid format) {
	if p.need(value != "") {
		p.matches(fault.InvalidName, value, valid)
	}
}

// oneOf judges an enum for which the empty string is no default. The allowed values are those of its type, and are
// given only where kubetypes.Enum has none, or where a server takes fewer.
func oneOf[S ~string](p at, value S, allowed ...string) {
	if allowed == nil {
		allowed = kubetypes.Enum(reflect.TypeFor[S]())
	}
	lacks := func(value string) bool { return !kubehistory.Of(reflect.TypeFor[S](), value).WorksIn(p.version) }
	if slices.Contains(allowed, string(value)) {
		if lacks(string(value)) {
			p.tooEarly(string(value), kubehistory.Of(reflect.TypeFor[S](), string(value)))
		}
		return
	}
	allowed = slices.DeleteFunc(slices.Clone(allowed), lacks)
	if value == "" {
		p.fail(fault.RequiredField, "required: want %s", finding.Either(allowed))
		return
	}
	p.fail(fault.UnsupportedValue, "got %s, want %s", fault.Quote(string(value)), finding.Either(allowed))
}

// tooEarly refuses a value that a later version takes, or this one with a gate switched on.
func (p at) tooEarly(value string, life kubehistory.Life) {
	if life.ExistsIn(p.version) {
		p.fail(fault.UnsupportedValue, "got %s, which Kubernetes %s refuses unless %s", fault.Quote(value), p.version, life.Gate)
	} else {
		p.fail(fault.UnsupportedValue, "got %s, which Kubernetes does not know before %s", fault.Quote(value), life.Introduced)
	}
}

// emptyOr judges an enum that the server defaults when it is empty.
func emptyOr[S ~string](p at, value S, allowed ...string) {
	if value != "" {
		oneOf(p, value, allowed...)
	}
}

// nilOr judges an enum that the server defaults when it is absent, but not when it is empty.
func nilOr[S ~string](p at, value *S, allowed ...string) {
	if value != nil {
		oneOf(p, *value, allowed...)
	}
}

type integer interface{ ~int32 | ~int64 }

// between judges a number, if it is set.
func between[N integer](p at, value *N, least, most int64) {
	if value != nil && (int64(*value) < least || int64(*value) > most) {
		p.fail(fault.OutOfRange, "got %d, want %d to %d", *value, least, most)
	}
}

// atLeast judges a number, if it is set.
func atLeast[N integer](p at, value *N, least int64) {
	if value != nil && int64(*value) < least {
		p.fail(fault.OutOfRange, "got %d, want at least %d", *value, least)
	}
}

// inRange holds the integers of the struct that block points to, where they are set, to the table of fields.
func (p at) inRange(block any) {
	fields := reflect.ValueOf(block).Elem()
	for i := range fields.NumField() {
		number := reflect.Indirect(fields.Field(i))
		if !number.CanInt() {
			continue
		}
		name := jsonfield.ReadTag(fields.Type().Field(i).Tag).Name
		switch want := kubefield.Lookup(fields.Type().Name(), name).Range; {
		case want == nil:
		case want.Max == kubefield.Unbounded:
			atLeast(p.key(name), new(number.Int()), want.Min)
		default:
			between(p.key(name), new(number.Int()), want.Min, want.Max)
		}
	}
}

func (p at) atMostItems(count, most int) {
	if count > most {
		p.fail(fault.OutOfRange, "got %d items, want at most %d", count, most)
	}
}

// choice is one of several fields that exclude each other.
type choice struct {
	name string
	set  bool
}

// atMostOne refuses a second choice, and reports whether any was made.
func (p at) atMostOne(choices ...choice) bool {
	first := ""
	for _, c := range choices {
		if c.set && first != "" {
			p.key(c.name).forbid(true, "together with "+first)
		} else if c.set {
			first = c.name
		}
	}
	return first != ""
}

func (p at) exactlyOne(choices ...choice) {
	if p.atMostOne(choices...) {
		return
	}
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = c.name
	}
	p.fail(fault.RequiredField, "needs one of %s", strings.Join(names, ", "))
}

// seen holds the identities met so far in a list.
type seen map[string]bool

// once refuses an identity that was met before. An empty one is left to the rule that demands it.
func (s seen) once(p at, identity string) {
	if s[identity] && identity != "" {
		p.fail(fault.DuplicateItem, "%s appears more than once", fault.Quote(identity))
	}
	s[identity] = true
}

// each judges every item of a list.
func each[T any](p at, items []T, rule func(at, *T)) {
	for i := range items {
		rule(p.item(i), &items[i])
	}
}

// ifSet judges an optional block.
func ifSet[T any](p at, block *T, rule func(at, *T)) {
	if block != nil {
		rule(p, block)
	}
}

func sortedKeys[K ~string, V any](m map[K]V) []K {
	return slices.Sorted(maps.Keys(m))
}

// distinct refuses a list in which a string appears twice.
func distinct[S ~string](p at, items []S) {
	met := seen{}
	each(p, items, func(p at, item *S) { met.once(p, string(*item)) })
}

// allOf judges a list of enum values.
func allOf[S ~string](p at, items []S, allowed ...string) {
	each(p, items, func(p at, item *S) { oneOf(p, *item, allowed...) })
}
