package space

import (
	_ "embed"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubefield"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

//go:embed samples.yaml
var samplesYAML []byte

type sampleBook struct {
	Types, Additions map[string]any
	Object           any
	Identity         []string
	Forms            []any
}

var samples = sync.OnceValue(func() (book sampleBook) {
	if err := yaml.Unmarshal(samplesYAML, &book); err != nil {
		panic(err)
	}
	return book
})

// thingName returns what to call a thing that the knob makes. A mount takes the name of its volume.
func (k *Knob) thingName() string {
	for above := k; above != nil; above = above.Parent {
		if above.Volumes != nil && above.Label == k.Label {
			return above.Volumes.Label
		}
	}
	return k.Label
}

// port returns a port that no other knob has, and whose successor is free too.
func (k *Knob) port() int { return 10000 + 2*(k.ID%10000) }

func envName(label string) string { return strings.ToUpper(strings.ReplaceAll(label, "-", "_")) }

const digest = "5f2b6c0d9a7e41c38b1d0e6f4a92c7d35e8b0f1a6c4d2e9b7a3f5c8d1e0b4a67"

func (k *Knob) names() *strings.Replacer {
	return strings.NewReplacer(
		"$name", k.thingName(), "$NAME", envName(k.Label), "$port", strconv.Itoa(k.port()), "$digest", digest)
}

// fill returns a copy of a sample with the knob's own names in it.
func (k *Knob) fill(sample any) any {
	switch sample := sample.(type) {
	case string:
		switch sample {
		case "$port":
			return float64(k.port())
		case "$nodePort":
			return float64(30000 + 2*(k.ID%1000))
		}
		return k.names().Replace(sample)
	case []any:
		items := make([]any, len(sample))
		for i, item := range sample {
			items[i] = k.fill(item)
		}
		return items
	case map[string]any:
		entries := map[string]any{}
		for key, entry := range sample {
			entries[k.names().Replace(key)] = k.fill(entry)
		}
		return entries
	}
	return sample
}

// ShapeOfType returns the shape that a Kubernetes type has in JSON.
func ShapeOfType(t reflect.Type) data.Shape {
	switch {
	case t == nil:
		return data.Unknown
	case t.Kind() == reflect.Pointer:
		return ShapeOfType(t.Elem())
	case kubefield.FormOf(t) == kubefield.IntOrString || t.Kind() >= reflect.Int && t.Kind() <= reflect.Float64:
		return data.Number
	case t.Kind() == reflect.String || kubefield.FormOf(t) == kubefield.Quantity || t == reflect.TypeFor[[]byte]():
		return data.String
	case t.Kind() == reflect.Bool:
		return data.Boolean
	case t.Kind() == reflect.Slice:
		return data.Array
	}
	return data.Object
}

// sampleOfType returns a small valid value for a field of a Kubernetes type, or nil if none is known.
func (k *Knob) sampleOfType(t reflect.Type, field string, depth int) any {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if sample := samples().Types[t.Name()]; sample != nil {
		return k.fill(sample)
	}
	switch shape := ShapeOfType(t); {
	case depth == 0:
		return nil
	case shape == data.Array:
		if item := k.sampleOfType(t.Elem(), field, depth-1); item != nil {
			return []any{item}
		}
		return nil
	case t.Kind() == reflect.Map:
		if entry := k.sampleOfType(t.Elem(), "value", depth-1); entry != nil {
			return map[string]any{k.keyFor(field): entry}
		}
		return nil
	case shape != data.Object:
		return k.scalarOfType(t, field)
	}
	entries := map[string]any{}
	for _, name := range neededFields(t) {
		_, inner := usage.Descend(t, data.Step{Name: name})
		if entries[name] = k.sampleOfType(inner, name, depth-1); entries[name] == nil {
			return nil
		}
	}
	if len(entries) == 0 {
		return k.fill(samples().Additions[t.Name()])
	}
	return entries
}

// neededFields returns the fields that a type cannot do without. Kubernetes does not list a struct among them, as one
// that is left out is only refused for what it then lacks itself.
func neededFields(t reflect.Type) []string {
	names := kubetypes.Required(t)
	if t.Kind() != reflect.Struct {
		return names
	}
	for field := range t.Fields() {
		name := field.Tag.Get("json")
		isAlwaysThere := field.Type.Kind() == reflect.Struct && name != "" && !strings.Contains(name, ",")
		if isAlwaysThere && samples().Types[field.Type.Name()] != nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (k *Knob) scalarOfType(t reflect.Type, field string) any {
	switch enum := k.enumOf(t); {
	case len(enum) > 0:
		return enum[0]
	case kubefield.FormOf(t) == kubefield.Quantity && field == "cpu":
		return "500m"
	case kubefield.FormOf(t) == kubefield.Quantity:
		return "1Gi"
	case t == reflect.TypeFor[[]byte]():
		return "dGV4dA=="
	}
	return k.scalar(ShapeOfType(t), field)
}

// enumOf returns the values of an enum, less those that make a different kind of thing and so need the chart's help.
func (k *Knob) enumOf(t reflect.Type) []string {
	if t == nil {
		return nil
	}
	isJob := k.Landing != nil && strings.HasSuffix(k.Landing.Kind, "Job")
	return slices.DeleteFunc(kubetypes.Enum(t), func(value string) bool {
		switch t.Name() {
		case "ServiceType":
			return value == "ExternalName"
		case "DNSPolicy":
			return value == "None"
		case "RestartPolicy":
			return isJob == (value == "Always")
		case "SeccompProfileType", "AppArmorProfileType":
			return value == "Localhost"
		}
		return false
	})
}

// typedSample returns a value that fits where the knob lands, beside what the chart and its defaults put there.
func (k *Knob) typedSample() any {
	const depth = 5
	l := k.Landing
	sample := k.sampleOfType(k.Type, k.fieldName(), depth)
	if field := l.Custom(); field != nil && field.Go == "" && field.Entries == nil {
		// What the chart shows, or the name suggests, is more like real content than the least that a CRD takes.
		if IsEmpty(k.Base) && k.isShownContent(k.plausibleBlock(ShapeOfType(k.Type))) {
			return nil
		}
		sample = k.customSample(field, k.fieldName(), depth)
	}
	entries, isMap := sample.(map[string]any)
	if !isMap || k.Type.Kind() != reflect.Struct {
		return sample
	}
	additions, _ := k.fill(samples().Additions[k.Type.Name()]).(map[string]any)
	begun := len(l.Beside) > 0 && additions != nil
	if begun || !IsEmpty(k.Base) {
		entries = additions
	}
	entries = maps.Clone(entries)
	for _, key := range slices.Concat(l.Beside, l.Omitted) {
		delete(entries, key)
	}
	if len(entries) == 0 {
		return nil
	}
	return entries
}
