package space

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/data"
)

// learnExamples gathers what the chart shows of each value: first its docs, then its cases and the defaults' items.
func (m *Space) learnExamples(chart *chart.Chart, cases []map[string]any) {
	m.learnFrom(chart, m.Root)
	for _, k := range m.Knobs {
		k.documented = len(k.examples)
	}
	for _, values := range cases {
		m.Root.learn(values)
	}
	for _, k := range m.Knobs {
		if k.Elem != nil && !IsEmpty(k.Base) {
			k.learn(k.Base)
		}
	}
}

// learnFrom reads the values.yaml, schema and README of a chart and its subcharts.
func (m *Space) learnFrom(chart *chart.Chart, top *Knob) {
	text, _ := chart.File("values.yaml")
	top.learnComments(valuesdoc.Parse(text, func(path []string) bool { return top.find(path) != nil }))
	// A render reports a schema that is broken.
	if schema, err := chart.CompiledSchema(); err == nil && schema != nil {
		top.learnSchema(schemaOf(schema.View()))
	}
	readme, _ := chart.File("README.md")
	top.learnReadme(readme)
	for _, sub := range chart.Subcharts() {
		if below := top.field(sub.Key); below != nil {
			// What a library says of its values goes for those that they are merged into.
			if below.Value == top.Value.Underlay {
				below = top
			}
			m.learnFrom(sub, below)
		}
	}
	m.keepLibraries(chart, top)
}

var yamlBlock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?ms)^[ \t]*```ya?ml[ \t\r]*\n(.*?)^[ \t]*```")
})

// learnReadme takes the blocks of YAML that hold nothing but the chart's values, in the shapes of their defaults.
// Others are manifests or the like, or show what an older version took.
func (k *Knob) learnReadme(text []byte) {
	for _, block := range yamlBlock().FindAllSubmatch(text, -1) {
		var values map[string]any
		if yaml.Unmarshal(block[1], &values) != nil {
			continue
		}
		isForeign := func(key string) bool { return k.field(key) == nil }
		if !slices.ContainsFunc(slices.Collect(maps.Keys(values)), isForeign) && !differsInShape(k.Base, values) {
			k.learn(values)
		}
	}
}

// differsInShape reports whether an example has, at any depth, another shape than a list or map that the default fills.
func differsInShape(base, example any) bool {
	shape := data.ShapeOf(base)
	switch {
	case IsEmpty(base) || IsEmpty(example) || !shape.Has(data.Collections):
		return false
	case shape != data.ShapeOf(example):
		return true
	}
	for name, entry := range CloneMap(example) {
		if differsInShape(data.At[any](base, name), entry) {
			return true
		}
	}
	items, _ := example.([]any)
	_, first, _ := FirstMember(base)
	return slices.ContainsFunc(items, func(item any) bool { return differsInShape(first, item) })
}

// keepLibraries marks the conditions and tags of the dependencies that hold only helpers.
func (m *Space) keepLibraries(parent *chart.Chart, top *Knob) {
	givesOutput := func(file *chart.File) bool { return !chart.IsHelper(file.Name) }
	for _, dep := range parent.Dependencies() {
		isLibrary := slices.ContainsFunc(parent.Subcharts(), func(sub *chart.Chart) bool {
			hasOnlyHelpers := len(sub.Templates()) > 0 && !slices.ContainsFunc(sub.Templates(), givesOutput)
			return sub.Key == dep.Key() && (sub.IsLibrary() || hasOnlyHelpers)
		})
		var switches []*Knob
		for _, condition := range dep.Conditions {
			switches = append(switches, top.find(strings.Split(condition, ".")))
		}
		for _, tag := range dep.Tags {
			switches = append(switches, m.Root.find([]string{"tags", tag}))
		}
		for _, k := range switches {
			if k != nil && isLibrary {
				k.keepsLibrary = true
			}
		}
	}
}

// learn takes data as an example of the value, and its parts as examples of the value's parts.
func (k *Knob) learn(data any) {
	if data == nil || slices.ContainsFunc(k.examples, func(known any) bool { return reflect.DeepEqual(known, data) }) {
		return
	}
	k.examples = append(k.examples, data)
	entries, _ := data.(map[string]any)
	for _, field := range k.Fields {
		field.learn(entries[field.Name])
	}
	if k.Elem == nil {
		return
	}
	items, _ := data.([]any)
	for _, item := range items {
		k.Elem.learn(item)
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		k.Elem.learn(entries[name])
		if k.Key != nil {
			k.Key.learn(name)
		}
	}
}

// find returns the knob at a path in which "[]" leads to an item, or nil.
func (k *Knob) find(path []string) *Knob {
	for _, step := range path {
		next := k.field(step)
		if next == nil && (step == "[]" || k.CollectionShape() == data.Object) {
			next = k.Elem
		}
		if k = next; k == nil {
			return nil
		}
	}
	return k
}

func (k *Knob) learnComments(doc *valuesdoc.Key) {
	if k == nil || doc == nil {
		return
	}
	// A parent that sets a subchart's value seldom describes it again.
	if k.Comment == nil || len(k.Comment.Doc)+len(k.Comment.Examples) == 0 {
		k.Comment = doc
	}
	for _, example := range doc.Examples {
		k.learn(example)
	}
	for _, key := range doc.Keys {
		k.find([]string{key.Name}).learnComments(key)
	}
	k.Elem.learnComments(doc.Items)
}

// isUsable reports whether an example has real values, and not blanks to fill in such as <name>, a|b or a bare key.
func isUsable(example any) bool {
	if text, ok := example.(string); ok {
		isChoice := strings.Contains(text, "|") && !strings.ContainsAny(text, " (")
		return text != "" && !IsBlank(text) && !isChoice && !outsideReference().MatchString(text)
	}
	items, _ := example.([]any)
	entries, _ := example.(map[string]any)
	for _, member := range slices.AppendSeq(slices.Clone(items), maps.Values(entries)) {
		if !isUsable(member) && (member == nil || !IsEmpty(member)) {
			return false
		}
	}
	return !IsEmpty(example)
}

// IsBlank reports whether a string only marks the place for the user's own.
func IsBlank(text string) bool {
	return text == "..." || strings.Contains(text, "<") && strings.Contains(text, ">")
}

// outsideReference matches a template that needs values or helpers of the user's own.
var outsideReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.Values|\{\{[^}]*\b(include|template) `) })

// plainExample matches a string that is a value, and no sentence that a comment left after a colon.
var plainExample = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w/-][\w./:@=,-]*$`) })

// exampleTexts returns the examples that are plain strings.
func (k *Knob) exampleTexts() (texts []string) {
	for _, example := range k.examples {
		if text, _ := example.(string); plainExample().MatchString(text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// formOf returns what tells one sort of text from another: whether it is a number, and the marks that part it.
func formOf(text string) string {
	if strings.Trim(text, "0123456789") == "" {
		return "0"
	}
	return strings.Map(func(mark rune) rune {
		if !strings.ContainsRune(text, mark) {
			return -1
		}
		return mark
	}, ":/=@, ")
}

// unlessExamplesDiffer returns a made-up scalar, or an example in its place if all of those have another form.
func (k *Knob) unlessExamplesDiffer(madeUp any) any {
	texts, form := k.exampleTexts(), formOf(fmt.Sprint(madeUp))
	if len(texts) == 0 || slices.ContainsFunc(texts, func(text string) bool { return formOf(text) == form }) {
		return madeUp
	}
	return texts[0]
}

// countInExamples returns how many examples of the map above the key have it, and how many lack it.
func (k *Knob) countInExamples() (with, without int) {
	for _, example := range k.Parent.examples {
		switch entries, isMap := example.(map[string]any); {
		case !isMap:
		case entries[k.Name] != nil:
			with++
		default:
			without++
		}
	}
	return with, without
}

func (k *Knob) isMissingFromExample() bool {
	_, without := k.countInExamples()
	return without > 0
}

func (k *Knob) isInEveryExample() bool {
	with, without := k.countInExamples()
	return with > 0 && without == 0
}
