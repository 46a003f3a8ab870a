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
	changesFormat = "changes/v2"
	// firstFormat is still read. It has only the keys removed and changed.
	firstFormat  = "changes/v1"
	changesIntro = "# How this case differs from default.yaml. Recorded by chartest run --update.\n"
)

// errUnknownFormat stops an update too: a later release may have written the file.
var errUnknownFormat = errors.New("unknown golden format")

// changes is how a case differs from default, but for the objects of its own. Objects go by change.Names of
// default's. Old values are left out, so that a golden stays as it is when default.yaml changes beneath it.
type changes struct {
	removed []string
	changed map[string][]change.Field
	// renames apply to default first, and all else speaks of the result.
	renames renames
	// pointers says what each placeholder stands for.
	pointers map[string]pointer
	// whole leaves out all of default's objects.
	whole bool
	// pinned says that some checksums are those of Render.Steady.
	pinned bool
	// outdated is set for the first format.
	outdated bool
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

// diff returns c with the changes from base to objects, and the objects that base lacks.
func (c changes) diff(base *file, objects []*manifest.Object) (_ *changes, own []*manifest.Object, err error) {
	if c.whole {
		return &c, objects, nil
	}
	c.changed = map[string][]change.Field{}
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
	return &c, own, nil
}

// A misfit is an object whose changes cannot be made to default.yaml as it now is.
type misfit struct {
	object string
	cause  error
}

// expected returns the documents that a golden stands for beside default's, and the misfits for which that cannot be told.
func (f *file) expected(base *file) (expected []*document, misfits []misfit, err error) {
	c, own := f.changes, f.documents
	if !f.needsDefault() {
		return own, nil, f.err
	}
	if base, err = base.renamed(c.renames); err != nil {
		return nil, nil, err
	}
	if len(c.pointers) > 0 {
		expand, misfits, err := expansion(c.pointers, base)
		if err != nil || misfits != nil {
			return nil, misfits, err
		}
		objects, err := f.objects()
		if err != nil {
			return nil, nil, err
		}
		c, own = expand.changes(c), nil
		for _, o := range objects {
			own = append(own, documentOf(f.path, expand.object(o)))
		}
	}
	if !c.whole {
		expected, misfits, err = c.apply(base, f.path)
	}
	return append(expected, own...), misfits, err
}

// needsDefault reports whether the golden means nothing without default's.
func (f *file) needsDefault() bool {
	if f.changes == nil {
		return false
	}
	return !f.changes.whole || len(f.changes.pointers) > 0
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
	if c.whole {
		top = append(top, yamltext.Entry{Key: "whole", Value: true})
	}
	if c.pinned {
		top = append(top, yamltext.Entry{Key: "pinnedChecksums", Value: true})
	}
	renamed, pointers := map[string]any{}, map[string]any{}
	for s, to := range c.renames {
		renamed[s.String()] = to
	}
	for name, p := range c.pointers {
		pointers[name] = p.String()
	}
	if len(renamed) > 0 {
		top = append(top, yamltext.Entry{Key: "renamed", Value: renamed})
	}
	if len(pointers) > 0 {
		top = append(top, yamltext.Entry{Key: "fromDefault", Value: pointers})
	}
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
	for _, o := range slices.SortedStableFunc(slices.Values(own), change.Order) {
		fields := make(map[string]any, len(o.Fields))
		for key, value := range o.Fields {
			fields[key] = yamltext.Fold(value)
		}
		b.WriteString("---\n" + yamltext.Encode(fields))
	}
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
		byOp[f.Op][f.Path.String()] = yamltext.Fold(value)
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
	format := top[formatKey]
	if format != changesFormat && format != firstFormat {
		return nil, fmt.Errorf("%w %q: this release of chartest reads %s and %s",
			errUnknownFormat, fmt.Sprint(format), firstFormat, changesFormat)
	}
	c := &changes{changed: map[string][]change.Field{}, renames: renames{}, pointers: map[string]pointer{},
		outdated: format == firstFormat}
	for _, key := range slices.Sorted(maps.Keys(top)) {
		var err error
		switch key {
		case formatKey:
		case "whole":
			c.whole, err = decodeBool(top[key])
		case "pinnedChecksums":
			c.pinned, err = decodeBool(top[key])
		case "renamed":
			err = eachEntry(top[key], func(from string, value any) error {
				name, key, _ := strings.Cut(from, scopeSeparator)
				to, isText := value.(string)
				if name == "" || !isText {
					return errors.New("want an old name and a new one")
				}
				c.renames[scope{name, key}] = to
				return nil
			})
		case "fromDefault":
			err = eachEntry(top[key], func(name string, value any) (err error) {
				if !strings.HasPrefix(name, "<") || !strings.HasSuffix(name, ">") {
					return errors.New("want a placeholder such as <version>")
				}
				c.pointers[name], err = parsePointer(value)
				return err
			})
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
	if c.whole && len(c.changed)+len(c.removed) > 0 {
		return nil, errors.New("a whole golden has no changed or removed objects")
	}
	return c, nil
}

func decodeBool(value any) (bool, error) {
	flag, ok := value.(bool)
	if !ok {
		return false, errors.New("want true or false")
	}
	return flag, nil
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
