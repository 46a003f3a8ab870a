package explore

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// gluedItem matches the dash of a list item that has lost its line break.
var gluedItem = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s-](-| {2,}-) \S|\S - --`) })

// dashedFlag matches a flag that names standard output, as in "wget -qO- URL".
var dashedFlag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` -[a-zA-Z]{1,4}- `) })

type gluedKey struct{}

// A gluedString is a string of one line that looks like two items of a list.
type gluedString struct {
	path data.Path
	text string
}

// findGlued reports the strings in which one of the trial's values has run into its neighbour.
func findGlued(t *solve.Trial, manifests []manifest.Manifest) (found []finding.Finding) {
	for _, m := range manifests {
		for _, object := range m.Objects {
			for _, glued := range manifest.Memo(object, gluedKey{}, func() []gluedString { return gluedStrings(object) }) {
				if slices.ContainsFunc(t.Choices, func(o *space.Option) bool { return o.Knob.Value != nil && isGluedIn(o.Data, glued.text) }) {
					found = append(found, finding.Finding{
						Severity: finding.Warning, Check: check.GluedValue, File: m.Template, Object: object.Label(), Path: glued.path,
						RenderedLine: m.RenderedLine(object.Line(glued.path)),
						Message:      fmt.Sprintf("two items have run together into %q", glued.text),
						Hint:         "A line break is missing: use nindent for indent, or see what a {{- or -}} removes.",
					})
				}
			}
		}
	}
	return found
}

func isGluedIn(data any, text string) bool {
	if items, ok := data.([]any); ok && len(items) > 0 {
		data = items[0]
	}
	own, _ := data.(string)
	return len(own) > 3 && strings.Contains(text, own) && !gluedItem().MatchString(own)
}

func gluedStrings(object *manifest.Object) (found []gluedString) {
	if object.Kind == "CustomResourceDefinition" {
		return nil
	}
	for path, value := range data.Leaves(object.Fields) {
		text, _ := value.(string)
		mayBeGlued := strings.Contains(text, "- ") && !strings.Contains(text, "\n")
		if mayBeGlued && gluedItem().MatchString(dashedFlag().ReplaceAllString(text, " ")) {
			found = append(found, gluedString{slices.Clone(path), text})
		}
	}
	slices.SortFunc(found, func(a, b gluedString) int { return strings.Compare(a.path.String(), b.path.String()) })
	return found
}
