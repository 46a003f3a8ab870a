// Package yamltext writes JSON values as YAML for people to read.
//
// Goldens are written with it rather than with a YAML library, for two reasons: their bytes must not move with a
// library's release, and writing an object is so much faster than parsing one that a golden is first compared as text.
package yamltext

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Map is a map whose entries are written in the order given.
type Map []Entry

// An Entry is one key of a Map.
type Entry struct {
	Key   string
	Value any
}

// Encode returns value as block YAML that ends in a newline. The value is made of map[string]any, Map, []any,
// strings, numbers, booleans and nil. Keys are sorted, after those that say what a thing is.
// No line ends in a space, so that editors and hooks which trim lines do no harm.
func Encode(value any) string {
	var e encoder
	if !e.collection(value, 0) {
		e.scalar(value, indentStep)
	}
	return e.String()
}

const (
	indentStep = 2
	// maxSimpleKey is under the 1024 characters that YAML allows a key without a "?" before it.
	maxSimpleKey = 1000
)

type encoder struct{ strings.Builder }

// collection writes a map or list that is not empty, from the current column on, and reports whether value is one.
func (e *encoder) collection(value any, indent int) bool {
	if !isBlock(value) {
		return false
	}
	next := func(i int) {
		if i > 0 {
			e.indent(indent)
		}
	}
	switch value := value.(type) {
	case map[string]any:
		keys := slices.AppendSeq(make([]string, 0, len(value)), maps.Keys(value))
		slices.SortFunc(keys, compareKeys)
		for i, key := range keys {
			next(i)
			e.entry(key, value[key], indent)
		}
	case Map:
		for i, entry := range value {
			next(i)
			e.entry(entry.Key, entry.Value, indent)
		}
	case []any:
		for i, item := range value {
			next(i)
			e.WriteString("- ")
			if !e.collection(item, indent+indentStep) {
				e.scalar(item, indent+indentStep)
			}
		}
	}
	return true
}

func isBlock(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) > 0
	case Map:
		return len(value) > 0
	case []any:
		return len(value) > 0
	}
	return false
}

func compareKeys(a, b string) int {
	return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a, b))
}

func rank(key string) int {
	switch key {
	case "apiVersion":
		return 0
	case "kind":
		return 1
	case "metadata":
		return 2
	case "name":
		return 3
	case "namespace":
		return 4
	}
	return 5
}

func (e *encoder) entry(key string, value any, indent int) {
	if key = inline(key); len(key) > maxSimpleKey {
		e.WriteString("? " + key + "\n")
		e.indent(indent)
	} else {
		e.WriteString(key)
	}
	if isBlock(value) {
		e.WriteString(":\n")
		e.indent(indent + indentStep)
		e.collection(value, indent+indentStep)
		return
	}
	e.WriteString(": ")
	e.scalar(value, indent+indentStep)
}

// scalar finishes the current line. Any further lines get the indent.
func (e *encoder) scalar(value any, indent int) {
	switch value := value.(type) {
	case string:
		e.text(value, indent)
	case nil:
		e.WriteString("null")
	case map[string]any, Map:
		e.WriteString("{}")
	case []any:
		e.WriteString("[]")
	case float64:
		e.WriteString(number(value))
	default:
		fmt.Fprint(e, value)
	}
	e.WriteByte('\n')
}

// number avoids an exponent where it can, and else gives the point without which YAML 1.1 reads a string.
func number(f float64) string {
	if text := strconv.FormatFloat(f, 'f', -1, 64); len(text) < 19 {
		return text
	}
	text := strconv.FormatFloat(f, 'g', -1, 64)
	if !strings.Contains(text, ".") {
		return strings.Replace(text, "e", ".0e", 1)
	}
	return text
}

func (e *encoder) indent(width int) { e.WriteString(strings.Repeat(" ", width)) }
