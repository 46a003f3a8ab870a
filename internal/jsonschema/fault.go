package jsonschema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/suggest"
)

// The messages for a key that is absent, and for one that should be, start with these words.
const (
	Missing = "missing required key"
	Unknown = "unknown key"
)

// A fault is a violation before it is put into words.
type fault struct {
	kind  faultKind
	path  []string
	value any
	// got replaces the description of value.
	got string
	// want lists alternatives: JSON types for wrongType, phrases for wrongValue and missingKey.
	want []string
	// known holds the values allowed for wrongChoice, and the keys allowed for unknownKey.
	known []any
	// isKey says that value is the last step of path, not what is found there.
	isKey bool
	hint  string
}

type faultKind int

const (
	wrongValue faultKind = iota
	wrongType
	wrongChoice
	unknownKey
	missingKey
)

func (f fault) violation() Violation {
	got := cmp.Or(f.got, literal(f.value))
	if f.isKey {
		got = "the key " + got
	}
	var message string
	switch f.kind {
	case wrongValue:
		message = fmt.Sprintf("got %s, want %s", got, finding.Either(f.want))
	case wrongType:
		message = fmt.Sprintf("got %s, want %s", describe(f.value), finding.Either(typeNames(f.want)))
	case wrongChoice:
		message = fmt.Sprintf("got %s, want %s", got, choices(f.known))
		if text, ok := f.value.(string); ok {
			message += suggest.DidYouMean(text, stringsIn(f.known))
		}
	case unknownKey:
		message = Unknown + suggest.DidYouMean(f.key(), stringsIn(f.known))
	case missingKey:
		message = strings.Join(append([]string{Missing}, f.want...), " ")
	}
	return Violation{Path: f.path, Message: message, Hint: cmp.Or(f.hint, f.trap())}
}

func (f fault) key() string { return f.path[len(f.path)-1] }

// withoutEchoes drops the faults that only follow from another: what else is
// wrong with a value of the wrong type, and the absence of a misspelt key.
func withoutEchoes(faults []fault) []fault {
	id := func(path ...string) string { return strings.Join(path, "\x00") }
	mistyped, misspelt := map[string]bool{}, map[string]bool{}
	for _, f := range faults {
		switch f.kind {
		case wrongType:
			mistyped[id(f.path...)] = true
		case unknownKey:
			if meant := suggest.Nearest(f.key(), stringsIn(f.known)); meant != "" {
				misspelt[id(below(f.path[:len(f.path)-1], meant)...)] = true
			}
		}
	}
	return slices.DeleteFunc(faults, func(f fault) bool {
		if f.kind == missingKey && misspelt[id(f.path...)] {
			return true
		}
		return f.kind != wrongType && !f.isKey && mistyped[id(f.path...)]
	})
}

func below(path []string, step string) []string {
	return append(slices.Clip(path), step)
}

// typeNames leaves null out where it is one choice of several: it only drops the key.
func typeNames(types []string) []string {
	var names []string
	for _, name := range types {
		if (name != "null" || len(types) == 1) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return []string{"null"}
	}
	return names
}

const maxChoicesShown = 12

func choices(allowed []any) string {
	var shown []string
	for _, value := range allowed {
		if text := literal(value); (value != nil || len(allowed) == 1) && !slices.Contains(shown, text) {
			shown = append(shown, text)
		}
	}
	if more := len(shown) - maxChoicesShown; more > 1 {
		shown = append(shown[:maxChoicesShown], fmt.Sprintf("one of %d more", more))
	}
	return finding.Either(shown)
}

func stringsIn(values []any) []string {
	var texts []string
	for _, value := range values {
		if text, ok := value.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func describe(value any) string {
	shape := data.ShapeOf(value)
	if shape.Has(data.Null | data.Collections) {
		return shape.String()
	}
	return shape.String() + " " + literal(value)
}

const maxLiteral = 80

// literal spells a value on one short line.
func literal(value any) string {
	switch value := value.(type) {
	case string:
		return strconv.Quote(shorten(value))
	case *big.Rat:
		if value.IsInt() {
			return value.RatString()
		}
		approximate, _ := value.Float64()
		return literal(approximate)
	}
	data, _ := json.Marshal(value) // Check has made values plain.
	return shorten(string(data))
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxLiteral {
		return string(runes[:maxLiteral]) + "…"
	}
	return text
}
