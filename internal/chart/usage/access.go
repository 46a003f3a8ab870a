package usage

import (
	"maps"
	"slices"

	"github.com/chartest/chartest/internal/data"
)

// read follows keys down from t and notes the read of what they lead to.
func (e *evaluator) read(t term, keys []string) term {
	if len(keys) == 0 {
		return t
	}
	for _, key := range keys {
		t = e.field(t, key, maxNesting)
	}
	found := inputs(t)
	for _, o := range options(t) {
		if r, ok := o.term.(ref); ok && r.value.Step == (data.Step{Name: keys[len(keys)-1]}) && r.value.Parent != nil {
			e.under(o.when, func() { e.record(r.value, Use{How: Read, Maybe: len(found) > 1}) })
		}
	}
	return t
}

// readIfThere reads as "(.a).b" does, which gives nothing where ".a.b" would stop the render.
func (e *evaluator) readIfThere(t term, keys []string) (found term) {
	var there *Cond
	if r, ok := t.(ref); ok && r.value.Parent != nil && !r.value.Subchart {
		there = truthy(r.value)
	}
	e.under(there, func() { found = e.read(t, keys) })
	return found
}

func (e *evaluator) field(t term, name string, depth int) term {
	return e.apply(t, func(t term) term {
		switch t := t.(type) {
		case ref:
			return e.valueField(t, name)
		case builtin:
			return t.field(name)
		case *dict:
			return e.dictField(t, name, depth)
		case literal:
			return literal{}
		case opaque:
			return t
		}
		return opaque{}
	})
}

func (e *evaluator) valueField(r ref, name string) term {
	switch {
	case slices.Contains(r.omitted, name):
		return literal{}
	case name == "global" && r.value.Subchart:
		return ref{value: e.analysis.Values.field(name)}
	case name == "AsMap" && (r.value.Subchart || r.value.Parent == nil):
		return r
	}
	return ref{value: r.value.field(name)}
}

func (e *evaluator) dictField(d *dict, name string, depth int) term {
	var places []term
	if own, ok := d.fields[name]; ok {
		_, isConstant := own.(literal)
		if len(d.merged) == 0 || !isConstant && !isNilOption(own) {
			return own
		}
		places = append(places, own)
	}
	if depth == 0 {
		return e.lose(d)
	}
	var others []term
	for _, other := range d.merged {
		if found := e.field(other, name, depth-1); !isNil(found) {
			others = append(others, found)
		}
	}
	// Maps are merged in depth, so each of them may add to the result.
	if len(others) > 1 && slices.ContainsFunc(others, isMapValue) {
		return &dict{merged: append(others, places...), guard: e.guard}
	}
	return e.firstNonEmpty(append(others, places...))
}

func isNilOption(t term) bool {
	return slices.ContainsFunc(options(t), func(o option) bool { return isNil(o.term) })
}

func isMapValue(t term) bool {
	r, ok := t.(ref)
	return ok && data.ShapeOf(r.value.Default) == data.Object
}

// index returns the member of t under a key that may be computed.
func (e *evaluator) index(t, key term) term {
	return e.apply(simplify(key), func(key term) term {
		if name, ok := stringOf(key); ok {
			return e.read(t, []string{name})
		}
		return e.apply(t, func(t term) term { return e.anyMember(t, key) })
	})
}

func (e *evaluator) anyMember(t, key term) term {
	if k, ok := key.(ref); ok && k.value.Step.Kind == data.Field {
		e.record(k.value, Use{How: Compared, Func: "index"})
	}
	if r, ok := t.(ref); ok {
		k, fromValues := key.(ref)
		switch _, isNumber := numberOf(key); {
		case isNumber:
			e.record(r.value, Use{How: Converted, Func: "index", Wants: data.Array})
		case !fromValues || k.value != r.value.Key:
			e.record(r.value, Use{How: Lost, Func: "index"})
		}
		return ref{value: r.value.elem()}
	}
	return e.someItem(t)
}

// someItem returns an item of t, without saying which.
func (e *evaluator) someItem(t term) term {
	var among []option
	for _, p := range e.passes(t, nil, maxNesting) {
		among = append(among, option{and(p.when, &Cond{Op: Opaque}), p.item})
	}
	return e.choose(among...)
}

// firstNonEmpty returns the first of the terms that is not empty, or the last.
func (e *evaluator) firstNonEmpty(terms []term) term {
	var among []option
	var reached *Cond
	nonEmpty := constant(false)
	for i, t := range terms {
		holds := truth(t)
		nonEmpty = or(nonEmpty, holds)
		if i == len(terms)-1 {
			holds = nil
		}
		among = append(among, option{and(reached, holds), t})
		reached = and(reached, not(holds))
	}
	result := e.choose(among...)
	if c, ok := result.(choice); ok {
		c.nonEmpty = &test{nonEmpty}
		return c
	}
	return result
}

func (e *evaluator) hasKey(t, key term) *Cond {
	name, ok := stringOf(key)
	if !ok {
		e.mark(t, Use{How: Lost, Func: "hasKey", Wants: data.Object})
		return &Cond{Op: Opaque, Inputs: inputs(t, key)}
	}
	found := e.read(t, []string{name})
	e.mark(found, Use{How: Tested, Func: "hasKey"})
	return anyOption(found, func(t term) *Cond {
		switch t := t.(type) {
		case ref:
			return &Cond{Op: Present, Value: t.value}
		case opaque:
			return truth(t)
		}
		return constant(!isNil(t))
	})
}

func (e *evaluator) newDict(pairs []term) term {
	d := &dict{fields: map[string]term{}, guard: e.guard}
	for i := 0; i+1 < len(pairs); i += 2 {
		e.set(d, pairs[i], pairs[i+1])
	}
	return d
}

func (e *evaluator) set(target, key, value term) {
	name, named := stringOf(key)
	for _, o := range options(target) {
		switch t := o.term.(type) {
		case *dict:
			if !named {
				t.merged = append(t.merged, e.lose(key, value))
				continue
			}
			if t.fields == nil {
				t.fields = map[string]term{}
			}
			old, ok := t.fields[name]
			if !ok {
				old = literal{}
			}
			before, _ := old.(ref)
			if after, _ := value.(ref); before.value != nil && before.value == after.value && before.value.Underlay != nil {
				continue
			}
			t.fields[name] = e.replace(old, value, t.guard)
		case ref:
			if named {
				e.record(t.value.field(name), Use{How: Assigned, Func: "set"})
			} else {
				e.record(t.value, Use{How: Assigned, Func: "set", Wants: data.Object})
			}
			e.lose(key, value)
		default:
			e.lose(key, value)
		}
	}
}

// merge returns the maps as one. Like Sprig, it changes the first of them.
func (e *evaluator) merge(name string, maps []term) term {
	for _, m := range maps {
		e.mark(m, Use{How: Merged, Func: name, Wants: data.Object})
	}
	if top := e.underlay(maps); top != nil {
		return ref{value: top}
	}
	if d, ok := maps[0].(*dict); ok {
		d.merged = append(slices.Clip(d.merged), maps[1:]...)
		return d
	}
	// What is merged into a value can be read through that value from now on.
	if r, ok := maps[0].(ref); ok && len(r.via) == 0 {
		e.record(r.value, Use{How: Assigned, Func: name})
		e.lose(maps[1:]...)
	}
	return &dict{merged: maps, guard: e.guard}
}

// underlay returns the top of a chart's values if the maps are those and one key of them. That is how a library gives
// the chart its defaults, and the result then stands for the values.
func (e *evaluator) underlay(maps []term) *Value {
	if len(maps) != 2 {
		return nil
	}
	a, _ := maps[0].(ref)
	b, _ := maps[1].(ref)
	if a.value == nil || b.value == nil {
		return nil
	}
	top, key := a.value, b.value
	if top.Parent == key {
		top, key = key, top
	}
	isTop := top.Parent == nil || top.Subchart
	if !isTop || key.Parent != top || key.Step.Name == "global" {
		return nil
	}
	top.Underlay = key
	e.record(key, Use{How: Lost})
	return top
}

func (e *evaluator) omit(t term, keys []term) term {
	var names []string
	for _, key := range keys {
		if name, ok := stringOf(key); ok {
			names = append(names, name)
		}
	}
	e.mark(t, Use{How: Converted, Func: "omit", Wants: data.Object})
	return e.without(t, names, maxNesting)
}

func (e *evaluator) without(t term, names []string, depth int) term {
	return e.apply(t, func(t term) term {
		switch t := t.(type) {
		case ref:
			t.omitted = slices.Concat(t.omitted, names)
			return t
		case *dict:
			if depth == 0 {
				return t
			}
			rest := &dict{fields: maps.Clone(t.fields), guard: e.guard}
			maps.DeleteFunc(rest.fields, func(name string, _ term) bool { return slices.Contains(names, name) })
			for _, other := range t.merged {
				rest.merged = append(rest.merged, e.without(other, names, depth-1))
			}
			return rest
		}
		return t
	})
}

func (e *evaluator) pick(t term, keys []term) term {
	var pairs []term
	for _, key := range keys {
		found := e.index(t, key)
		e.mark(found, Use{How: Tested, Func: "pick"})
		pairs = append(pairs, key, found)
	}
	return e.newDict(pairs)
}

// membersOf returns the keys, or else the entries, of maps as a list.
func (e *evaluator) membersOf(name string, maps []term) term {
	members := &list{}
	for _, m := range maps {
		e.mark(m, Use{How: Converted, Func: name, Wants: data.Object})
		for _, p := range e.passes(m, nil, maxNesting) {
			if name == "keys" {
				p.item = p.key
			}
			members.items = append(members.items, option{p.when, p.item})
		}
	}
	return members
}

// join returns the lists as one, with more items at its end.
func (e *evaluator) join(name string, lists []term, items ...term) *list {
	joined := &list{}
	for _, l := range lists {
		e.mark(l, Use{How: Merged, Func: name, Wants: data.Array})
		if known, ok := l.(*list); ok && len(known.items)+len(known.joined) <= maxUnrolled*maxUnrolled {
			joined.items = append(joined.items, known.items...)
			joined.joined = append(joined.joined, known.joined...)
		} else {
			joined.joined = append(joined.joined, l)
		}
	}
	for _, item := range items {
		joined.items = append(joined.items, option{term: item})
	}
	return joined
}

// extends reports whether l looks like before with more at its end, as after
// "$l = append $l x". That keeps a list built up under many ifs one list.
func (l *list) extends(before *list) bool {
	return len(l.items) >= len(before.items) && len(l.joined) >= len(before.joined) &&
		slices.EqualFunc(before.items, l.items[:len(before.items)], func(a, b option) bool {
			return a.when == b.when && slices.Equal(inputs(a.term), inputs(b.term))
		}) && slices.Equal(inputs(before.joined...), inputs(l.joined[:len(before.joined)]...))
}

// onlyIf returns l with all that it adds to before made conditional.
func (l *list) onlyIf(when *Cond, before *list) *list {
	result := &list{items: slices.Clone(l.items), joined: slices.Clone(l.joined)}
	for i := len(before.items); i < len(l.items); i++ {
		result.items[i].when = and(when, l.items[i].when)
	}
	for i := len(before.joined); i < len(l.joined); i++ {
		var among []option
		for _, o := range options(l.joined[i]) {
			among = append(among, option{and(when, o.when), o.term})
		}
		result.joined[i] = choice{options: append(among, option{not(when), literal{}})}
	}
	return result
}
