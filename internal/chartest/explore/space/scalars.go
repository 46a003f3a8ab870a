package space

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
func (k *Knob) scalar(shape data.Shape, name string) any {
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

func (k *Knob) number(name string) float64 {
	switch {
	case strings.Contains(strings.ToLower(name), "nodeport"):
		return float64(30000 + 2*(k.ID%1000))
	case Mentions(name, "port ports"):
		return float64(k.port())
	case Mentions(name, "percent percentage utilization weight"):
		return 70
	case Mentions(name, "user group uid gid"):
		return 2000
	case Mentions(name, "seconds timeout"):
		return 30
	case Mentions(name, "threshold unavailable available surge skew"):
		return 1
	case Mentions(name, "mode"):
		return 0o440
	}
	return 2
}

// textFor returns a string that suits a key of this name, or "" if the name says nothing.
func (k *Knob) textFor(name string) string {
	for _, kind := range []struct{ suffixes, text string }{
		{"host hosts hostname hostnames domain domains fqdn dnsnames externalname", k.Label + ".example.com"},
		{"url urls uri endpoint", "https://" + k.Label + ".example.com"},
		{"address addr server", k.Label + ".example.com:8080"},
		{"subpath filename file", k.Label + ".conf"},
		{"path paths dir directory", "/" + k.Label},
		{"interval timeout duration period ttl retention renewbefore", "30s"},
		{"cidr cidrs ranges", "10.0.0.0/16"},
		{"ip ips nameservers", "10.0.0.10"},
		{"schedule cron", "0 3 * * *"},
		{"timezone", "Etc/UTC"},
		{"registry", "registry.example.com"},
		{"repository", "example/" + k.Label},
		{"image", "registry.example.com/" + k.Label + ":1.2.3"},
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
		{"args flags", "--" + k.Label + "=1"},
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
func (k *Knob) constants() []any {
	// A schema that lists all types of Service does not promise that the templates can make each.
	found := slices.DeleteFunc(k.Schema.constants(), func(data any) bool { return data == "ExternalName" })
	for _, use := range k.Value.Uses {
		if use.How != usage.Compared || use.Const == nil || use.Func == "semverCompare" {
			continue
		}
		switch bound, isNumber := NumberOf(use.Const); {
		case use.Func == "eq":
			found = append(found, use.Const)
		case isNumber:
			found = append(found, bound+1, max(bound, 0))
		}
	}
	for _, value := range k.enumOf(k.Type) {
		found = append(found, value)
	}
	return found
}

// numberWords end the names of keys that hold a number.
const numberWords = "port replicas count seconds limit weight percent percentage utilization threshold"

// ScalarShape guesses the shape of a scalar from where it goes and what it is called.
func (k *Knob) ScalarShape() data.Shape {
	landed := ShapeOfType(k.Type)
	switch base := data.ShapeOf(k.Base); {
	case k.Base == false && landed == data.String && endsIn(LastStep(k.Landing), "name"):
		return data.String
	case !IsUnset(k.Base):
		return base
	case landed == data.Boolean || landed == data.Number:
		return landed
	case len(k.Schema.shapes()) > 0:
		return k.Schema.shapes()[0]
	case base == data.String:
		return base
	case k.Value.Implied() != data.Unknown:
		return k.Value.Implied()
	case len(k.examples) > 0 && !data.ShapeOf(k.examples[0]).Has(data.Collections):
		return data.ShapeOf(k.examples[0])
	case k.isInBlock() && k.textFor(k.Name) != "":
		return data.String
	case endsIn(k.Name, "enabled enable create") || !k.Value.Whole() && !k.Value.Has(usage.Converted, usage.Compared, usage.Required) && k.IsField():
		return data.Boolean
	case landed != data.String && endsIn(k.Name, numberWords):
		return data.Number
	}
	return data.String
}

var usableExample = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w/-][\w./:@=-]*$`) })

func (m *Space) offerScalars(k *Knob) {
	shape, constants := k.ScalarShape(), k.constants()
	switch {
	case shape == data.Boolean:
		k.offer(true, Plain, k.trustAsFlag())
		k.offer(false, Emptied, Sure)
	case shape == data.Number:
		k.offerNumbers()
	case len(constants) == 0 || k.Value.Step.Kind == data.Keys:
		k.offerStrings()
	}
	for _, constant := range constants {
		if IsEmpty(constant) {
			k.offer(constant, Emptied, Sure)
		} else {
			k.offer(constant, Named, Sure)
		}
	}
	if shape != data.String {
		return
	}
	if len(constants) > 0 && len(k.enumOf(k.Type))+len(k.Schema.constants()) == 0 {
		// The comparisons may leave room for any other string, or for none.
		for _, example := range k.examples {
			if text, _ := example.(string); usableExample().MatchString(text) {
				k.offer(example, Named, Shaped)
			}
		}
		k.offer(k.scalar(shape, k.Name), Named, Guessed)
	}
	for _, use := range k.Value.Uses {
		if part, ok := use.Const.(string); ok && use.How == usage.Compared && use.Func != "eq" && use.Func != "semverCompare" {
			k.offer(part+k.Label, Named, Guessed)
		}
	}
	if k.Value.Has(usage.Tested) && !IsEmpty(k.Base) {
		k.offer("", Emptied, Sure)
	}
}

// trustAsFlag says how sure it is that a value is a flag. A key that is only
// seen to be tested may be anything, if its map is passed on.
func (k *Knob) trustAsFlag() Trust {
	isKnown := k.Base != nil || k.Type != nil || len(k.examples)+len(k.Schema.parts) > 0 || endsIn(k.Name, "enabled enable create")
	if !isKnown && k.isInBlock() {
		return Guessed
	}
	return Sure
}

// isInBlock reports whether a map above the value is passed on whole, so that more may become of the value than its own uses tell.
func (k *Knob) isInBlock() bool {
	for above := k.Parent; above.Parent != nil; above = above.Parent {
		if above.Value.Has(usage.Merged, usage.Encoded) {
			return true
		}
	}
	return false
}

// Optional reports whether some template allows for the value's being empty.
func (k *Knob) Optional() bool { return k.Value.Has(usage.Tested, usage.Defaulted) }

// IsEmptinessTest reports whether a use treats all empty values alike, as if and with do.
func IsEmptinessTest(use usage.Use) bool {
	return use.How == usage.Tested && (use.Func == "" || use.Func == "with")
}

// fieldName returns the name of the field that the value fills, or else its own.
func (k *Knob) fieldName() string {
	if k.Type != nil {
		for _, step := range slices.Backward(k.Landing.Path) {
			if step.Kind == data.Field {
				return step.Name
			}
		}
	}
	return k.Name
}

func (k *Knob) offerNumbers() {
	name := k.Name + " " + k.fieldName()
	base, hasBase := NumberOf(k.Base)
	if endsIn(k.Parent.Name, "ports") {
		name += " " + k.Parent.Name
	}
	isPort := Mentions(name, "port ports")
	switch {
	case !hasBase || base == 0 || isPort:
		k.offer(k.number(name), Plain, Sure)
	case Mentions(name, "replica replicas"):
		k.offer(base+1, Plain, Sure)
	}
	if k.ZeroMatters() || k.Optional() && base != 0 && !isPort {
		k.offer(0.0, Emptied, Sure)
	}
	if k.Value.Has(usage.Tested) && base != 0 && !isPort {
		k.offer(nil, Emptied, Sure)
	}
	if rest, ok := strings.CutPrefix(k.Name, "min"); ok && k.Parent.field("max"+rest) != nil {
		if most, ok := NumberOf(k.Parent.field("max" + rest).Base); ok {
			k.offer(most+1, Named, Sure)
		}
	}
	if Mentions(name, "unavailable available surge") && (k.Type == nil || kubefield.FormOf(k.Type) == kubefield.IntOrString) {
		k.offer("25%", Awkward, Sure)
	}
	inText := slices.ContainsFunc(k.Value.Landings(), func(l *usage.Landing) bool { return l.Quoted || l.Form == usage.Fragment })
	if inText && !isPort && (base >= 1000 || Mentions(k.Name, "bytes size")) && !Mentions(k.Name, "user group uid gid") {
		k.offer(2000000.0, Awkward, Sure)
	}
}

func (k *Knob) offerStrings() {
	if endsIn(k.Name, "apiversion kind") && k.IsField() || slices.ContainsFunc(k.Value.Landings(), func(l *usage.Landing) bool { return l.Path.String() == "apiVersion" }) {
		k.offerExamples(data.String)
		return
	}
	trust := Sure
	if k.IsTakenApart() {
		trust = Shaped
	}
	if IsEmpty(k.Base) && trust != Sure {
		k.offerExamples(data.String)
	}
	if IsEmpty(k.Base) || endsIn(k.Name, "name override") && k.IsField() {
		k.offer(k.plainString(), Plain, trust)
	}
	if IsEmpty(k.Base) {
		k.offerExamples(data.String)
	}
	for _, text := range k.awkwardStrings() {
		k.offer(text, Awkward, Sure)
	}
}

// IsTakenApart reports whether a template parses the string, which so has a form that we do not know.
func (k *Knob) IsTakenApart() bool {
	return slices.ContainsFunc(k.Value.Uses, func(use usage.Use) bool {
		return use.How == usage.Lost || use.How == usage.Converted &&
			slices.Contains([]string{"fromYaml", "fromYamlArray", "fromJson", "b64dec", "atoi", "regexMatch"}, use.Func)
	})
}

func (k *Knob) plainString() any {
	for _, use := range k.Value.Uses {
		switch l := use.Landing; {
		case use.Func == "semverCompare" && !Mentions(k.Name, "kube kubernetes"):
			return "1.2.3"
		case l == nil || l.Form == usage.Fragment:
		case l.Owner != nil && l.Owner.Name() == "EnvVar" && LastStep(l) == "name":
			return envName(k.Label)
		case l.Owner != nil && strings.HasSuffix(l.Owner.Name(), "Port") && LastStep(l) == "name":
			return "web-" + k.Label[max(len(k.Label)-4, 0):] + "x"
		case l.Form == usage.Name && len(l.Path) > 1:
			return k.KeyFor(l.Path[len(l.Path)-2].Name)
		}
	}
	switch {
	case k.Value.Step.Kind == data.Keys:
		return k.Label
	case k.Type != nil && ShapeOfType(k.Type) == data.String && (k.Type.Kind() != reflect.String || k.textFor(k.fieldName()) != ""):
		return k.scalarOfType(k.Type, k.fieldName())
	}
	return k.scalar(data.String, k.Name)
}

// awkwardStrings returns strings that are right for the knob, and that templates often get wrong.
func (k *Knob) awkwardStrings() (found []string) {
	if k.Value.Step.Kind == data.Keys {
		return nil
	}
	lands := func(suffixes ...string) bool {
		return slices.ContainsFunc(k.Value.Landings(), func(l *usage.Landing) bool {
			return l.Form == usage.Scalar && slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(l.Path.String(), suffix) })
		})
	}
	// A host that also goes into a URL or a longer host is meant to be a single one.
	isSingle := slices.ContainsFunc(k.Value.Landings(), func(l *usage.Landing) bool { return l.Form == usage.Fragment && !endsIn(LastStep(l), "name") })
	if lands("spec.rules[].host", "spec.tls[].hosts[]", "spec.hostnames[]") && !isSingle {
		found = append(found, "*.example.com")
	}
	if k.IsField() && endsIn(k.Name, "tag imagetag") {
		// A chart with a key for the digest does not expect one in the tag.
		if !slices.ContainsFunc(k.Parent.Fields, func(field *Knob) bool { return Mentions(field.Name, "digest sha") }) {
			found = append(found, "1.2.3@"+digest)
		}
	}
	isEntry := !k.IsField() && k.Parent.Key != nil && k.Parent.CollectionShape() == data.Object
	freeText := isEntry || k.InItem && k.Name == "value"
	switch {
	case freeText && lands("env[].value", "annotations.*", "data.*", "stringData.*"):
		found = append(found, "8080", "true")
	case freeText && lands("abels.*", "nodeSelector.*"):
		found = append(found, "true")
	case endsIn(k.Name, numberWords) && IsEmpty(k.Base) && lands("env[].value", "annotations.*", "data.*"):
		found = append(found, "10")
	case endsIn(k.Name, "password") && lands("env[].value"):
		found = append(found, "20252026")
	}
	if slices.ContainsFunc(k.Value.Landings(), func(l *usage.Landing) bool { return l.Form == usage.Fragment && l.Quoted }) &&
		slices.ContainsFunc(k.Value.Uses, func(use usage.Use) bool { return strings.HasSuffix(use.Func, "indent") }) && IsEmpty(k.Base) {
		found = append(found, "first: line\nsecond: line\n")
	}
	return found
}

// ZeroMatters reports whether the value fills a field in which 0 or false means something else than nothing does.
func (k *Knob) ZeroMatters() bool {
	return k.Type != nil && kubefield.Named(LastStep(k.Landing)).ZeroMatters
}
