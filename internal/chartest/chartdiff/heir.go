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
	namesakes, writers := 0, map[string]int{}
	for v := range after.Values.All() {
		if v.Step == key.path[len(key.path)-1] {
			namesakes++
		}
		for place := range landingsOf(v) {
			writers[place]++
		}
	}
	search := heirSearch{droppedKey: key, before: before, lands: landingsOf(key.old), words: wordsOf(key.path),
		writers: writers, hasRareName: namesakes <= 2}
	var best *usage.Value
	bestScore := 0.0
	for v := range after.Values.All() {
		if v.Parent == nil || v.Step.Kind != data.Field || !canHold(v, key.value) {
			continue
		}
		if score := search.kinship(v); score > bestScore {
			best, bestScore = v, score
		} else if score == bestScore {
			best = nil
		}
	}
	return best
}

func canHold(v *usage.Value, given any) bool {
	if data.ShapeOf(given) == data.Object {
		return v.Default == nil || data.ShapeOf(v.Default) == data.Object
	}
	return len(v.Fields) == 0
}

type heirSearch struct {
	droppedKey
	before *usage.Analysis
	lands  map[string]bool
	words  []string
	// writers counts the values of the new chart that are written to each field. Many may go into args or env.
	writers map[string]int
	// hasRareName is false of a name such as enabled, which many values share.
	hasRareName bool
}

// kinship adds up the signs that a value of the new chart is the dropped key under another name. It is 0 without a
// strong one, because a wrong guess is worse than none.
func (s heirSearch) kinship(v *usage.Value) (score float64) {
	name, words := s.path[len(s.path)-1].Name, wordsOf(v.Path())
	shared := len(slices.DeleteFunc(slices.Clone(s.words), func(word string) bool { return !slices.Contains(words, word) }))
	isSibling := v.Parent.String() == s.path[:len(s.path)-1].String()
	hasSameName := strings.EqualFold(v.Step.Name, name)
	landsAlike, landsAlone := false, false
	for place := range landingsOf(v) {
		if s.lands[place] {
			landsAlike, landsAlone = true, landsAlone || s.writers[place] == 1
		}
	}
	// A value that the old chart had too may have been the newer of two spellings.
	wasAlias := hasSameName && landsAlike
	if isNamedIn(s.before, v) && !wasAlias {
		return 0
	}
	for _, isStrongSign := range []bool{
		landsAlone,
		wasAlias,
		shared == len(s.words),
		hasSameName && s.hasRareName,
		isSibling && suggest.Nearest(name, []string{v.Step.Name}) != "",
		isSibling && s.hasTheEntriesOf(v),
	} {
		if isStrongSign {
			score++
		}
	}
	if score == 0 {
		return 0
	}
	return score + float64(2*shared)/float64(max(len(s.words)+len(words), 1))
}

// hasTheEntriesOf reports whether the old chart read several keys of the dropped map, and v has them all.
func (s heirSearch) hasTheEntriesOf(v *usage.Value) bool {
	if s.old == nil || len(s.old.Fields) < 2 {
		return false
	}
	for name := range s.old.Fields {
		if v.Fields[name] == nil {
			return false
		}
	}
	return true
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

// wordsOf returns each word in the keys of a path once.
func wordsOf(path data.Path) (words []string) {
	for _, step := range path {
		if step.Kind == data.Field {
			words = append(words, data.LowerWords(step.Name)...)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
