package usage

import (
	"maps"
	"slices"
)

// A term is what the analysis knows of a pipeline's result. It is one of ref,
// literal, builtin, *dict, *list, choice, test, text and opaque.
type term interface{ isTerm() }

// A ref is a value, perhaps after functions that leave it recognisable.
type ref struct {
	value   *Value
	via     []string // the functions it went through
	omitted []string // keys that omit took out
}

// A literal is a string, float64, bool or nil that is known exactly.
type literal struct{ data any }

// A builtin is one of Helm's objects, such as "Release.IsUpgrade".
type builtin struct {
	name  string
	chart *scope
}

// A dict is a map that a template built. Like Sprig's, it can be changed.
type dict struct {
	fields map[string]term
	merged []term // maps whose entries it holds too
	guard  *Cond  // under which it was made
}

// A list is a list that a template built.
type list struct {
	items  []option
	joined []term // lists whose items it holds too
}

// A choice is one of several terms.
type choice struct {
	options []option // none is itself a choice
	// nonEmpty, if known, is a shorter form of the choice's truth.
	nonEmpty *test
}

type option struct {
	when *Cond
	term term
}

// A test is a boolean.
type test struct{ cond *Cond }

// An opaque is a result of which only the inputs are known.
type opaque struct {
	inputs []*Value
	files  *fileSet // the chart's files that it was read from, which tpl may run
}

type fileSet struct {
	chart   *scope
	pattern string
}

// opaqueOf returns an unknown function of the terms.
func opaqueOf(terms ...term) opaque {
	result := opaque{inputs: inputs(terms...)}
	visit(terms, func(t term) {
		if o, ok := t.(opaque); ok && o.files != nil {
			result.files = o.files
		}
	})
	return result
}

func (ref) isTerm()     {}
func (literal) isTerm() {}
func (builtin) isTerm() {}
func (*dict) isTerm()   {}
func (*list) isTerm()   {}
func (choice) isTerm()  {}
func (test) isTerm()    {}
func (text) isTerm()    {}
func (opaque) isTerm()  {}

// maxOptions bounds a choice; what lies beyond it becomes one opaque option.
const maxOptions = 24

func options(t term) []option {
	if c, ok := t.(choice); ok {
		return c.options
	}
	return []option{{term: t}}
}

func (e *evaluator) choose(among ...option) term {
	var flat []option
	for _, outer := range among {
		for _, inner := range options(outer.term) {
			if when := and(outer.when, inner.when); !when.never() {
				flat = append(flat, option{e.bounded(when), inner.term})
			}
		}
	}
	if len(flat) > maxOptions {
		rest := choice{options: flat[maxOptions-1:]}
		flat = append(flat[:maxOptions-1:maxOptions-1], option{&Cond{Op: Opaque}, e.lose(rest)})
	}
	switch len(flat) {
	case 0:
		return literal{}
	case 1:
		return flat[0].term
	}
	return choice{options: flat}
}

// bounded counts the work of cutting a condition short, which far exceeds that of a step.
func (e *evaluator) bounded(c *Cond) *Cond {
	cut := bounded(c)
	if cut != c {
		e.steps += (c.size + len(cut.Inputs)) / 4
	}
	return cut
}

// apply maps f over the options of t, each under its own guard.
func (e *evaluator) apply(t term, f func(term) term) term {
	c, ok := t.(choice)
	if !ok {
		return f(t)
	}
	// Choices within choices multiply the work of one step.
	if e.steps += len(c.options); e.steps > maxSteps {
		return literal{}
	}
	results := make([]option, len(c.options))
	for i, o := range c.options {
		e.under(o.when, func() { results[i] = option{o.when, f(o.term)} })
	}
	return e.choose(results...)
}

// anyOption returns the condition that f holds for the option that is chosen.
func anyOption(t term, f func(term) *Cond) *Cond {
	result, always := constant(false), true
	for _, o := range options(t) {
		holds := f(o.term)
		always = always && holds == nil
		result = or(result, and(o.when, holds))
	}
	if always {
		return nil
	}
	return result
}

// truth returns the condition under which "if" takes t for true.
func truth(t term) *Cond { return truthWithin(t, maxNesting) }

// maxNesting bounds walks over terms, since a dict may contain itself.
const maxNesting = 6

func truthWithin(t term, depth int) *Cond {
	anyOf := func(terms []term) *Cond {
		result := constant(false)
		for _, part := range terms {
			result = or(result, truthWithin(part, depth-1))
		}
		return result
	}
	if depth == 0 {
		return &Cond{Op: Opaque}
	}
	switch t := t.(type) {
	case ref:
		return truthy(t.value)
	case literal:
		return constant(t.data != nil && t.data != "" && t.data != false && t.data != 0.0)
	case test:
		return t.cond
	case text:
		return t.nonEmpty()
	case choice:
		if t.nonEmpty != nil {
			return t.nonEmpty.cond
		}
		return anyOption(t, func(t term) *Cond { return truthWithin(t, depth) })
	case *dict:
		result := anyOf(t.merged)
		for _, name := range t.names() {
			result = or(result, anyOption(t.fields[name], func(t term) *Cond { return constant(!isNil(t)) }))
		}
		return result
	case *list:
		result := anyOf(t.joined)
		for _, item := range t.items {
			result = or(result, item.when)
		}
		return result
	case builtin:
		switch t.name {
		case "Release.IsUpgrade":
			return &Cond{Op: Upgrade}
		case "Release.IsInstall":
			return not(&Cond{Op: Upgrade})
		}
		return nil
	}
	return &Cond{Op: Opaque, Inputs: inputs(t)}
}

func (d *dict) names() []string { return slices.Sorted(maps.Keys(d.fields)) }

// inputs returns the values that the terms hold or were computed from.
func inputs(terms ...term) []*Value {
	var values []*Value
	add := func(found ...*Value) {
		for _, v := range found {
			if len(values) < maxOptions && !slices.Contains(values, v) {
				values = append(values, v)
			}
		}
	}
	visit(terms, func(t term) {
		switch t := t.(type) {
		case ref:
			add(t.value)
		case opaque:
			add(t.inputs...)
		case test:
			add(t.cond.Values()...)
		}
	})
	return values
}

// visit calls f for the terms and all that they contain.
func visit(terms []term, f func(term)) {
	seen := map[term]bool{}
	var walk func(...term)
	walk = func(terms ...term) {
		for _, t := range terms {
			f(t)
			switch t := t.(type) {
			case choice:
				for _, o := range t.options {
					walk(o.term)
				}
			case text:
				t.eachSlot(func(s slot) { walk(s.term) })
			case *dict:
				if !seen[t] {
					seen[t] = true
					for _, name := range t.names() {
						walk(t.fields[name])
					}
					walk(t.merged...)
				}
			case *list:
				if !seen[t] {
					seen[t] = true
					for _, item := range t.items {
						walk(item.term)
					}
					walk(t.joined...)
				}
			}
		}
	}
	walk(terms...)
}

// through returns r as it is after one more function.
func (r ref) through(function string) ref {
	r.via = append(slices.Clip(r.via), function)
	return r
}

// constantOf returns the constant that t is, counting an empty list or dict.
func constantOf(t term) (any, bool) {
	switch t := simplify(t).(type) {
	case literal:
		return t.data, true
	case test:
		return t.cond == nil, t.cond == nil || t.cond.never()
	case *dict:
		return map[string]any{}, len(t.fields)+len(t.merged) == 0
	case *list:
		return []any{}, len(t.items)+len(t.joined) == 0
	}
	return nil, false
}

func stringOf(t term) (string, bool) {
	l, _ := simplify(t).(literal)
	s, ok := l.data.(string)
	return s, ok
}

func isNil(t term) bool {
	l, ok := t.(literal)
	return ok && l.data == nil
}
