package jsonschema

import (
	"cmp"
	"slices"

	"github.com/chartest/chartest/internal/finding"
)

// likeliest explains a failed anyOf or oneOf by the alternative that the user
// seems to have meant, where Helm would list what is wrong with every one.
func likeliest(at fault, branches [][]fault) []fault {
	depth := len(at.path)
	ofOtherType := func(f fault) bool { return f.kind == wrongType && len(f.path) == depth }
	fitting := slices.DeleteFunc(slices.Clone(branches), func(faults []fault) bool { return slices.ContainsFunc(faults, ofOtherType) })
	if len(fitting) == 0 {
		at.kind = wrongType
		for _, f := range slices.Concat(branches...) {
			if ofOtherType(f) {
				at.want = append(at.want, f.want...)
			}
		}
		return []fault{at}
	}
	if merged, ok := merge(at, fitting); ok {
		return []fault{merged}
	}

	// A wrong constant in a direct key, such as "type", marks another variant.
	var tags [][]fault
	for _, faults := range fitting {
		if tag := slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return !isTag(f, depth) }); len(tag) == 1 {
			tags = append(tags, tag)
		}
	}
	if len(tags) == len(fitting) {
		if merged, ok := merge(at, tags); ok {
			return []fault{merged}
		}
	}
	distance := func(faults []fault) int {
		if slices.ContainsFunc(faults, func(f fault) bool { return isTag(f, depth) && len(f.known) == 1 }) {
			return 1000 + len(faults)
		}
		return len(faults)
	}
	return slices.MinFunc(fitting, func(a, b []fault) int { return cmp.Compare(distance(a), distance(b)) })
}

func isTag(f fault, depth int) bool { return f.kind == wrongChoice && len(f.path) == depth+1 }

// merge joins alternatives that each fail in one and the same way.
func merge(at fault, branches [][]fault) (fault, bool) {
	if len(branches) < 2 || slices.ContainsFunc(branches, func(faults []fault) bool { return len(faults) != 1 }) {
		return fault{}, false
	}
	faults := slices.Concat(branches...)
	all := func(holds func(fault) bool) bool {
		return !slices.ContainsFunc(faults, func(f fault) bool { return !holds(f) })
	}
	if all(func(f fault) bool { return f.kind == missingKey && len(f.path) == len(at.path)+1 }) {
		var keys []string
		for _, f := range faults {
			keys = append(keys, f.key())
		}
		at.got, at.want = "none of them", []string{"one of the keys " + finding.Either(keys)}
		return at, true
	}
	merged := faults[0]
	if merged.kind == unknownKey || !all(func(f fault) bool {
		return f.kind == merged.kind && f.got == merged.got && slices.Equal(f.path, merged.path)
	}) {
		return fault{}, false
	}
	for _, f := range faults[1:] {
		merged.want, merged.known = slices.Concat(merged.want, f.want), slices.Concat(merged.known, f.known)
	}
	merged.want = slices.Compact(merged.want)
	return merged, true
}
