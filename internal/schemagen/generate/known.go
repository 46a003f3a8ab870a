package generate

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/kube/kubefield"
	"github.com/chartest/chartest/internal/kube/kubetypes"
	"github.com/chartest/chartest/internal/schemagen/gosource"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

const (
	labelPattern     = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
	subdomainPattern = labelPattern + `(\.` + labelPattern + `)*`
	namePattern      = `[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?`
	decimalPattern   = `([0-9]+(\.[0-9]*)?|\.[0-9]+)`
	unitPattern      = `([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?`
	durationPattern  = `[+-]?(0|(` + decimalPattern + `(ns|us|µs|μs|ms|s|m|h))+)`
	clockPattern     = `([01][0-9]|2[0-3]):[0-5][0-9]`
	leapYearPattern  = `([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)`
	dayPattern       = `((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)`
	secondPattern    = `([0-9]{4}-` + dayPattern + `|` + leapYearPattern + `-02-29)T` + clockPattern + `:[0-5][0-9]`
	zonePattern      = `(Z|[+-]` + clockPattern + `)`
)

// matching returns the constraints of a string that matches pattern from end to end.
func matching(pattern, words string) node {
	return node{"pattern": "^" + pattern + "$", "$comment": jsonschema.WantPrefix + words}
}

func (n node) with(keyword string, value any) node {
	n[keyword] = value
	return n
}

// sorts holds the constraints that is= and keys= name. Nobody may change them.
var sorts = sync.OnceValue(func() map[string]node {
	return map[string]node{
		"port":             {"minimum": 1, "maximum": kubefield.MaxPort},
		"countOrPercent":   matching(`(100|[0-9]{1,2})%`, "a number of pods, or a percentage up to 100%").with("minimum", 0),
		"quantity":         matching(`[+-]?`+decimalPattern+unitPattern, "a quantity such as 0.5, 500m, 1G or 1Gi"),
		"unsignedQuantity": matching(`\+?`+decimalPattern+unitPattern, "a quantity such as 0.5, 500m, 1G or 1Gi").with("minimum", 0),
		"positiveQuantity": matching(`\+?(0*[1-9][0-9]*(\.[0-9]*)?|0*\.0*[1-9][0-9]*)`+unitPattern, "a quantity above 0, such as 0.5, 500m, 1G or 1Gi").with("exclusiveMinimum", 0),
		"duration":         matching(durationPattern, "a duration such as 30s or 1h30m"),
		"timestamp":        matching(secondPattern+`(\.[0-9]+)?`+zonePattern, "a time such as 2030-01-31T12:00:00Z"),
		"microTimestamp":   matching(secondPattern+`\.[0-9]{6}`+zonePattern, "a time such as 2030-01-31T12:00:00.000000Z"),
		"dnsLabel":         matching(labelPattern, `lower-case letters, digits and "-", with no "-" at either end`).with("maxLength", 63),
		"serviceName":      matching(`[a-z]([-a-z0-9]*[a-z0-9])?`, `lower-case letters, digits and "-", with a letter first and no "-" last`).with("maxLength", 63),
		"dnsSubdomain":     matching(subdomainPattern, `lower-case letters, digits, "-" and ".", with a letter or digit at each end`).with("maxLength", 253),
		"host":             matching(`(\*\.)?(`+labelPattern+`\.)*([a-z0-9][-a-z0-9]*)?[a-z]([-a-z0-9]*[a-z0-9])?`, "a lower-case host name such as example.com or *.example.com").with("maxLength", 253),
		"qualifiedName":    matching(`(`+subdomainPattern+`/)?`+namePattern, "a name such as tier or example.com/tier"),
		"labelValue":       matching(`(`+namePattern+`)?`, `up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end`),
		"resourceName":     matching(`(cpu|memory|storage|ephemeral-storage|hugepages-.+|.+/.+)`, "cpu, memory, storage, ephemeral-storage, hugepages-SIZE or a name such as nvidia.com/gpu"),
		"pathSegment":      matching(`[^/%{}]+`, `a name that is not empty and has no "/", "%" or braces`),
		"urlPath":          matching(`/\S*`, `a path that starts with "/" and has no spaces`),
		"apiVersion":       matching(`(`+subdomainPattern+`/)?[a-z][a-z0-9]*`, "an API version such as v1 or apps/v1"),
		"schedule":         matching(schedulePattern(), `a cron schedule such as "30 2 * * 1-5" or @hourly`),
		"timeZone":         matching(`[A-Z][\w+-]*(/[\w+-]+)*`, "a time zone such as Europe/Berlin"),
		"kind":             matching(`[A-Za-z][A-Za-z0-9]*`, "a kind such as Deployment"),
	}
})

// schedulePattern matches what Kubernetes reads as a schedule: five fields, or a name that starts with @.
func schedulePattern() string {
	var fields []string
	for _, value := range []string{
		`[0-5]?[0-9]`, `[01]?[0-9]|2[0-3]`, `0?[1-9]|[12][0-9]|3[01]`, `0?[1-9]|1[0-2]|[A-Za-z]{3}`, `0?[0-6]|[A-Za-z]{3}`,
	} {
		span := fmt.Sprintf(`([*?]|(%s)(-(%[1]s))?)(/0*[1-9][0-9]*)?`, value)
		fields = append(fields, span+`(,`+span+`)*`)
	}
	named := `@(yearly|annually|monthly|weekly|daily|midnight|hourly|every ` + durationPattern + `)`
	return `(` + strings.Join(fields, ` +`) + `|` + named + `)`
}

// A form is the JSON form of a type whose Go fields do not tell it.
type form string

const (
	quantity    = form(kubefield.Quantity)
	intOrString = form(kubefield.IntOrString)
	duration    = form(kubefield.Duration)
	timestamp   = form(kubefield.Time)
	anyString   = form(kubefield.String)
	anyValue    = form(kubefield.Any)

	goDuration form = "Nanoseconds"
	microTime  form = "MicroTime"
	number     form = "Number"
	either     form = "Either"
)

// wellKnown returns the form of a type, or "".
func wellKnown(t *gotype.Type) form {
	switch t.PkgPath + "." + t.BaseName() {
	case "time.Duration":
		return goDuration
	case "time.Time":
		return timestamp
	case "k8s.io/apimachinery/pkg/apis/meta/v1.MicroTime":
		return microTime
	case "encoding/json.Number":
		return number
	case "net/url.URL":
		return anyString
	case "encoding/json.RawMessage":
		return anyValue
	case gosource.ValuesPath() + ".Either":
		return either
	}
	return form(kubefield.FormNamed(t.PkgPath, t.BaseName()))
}

// schema returns the types of a form other than either, and the sort that it is unless a tag says otherwise.
func (f form) schema() (of types, sort string) {
	switch f {
	case goDuration:
		// It marshals to nanoseconds, but people write 30s.
		return types{"string", "integer"}, "duration"
	case microTime:
		return types{"string"}, "microTimestamp"
	case number:
		return types{"number"}, ""
	case quantity:
		sort = "quantity"
	case duration:
		sort = "duration"
	case timestamp:
		sort = "timestamp"
	}
	return kubefield.Form(f).JSONTypes(), sort
}

// tagText returns a field's jsonschema tag. For a field of Kubernetes, it is
// the tag that says what the API's source and its server do.
func tagText(owner *gotype.Type, field gotype.Field) string {
	owner = cmp.Or(owner.Like, owner)
	if owner.Compiled == nil || !kubetypes.Owns(owner.Compiled) || field.Type == nil {
		return field.Tag.Get("jsonschema")
	}
	var items []string
	name := jsonfield.ReadTag(field.Tag).Name
	if slices.Contains(kubetypes.Required(owner.Compiled), name) {
		items = append(items, "required")
	} else if field.Type.Kind == reflect.String && len(field.Type.Constants) > 0 {
		items = append(items, "empty")
	}
	if known := kubefield.Lookup(owner.Name, name); known.InSchema {
		items = append(items, limitsOf(known))
	}
	return strings.Join(items, ",")
}

// limitsOf spells the limits of a field of Kubernetes as a tag does.
func limitsOf(f kubefield.Field) string {
	switch {
	case f.Holds == kubefield.Port:
		return "is=port"
	case f.Holds == kubefield.OptionalPort:
		return fmt.Sprintf("minimum=0,maximum=%d", kubefield.MaxPort)
	case f.Holds == kubefield.Resources:
		return "keys=resourceName,is=unsignedQuantity"
	case f.Holds == kubefield.EnumOrEmpty:
		return "empty"
	case f.Range == nil:
		return ""
	case f.Range.Max == kubefield.Unbounded:
		return fmt.Sprintf("minimum=%d", f.Range.Min)
	}
	return fmt.Sprintf("minimum=%d,maximum=%d", f.Range.Min, f.Range.Max)
}
