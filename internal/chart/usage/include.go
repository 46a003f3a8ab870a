package usage

import "slices"

// run returns the output of a template for a dot.
func (e *evaluator) run(d *definition, dot term) text {
	if at := e.recursionOf(d); at >= 0 {
		return e.print(e.recur(d, e.dots[at], dot), false)
	}
	return e.enter(d, dot)
}

// recur accounts for what a template may read when it includes itself. Its arguments are lost, apart from
// a context that it hands down unchanged: one more run, with the others unknown, shows what is read of that.
func (e *evaluator) recur(d *definition, outerDot, dot term) term {
	args, isDict := dot.(*dict)
	outer, _ := outerDot.(*dict)
	if !isDict || outer == nil || len(args.merged) > 0 {
		return e.lose(dot)
	}
	// With the same context it would do nothing new.
	if args == outer {
		return opaque{}
	}
	general := &dict{fields: map[string]term{}, guard: e.guard}
	var lost []term
	for _, name := range args.names() {
		if context, ok := args.fields[name].(*dict); ok && outer.fields[name] == term(context) {
			general.fields[name] = context
		} else {
			general.fields[name] = e.lose(args.fields[name])
			lost = append(lost, general.fields[name])
		}
	}
	if len(lost) < len(args.fields) && !slices.Contains(e.running[slices.Index(e.running, d)+1:], d) {
		e.discard(e.enter(d, general))
	}
	return opaqueOf(lost...)
}

func (e *evaluator) enter(d *definition, dot term) text {
	vars, at := e.vars, e.at
	e.running, e.vars = append(e.running, d), []variable{{name: "$", term: dot, guard: e.guard}}
	e.dots = append(e.dots, dot)
	out := e.list(d.tree.Root, dot)
	e.dots = e.dots[:len(e.dots)-1]
	e.running, e.vars, e.at = e.running[:len(e.running)-1], vars, at
	return out
}

// recursionOf returns where d is in the stack of includes, or -1 if it may run. A helper that hands a
// default to tpl may run once more from within it: that is another value's turn, not recursion.
func (e *evaluator) recursionOf(d *definition) int {
	at := slices.Index(e.running, d)
	above := e.running[at+1:]
	if !slices.Contains(above, d) && slices.ContainsFunc(above, func(other *definition) bool { return other.inline }) {
		return -1
	}
	return at
}

func (e *evaluator) include(name string, dot term) text {
	d := e.defined[name]
	if d == nil {
		return text{slot{term: opaque{}}}
	}
	return e.run(d, dot)
}
