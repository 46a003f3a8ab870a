package rewrite

import (
	"encoding/binary"
	"maps"
	"math"
	"reflect"
	"slices"
)

// An input spells what a template needs of its scope, so that equal bytes mean equal values.
type input struct {
	bytes []byte
	room  int
	// unspelt is set by a value that is too large, contains itself, or is of a type that whole does not know.
	// Among those are .Files, whose reads must be noted, and pointers, whose methods may change them.
	unspelt bool
}

func (in *input) take(needs *need, scope map[string]any) (ok bool) {
	if needs == nil {
		return false
	}
	const room = 256 << 10
	in.bytes, in.unspelt, in.room = in.bytes[:0], false, room
	for _, field := range needs.inOrder {
		in.entry(scope, field.name, field.need)
	}
	return !in.unspelt
}

func (in *input) takePart(p *part, variables []reflect.Value) (ok bool) {
	needs := p.needs()
	if needs == nil {
		return false
	}
	// To spell more would take longer than to run the part.
	const roomPerWeight = 512
	in.bytes, in.unspelt, in.room = in.bytes[:0], false, p.weight*roomPerWeight
	for i, variable := range variables {
		// What has an address has more methods.
		if in.tag('$', uint64(variable.Kind())); variable.CanAddr() {
			in.tag('&', 0)
		}
		if variable.IsValid() {
			in.part(variable.Interface(), needs.fields[p.variables[i]])
		}
	}
	return !in.unspelt
}

func (in *input) tag(kind byte, number uint64) {
	in.bytes = binary.AppendUvarint(append(in.bytes, kind), number)
}

func (in *input) text(kind byte, text string) {
	in.tag(kind, uint64(len(text)))
	in.bytes = append(in.bytes, text...)
}

func (in *input) entry(dict map[string]any, name string, n *need) {
	if value, present := dict[name]; present {
		in.part(value, n)
	} else {
		in.tag('-', 0)
	}
}

func (in *input) part(value any, n *need) {
	if n.whole {
		in.whole(value, 0)
		return
	}
	if dict, isDict := asDict(value); isDict {
		in.dictTag(value, dict, n.tested && len(dict) > 0)
		for _, field := range n.inOrder {
			in.entry(dict, field.name, field.need)
		}
		return
	}
	// .Chart is a struct, and .Capabilities points to one.
	record := reflect.Indirect(reflect.ValueOf(value))
	if record.Kind() != reflect.Struct {
		in.whole(value, 0)
		return
	}
	l := n.layoutOf(reflect.TypeOf(value), record.Type())
	if l.fields == nil {
		in.whole(value, 0)
		return
	}
	in.text('T', l.name)
	for i, needed := range n.inOrder {
		if field := record.FieldByIndex(l.fields[i]); field.Type() == reflect.TypeFor[string]() {
			in.text('s', field.String())
		} else {
			in.part(field.Interface(), needed.need)
		}
	}
}

// A layout spares the search for fields by name, which is slow for embedded ones such as those of .Chart.
type layout struct {
	of   reflect.Type
	name string
	// fields is nil if one of the names may be that of a method, which sees all fields.
	fields [][]int
}

func (n *need) layoutOf(value, record reflect.Type) *layout {
	if known := n.layout.Load(); known != nil && known.of == value {
		return known
	}
	l := &layout{of: value, name: value.String(), fields: [][]int{}}
	for _, needed := range n.inOrder {
		field, found := record.FieldByName(needed.name)
		if !found || !field.IsExported() {
			l.fields = nil
			break
		}
		l.fields = append(l.fields, field.Index)
	}
	n.layout.Store(l)
	return l
}

// dictTag tells apart a nil dict, and Helm's named type, as templates can.
func (in *input) dictTag(value any, dict map[string]any, flag bool) {
	_, isPlain := value.(map[string]any)
	var bits uint64
	for i, set := range []bool{isPlain, dict == nil, flag} {
		if set {
			bits |= 1 << i
		}
	}
	in.tag('{', bits)
}

func (in *input) whole(value any, depth int) {
	const maxDepth = 64
	if in.unspelt = in.unspelt || depth > maxDepth || len(in.bytes) > in.room; in.unspelt {
		return
	}
	switch typed := value.(type) {
	case nil:
		in.tag('~', 0)
	case bool:
		if typed {
			in.tag('t', 0)
		} else {
			in.tag('f', 0)
		}
	case int:
		in.tag('i', uint64(typed))
	case int64:
		in.tag('l', uint64(typed))
	case float64:
		in.tag('d', math.Float64bits(typed))
	case string:
		in.text('s', typed)
	case []any:
		if in.tag('[', uint64(len(typed))); typed == nil {
			in.tag('~', 1)
		}
		for _, item := range typed {
			in.whole(item, depth+1)
		}
	default:
		dict, isDict := asDict(value)
		if !isDict {
			in.typed(reflect.ValueOf(value))
			return
		}
		in.dictTag(value, dict, false)
		in.tag('#', uint64(len(dict)))
		if len(dict) == 0 {
			return
		}
		keys := slices.AppendSeq(make([]string, 0, len(dict)), maps.Keys(dict))
		slices.Sort(keys)
		for _, key := range keys {
			in.text('s', key)
			in.whole(dict[key], depth+1)
		}
	}
}

// typed spells a list or struct of strings, such as .Capabilities.APIVersions and .Capabilities.KubeVersion.
func (in *input) typed(value reflect.Value) {
	var length int
	var item func(int) reflect.Value
	switch value.Kind() {
	case reflect.Slice:
		if length, item = value.Len(), value.Index; value.IsNil() {
			in.tag('~', 1)
		}
	case reflect.Struct:
		length, item = value.NumField(), value.Field
	default:
		in.unspelt = true
		return
	}
	in.text('T', value.Type().String())
	in.tag('#', uint64(length))
	for i := range length {
		if item(i).Kind() != reflect.String {
			in.unspelt = true
			return
		}
		in.text('s', item(i).String())
	}
}

// asDict takes a map[string]any, or Helm's Values, which is one by another name.
func asDict(value any) (dict map[string]any, ok bool) {
	switch value := value.(type) {
	case map[string]any:
		return value, true
	case interface{ AsMap() map[string]any }:
		// AsMap gives a new map for an empty one.
		if dict := value.AsMap(); len(dict) > 0 {
			return dict, true
		}
		return reflect.ValueOf(value).Convert(reflect.TypeFor[map[string]any]()).Interface().(map[string]any), true
	}
	return nil, false
}
