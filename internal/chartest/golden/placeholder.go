package golden

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// A pointer leads to the string or the map of default.yaml that a placeholder stands for.
type pointer struct {
	object string
	path   data.Path
	// tag takes only the tag of an image.
	tag bool
}

const (
	tagPrefix, pathSeparator = "tag of ", " at "
	// allEntries and withoutKey say how much of a placeholder's map another map takes in.
	allEntries, withoutKey = "all", "without"
)

func (p pointer) String() string {
	text := p.object + pathSeparator + p.path.String()
	if p.tag {
		return tagPrefix + text
	}
	return text
}

func parsePointer(value any) (p pointer, err error) {
	text, _ := value.(string)
	text, p.tag = strings.CutPrefix(text, tagPrefix)
	object, path, found := strings.Cut(text, pathSeparator)
	if !found {
		return p, errors.New("want Kind/name at PATH")
	}
	p.object = object
	p.path, err = data.ParsePath(path)
	return p, err
}

// resolve returns a string or a map, or nil if base has neither there.
func (p pointer) resolve(base *file) (any, error) {
	at := slices.Index(base.names, p.object)
	if at < 0 {
		return nil, nil
	}
	o, err := base.documents[at].object()
	if err != nil {
		return nil, err
	}
	switch value := change.Find(o.Fields, p.path).(type) {
	case string:
		if !p.tag {
			return value, nil
		}
		if tag := manifest.ImageTag(value); tag != "" {
			return tag, nil
		}
	case map[string]any:
		if !p.tag {
			return value, nil
		}
	}
	return nil, nil
}

// A rewriting changes every text and map that a golden stores. Key is the key of the nearest map.
type rewriting struct {
	text func(key, text string) string
	// whole may replace a map or a string whose parts have been rewritten.
	whole func(kind string, path data.Path, value any) any
}

func (r rewriting) value(kind string, path data.Path, value any) any {
	switch value := value.(type) {
	case string:
		return r.whole(kind, path, r.text(lastKey(path), value))
	case map[string]any:
		entries := make(map[string]any, len(value))
		for step, entry := range data.Children(value) {
			entries[r.text("", step.Name)] = r.value(kind, path.With(step), entry)
		}
		return r.whole(kind, path, entries)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = r.value(kind, path.Item(i), item)
		}
		return items
	}
	return value
}

func (r rewriting) object(o *manifest.Object) *manifest.Object {
	fields, _ := r.value(o.Kind, nil, o.Fields).(map[string]any)
	return manifest.NewObject(fields)
}

func (r rewriting) changes(c *changes) *changes {
	rewritten := *c
	rewritten.removed, rewritten.changed = nil, map[string][]change.Field{}
	for _, name := range slices.Sorted(slices.Values(c.removed)) {
		rewritten.removed = append(rewritten.removed, r.text("name", name))
	}
	for _, name := range slices.Sorted(maps.Keys(c.changed)) {
		kind, _, _ := strings.Cut(name, "/")
		fields := slices.Clone(c.changed[name])
		for i, f := range fields {
			fields[i].Path = slices.Clone(f.Path)
			for j, step := range f.Path {
				if step.Kind != data.Item {
					fields[i].Path[j].Name = r.text("", step.Name)
				}
			}
			if f.Op == change.EditLines {
				fields[i].Patch = r.text(lastKey(f.Path), f.Patch)
			} else {
				fields[i].New = r.value(kind, f.Path, f.New)
			}
		}
		rewritten.changed[r.text("name", name)] = fields
	}
	return &rewritten
}

func lastKey(path data.Path) string {
	for _, step := range slices.Backward(path) {
		if step.Kind == data.Field {
			return step.Name
		}
	}
	return ""
}

// expansion returns the rewriting that puts what base has in the place of each placeholder.
func expansion(pointers map[string]pointer, base *file) (r rewriting, misfits []misfit, err error) {
	var pairs []string
	shared := map[string]map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(pointers)) {
		p := pointers[name]
		value, err := p.resolve(base)
		if err != nil {
			return r, nil, err
		}
		switch value := value.(type) {
		case string:
			pairs = append(pairs, name, value)
		case map[string]any:
			shared[name] = value
		default:
			cause := fmt.Errorf("%s: there is nothing here for %s to stand for", p.path, name)
			misfits = append(misfits, misfit{p.object, cause})
		}
	}
	replacer := strings.NewReplacer(pairs...)
	return rewriting{
		text:  func(_, text string) string { return replacer.Replace(text) },
		whole: func(_ string, _ data.Path, value any) any { return withShared(value, shared) },
	}, misfits, nil
}

// withShared expands a placeholder for a map, which is either the value or one of its keys.
func withShared(value any, shared map[string]map[string]any) any {
	own, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(shared)) {
		if value == name {
			return shared[name]
		}
		extent, takesIn := own[name]
		without, err := decodeStrings(data.At[[]any](extent, withoutKey))
		// Any other extent stays as it is written, and so fails the comparison.
		if understood := extent == allEntries || len(without) > 0; !takesIn || !understood || err != nil {
			continue
		}
		entries := maps.Clone(shared[name])
		maps.DeleteFunc(entries, func(key string, _ any) bool { return slices.Contains(without, key) })
		maps.Copy(entries, own)
		delete(entries, name)
		return entries
	}
	return value
}
