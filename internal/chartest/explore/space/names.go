package space

import (
	"cmp"
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/data"
)

// label gives out the labels from the top down, so that the keys nearest to it get those without a number.
func (m *Space) label() {
	taken := map[string]bool{}
	for queue := m.Root.Children(); len(queue) > 0; queue = queue[1:] {
		k := queue[0]
		queue = append(queue, k.Children()...)
		if !k.IsField() || k.InItem && k.Name == "name" {
			k.Label = k.Parent.Label
			continue
		}
		const longest = 20
		words := WordsOf(k.Name)
		for len(words) > 0 && len(strings.Join(words, "-")) > longest {
			words = words[1:]
		}
		stem := cmp.Or(strings.Join(words, "-"), "extra")
		k.Label = "my-" + stem
		for n := 2; taken[k.Label]; n++ {
			k.Label = "my-" + stem + "-" + strconv.Itoa(n)
		}
		taken[k.Label] = true
	}
}

// WordsOf returns the words of a key in lower case. They go into names, so letters outside ASCII only part them.
func WordsOf(name string) []string {
	ascii := strings.FieldsFunc(name, func(r rune) bool { return r > unicode.MaxASCII })
	return data.LowerWords(strings.Join(ascii, " "))
}

//go:embed names.yaml
var namesYAML []byte

// A row is the content that suits the names which end in one of its words. Any of it may be missing.
type row struct {
	Words         string
	Text, Key     string
	Number, Block any
}

var rows = sync.OnceValue(func() (table []row) {
	if err := yaml.UnmarshalStrict(namesYAML, &table); err != nil {
		panic(err)
	}
	return table
})

// rowFor returns the row for a name, or the zero row.
func rowFor(name string) row {
	words := WordsOf(name)
	for _, r := range rows() {
		for suffix := range strings.FieldsSeq(r.Words) {
			for i := range words {
				if strings.Join(words[i:], "") == suffix {
					return r
				}
			}
		}
	}
	return row{}
}

// textFor returns a string that suits the first of the names that says anything.
func (k *Knob) textFor(names ...string) any {
	for _, name := range names {
		if text := rowFor(name).Text; text != "" {
			return k.fill(text)
		}
	}
	return k.thingName()
}

// numberFor returns a number that suits the first of the names that says anything.
func (k *Knob) numberFor(names ...string) any {
	for _, name := range names {
		if number := rowFor(name).Number; number != nil {
			return k.fill(number)
		}
	}
	return 2.0
}

// scalar returns a plain value of a shape for a key or field of this name.
func (k *Knob) scalar(shape data.Shape, name string) any {
	switch shape {
	case data.Boolean:
		return true
	case data.Number:
		return k.numberFor(name)
	}
	return k.textFor(name)
}

// scalarByName returns the text or number that a key of this name usually holds, or else the fallback.
func (k *Knob) scalarByName(fallback any) any {
	switch r := rowFor(k.Name); {
	case r.Text != "":
		return k.fill(r.Text)
	case r.Number != nil:
		return k.fill(r.Number)
	}
	return fallback
}

// keyFor returns a key for an entry of the map in a key or field of this name.
func (k *Knob) keyFor(name string) string {
	return k.names().Replace(cmp.Or(rowFor(name).Key, k.Label))
}

// NewKey returns a key for an entry of the value, which is a map.
func (k *Knob) NewKey() string {
	if _, example, found := FirstMember(k.examples); found {
		if key, _, _ := FirstMember(example); key != "" && formOf(key) == "0" {
			return key
		}
	}
	if rowFor(k.fieldName()).Key != "" {
		return k.keyFor(k.fieldName())
	}
	return k.keyFor(k.Name)
}

// blockByName returns the list or map that a key of this name usually holds, or for an item its first. It may be nil.
func (k *Knob) blockByName() any {
	block := rowFor(k.Name).Block
	if name, ok := block.(string); ok {
		name, isList := strings.CutPrefix(name, "[]")
		if block = samples().Types[name]; isList {
			block = []any{block}
		}
	}
	if k.IsField() {
		return k.fill(block)
	}
	if items, isList := block.([]any); isList {
		return k.fill(items[0])
	}
	return nil
}

// hasContentOf reports whether the value is given the content of a field of Kubernetes.
func (k *Knob) hasContentOf(field string) bool {
	isByName := k.Misplaced || k.splicedContent() != nil
	return isByName && rowFor(k.Name).Words == rowFor(field).Words
}
