// Package changetest makes random objects, and random edits to them, for property tests.
package changetest

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Source makes the same values for the same seed. They come from small sets, so that they often collide.
type Source struct{ *rand.Rand }

// New returns the source for a seed.
func New(seed uint64) Source { return Source{rand.New(rand.NewPCG(seed, 0))} }

func (s Source) word() string {
	words := []string{"a", "b", "c", "name", "", "1", "true", "x.y/z", `q"]`, "name=a", "*", " é ", "@@", "-", "+", "---", "a: b"}
	return words[s.IntN(len(words))]
}

// Map returns a map that nests at most depth levels further.
func (s Source) Map(depth int) map[string]any {
	entries := map[string]any{}
	for range s.IntN(5) {
		entries[s.word()] = s.value(depth)
	}
	return entries
}

func (s Source) value(depth int) any {
	switch kind := s.IntN(6 + 5*min(depth, 1)); kind {
	case 0:
		return []any{nil, true, 0.5}[s.IntN(3)]
	case 1:
		return int64(s.IntN(3))
	case 2, 3:
		return s.word()
	case 4, 5:
		lines := make([]string, s.IntN(8))
		for i := range lines {
			lines[i] = s.word()
		}
		return strings.Join(lines, "\n")
	case 6, 7:
		return s.Map(depth - 1)
	default:
		items := make([]any, s.IntN(5))
		for i := range items {
			items[i] = s.item(depth-1, kind > 8)
		}
		return items
	}
}

func (s Source) item(depth int, named bool) any {
	if !named {
		return s.value(depth)
	}
	entries := s.Map(depth)
	entries["name"] = s.word()
	return entries
}

// EditMap returns a copy of entries with some random changes.
func (s Source) EditMap(entries map[string]any) map[string]any {
	edited := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if s.IntN(12) > 0 {
			edited[key] = s.edit(entries[key])
		}
	}
	if s.IntN(4) == 0 {
		edited[s.word()] = s.value(2)
	}
	return edited
}

func (s Source) edit(value any) any {
	if s.IntN(15) == 0 {
		return s.value(2)
	}
	switch value := value.(type) {
	case map[string]any:
		return s.EditMap(value)
	case []any:
		return editList(s, value, s.edit, func() any { return s.item(1, s.IntN(3) > 0) })
	case string:
		if strings.Contains(value, "\n") {
			return strings.Join(editList(s, strings.Split(value, "\n"), strings.Clone, s.word), "\n")
		}
	}
	return value
}

func editList[T any](s Source, items []T, edit func(T) T, create func() T) []T {
	edited := []T{}
	for _, item := range items {
		if s.IntN(6) > 0 {
			edited = append(edited, edit(item))
		}
	}
	for s.IntN(3) == 0 {
		edited = slices.Insert(edited, s.IntN(len(edited)+1), create())
	}
	if s.IntN(4) == 0 {
		s.Shuffle(len(edited), func(i, j int) { edited[i], edited[j] = edited[j], edited[i] })
	}
	return edited
}
