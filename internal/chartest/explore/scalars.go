package explore

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubefield"
)

// scalar returns a plain value of a shape for a key or field of this name.
func (k *knob) scalar(shape data.Shape, name string) any {
	switch shape {
	case data.Boolean:
		return true
	case data.Number:
		return k.number(name)
	}
	if text := k.textFor(name); text != "" {
		return text
	}
	return k.thingName()
}

func (k *knob) number(name string) float64 {
	switch {
	case strings.Contains(strings.ToLower(name), "nodeport"):
		return float64(30000 + 2*(k.id%1000))
	case mentions(name, "port ports"):
		return float64(k.port())
	case mentions(name, "percent percentage utilization weight"):
		return 70
	case mentions(name, "user group uid gid"):
		return 2000
	case mentions(name, "seconds timeout"):
		return 30
	case mentions(name, "threshold unavailable available surge skew"):
		return 1
	case mentions(name, "mode"):
		return 0o440
	}
	return 2
}

// textFor returns a string that suits a key of this name, or "" if the name says nothing.
func (k *knob) textFor(name string) string {
	for _, kind := range []struct{ suffixes, text string }{
		{"host hosts hostname hostnames domain domains fqdn dnsnames externalname", k.label + ".example.com"},
		{"url urls uri endpoint", "https://" + k.label + ".example.com"},
		{"address addr server", k.label + ".example.com:8080"},
		{"subpath filename file", k.label + ".conf"},
		{"path paths dir directory", "/" + k.label},
		{"interval timeout duration period ttl retention renewbefore", "30s"},
		{"cidr cidrs ranges", "10.0.0.0/16"},
		{"ip ips nameservers", "10.0.0.10"},
		{"schedule cron", "0 3 * * *"},
		{"timezone", "Etc/UTC"},
		{"registry", "registry.example.com"},
		{"repository", "example/" + k.label},
		{"image", "registry.example.com/" + k.label + ":1.2.3"},
		{"kubeversion kubeversionoverride targetversionoverride", "1.34.0"},
		{"tag version", "1.2.3"},
		{"digest", digest},
		{"sha", strings.TrimPrefix(digest, "sha256:")},
		{"cpu", "500m"},
		{"memory size storage sizelimit", "1Gi"},
		{"scheme", "https"},
		{"portname", "web"},
		{"topologykey", "topology.kubernetes.io/zone"},
		{"trafficdistribution", "PreferClose"},
		{"args flags", "--" + k.label + "=1"},
		{"verbs", "get"},
	} {
		if endsIn(name, kind.suffixes) {
			return kind.text
		}
	}
	return ""
}

const digest = "sha256:5f2b6c0d9a7e41c38b1d0e6f4a92c7d35e8b0f1a6c4d2e9b7a3f5c8d1e0b4a67"

// constants returns the values that the schema, the templates or Kubernetes name for the knob.
func (k *knob) constants() []any {
	// A schema that lists all types of Service does not promise that the templates can make each.
	found := slices.DeleteFunc(k.schema.constants(), func(data any) bool { return data == "ExternalName" })
	for _, use := range k.value.Uses {
		if use.How != usage.Compared || use.Const == nil || use.Func == "semverCompare" {
			continue
		}
		switch bound, isNumber := numberOf(use.Const); {
		case use.Func == "eq":
			found = append(found, use.Const)
		case isNumber:
			found = append(found, bound+1, max(bound, 0))
		}
	}
	for _, value := range k.enumOf(k.typ) {
		found = append(found, value)
	}
	return found
}

// numberWords end the names of keys that hold a number.
const numberWords = "port replicas count seconds limit weight percent percentage utilization threshold"

// scalarShape guesses the shape of a scalar from where it goes and what it is called.
func (k *knob) scalarShape() data.Shape {
	landed := shapeOfType(k.typ)
	switch base := data.ShapeOf(k.base); {
	case k.base == false && landed == data.String && endsIn(lastStep(k.landing), "name"):
		return data.String
	case !isUnset(k.base):
		return base
	case landed == data.Boolean || landed == data.Number:
		return landed
	case len(k.schema.shapes()) > 0:
		return k.schema.shapes()[0]
	case base == data.String:
		return base
	case k.value.Implied() != data.Unknown:
		return k.value.Implied()
	case len(k.examples) > 0 && !data.ShapeOf(k.examples[0]).Has(data.Collections):
		return data.ShapeOf(k.examples[0])
	case k.isInBlock() && k.textFor(k.name) != "":
		return data.String
	case endsIn(k.name, "enabled enable create") || !k.value.Whole() && !k.value.Has(usage.Converted, usage.Compared, usage.Required) && k.isField():
		return data.Boolean
	case landed != data.String && endsIn(k.name, numberWords):
		return data.Number
	}
	return data.String
}

var usableExample = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w/-][\w./:@=-]*$`) })

func (m *model) offerScalars(k *knob) {
	shape, constants := k.scalarShape(), k.constants()
	switch {
	case shape == data.Boolean:
		k.offer(true, plain, k.trustAsFlag())
		k.offer(false, emptied, sure)
	case shape == data.Number:
		k.offerNumbers()
	case len(constants) == 0 || k.value.Step.Kind == data.Keys:
		k.offerStrings()
	}
	for _, constant := range constants {
		if isEmpty(constant) {
			k.offer(constant, emptied, sure)
		} else {
			k.offer(constant, named, sure)
		}
	}
	if shape != data.String {
		return
	}
	if len(constants) > 0 && len(k.enumOf(k.typ))+len(k.schema.constants()) == 0 {
		// The comparisons may leave room for any other string, or for none.
		for _, example := range k.examples {
			if text, _ := example.(string); usableExample().MatchString(text) {
				k.offer(example, named, shaped)
			}
		}
		k.offer(k.scalar(shape, k.name), named, guessed)
	}
	for _, use := range k.value.Uses {
		if part, ok := use.Const.(string); ok && use.How == usage.Compared && use.Func != "eq" && use.Func != "semverCompare" {
			k.offer(part+k.label, named, guessed)
		}
	}
	if k.value.Has(usage.Tested) && !isEmpty(k.base) {
		k.offer("", emptied, sure)
	}
}

// trustAsFlag says how sure it is that a value is a flag. A key that is only
// seen to be tested may be anything, if its map is passed on.
func (k *knob) trustAsFlag() trust {
	isKnown := k.base != nil || k.typ != nil || len(k.examples)+len(k.schema.parts) > 0 || endsIn(k.name, "enabled enable create")
	if !isKnown && k.isInBlock() {
		return guessed
	}
	return sure
}

// isInBlock reports whether a map above the value is passed on whole, so that more may become of the value than its own uses tell.
func (k *knob) isInBlock() bool {
	for above := k.parent; above.parent != nil; above = above.parent {
		if above.value.Has(usage.Merged, usage.Encoded) {
			return true
		}
	}
	return false
}

// optional reports whether some template allows for the value's being empty.
func (k *knob) optional() bool { return k.value.Has(usage.Tested, usage.Defaulted) }

// isEmptinessTest reports whether a use treats all empty values alike, as if and with do.
func isEmptinessTest(use usage.Use) bool {
	return use.How == usage.Tested && (use.Func == "" || use.Func == "with")
}

// fieldName returns the name of the field that the value fills, or else its own.
func (k *knob) fieldName() string {
	if k.typ != nil {
		for _, step := range slices.Backward(k.landing.Path) {
			if step.Kind == data.Field {
				return step.Name
			}
		}
	}
	return k.name
}

func (k *knob) offerNumbers() {
	name := k.name + " " + k.fieldName()
	base, hasBase := numberOf(k.base)
	if endsIn(k.parent.name, "ports") {
		name += " " + k.parent.name
	}
	isPort := mentions(name, "port ports")
	switch {
	case !hasBase || base == 0 || isPort:
		k.offer(k.number(name), plain, sure)
	case mentions(name, "replica replicas"):
		k.offer(base+1, plain, sure)
	}
	if k.zeroMatters() || k.optional() && base != 0 && !isPort {
		k.offer(0.0, emptied, sure)
	}
	if k.value.Has(usage.Tested) && base != 0 && !isPort {
		k.offer(nil, emptied, sure)
	}
	if rest, ok := strings.CutPrefix(k.name, "min"); ok && k.parent.field("max"+rest) != nil {
		if most, ok := numberOf(k.parent.field("max" + rest).base); ok {
			k.offer(most+1, named, sure)
		}
	}
	if mentions(name, "unavailable available surge") && (k.typ == nil || kubefield.FormOf(k.typ) == kubefield.IntOrString) {
		k.offer("25%", awkward, sure)
	}
	inText := slices.ContainsFunc(k.value.Landings(), func(l *usage.Landing) bool { return l.Quoted || l.Form == usage.Fragment })
	if inText && !isPort && (base >= 1000 || mentions(k.name, "bytes size")) && !mentions(k.name, "user group uid gid") {
		k.offer(2000000.0, awkward, sure)
	}
}

func (k *knob) offerStrings() {
	if endsIn(k.name, "apiversion kind") && k.isField() || slices.ContainsFunc(k.value.Landings(), func(l *usage.Landing) bool { return l.Path.String() == "apiVersion" }) {
		k.offerExamples(data.String)
		return
	}
	trust := sure
	if k.isTakenApart() {
		trust = shaped
	}
	if isEmpty(k.base) && trust != sure {
		k.offerExamples(data.String)
	}
	if isEmpty(k.base) || endsIn(k.name, "name override") && k.isField() {
		k.offer(k.plainString(), plain, trust)
	}
	if isEmpty(k.base) {
		k.offerExamples(data.String)
	}
	for _, text := range k.awkwardStrings() {
		k.offer(text, awkward, sure)
	}
}

// isTakenApart reports whether a template parses the string, which so has a form that we do not know.
func (k *knob) isTakenApart() bool {
	return slices.ContainsFunc(k.value.Uses, func(use usage.Use) bool {
		return use.How == usage.Lost || use.How == usage.Converted &&
			slices.Contains([]string{"fromYaml", "fromYamlArray", "fromJson", "b64dec", "atoi", "regexMatch"}, use.Func)
	})
}

func (k *knob) plainString() any {
	for _, use := range k.value.Uses {
		switch l := use.Landing; {
		case use.Func == "semverCompare" && !mentions(k.name, "kube kubernetes"):
			return "1.2.3"
		case l == nil || l.Form == usage.Fragment:
		case l.Owner != nil && l.Owner.Name() == "EnvVar" && lastStep(l) == "name":
			return envName(k.label)
		case l.Owner != nil && strings.HasSuffix(l.Owner.Name(), "Port") && lastStep(l) == "name":
			return "web-" + k.label[max(len(k.label)-4, 0):] + "x"
		case l.Form == usage.Name && len(l.Path) > 1:
			return k.keyFor(l.Path[len(l.Path)-2].Name)
		}
	}
	switch {
	case k.value.Step.Kind == data.Keys:
		return k.label
	case k.typ != nil && shapeOfType(k.typ) == data.String && (k.typ.Kind() != reflect.String || k.textFor(k.fieldName()) != ""):
		return k.scalarOfType(k.typ, k.fieldName())
	}
	return k.scalar(data.String, k.name)
}

// awkwardStrings returns strings that are right for the knob, and that templates often get wrong.
func (k *knob) awkwardStrings() (found []string) {
	if k.value.Step.Kind == data.Keys {
		return nil
	}
	lands := func(suffixes ...string) bool {
		return slices.ContainsFunc(k.value.Landings(), func(l *usage.Landing) bool {
			return l.Form == usage.Scalar && slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(l.Path.String(), suffix) })
		})
	}
	// A host that also goes into a URL or a longer host is meant to be a single one.
	isSingle := slices.ContainsFunc(k.value.Landings(), func(l *usage.Landing) bool { return l.Form == usage.Fragment && !endsIn(lastStep(l), "name") })
	if lands("spec.rules[].host", "spec.tls[].hosts[]", "spec.hostnames[]") && !isSingle {
		found = append(found, "*.example.com")
	}
	if k.isField() && endsIn(k.name, "tag imagetag") {
		// A chart with a key for the digest does not expect one in the tag.
		if !slices.ContainsFunc(k.parent.fields, func(field *knob) bool { return mentions(field.name, "digest sha") }) {
			found = append(found, "1.2.3@"+digest)
		}
	}
	isEntry := !k.isField() && k.parent.key != nil && k.parent.collectionShape() == data.Object
	freeText := isEntry || k.inItem && k.name == "value"
	switch {
	case freeText && lands("env[].value", "annotations.*", "data.*", "stringData.*"):
		found = append(found, "8080", "true")
	case freeText && lands("abels.*", "nodeSelector.*"):
		found = append(found, "true")
	case endsIn(k.name, numberWords) && isEmpty(k.base) && lands("env[].value", "annotations.*", "data.*"):
		found = append(found, "10")
	case endsIn(k.name, "password") && lands("env[].value"):
		found = append(found, "20252026")
	}
	if slices.ContainsFunc(k.value.Landings(), func(l *usage.Landing) bool { return l.Form == usage.Fragment && l.Quoted }) &&
		slices.ContainsFunc(k.value.Uses, func(use usage.Use) bool { return strings.HasSuffix(use.Func, "indent") }) && isEmpty(k.base) {
		found = append(found, "first: line\nsecond: line\n")
	}
	return found
}
