package trial

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
)

// MaxSize bounds the strings, lists and maps that are made up.
const MaxSize = 2_000

// Samples returns values that a view is likely to accept, the most natural first.
func Samples(v jsonschema.View) []any {
	values := shallowSamples(v)
	for _, s := range v {
		if s.MinItems > 0 && s.MinItems <= MaxSize {
			values = append(values, ListOf(Fitting(v.Item(0), shallowSamples(v.Item(0))), s.MinItems))
		}
		if s.MinProperties > 0 && s.MinProperties <= MaxSize {
			values = append(values, ObjectOf(v, s.MinProperties))
		}
	}
	return values
}

// shallowSamples leaves lists and objects empty, since filling them could go on for ever.
func shallowSamples(v jsonschema.View) []any {
	values := v.Choices()
	for _, s := range v {
		if s.Default != nil {
			values = append(values, s.Default)
		}
		values = append(values, s.Examples...)
	}
	// An untyped schema shows by its keywords what it expects.
	if len(v.Keys()) > 0 {
		values = append(values, map[string]any{})
	}
	values = append(values, "example", int64(1), true, map[string]any{})
	for _, s := range v {
		if s.Pattern != "" {
			for _, text := range matches(s.Pattern, 24) {
				values = append(values, text)
			}
		}
		if example, ok := formatExamples()[s.Format]; ok {
			values = append(values, example)
		}
	}
	return append(append(values, Edges(v)...), []any{})
}

// Accepted returns the Samples that a view takes.
func Accepted(v jsonschema.View) []any { return Fitting(v, Samples(v)) }

// Fitting returns the values that the view takes, or may take once their parts are filled in.
func Fitting(v jsonschema.View, values []any) []any {
	return slices.DeleteFunc(Distinct(values), func(value any) bool { return !couldAccept(v, value) })
}

func couldAccept(v jsonschema.View, value any) bool {
	kind, always := data.ShapeOf(value), v.Only(jsonschema.Always)
	if value == nil || !v.MayBe(kind) {
		return false
	}
	canGrow := kind.Has(data.Collections) && len(always.Choices()) == 0
	return canGrow || Refusals(always, value) == 0
}

// These stand for the keys of a map: a plain one, and one that few rules for names allow.
const PlainKey, OddKey = "example", "Another_Key!"

// OtherKeys returns keys that stand for those that no schema names.
func OtherKeys(v jsonschema.View) []string {
	keys := []string{PlainKey}
	for _, s := range v {
		for _, pattern := range s.PatternProperties {
			keys = append(keys, matches(pattern.Keys.String(), 1)...)
		}
	}
	names := v.Below(func(n *jsonschema.Node) *jsonschema.Node { return n.PropertyNames })
	for _, rule := range names {
		keys = append(keys, OddKey)
		if rule.Pattern != "" && !rule.Accepts(PlainKey) {
			keys = append(keys, matches(rule.Pattern, 1)...)
		}
	}
	for _, choice := range names.Choices() {
		if name, ok := choice.(string); ok {
			keys = append(keys, name)
		}
	}
	return keys
}

// Edges returns the numbers and strings on and beside each bound.
func Edges(v jsonschema.View) []any {
	var values []any
	for _, s := range v {
		for _, text := range []json.Number{s.Minimum, s.ExclusiveMinimum, s.Maximum, s.ExclusiveMaximum, s.MultipleOf} {
			bound, isSet := new(big.Rat).SetString(text.String())
			if !isSet {
				continue
			}
			for _, thousandths := range []int64{0, 1000, -1000, 1, -1} {
				offset := big.NewRat(thousandths, 1000)
				values = append(values, Number(offset.Add(offset, bound)))
			}
		}
		for _, length := range []int{s.MinLength - 1, s.MinLength, s.MaxLength, s.MaxLength + 1} {
			if length > 0 && length <= MaxSize {
				values = append(values, strings.Repeat("a", length), strings.Repeat("1", length))
			}
		}
	}
	return values
}

// Number returns a rational as a value.
func Number(r *big.Rat) any {
	if r.IsInt() {
		return json.Number(r.RatString())
	}
	approximate, _ := r.Float64()
	return approximate
}

// ListOf returns a list of size items, which differ as far as there are enough of them.
func ListOf(items []any, size int) []any {
	list := []any{}
	for i := 0; i < size && len(items) > 0; i++ {
		list = append(list, items[i%len(items)])
	}
	return list
}

// ObjectOf returns an object with up to size keys that the view takes.
func ObjectOf(v jsonschema.View, size int) map[string]any {
	keys := v.Keys()
	for i := range size {
		keys = append(keys, fmt.Sprint("key", i+1))
	}
	object := map[string]any{}
	for _, key := range keys {
		if len(object) == size {
			break
		}
		child := v.Key(key)
		if values := Fitting(child, shallowSamples(child)); len(values) > 0 {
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
	for ; times > 0 && text.Len() <= MaxSize; times-- {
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

// Sometimes returns the parts that a value may have to meet.
func Sometimes(v jsonschema.View) jsonschema.View {
	return v.Only(jsonschema.Alternative, jsonschema.Conditional)
}

// Refusals counts the parts that refuse a value.
func Refusals(v jsonschema.View, value any) int {
	count := 0
	for _, part := range v {
		if !part.Accepts(value) {
			count++
		}
	}
	return count
}

// Distinct drops the repeats from values, in place.
func Distinct(values []any) []any {
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(value any) bool {
		text := Spell(value)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// Spell returns a value as JSON.
func Spell(value any) string {
	text, _ := json.Marshal(value) // Every value here came from JSON, or is made of its parts.
	return string(text)
}
