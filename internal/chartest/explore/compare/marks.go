package compare

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// A mark is a word or a number that stands for one knob, so that a render with many values set shows where each went.
// A number is the knob's ID above firstMark, which makes a valid port.
const firstMark, lastMark = 41003, 49999

var markPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[zZ][qQ]\d+[zZ]|\b4\d{4}\b`) })

// plainOption returns the knob's plainest option that gives it content, or nil.
func plainOption(k *space.Knob) *space.Option {
	for _, o := range k.Options {
		if o.Trust != space.Guessed && (o.Style == space.Plain || o.Mutation == space.Example) {
			return o
		}
	}
	return nil
}

// marked returns an option that gives a knob its mark, or nil if the knob only chooses among branches or takes no mark.
func marked(solver *solve.Solver, k *space.Knob) *space.Option {
	if !k.IsField() || k.InItem || k.IsForbidden() || k.Value.Subchart {
		return nil
	}
	o := space.Option{Knob: k, Data: k.Base}
	if plain := plainOption(k); plain != nil {
		// A higher rank keeps it away from what the plain option is known to break.
		o.Data, o.Rank = plain.Data, plain.Rank+1
		if plain.Items > 0 {
			o.Data = solver.Complete([]*space.Option{plain}).Build(k, true)
		}
	} else if data.ShapeOf(k.Base).Has(data.Collections) && (len(k.Fields) > 0 || !k.Value.Whole()) {
		return nil
	}
	switch shape := data.ShapeOf(o.Data); {
	case shape == data.Object && k.Elem != nil && len(k.Elem.Fields) > 0:
		// Another entry would lack the keys that templates read.
		o.Data = markNames(o.Data, wordFor(k))
	case shape.Has(data.Collections):
		o.Data = markBlock(o.Data, wordFor(k))
	case k.Value.Has(usage.Compared) || k.IsTakenApart():
		return nil
	case shape == data.String && o.Data != "":
		o.Data = markText(o.Data.(string), wordFor(k))
	case shape == data.Number && firstMark+k.ID <= lastMark && !mayCountLoop(k):
		o.Data = float64(firstMark + k.ID)
	default:
		return nil
	}
	holdsMark := data.ShapeOf(o.Data) == data.Number || strings.Contains(fmt.Sprint(o.Data), wordFor(k))
	if !holdsMark || !k.Schema.Allows(o.Data) {
		return nil
	}
	return &o
}

func wordFor(k *space.Knob) string { return "zq" + strconv.Itoa(k.ID) + "z" }

// mayCountLoop reports whether a template computes with a small number, as it does to loop over the replicas.
func mayCountLoop(k *space.Knob) bool {
	const small = 50
	base, _ := space.NumberOf(k.Base)
	return base < small && k.Value.Has(usage.Converted, usage.Ranged, usage.Lost)
}

var madeUp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(my-|MY_)`) })

// markText puts the word into the names that the search made up, which keeps the form of the text, or else before it.
func markText(text, word string) string {
	if madeUp().MatchString(text) {
		return madeUp().ReplaceAllString(text, word+"$1")
	}
	if strings.Contains(text, "\n") || strings.Contains(text, ": ") {
		return text
	}
	return word + text
}

// markNames returns a copy of a value with the word in each name that the search made up.
func markNames(value any, word string) any {
	switch value := value.(type) {
	case string:
		return madeUp().ReplaceAllString(value, word+"$1")
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = markNames(item, word)
		}
		return items
	case map[string]any:
		entries := map[string]any{}
		for key, entry := range value {
			entries[madeUp().ReplaceAllString(key, word+"$1")] = markNames(entry, word)
		}
		return entries
	}
	return value
}

// markBlock marks the made-up names in a list or map. One without any gets another entry.
func markBlock(block any, word string) any {
	block = markNames(block, word)
	if strings.Contains(fmt.Sprint(block), word) {
		return block
	}
	holder := block
	if items, isList := block.([]any); isList && len(items) > 0 {
		if text, isText := items[0].(string); isText {
			items[0] = markText(text, word)
		}
		holder = items[0]
	}
	if entries, isMap := holder.(map[string]any); isMap {
		entries[word] = word
	}
	return block
}

// A sighting is a mark in a key or a value of an object.
type sighting struct {
	id       int
	isNumber bool
	path     data.Path
}

type marksKey struct{}

// marksIn returns the marks in an object, by path.
func marksIn(object *manifest.Object) []sighting {
	return manifest.Memo(object, marksKey{}, func() (found []sighting) {
		note := func(path data.Path, text string) {
			if !strings.ContainsAny(text, "zZ4") {
				return
			}
			for _, mark := range slices.Compact(markPattern().FindAllString(text, -1)) {
				id, _ := strconv.Atoi(strings.Trim(mark, "zqZQ"))
				if mark[0] == '4' {
					id -= firstMark
				}
				found = append(found, sighting{id: id, isNumber: mark[0] == '4', path: slices.Clone(path)})
			}
		}
		var walk func(path data.Path, value any)
		walk = func(path data.Path, value any) {
			switch value := value.(type) {
			case string:
				if object.Kind == "Secret" && path[0].Name == "data" {
					decoded, _ := base64.StdEncoding.DecodeString(value) // what is not base64 holds no mark
					value += " " + string(decoded)
				}
				note(path, value)
			case int64:
				note(path, strconv.FormatInt(value, 10))
			default:
				for step, child := range data.Children(value) {
					if step.Kind == data.Field {
						note(append(path, step), step.Name)
					}
					walk(append(path, step), child)
				}
			}
		}
		fields := object.Fields
		if object.Kind == "CustomResourceDefinition" {
			// Its schemas are long, and take no values.
			spec := maps.Clone(data.At[map[string]any](fields, "spec"))
			delete(spec, "versions")
			fields = map[string]any{"metadata": fields["metadata"], "spec": spec}
		}
		walk(nil, fields)
		return found
	})
}
