package explore

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/usage"
	"github.com/chartest/chartest/internal/yamlfile"
)

// A keyLine is a key of values.yaml. Its knobs are nil where no template reads that far.
type keyLine struct {
	line  int
	knobs []*knob // from the top of the chart down to the key
}

// learnFromComments takes the YAML that is commented out in values.yaml as examples of the keys next to it.
func learnFromComments(text string, root *yamlv3.Node, top *knob) {
	keys := keyLines(root, []*knob{top})
	slices.SortStableFunc(keys, func(a, b keyLine) int { return a.line - b.line })
	for _, example := range commentedYAML(text) {
		at, _ := slices.BinarySearchFunc(keys, example.line, func(key keyLine, line int) int { return key.line - line })
		before, after := []*knob{top, nil}, []*knob{top, nil}
		if at > 0 {
			before = keys[at-1].knobs
		}
		if at < len(keys) {
			after = keys[at].knobs
		}
		attribute(example.data, before, after)
	}
}

func keyLines(node *yamlv3.Node, above []*knob) []keyLine {
	if node == nil || len(above) > 12 || node.Kind != yamlv3.MappingNode && node.Kind != yamlv3.DocumentNode {
		return nil
	}
	var keys []keyLine
	for _, entry := range yamlfile.Entries(node) {
		var k *knob
		if parent := above[len(above)-1]; parent != nil {
			if k = parent.field(entry.Name); k == nil {
				k = parent.elem
			}
		}
		path := append(slices.Clip(above), k)
		keys = append(append(keys, keyLine{entry.Line, path}), keyLines(entry.Value, path)...)
	}
	return keys
}

// attribute gives an example to the key that it names or, failing that, to an empty key beside it.
func attribute(data any, before, after []*knob) {
	previous, next := before[len(before)-1], after[len(after)-1]
	entries, _ := data.(map[string]any)
	names := slices.Sorted(maps.Keys(entries))
	open := func(k *knob) bool {
		shape := usage.Unknown
		if k != nil {
			shape = k.value.Shape()
		}
		return k != nil && isUnset(k.base) && (shape == usage.Unknown || shape == usage.ShapeOf(data))
	}
	repeats := func(k *knob) bool { return k != nil && k.isField() && len(names) == 1 && names[0] == k.name }
	switch {
	case repeats(next):
		next.learn(entries[next.name])
		return
	case repeats(previous):
		previous.learn(entries[previous.name])
		return
	case open(previous) && (len(previous.fields) > 0 || !hasAnyField(before[len(before)-2], names)):
		previous.learn(data)
		return
	case entries == nil && open(next):
		next.learn(data)
		return
	}
	scopes := append([]*knob{after[len(after)-2]}, before...)
	for _, scope := range slices.Backward(scopes) {
		if hasAnyField(scope, names) {
			for _, field := range scope.fields {
				field.learn(entries[field.name])
			}
			return
		}
	}
}

func hasAnyField(k *knob, names []string) bool {
	return k != nil && slices.ContainsFunc(names, func(name string) bool { return k.field(name) != nil })
}

// A commented is a map or list that stands in a comment.
type commented struct {
	line int
	data any
}

// yamlLine matches a list item or a key, and prose the openings of sentences that look like one.
var (
	yamlLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(- +\S|["']?[\w][\w./-]*["']?:( |$))`) })
	prose    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([A-Z][a-z]+|(?i:refs?|see|notes?|todo|e\.?g\.?|i\.e\.?|ex|examples?|docs?|warning|default)):|^(- |\S+: )[^"'\[{#]\S*( [^\s#]+){3}`)
	})
)

// commentedYAML returns the stretches of comment lines that read as YAML.
func commentedYAML(text string) []commented {
	var found []commented
	var chunk []string
	start, margin := 0, 0
	flush := func() {
		var data any
		if err := yaml.Unmarshal([]byte(strings.Join(chunk, "\n")), &data); err == nil && usage.ShapeOf(data) >= usage.List {
			found = append(found, commented{start, data})
		}
		chunk = nil
	}
	for number, line := range strings.Split(text, "\n") {
		body, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
		body = strings.TrimLeft(body, "#")
		content := strings.TrimLeft(body, " ")
		indent := len(body) - len(content)
		opens := yamlLine().MatchString(content) && !prose().MatchString(content)
		if chunk != nil && (!isComment || content == "" || indent < margin || indent == margin && !opens && content[0] != '#') {
			flush()
		}
		switch {
		case chunk != nil:
			chunk = append(chunk, body[margin:])
		case isComment && opens:
			chunk, start, margin = []string{content}, number+1, indent
		}
	}
	if chunk != nil {
		flush()
	}
	return found
}
