package importer

import (
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubefield"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// scalar returns the type of a value that is no list or map. all is the shapes that it is known to have.
func scalar(p *place, e *evidence, all data.Shape) *goType {
	if targets := slices.DeleteFunc(slices.Clone(e.targets), func(t reflect.Type) bool { return !shapesOfType(t).Has(data.Scalars) }); len(targets) > 0 {
		return landedScalar(p, e, targets)
	}
	if e.stated != 0 {
		return typeFor(p, all)
	}
	// A template that asks for the kind, or writes the value as YAML, has a use for more than the default shows.
	takesStructure := p.anyUse(func(u usage.Use) bool {
		return u.How == usage.KindTested && p.has(usage.Encoded, usage.Ranged) || u.Landing != nil && u.Landing.Form == usage.Structure && e.given == 0
	})
	if takesStructure || e.given|e.hinted == 0 && e.demanded == 0 && p.has(usage.Encoded) && !hasTextName(p.name()) {
		return anything(doubtPassedOn)
	}
	if all == 0 {
		return untold(p, e)
	}
	// A template compares a switch as text to give it a third setting, such as "-" or null for "inherit".
	if (isStringified(p) || len(p.own) == 0) && slices.ContainsFunc(e.constants, func(c any) bool { return c == "true" || c == "false" }) {
		return typeFor(p, all|data.Boolean)
	}
	// Entries of one map differ, and nothing but their default is known of those that are passed on.
	if p.isMember() && e.demanded == 0 && (p.passedOn && e.given != data.String || p.isEntry) {
		return anything(doubtFor(p))
	}
	if e.demanded == 0 {
		all |= alsoPrinted(p, e, all)
	}
	// A chart calls toString to take either spelling, unless an "if" would read "false" as true.
	if isStringified(p) {
		if all == data.String {
			all |= data.Number
		} else if all == data.Boolean && !p.has(usage.Tested) {
			all |= data.String
		}
	}
	return typeFor(p, all)
}

func isStringified(p *place) bool {
	return p.anyUse(func(u usage.Use) bool { return u.Func == "toString" })
}

// takesQuotedNumber reports whether "3" does as well as 3, because templates convert it or print it as text.
func takesQuotedNumber(p *place) bool {
	return !p.has(usage.Encoded) && p.anyUse(func(u usage.Use) bool {
		return slices.Contains([]string{"int", "int64", "float64"}, u.Func) || u.Landing != nil && u.Landing.Quoted
	})
}

func doubtFor(p *place) string {
	switch {
	case p.passedOn:
		return doubtPassedOn
	case len(p.uses) == 0 && !p.isMember():
		return doubtUnread
	case p.has(usage.Printed):
		return doubtText
	}
	return doubtUnknown
}

// typeFor returns the Go type for scalar shapes, by the shape of the default. The others go in its tag.
func typeFor(p *place, s data.Shape) *goType {
	main := s
	if own := shapeOf(p.fallback); !isBlank(p.fallback) && s.Has(own) && !hasVersionName(p.name()) {
		main = own | s&data.Number
	}
	var t *goType
	switch {
	case main.Has(data.String):
		t = basic[string]()
	case main.Has(data.Boolean):
		t = basic[bool]()
	case main.Has(data.Number):
		t = basic[float64]()
	default:
		t = basic[int]()
	}
	t.also = s.Beyond(t.shapes())
	return t
}

// untold returns the type of a value that has no default but "", going by its name and how it is used.
func untold(p *place, e *evidence) *goType {
	name, printed := p.name(), p.has(usage.Printed, usage.Converted)
	switch {
	case p.isEntry || p.passedOn && e.blank == 0:
	case !p.isMember() && hasSwitchName(name) && e.blank == 0 && (p.has(usage.Tested) || printed):
		return basic[bool]()
	case e.blank == 0 && (isStringified(p) || startsWithVerb(name)):
		// "addLabels" is no label, and toString is how a template tells false from a key that is not set.
	case hasTextName(name) && (printed || e.blank != 0):
		return typeFor(p, data.String|alsoPrinted(p, e, data.String))
	case hasAmountName(name) && (printed || e.blank != 0):
		return typeFor(p, data.String|data.Number)
	}
	t := anything(doubtFor(p))
	if printed && !p.has(usage.Lost) && !p.passedOn {
		if t.also = data.Scalars; e.blank == data.String && !p.isMember() {
			t = typeFor(p, data.Scalars)
			t.doubt = doubtText
		}
	}
	return t
}

var (
	// amount matches what a user may also write as a bare number: "8080", "0.5", "100m", "1Gi", "30s".
	amount = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?\d+(\.\d+)?([A-Za-z]{1,3}|%)?$`) })
	// offersFalse matches a comment that gives false as the way to switch off a value of another type.
	offersFalse = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?i)\\b(set\\w*( it| this)? to|or) [`*]*false\\b")
	})
	// speaksOfText matches a comment that allows a string where the default is a number.
	speaksOfText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(string|quoted?|duration)\b|\d(ms|s|m|h|[KMG]i|%)(\W|$)`)
	})
)

// alsoPrinted returns the shapes that print as well as those known, where the chart only writes a value as text.
func alsoPrinted(p *place, e *evidence, known data.Shape) (more data.Shape) {
	name := p.name()
	for _, value := range slices.Concat(p.own, p.examples) {
		switch value := value.(type) {
		case string:
			if slices.Contains([]string{"true", "false", "on", "off", "yes", "no"}, strings.ToLower(value)) {
				more |= data.Boolean
			} else if amount().MatchString(value) && !hasVersionName(name) {
				more |= data.Number
			}
		case float64:
			// Helm prints a million as 1e+06, so users quote it.
			if math.Abs(value) >= 1e6 {
				more |= data.String
			}
		}
	}
	quoted := p.anyUse(func(u usage.Use) bool { return u.Landing != nil && u.Landing.Quoted && u.Landing.Form == usage.Scalar })
	switch {
	case known&^(data.Integer|data.Number) == 0 && hasVersionName(name):
		// A default of 16 or 1.25 is a number by accident: the next one is 16.1, 1.25.3 or latest.
		more |= data.String | data.Number
	case quoted && name == "value":
		// It is half of a pair, such as an environment variable, and means something else in each.
		more |= data.Scalars
	case known == data.String && quoted && p.isMember() && hasArgumentName(name):
		more |= data.Integer
	case known == data.String && hasLastWord(name, "tag", "version", "id", "level", "revision") && !strings.HasPrefix(name, "api"):
		more |= data.Integer
	case known == data.String && hasLastWord(name, "port", "password", "limit", "count"):
		more |= data.Integer
	case known == data.Integer:
		if hasFractionName(name) {
			more |= data.Number
		}
		if quoted || hasUnitName(name) || hasIntOrStringName(name) || e.blank.Has(data.String) || speaksOfText().MatchString(strings.Join(p.comment(), " ")) {
			more |= data.String
		}
	}
	return more
}

// landedScalar returns the type of a value that becomes scalar fields of Kubernetes, and so must suit them all.
func landedScalar(p *place, e *evidence, targets []reflect.Type) *goType {
	pick := func(test func(reflect.Type) bool) reflect.Type {
		if i := slices.IndexFunc(targets, test); i >= 0 {
			return targets[i]
		}
		return nil
	}
	only := func(s data.Shape) func(reflect.Type) bool {
		return func(t reflect.Type) bool { return shapesOfType(t) == s }
	}
	integer, text := pick(only(data.Integer)), pick(only(data.String))
	// Where a template checks for an empty value, "" is how users say "not set".
	mayBeEmpty := !p.isMember() && p.isGuarded()

	switch {
	case pick(only(data.Boolean)) != nil:
		return basic[bool]()
	case slices.Contains(targets, reflect.TypeFor[resource.Quantity]()):
		// A string that the chart gives is a quantity, and so is covered.
		return basic[resource.Quantity]().flag(flagEmpty, mayBeEmpty || e.blank.Has(data.String) && !p.isMember())
	case integer != nil && text == nil && !e.known().Has(data.String):
		t := &goType{base: integer}
		limitInteger(p, e, t)
		return t.flag(flagEmpty, mayBeEmpty)
	case integer != nil || text == nil:
		return basic[intstr.IntOrString]()
	}
	enum := kubetypes.Enum(text)
	isOther := func(value any) bool {
		word, ok := value.(string)
		return ok && word != "" && !slices.Contains(enum, word) && (!strings.Contains(word, "{{") || !p.has(usage.Templated))
	}
	sameEnum := pick(func(t reflect.Type) bool { return !slices.Equal(kubetypes.Enum(t), enum) && kubetypes.Enum(t) != nil }) == nil
	if enum == nil || !sameEnum || slices.ContainsFunc(slices.Concat(p.own, e.constants), isOther) || p.anyUse(ignoresCase) {
		return typeFor(p, data.String|e.known()&data.Scalars)
	}
	return (&goType{base: text}).flag(flagEmpty, !p.isMember() && (p.isGuarded() || isBlank(p.fallback)) || e.blank.Has(data.String))
}

func ignoresCase(u usage.Use) bool {
	return u.Func == "lower" || u.Func == "upper" || u.Func == "title"
}

// limitInteger gives a port or a count of pods its range.
func limitInteger(p *place, e *evidence, t *goType) {
	if slices.ContainsFunc(e.constants, func(c any) bool { n, ok := c.(float64); return ok && n < 0 }) {
		return
	}
	for _, l := range e.landings {
		holds := kubefield.Named(l.Path[len(l.Path)-1].Name).Holds
		optional := p.isGuarded() || len(e.constants) > 0 || slices.Contains(p.own, any(0.0))
		if holds == kubefield.Port && optional {
			holds = kubefield.OptionalPort
		}
		switch holds {
		case kubefield.OptionalPort:
			t.limit("minimum", "0")
			t.limit("maximum", strconv.Itoa(kubefield.MaxPort))
		case kubefield.Port:
			t.limit("is", "port")
		case kubefield.Count:
			t.limit("minimum", "0")
		default:
			continue
		}
		return
	}
}

func refusesZero(l limit) bool { return l.keyword == "is" }
