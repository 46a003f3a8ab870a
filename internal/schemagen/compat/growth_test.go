package compat

import (
	"testing"

	"github.com/chartest/chartest/internal/chart/testchart"
)

// Each change is confirmed by both whole schemas, so its cost grows with theirs, but it must grow no faster.
func BenchmarkRenamedKeys(b *testing.B) {
	testchart.Grow(b, "keys", 40, func(b *testing.B, size int) {
		before := side(b, closed(testchart.Repeat(`"old#": {"type": "string"}, `, size)+`"kept": {}`))
		after := side(b, closed(testchart.Repeat(`"renamed#": {"type": "string"}, `, size)+`"kept": {}`))
		for b.Loop() {
			if changes, err := Compare(before, after); err != nil || len(changes) != size {
				b.Fatalf("got %d changes and %v, want %d", len(changes), err, size)
			}
		}
	})
}
