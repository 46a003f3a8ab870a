package importer

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubefield"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// landedScalar returns the type of a value that becomes scalar fields of Kubernetes, and so must suit them all.
func landedScalar(p *place, e *evidence) *goType {
	integers, texts := e.targetsOf(data.Integer), e.targetsOf(data.String)
	// Where a template checks for an empty value, "" is how users say "not set".
	mayBeEmpty := !p.isMember() && p.isGuarded()

	switch {
	case len(e.targetsOf(data.Boolean)) > 0:
		return basic[bool]()
	case slices.Contains(e.targets, reflect.TypeFor[resource.Quantity]()):
		t := basic[resource.Quantity]()
		// Entries of a map of quantities are requests, limits or quotas.
		if slices.ContainsFunc(e.landings, func(l *usage.Landing) bool { return l.Owner == nil }) {
			t.limit("is", "unsignedQuantity")
		}
		return t.flag(flagEmpty, mayBeEmpty || e.blank.Has(data.String))
	case len(integers) > 0 && len(texts) == 0 && !e.known().Has(data.String):
		t := &goType{base: integers[0]}
		limitInteger(p, e, t)
		return t.flag(flagEmpty, mayBeEmpty)
	case len(integers) > 0 || len(texts) == 0:
		t := basic[intstr.IntOrString]()
		if !limitShare(p, e, t) {
			limitInteger(p, e, t)
		}
		return t
	case !isEnum(p, e, texts):
		t := typeFor(p, data.String|e.known()&data.Scalars)
		limitText(p, e, t)
		return t
	}
	isUnset := !p.isMember() && isBlank(p.fallback)
	return (&goType{base: texts[0]}).flag(flagEmpty, mayBeEmpty || isUnset || e.blank.Has(data.String))
}

// isEnum reports whether the fields have one enum, to which the chart adds no word of its own.
func isEnum(p *place, e *evidence, texts []reflect.Type) bool {
	enum := kubetypes.Enum(texts[0])
	differs := func(t reflect.Type) bool { return kubetypes.Enum(t) != nil && !slices.Equal(kubetypes.Enum(t), enum) }
	isOther := func(value any) bool {
		word, ok := value.(string)
		isTemplate := strings.Contains(word, "{{") && p.has(usage.Templated)
		return ok && word != "" && !slices.Contains(enum, word) && !isTemplate
	}
	return enum != nil && !slices.ContainsFunc(texts, differs) && !p.passesThrough("lower", "upper", "title") &&
		!slices.ContainsFunc(slices.Concat(p.own, e.constants), isOther)
}

// fieldOf returns the name of the field that a landing is, or is an item of.
func fieldOf(l *usage.Landing) string { return lastName(l.Path) }

// factsOf returns what Kubernetes demands of the field of a landing.
func factsOf(l *usage.Landing) kubefield.Field {
	if l.Owner == nil {
		return kubefield.Field{}
	}
	return kubefield.Lookup(l.Owner.Name(), fieldOf(l))
}

// rangeOf returns the integers that a field takes, or nil for any.
func rangeOf(f kubefield.Field) *kubefield.Range {
	switch f.Holds {
	case kubefield.Port:
		return &kubefield.Range{Min: 1, Max: kubefield.MaxPort}
	case kubefield.OptionalPort:
		return &kubefield.Range{Max: kubefield.MaxPort}
	case kubefield.Count, kubefield.Share, kubefield.Surge:
		return &kubefield.Range{Max: kubefield.Unbounded}
	case kubefield.PositiveCount:
		return &kubefield.Range{Min: 1, Max: kubefield.Unbounded}
	}
	return f.Range
}

// limitInteger gives an integer the range that all its fields share.
func limitInteger(p *place, e *evidence, t *goType) {
	least, most := int64(math.MinInt64), int64(kubefield.Unbounded)
	for _, l := range e.landings {
		if r := rangeOf(factsOf(l)); r != nil {
			least, most = max(least, r.Min), min(most, r.Max)
		}
	}
	// A template that looks for a number such as -1 gives it a meaning of its own.
	hasSentinel := slices.ContainsFunc(e.constants, func(c any) bool { n, ok := c.(float64); return ok && n < 0 })
	if least == math.MinInt64 || least > most || hasSentinel {
		return
	}
	// A template that tests the value leaves the field out for 0.
	if p.isGuarded() || len(e.constants) > 0 || slices.Contains(p.own, any(0.0)) {
		least = 0
	}
	if least == 1 && most == kubefield.MaxPort {
		t.limit("is", sortPort)
		return
	}
	t.limit("minimum", strconv.FormatInt(least, 10))
	if most <= math.MaxInt32 {
		t.limit("maximum", strconv.FormatInt(most, 10))
	}
}

// limitShare limits a number of pods for which a percentage may stand, and reports whether the value is one.
func limitShare(p *place, e *evidence, t *goType) bool {
	holds := func(c kubefield.Content) bool {
		return slices.ContainsFunc(e.landings, func(l *usage.Landing) bool { return factsOf(l).Holds == c })
	}
	switch {
	case p.isMember() || e.hasOwnWords():
		return false
	case holds(kubefield.Share):
		t.limit("is", "countOrPercent")
	case holds(kubefield.Surge):
		t.limit("minimum", "0")
		t.limit("pattern", "^[0-9]+%$")
	default:
		return false
	}
	// Printed bare, "1" reaches the field as a number and "" as null.
	isBare := !e.lands(func(l *usage.Landing) bool { return l.Form == usage.Structure })
	t.flag(flagQuoted, isBare).flag(flagEmpty, isBare || p.isGuarded() || e.blank.Has(data.String))
	return true
}

// textSorts names the known sort of docs/reference/tags.md for each content that is text.
var textSorts = map[kubefield.Content]string{
	kubefield.DNSLabel: "dnsLabel", kubefield.DNSSubdomain: "dnsSubdomain",
	kubefield.Host: "host", kubefield.URLPath: "urlPath",
}

// limitText gives a string the form that its fields demand, if it goes to no other place.
func limitText(p *place, e *evidence, t *goType) {
	if t.shapes() != data.String || p.isMember() || p.passedOn || e.hasOwnWords() || !arrivesUnchanged(p, e) {
		return
	}
	holds := factsOf(e.prints[0].Landing).Holds
	if textSorts[holds] == "" || e.lands(func(l *usage.Landing) bool { return factsOf(l).Holds != holds }) {
		return
	}
	t.limit("is", textSorts[holds])
	t.flag(flagEmpty, true)
}

// limitLabels gives labels the keys and values that a server takes.
func limitLabels(p *place, e *evidence, t *goType) {
	if p.isMember() || t.elem.shapes() != data.String || !arrivesUnchanged(p, e) {
		return
	}
	if e.lands(func(l *usage.Landing) bool { return factsOf(l).Holds == kubefield.Labels }) {
		t.limit("keys", "qualifiedName")
		t.elem.limit("is", "labelValue")
	}
}

// arrivesUnchanged reports whether each print of the value is the whole of a known field, to the letter.
func arrivesUnchanged(p *place, e *evidence) bool {
	isChanged := func(u usage.Use) bool {
		l := u.Landing
		return l == nil || l.Type == nil || l.Varies || len(l.Via) > 0 || !l.Verbatim()
	}
	return len(e.prints) > 0 && !p.has(usage.Templated, usage.Lost) && !slices.ContainsFunc(e.prints, isChanged)
}

const sortPort = "port"

func isPort(l limit) bool { return l.keyword == "is" && l.values[0] == sortPort }
