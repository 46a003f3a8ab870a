package testchart

import (
	"strconv"
	"strings"
	"testing"
)

// Grow runs a benchmark at a size and at ten times that. The second should take about ten times as long.
func Grow(b *testing.B, name string, size int, run func(b *testing.B, size int)) {
	b.Helper()
	for _, size := range []int{size, 10 * size} {
		b.Run(name+"-"+strconv.Itoa(size), func(b *testing.B) { run(b, size) })
	}
}

// Repeat joins copies of a text, each with its own number in place of every #.
func Repeat(text string, count int) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(Numbered(text, i))
	}
	return all.String()
}

// Numbered puts a number in place of every # of a text.
func Numbered(text string, number int) string {
	return strings.ReplaceAll(text, "#", strconv.Itoa(number))
}
