// Package suggest finds the word that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate closest to word, or "" if none is close enough to be a slip.
// The answer does not depend on the order of the candidates.
func Nearest(word string, candidates []string) string {
	folded := strings.ToLower(word)
	best, bestDistance := "", min(max((len(word)+2)/4, 1), 3)+1
	for _, candidate := range candidates {
		if candidate == word || abs(len(candidate)-len(word)) > bestDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(folded, strings.ToLower(candidate))
		if distance == 2 && sortedLetters(folded) == sortedLetters(strings.ToLower(candidate)) {
			distance = 1 // Two letters changed places.
		}
		if distance >= max(len(word), len(candidate)) {
			continue
		}
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// DidYouMean returns `; did you mean "x"?`, ready to end a message, or "".
func DidYouMean(word string, candidates []string) string {
	if nearest := Nearest(word, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

func sortedLetters(word string) string { return string(slices.Sorted(slices.Values([]rune(word)))) }

func abs(n int) int { return max(n, -n) }
