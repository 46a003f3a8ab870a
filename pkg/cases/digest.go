package cases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/finding"
)

// A Digest prints the results of one chart's cases, and spells out once what several of them share.
// The zero Digest is ready. It is not safe for concurrent use.
type Digest struct {
	// firstCase holds the case whose text has each finding.
	firstCase map[digestKey]string
}

type digestKey struct {
	severity                           finding.Severity
	check, message, hint, object, path string
	place, diff                        string
}

func keyOf(f finding.Finding) digestKey {
	return digestKey{f.Severity, f.Check, f.Message, f.Hint, f.Object.String(), f.Path.String(),
		fmt.Sprint(f.File, ":", f.Line), f.Diff}
}

// Text is Result.String, with a reference in place of the findings that it has given for another case.
func (d *Digest) Text(result Result) string {
	if d.firstCase == nil {
		d.firstCase = map[digestKey]string{}
	}
	var own []finding.Finding
	var others []string
	shared := map[string]int{}
	for _, f := range result.shown {
		key, name := keyOf(f), strings.Join(f.Cases, ", ")
		first := cmp.Or(d.firstCase[key], name)
		if d.firstCase[key] = first; first == name {
			own = append(own, f)
		} else if shared[first]++; !slices.Contains(others, first) {
			others = append(others, first)
		}
	}
	summary := slices.Clone(result.summary)
	for _, name := range others {
		count := fmt.Sprintf("%d findings", shared[name])
		if shared[name] == 1 {
			count = "1 finding"
		}
		summary = append(summary, fmt.Sprintf("It shares %s with the case %s, above.", count, name))
	}
	return asText(own, summary)
}
