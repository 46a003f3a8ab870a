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
	Names            []struct {
		Words  string
		Sample any
	}
	Object any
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

// fill returns a copy of a sample with the knob's own names in it.
func (k *Knob) fill(sample any) any {
	names := strings.NewReplacer("$name", k.thingName(), "$NAME", envName(k.Label), "$port", strconv.Itoa(k.port()))
	switch sample := sample.(type) {
	case string:
		if sample == "$port" {
			return float64(k.port())
		}
		return names.Replace(sample)
	case []any:
		items := make([]any, len(sample))
		for i, item := range sample {
			items[i] = k.fill(item)
		}
		return items
	case map[string]any:
		entries := map[string]any{}
		for key, entry := range sample {
			entries[names.Replace(key)] = k.fill(entry)
		}
		return entries
	}
	return sample
}

// sampleByName returns what a key of this name usually holds, and whether the name is just Kubernetes' own.
func (k *Knob) sampleByName() (sample any, exact bool) {
	for _, entry := range samples().Names {
		if !endsIn(k.Name, entry.Words) {
			continue
		}
		sample = entry.Sample
		if name, ok := sample.(string); ok {
			name, isList := strings.CutPrefix(name, "[]")
			if sample = samples().Types[name]; isList {
				sample = []any{sample}
			}
			exact = slices.Contains(strings.Fields(entry.Words), strings.ToLower(k.Name))
		}
		if items, isList := sample.([]any); !k.IsField() && isList {
			sample = items[0]
		} else if !k.IsField() {
			return nil, false
		}
		return k.fill(sample), exact
	}
	return nil, false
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
			return map[string]any{k.KeyFor(field): entry}
		}
		return nil
	case shape != data.Object:
		return k.scalarOfType(t, field)
	}
	entries := map[string]any{}
	for _, name := range kubetypes.Required(t) {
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

func (k *Knob) scalarOfType(t reflect.Type, field string) any {
	switch enum := k.enumOf(t); {
	case len(enum) > 0:
		return enum[0]
	case kubefield.FormOf(t) == kubefield.Quantity && endsIn(field, "cpu"):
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

// KeyFor returns a key for an entry of the map in a field.
func (k *Knob) KeyFor(field string) string {
	switch {
	case endsIn(field, "labels annotations selector"):
		return "example.com/" + k.Label
	case endsIn(field, "env envs envvars"):
		return envName(k.Label)
	}
	return k.Label
}

// typedSample returns a value that fits where the knob lands, beside what the chart and its defaults put there.
func (k *Knob) typedSample() any {
	const depth = 5
	l := k.Landing
	field := k.Name
	for _, step := range l.Path {
		if step.Kind == data.Field && step.Name != "*" {
			field = step.Name
		}
	}
	sample := k.sampleOfType(k.Type, field, depth)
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

// doubled returns a list or map of one member with a second one, or nil.
func doubled(data any) any {
	key, member, found := FirstMember(data)
	switch data := data.(type) {
	case []any:
		if len(data) == 1 {
			return []any{member, Twin(nil, member, "", 0)}
		}
	case map[string]any:
		if found && len(data) == 1 {
			return map[string]any{key: member, SecondName(key): Twin(nil, member, "", 0)}
		}
	}
	return nil
}

// Twin returns a copy of an item that can stand beside it: what identifies the item differs. The knob may be nil.
func Twin(k *Knob, data any, key string, depth int) any {
	identifies := depth == 0 || endsIn(key, "name key host hostname path ip regex") || k != nil && k.namesSomething()
	switch data := data.(type) {
	case string:
		if !identifies || k != nil && key != "name" && len(k.constants()) > 0 {
			return data
		}
		return SecondName(data)
	case float64:
		if identifies || endsIn(key, "port") {
			return data + 1
		}
	case map[string]any:
		if depth > 0 && key != "metadata" && (k == nil || len(k.Fields) == 0) {
			return data
		}
		entries := map[string]any{}
		for name, entry := range data {
			var field *Knob
			if k != nil {
				field = k.field(name)
			}
			if field == nil || !field.Optional() || !IsUnset(entry) {
				entries[name] = Twin(field, entry, name, depth+1)
			}
		}
		return entries
	}
	return data
}

// namesSomething reports whether the value is part of a name or a key.
func (k *Knob) namesSomething() bool {
	return slices.ContainsFunc(k.Value.Landings(), func(l *usage.Landing) bool {
		last := LastStep(l)
		return last == "name" || l.Form == usage.Name || last == "*" && l.Form == usage.Fragment && !l.Quoted
	})
}

// LastStep returns the key at which a value lands, or "" for an item or a whole object.
func LastStep(l *usage.Landing) string {
	if len(l.Path) == 0 {
		return ""
	}
	return l.Path[len(l.Path)-1].Name
}

// SecondName returns a string of the same kind as s that differs from it.
func SecondName(s string) string {
	switch {
	case strings.Contains(s, "\n"):
		return strings.Replace(s, "name: ", "name: second-", 1)
	case strings.HasPrefix(s, "10.0."):
		return "10.1." + s[len("10.0."):]
	case strings.HasPrefix(s, "--"):
		return "--second-" + s[2:]
	case strings.HasPrefix(s, "*."):
		return "*.second." + s[2:]
	case s == "" || strings.HasSuffix(s, "}}") || s[0] >= '0' && s[0] <= '9':
		return s
	case strings.HasSuffix(s, "/"):
		return s + "second"
	case strings.HasSuffix(s, ".example.com") && !strings.Contains(s, "/"):
		return "second-" + s
	case s == strings.ToUpper(s):
		return s + "_B"
	}
	return s + "-b"
}
