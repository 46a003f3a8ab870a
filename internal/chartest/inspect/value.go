package inspect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/chartest/inspect/origin"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// namedValue returns the value behind a faulty field, where one value alone fits: it has the field's text, and the
// template line or the field names its key.
func (e *explainer) namedValue(f finding.Finding, object *manifest.Object, from origin.Origin) data.Path {
	text, isScalar := object.Scalar(f.Path)
	if !isScalar || text == "" {
		return nil
	}
	clues := f.Path.String() + " " + e.sourceAround(from.At)
	var best data.Path
	bestScore, tied := 0, false
	for _, path := range e.scalars()[text] {
		score := 0
		for _, key := range path.Names() {
			if _, err := strconv.Atoi(key); err != nil && namesKey(clues, key) {
				score += 2
			}
		}
		if _, isGiven := data.Get(e.request.Values.Data, path.Names()...); isGiven && score > 0 {
			score++
		}
		if tied = tied || score == bestScore; score > bestScore {
			best, bestScore, tied = path, score, false
		}
	}
	if tied {
		return nil
	}
	return best
}

// scalarsIn returns the paths of the leaves of values, by their text.
func scalarsIn(values map[string]any) map[string][]data.Path {
	paths := map[string][]data.Path{}
	for path, value := range data.Leaves(values) {
		if value != nil {
			text := fmt.Sprint(value)
			paths[text] = append(paths[text], slices.Clone(path))
		}
	}
	return paths
}

// withValue names a value, if there is one, in a finding's message.
func withValue(f finding.Finding, value data.Path) finding.Finding {
	if value != nil {
		f.Message += " (from .Values." + value.String() + ")"
	}
	return f
}

// sourceAround returns a template line with the two before it, where a with or range may name the value.
func (e *explainer) sourceAround(at rewrite.Position) string {
	lines := e.Renderer.SourceLines(at.File)
	end := min(at.Line, len(lines))
	return strings.Join(lines[max(end-3, 0):end], "\n")
}

func namesKey(text, key string) bool {
	return strings.Contains(text, "."+key) || strings.Contains(text, `"`+key+`"`) || strings.Contains(text, "["+key+"]")
}
