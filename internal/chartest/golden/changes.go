package golden

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/data/yamltext"
	"github.com/chartest/chartest/internal/kube/manifest"
)

const (
	// formatKey marks the first document of a golden as its changes, and gives their version.
	formatKey     = "chartest"
	changesFormat = "changes/v1"
	changesIntro  = "# How this case differs from default.yaml. Recorded by chartest run --update.\n"
)

// errUnknownFormat stops an update too: a later release may have written the file.
var errUnknownFormat = errors.New("unknown golden format")

// changes is how a case differs from default, but for the objects of its own. Objects go by change.Names of
// default's. Old values are left out, so that a golden stays as it is when default.yaml changes beneath it.
type changes struct {
	removed []string
	changed map[string][]change.Field
}

// A section groups the changes of one kind to an object.
type section struct {
	name string
	op   change.Op
}

func sections() []section {
	return []section{{"set", change.Replace}, {"remove", change.Remove}, {"insertBefore", change.InsertBefore},
		{"append", change.Append}, {"order", change.Reorder}, {"lines", change.EditLines}}
}

// diff returns the changes from base to objects, and the objects that base lacks.
func diff(base *file, objects []*manifest.Object) (c *changes, own []*manifest.Object, err error) {
	c = &changes{changed: map[string][]change.Field{}}
	sources, removed := change.Pair(heads(base.documents, objects...), objects)
	for _, from := range removed {
		c.removed = append(c.removed, base.names[from])
	}
	for i, from := range sources {
		if from < 0 {
			own = append(own, objects[i])
			continue
		}
		fields, err := base.documents[from].changesTo(objects[i])
		if err != nil {
			return nil, nil, err
		}
		for _, f := range fields {
			c.changed[base.names[from]] = append(c.changed[base.names[from]], f.Leaves()...)
		}
	}
	return c, own, nil
}

// A misfit is an object whose changes cannot be made to default.yaml as it now is.
type misfit struct {
	object string
	cause  error
}

// apply returns what is expected of base's objects, and the changed objects for which that cannot be told.
func (c *changes) apply(base *file, path string) (expected []*document, misfits []misfit, err error) {
	expected = slices.Clone(base.documents)
	for _, name := range slices.Sorted(maps.Keys(c.changed)) {
		o, err := c.object(base, name)
		if _, unreadable := errors.AsType[*yamlfile.Error](err); unreadable {
			return nil, nil, err
		} else if err != nil {
			misfits = append(misfits, misfit{name, err})
			continue
		}
		expected[slices.Index(base.names, name)] = documentOf(path, o)
	}
	for _, name := range c.removed {
		if at := slices.Index(base.names, name); at >= 0 {
			expected[at] = nil
		}
	}
	return slices.DeleteFunc(expected, func(d *document) bool { return d == nil }), misfits, nil
}

// object returns one of base's objects with its changes made.
func (c *changes) object(base *file, name string) (*manifest.Object, error) {
	at := slices.Index(base.names, name)
	if at < 0 {
		return nil, errors.New("there is no such object")
	}
	o, err := base.documents[at].object()
	if err != nil {
		return nil, err
	}
	fields, err := change.Apply(o.Fields, c.changed[name])
	return manifest.NewObject(fields), err
}

// text returns the whole golden.
func (c *changes) text(own []*manifest.Object) string {
	top := yamltext.Map{{Key: formatKey, Value: changesFormat}}
	var removed []any
	for _, name := range slices.Sorted(slices.Values(c.removed)) {
		removed = append(removed, name)
	}
	if removed != nil {
		top = append(top, yamltext.Entry{Key: "removed", Value: removed})
	}
	var changed yamltext.Map
	for _, name := range slices.Sorted(maps.Keys(c.changed)) {
		changed = append(changed, yamltext.Entry{Key: name, Value: encodeFields(c.changed[name])})
	}
	if changed != nil {
		top = append(top, yamltext.Entry{Key: "changed", Value: changed})
	}
	var b strings.Builder
	b.WriteString(changesIntro + yamltext.Encode(top))
	writeObjects(&b, own)
	return b.String()
}

func encodeFields(fields []change.Field) yamltext.Map {
	byOp := map[change.Op]map[string]any{}
	for _, f := range fields {
		value := f.New
		switch f.Op {
		case change.Add:
			f.Op = change.Replace
		case change.EditLines:
			value = f.Patch
		}
		if byOp[f.Op] == nil {
			byOp[f.Op] = map[string]any{}
		}
		byOp[f.Op][f.Path.String()] = value
	}
	var encoded yamltext.Map
	for _, s := range sections() {
		var paths []any
		var entries yamltext.Map
		for _, path := range slices.Sorted(maps.Keys(byOp[s.op])) {
			paths, entries = append(paths, path), append(entries, yamltext.Entry{Key: path, Value: byOp[s.op][path]})
		}
		switch {
		case paths == nil:
		case s.op == change.Remove:
			encoded = append(encoded, yamltext.Entry{Key: s.name, Value: paths})
		default:
			encoded = append(encoded, yamltext.Entry{Key: s.name, Value: entries})
		}
	}
	return encoded
}

// decodeChanges reads the first document of a golden. It refuses whatever it does not know.
func decodeChanges(top map[string]any) (*changes, error) {
	if format := top[formatKey]; format != changesFormat {
		return nil, fmt.Errorf("%w %q: this release of chartest reads %s", errUnknownFormat, fmt.Sprint(format), changesFormat)
	}
	c := &changes{changed: map[string][]change.Field{}}
	for _, key := range slices.Sorted(maps.Keys(top)) {
		var err error
		switch key {
		case formatKey:
		case "removed":
			c.removed, err = decodeStrings(top[key])
		case "changed":
			err = eachEntry(top[key], func(name string, value any) (err error) {
				c.changed[name], err = decodeFields(value)
				return err
			})
		default:
			err = errors.New("unknown key")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
	}
	return c, nil
}

func decodeFields(value any) (fields []change.Field, err error) {
	add := func(op change.Op, path string, value any) (err error) {
		f := change.Field{Op: op, New: value}
		if f.Path, err = data.ParsePath(path); err != nil {
			return err
		}
		_, isList := value.([]any)
		var isText bool
		switch f.Patch, isText = value.(string); {
		case op == change.EditLines && !isText:
			return errors.New("want text")
		case (op == change.InsertBefore || op == change.Append || op == change.Reorder) && !isList:
			return errors.New("want a list")
		}
		fields = append(fields, f)
		return nil
	}
	err = eachEntry(value, func(name string, content any) error {
		at := slices.IndexFunc(sections(), func(s section) bool { return s.name == name })
		if at < 0 {
			return errors.New("unknown key")
		}
		op := sections()[at].op
		if op != change.Remove {
			return eachEntry(content, func(path string, value any) error { return add(op, path, value) })
		}
		paths, err := decodeStrings(content)
		for _, path := range paths {
			if err := add(op, path, nil); err != nil {
				return err
			}
		}
		return err
	})
	return fields, err
}

func eachEntry(value any, visit func(key string, value any) error) error {
	entries, isMap := value.(map[string]any)
	if !isMap {
		return errors.New("want a map")
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if err := visit(key, entries[key]); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func decodeStrings(value any) ([]string, error) {
	items, ok := value.([]any)
	texts := make([]string, len(items))
	for i := 0; ok && i < len(items); i++ {
		texts[i], ok = items[i].(string)
	}
	if !ok {
		return nil, errors.New("want a list of strings")
	}
	return texts, nil
}
