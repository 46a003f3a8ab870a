package rewrite

import (
	"bytes"
	"encoding/binary"
	"maps"
	"math"
	"reflect"
	"slices"
)

// Most cases change a few values, and leave most templates the same input as before. Seeded, such a template must
// give the same output, so it need not run again.

// A Call is one template to be rendered.
type Call struct {
	// Template names the output, and Source is its index in the Program.
	Template string
	Source   int
	// Scope is the template's dot.
	Scope map[string]any
	// Fixed holds what Scope had under the keys Chart, Files and Capabilities before any template ran.
	// Setting must tell apart all renders in which those differ, or in which other templates are parsed.
	// Without a Setting, no output is used again.
	Fixed   map[string]any
	Setting string
}

// A past is all that one run of a template did.
type past struct {
	text  string
	hits  []int
	reads []Read
	frame *Frame
}

type pastKey struct {
	mode                     Mode
	template, setting, input string
}

// Render returns the output of a call. Unless that is known from an earlier render, it calls run, which must render
// the template and report whether that ended well.
func (r *Runtime) Render(call Call, run func() (text string, ok bool)) (text string, ok bool) {
	r.template, r.ran, r.unforeseen = call.Template, r.ran[:0], false
	// Seeds start afresh, so no template moves another's values.
	clear(r.seedCalls)
	if call.Setting == "" || !r.mode.Seeded {
		return run()
	}
	needs := r.program.needs[call.Source]()
	if !r.input.take(needs, call) {
		return run()
	}
	key := pastKey{r.mode, call.Template, call.Setting, string(r.input.bytes)}
	if before, found := r.program.pasts.load(key); found {
		for _, branch := range before.hits {
			r.Hits[branch] = true
		}
		r.Reads, r.tracer.last = append(r.Reads, before.reads...), before.frame
		return before.text, true
	}
	firstRead := len(r.Reads)
	// A template that changed its input must run each time, for the sake of those after it.
	if text, ok = run(); ok && !r.unforeseen && r.input.take(needs, call) && bytes.Equal(r.input.bytes, []byte(key.input)) {
		slices.Sort(r.ran)
		r.program.pasts.store(key, len(key.input)+len(text)+r.tracer.bytes,
			past{text, slices.Clone(slices.Compact(r.ran)), slices.Clone(r.Reads[firstRead:]), r.tracer.last})
	}
	return text, ok
}

// An input spells what a template needs of its scope, so that equal bytes mean equal values.
type input struct {
	bytes []byte
	// unspelt is set by a value that is too large, contains itself, or is of a type that values files cannot hold.
	unspelt bool
}

func (in *input) take(needs *need, call Call) (ok bool) {
	if needs == nil {
		return false
	}
	in.bytes, in.unspelt = in.bytes[:0], false
	for _, name := range needs.names {
		if fixed, isFixed := call.Fixed[name]; isFixed && reflect.DeepEqual(fixed, call.Scope[name]) {
			in.tag('=', 0)
		} else {
			in.entry(call.Scope, name, needs.fields[name])
		}
	}
	return !in.unspelt
}

func (in *input) tag(kind byte, number uint64) {
	in.bytes = binary.AppendUvarint(append(in.bytes, kind), number)
}

func (in *input) entry(dict map[string]any, name string, n *need) {
	value, present := dict[name]
	inner, isDict := asDict(value)
	switch {
	case !present:
		in.tag('-', 0)
	case !isDict || n.whole:
		in.whole(value, 0)
	default:
		in.dictTag(value, inner, n.tested && len(inner) > 0)
		for _, name := range n.names {
			in.entry(inner, name, n.fields[name])
		}
	}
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
	const maxDepth, maxInput = 64, 256 << 10
	if in.unspelt = in.unspelt || depth > maxDepth || len(in.bytes) > maxInput; in.unspelt {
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
		in.tag('s', uint64(len(typed)))
		in.bytes = append(in.bytes, typed...)
	case []any:
		if in.tag('[', uint64(len(typed))); typed == nil {
			in.tag('~', 1)
		}
		for _, item := range typed {
			in.whole(item, depth+1)
		}
	default:
		dict, isDict := asDict(value)
		in.unspelt = !isDict
		in.dictTag(value, dict, false)
		in.tag('#', uint64(len(dict)))
		if len(dict) == 0 {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(dict)) {
			in.tag('s', uint64(len(key)))
			in.bytes = append(in.bytes, key...)
			in.whole(dict[key], depth+1)
		}
	}
}

// asDict takes a map[string]any, or Helm's Values, which is one by another name.
func asDict(value any) (dict map[string]any, ok bool) {
	switch value := value.(type) {
	case map[string]any:
		return value, true
	case interface{ AsMap() map[string]any }:
		return reflect.ValueOf(value).Convert(reflect.TypeFor[map[string]any]()).Interface().(map[string]any), true
	}
	return nil, false
}
