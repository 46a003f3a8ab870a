package wiring

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding/suggest"
)

// Meant returns the unused key of values.yaml that a template most likely means by v, which is not declared. It
// returns nil if there is none, or if two are equally likely.
func (r *Reading) Meant(v *usage.Value, template string) (meant data.Path) {
	best := 0
	own := v.Parent.Path()
	// Only a key beside v, or one of its name, can fit. One may be both.
	for _, key := range slices.Concat(r.unusedIn[own.String()], r.unusedNamed[v.Step.Name]) {
		switch fit := r.fit(v, own, template, key); {
		case fit > best:
			meant, best = key, fit
		case fit == best && !slices.Equal(key, meant):
			meant = nil
		}
	}
	return meant
}

// Namesake returns the only declared value with the name of v, which is not declared, that a template passes over
// though it reads much from that value's block. It returns nil if there is none.
func (r *Reading) Namesake(v *usage.Value, file string) (found data.Path) {
	const much = 3
	t := r.templateAt(file)
	for other := range r.analysis.Values.All() {
		if t == nil || other.Step != v.Step || !other.Declared {
			continue
		}
		if keys := keysOf(other); keys == nil || t.touches(r.analysis.Values, keys) {
			continue
		}
		if r.fit(v, v.Parent.Path(), file, other.Path()) >= much {
			if found != nil {
				return nil
			}
			found = other.Path()
		}
	}
	return found
}

func (r *Reading) templateAt(file string) *template {
	byFile := func(t *template, file string) int { return strings.Compare(t.file, file) }
	if at, found := slices.BinarySearchFunc(r.templates, file, byFile); found {
		return r.templates[at]
	}
	return nil
}

// fit says how well a read of v, whose block is own, may stand for a key. It is 0 if not at all.
func (r *Reading) fit(v *usage.Value, own data.Path, file string, key data.Path) int {
	const misspelt, renamed, nested = 1 << 20, 1 << 19, 1
	block, name := key[:len(key)-1], key[len(key)-1].Name
	switch isBeside := slices.Equal(own, block); {
	case isBeside && IsSlipFor(v.Step.Name, name):
		return misspelt
	case isBeside && Resembles(v.Step.Name, name):
		return renamed
	case name != v.Step.Name:
		return 0
	}
	// The key has moved, and the template is likeliest to mean the block that it reads most from.
	fit := 0
	if own.HasPrefix(block) || block.HasPrefix(own) {
		fit = nested
	}
	t := r.templateAt(file)
	if t == nil || len(block) == 0 {
		return fit
	}
	within, rivals, beside := 0, 0, 0
	for _, read := range t.reads {
		switch path := read.value.Path(); {
		case path.HasPrefix(block):
			within++
		case read.value.Under(v.Parent) && fit == 0:
			beside++
		case len(path) > len(block) && path.HasPrefix(block[:len(block)-1]) && !read.value.Under(v):
			rivals++
		}
	}
	if within == 0 && rivals > 0 {
		return 0
	}
	if fit == 0 && within <= beside {
		return 0
	}
	return fit + within
}

// IsSlipFor reports whether a word is another, or a mistyping of it. It is stricter than a suggestion, since it also
// decides whether there is a finding.
func IsSlipFor(word, meant string) bool {
	const mostEdits = 2
	isClose := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(meant)) <= mostEdits
	return word == meant || isClose && suggest.Nearest(word, []string{meant}) != ""
}

// Resembles reports whether one key may have been renamed to another: they begin alike, as replicas and replicaCount
// do, or one ends in the other, as mountPath does in path.
func Resembles(a, b string) bool {
	const stem = 6
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) >= stem && strings.HasPrefix(b, a[:stem]) {
		return true
	}
	end := b[len(b)-len(a):]
	return a != "" && strings.EqualFold(end, a) && unicode.IsUpper(rune(end[0]))
}

// misreads returns, by the path of an unused key, the first read of an undeclared key that is meant for it.
func (r *Reading) misreads() map[string]read {
	found := map[string]read{}
	for v := range r.analysis.Values.All() {
		isUnknown := v.Parent != nil && v.Parent.Declared && !v.Declared && v.Step.Kind == data.Field
		if !isUnknown || len(r.unused) == 0 || keyAt(r.doc, v.Path()) != nil || r.analysis.IsForOthers(v.Path()[0].Name) {
			continue
		}
		for inner := range v.All() {
			for _, use := range inner.Uses {
				if use.How != usage.Read || use.Maybe || !strings.HasPrefix(use.At.File, "templates/") {
					continue
				}
				meant := r.Meant(v, use.Template)
				if _, isKnown := found[meant.String()]; meant != nil && !isKnown {
					found[meant.String()] = read{use, v}
				}
			}
		}
	}
	return found
}
