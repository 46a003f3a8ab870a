package compat

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"

	santhosh "github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/chartest/chartest/internal/data"
)

// maxSize bounds the strings, lists and maps that are made up.
const maxSize = 2_000

// awkwardValues are of every type, and of shapes that rules often forbid.
func awkwardValues() []any {
	return []any{"", "1", "An example!", int64(0), int64(-1), 0.5, false, []any{}, nil}
}

// samples returns values that a view is likely to accept, the most natural first.
func (v view) samples() []any {
	values := v.shallowSamples()
	for _, s := range v.all() {
		if s.MinItems > 0 && s.MinItems <= maxSize {
			values = append(values, listOf(v.item().fitting(v.item().shallowSamples()), s.MinItems))
		}
		if s.MinProperties > 0 && s.MinProperties <= maxSize {
			values = append(values, v.objectOf(s.MinProperties))
		}
	}
	return values
}

// shallowSamples leaves lists and objects empty, since filling them could go on for ever.
func (v view) shallowSamples() []any {
	values := v.choices()
	for _, s := range v.all() {
		if s.Default != nil {
			values = append(values, s.Default)
		}
		values = append(values, s.Examples...)
	}
	// An untyped schema shows by its keywords what it expects.
	if len(v.keys()) > 0 {
		values = append(values, map[string]any{})
	}
	values = append(values, "example", int64(1), true, map[string]any{})
	for _, s := range v.all() {
		if s.Pattern != nil {
			for _, text := range matches(s.Pattern.String(), 24) {
				values = append(values, text)
			}
		}
		if example, ok := formatExamples()[s.Format]; ok {
			values = append(values, example)
		}
	}
	return append(append(values, v.edges()...), []any{})
}

func (v view) accepted() []any { return v.fitting(v.samples()) }

// fitting returns the values that the view takes, or may take once their parts are filled in.
func (v view) fitting(values []any) []any {
	return slices.DeleteFunc(distinct(values), func(value any) bool { return !v.couldAccept(value) })
}

func (v view) couldAccept(value any) bool {
	kind := data.ShapeOf(value).String()
	isListed := slices.ContainsFunc(v.always, func(s *santhosh.Schema) bool { return len(s.Enum)+len(s.Constant) > 0 })
	canGrow := (kind == "object" || kind == "array") && !isListed
	return value != nil && v.mayBe(kind) && (canGrow || refusals(v.always, value) == 0)
}

// edges returns the numbers and strings on and beside each bound.
func (v view) edges() []any {
	var values []any
	for _, s := range v.all() {
		for _, bound := range []*big.Rat{s.Minimum, s.ExclusiveMinimum, s.Maximum, s.ExclusiveMaximum, s.MultipleOf} {
			if bound == nil {
				continue
			}
			for _, offset := range []*big.Rat{big.NewRat(0, 1), big.NewRat(1, 1), big.NewRat(-1, 1), big.NewRat(1, 1000), big.NewRat(-1, 1000)} {
				values = append(values, number(offset.Add(offset, bound)))
			}
		}
		for _, length := range []int{s.MinLength - 1, s.MinLength, s.MaxLength, s.MaxLength + 1} {
			if length > 0 && length <= maxSize {
				values = append(values, strings.Repeat("a", length), strings.Repeat("1", length))
			}
		}
	}
	return values
}

func number(r *big.Rat) any {
	if r.IsInt() {
		return json.Number(r.RatString())
	}
	approximate, _ := r.Float64()
	return approximate
}

// listOf returns a list of size items, which differ as far as there are enough of them.
func listOf(items []any, size int) []any {
	list := []any{}
	for i := 0; i < size && len(items) > 0; i++ {
		list = append(list, items[i%len(items)])
	}
	return list
}

// objectOf returns an object with up to size keys that the view takes.
func (v view) objectOf(size int) map[string]any {
	keys := v.keys()
	for i := range size {
		keys = append(keys, fmt.Sprint("key", i+1))
	}
	object := map[string]any{}
	for _, key := range keys {
		if len(object) == size {
			break
		}
		child := v.child(key)
		if values := child.fitting(child.shallowSamples()); len(values) > 0 {
			object[key] = values[0]
		}
	}
	return object
}

func formatExamples() map[string]string {
	return map[string]string{
		"date": "2030-01-31", "date-time": "2030-01-31T12:00:00Z", "time": "12:00:00Z", "duration": "PT5M",
		"email": "user@example.com", "hostname": "example.com", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1",
		"uri": "https://example.com/", "iri": "https://example.com/", "json-pointer": "/a", "semver": "1.2.3",
		"uuid": "123e4567-e89b-12d3-a456-426614174000",
	}
}

// matches returns up to count strings that are likely to match a pattern, short ones first. They are the same on every run.
func matches(pattern string, count int) []string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	random := rand.New(rand.NewPCG(1, 1))
	var texts []string
	for i := range count {
		var text strings.Builder
		writeMatch(&text, parsed, random, 1+i/4)
		texts = append(texts, text.String())
	}
	return texts
}

// writeMatch writes text for a regular expression. A repeat runs fewer than spread times more than it must.
func writeMatch(text *strings.Builder, re *syntax.Regexp, random *rand.Rand, spread int) {
	least, most := 1, 1
	switch re.Op {
	case syntax.OpLiteral:
		text.WriteString(string(re.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text.WriteByte('a')
	case syntax.OpCharClass:
		text.WriteRune(pickRune(re.Rune, random))
	case syntax.OpAlternate:
		writeMatch(text, re.Sub[random.IntN(len(re.Sub))], random, spread)
		return
	case syntax.OpStar:
		least, most = 0, -1
	case syntax.OpPlus:
		most = -1
	case syntax.OpQuest:
		least = 0
	case syntax.OpRepeat:
		least, most = re.Min, re.Max
	}
	times := least + random.IntN(spread)
	if most >= 0 {
		times = min(times, most)
	}
	for ; times > 0 && text.Len() <= maxSize; times-- {
		for _, sub := range re.Sub {
			writeMatch(text, sub, random, spread)
		}
	}
}

// pickRune picks from a class, given as pairs of bounds, and prefers visible ASCII.
func pickRune(class []rune, random *rand.Rand) rune {
	var visible []rune
	for bounds := range slices.Chunk(class, 2) {
		for r := max(bounds[0], '!'); r <= min(bounds[1], '~'); r++ {
			visible = append(visible, r)
		}
	}
	if len(visible) > 0 {
		return visible[random.IntN(len(visible))]
	}
	if len(class) > 0 {
		return class[0]
	}
	return 'a'
}
