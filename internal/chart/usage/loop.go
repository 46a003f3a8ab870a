package usage

import (
	"slices"
	"text/template/parse"
)

// A pass is one run of a loop's body.
type pass struct {
	when      *Cond
	key, item term
}

func (e *evaluator) loop(node *parse.BranchNode, dot term) text {
	subject := e.commands(node.Pipe, dot)
	e.moveTo(node)
	var out text
	if c, ok := subject.(choice); ok && !slices.ContainsFunc(c.options, func(o option) bool { return !isListOfConstants(o.term) }) {
		out = e.runEachApart(node, c)
	} else {
		out = e.runPasses(node, subject)
	}
	return append(out, e.arm(node, true, not(truth(subject)), func() text { return e.list(node.ElseList, dot) }))
}

func isListOfConstants(t term) bool {
	l, ok := t.(*list)
	return ok && len(l.joined) == 0 && !slices.ContainsFunc(l.items, func(item option) bool {
		_, isConstant := item.term.(literal)
		return !isConstant
	})
}

func (e *evaluator) runPasses(node *parse.BranchNode, subject term) (out text) {
	for _, p := range e.passes(subject, nil, maxNesting) {
		out = append(out, e.arm(node, false, p.when, func() text {
			bound := []term{p.key, p.item}
			for i, v := range node.Pipe.Decl {
				e.vars = append(e.vars, variable{name: v.Ident[0], term: bound[i+2-len(node.Pipe.Decl)], guard: e.guard})
			}
			return e.list(node.List, p.item)
		}))
	}
	return out
}

// runEachApart runs a loop once for each list that it may be given, and each time from the same
// variables. A helper that walks one of several paths into the values would otherwise mix their steps.
func (e *evaluator) runEachApart(node *parse.BranchNode, lists choice) (out text) {
	before := e.vars
	outcomes, changed := make([][]option, len(before)), make([]bool, len(before))
	for _, o := range lists.options {
		e.under(o.when, func() {
			e.vars = slices.Clone(before)
			for i := range e.vars {
				e.vars[i].guard, e.vars[i].assigned = e.guard, false
			}
			out = append(out, fork{{o.when, e.runPasses(node, o.term)}})
			for i, v := range e.vars {
				outcomes[i], changed[i] = append(outcomes[i], option{o.when, v.term}), changed[i] || v.assigned
			}
		})
	}
	e.vars = before
	for i := range e.vars {
		if changed[i] {
			e.assign(&e.vars[i], e.choose(outcomes[i]...))
		}
	}
	return out
}

// passes returns the items of t that a loop meets, one standing for all those of a value.
func (e *evaluator) passes(t term, when *Cond, depth int) (found []pass) {
	var others []term
	switch t := t.(type) {
	case literal:
		if t.data == nil {
			return nil
		}
	case ref:
		e.under(when, func() { e.record(t.value, Use{How: Ranged}) })
		return []pass{{and(when, truthy(t.value)), ref{value: t.value.key()}, ref{value: t.value.elem()}}}
	case choice:
		for _, o := range t.options {
			found = append(found, e.passes(o.term, and(when, o.when), depth)...)
		}
		return found
	case *list:
		for _, item := range t.items {
			found = append(found, pass{and(when, item.when), opaque{}, item.term})
		}
		others = t.joined
	case *dict:
		for _, name := range t.names() {
			found = append(found, pass{when, literal{name}, t.fields[name]})
		}
		others = t.merged
	}
	if len(found)+len(others) == 0 || len(found) > maxUnrolled || depth == 0 {
		if _, empty := constantOf(t); empty && truth(t).never() {
			return nil
		}
		unknown := e.lose(t)
		return []pass{{and(when, truth(t)), unknown, unknown}}
	}
	for _, other := range others {
		found = append(found, e.passes(other, when, depth-1)...)
	}
	return found
}
