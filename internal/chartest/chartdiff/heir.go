package chartdiff

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding/suggest"
)

// heirOf returns the value of the new chart that likeliest takes the place of a dropped key, or nil if none stands out.
func heirOf(key droppedKey, before, after *usage.Analysis) *usage.Value {
	// One strong sign is not enough: a common name or field may be shared by chance.
	const enough = 3.5
	var best *usage.Value
	bestScore, isTied := enough, false
	lands := landingsOf(key.old)
	for v := range after.Values.All() {
		if v.Parent == nil || v.Step.Kind != data.Field || !canHold(v, key.value) {
			continue
		}
		switch score := kinship(key, lands, v, before); {
		case score > bestScore:
			best, bestScore, isTied = v, score, false
		case score == bestScore:
			isTied = true
		}
	}
	if isTied {
		return nil
	}
	return best
}

func canHold(v *usage.Value, given any) bool {
	if data.ShapeOf(given) == data.Object {
		return v.Default == nil || data.ShapeOf(v.Default) == data.Object
	}
	return len(v.Fields) == 0
}

// kinship adds up the signs that a value of the new chart is a dropped key under another name.
func kinship(key droppedKey, lands map[string]bool, v *usage.Value, before *usage.Analysis) (score float64) {
	name := key.path[len(key.path)-1].Name
	for place := range landingsOf(v) {
		if lands[place] {
			score = 3
		}
	}
	if !isNamedIn(before, v) {
		score++
	} else if score == 0 {
		return 0
	}
	if strings.EqualFold(v.Step.Name, name) || suggest.Nearest(name, []string{v.Step.Name}) != "" {
		score += 1.5
	}
	if len(v.Path()) == len(key.path) && v.Parent.String() == key.path[:len(key.path)-1].String() {
		score += 0.75
	}
	entries, _ := key.value.(map[string]any)
	shared := 0
	for entry := range entries {
		if v.Fields[entry] != nil {
			shared++
		}
	}
	return score + float64(shared)/float64(max(len(entries), 1)) + 3*sharedWords(key.path, v.Path())
}

func isNamedIn(a *usage.Analysis, v *usage.Value) bool {
	named := a.Values
	for _, step := range v.Path() {
		if step.Kind == data.Each {
			step.Kind = data.Item
		}
		named = within(named, step)
	}
	return named != nil
}

// landingsOf returns the fields that a value, which may be nil, is written to.
func landingsOf(v *usage.Value) map[string]bool {
	if v == nil {
		return nil
	}
	places := map[string]bool{}
	for _, l := range v.Landings() {
		places[l.Kind+" "+l.Path.String()] = true
	}
	return places
}

// sharedWords returns the share of the words in two paths that both have.
func sharedWords(a, b data.Path) float64 {
	wordsOf := func(path data.Path) (words []string) {
		for _, step := range path {
			if step.Kind == data.Field {
				words = append(words, data.LowerWords(step.Name)...)
			}
		}
		slices.Sort(words)
		return slices.Compact(words)
	}
	first, second := wordsOf(a), wordsOf(b)
	both := slices.DeleteFunc(slices.Clone(first), func(word string) bool { return !slices.Contains(second, word) })
	return float64(2*len(both)) / float64(max(len(first)+len(second), 1))
}
