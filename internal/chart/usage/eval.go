package usage

import (
	"slices"
	"text/template/parse"

	"github.com/chartest/chartest/internal/data"
)

const (
	// maxSteps bounds the work for one template; past it, all values are Lost.
	maxSteps = 1_000_000
	// maxPieces bounds a text that is handed on, since texts can double.
	maxPieces = 50_000
	// maxGuards bounds the ways to reach a branch that are kept.
	maxGuards = 4
	// maxUnrolled bounds the items of a constant list that get a pass each.
	maxUnrolled = 32
)

// An evaluator runs templates on terms in place of data, taking every branch.
type evaluator struct {
	// inValue holds while the default of a value runs as a template.
	inValue bool
	// lands says that uses are to have their landings.
	lands bool

	analysis *Analysis
	defined  map[string]*definition
	branches map[branchKey]*Branch
	template string // the file being rendered

	running []*definition // the stack of includes
	dots    []term        // what each of them was given
	vars    []variable
	guard   *Cond
	at      Position
	steps   int
}

type variable struct {
	name  string
	term  term
	guard *Cond // under which it was declared
	// assigned means that it has been given a new term since.
	assigned bool
}

type branchKey struct {
	at     Position
	isElse bool
}

// under runs f with one more condition in the guard.
func (e *evaluator) under(c *Cond, f func()) {
	outer := e.guard
	e.guard = and(outer, c)
	f()
	e.guard = outer
}

func (e *evaluator) moveTo(node parse.Node) {
	e.at = e.running[len(e.running)-1].position(node)
}

// record notes a use of v here.
func (e *evaluator) record(v *Value, use Use) {
	use.At, use.Template, use.Guard = e.at, e.template, e.guard
	use.InValue = e.inValue
	v.Uses = append(v.Uses, use)
}

// mark notes a use of each value that t may be, as it came from the user.
func (e *evaluator) mark(t term, use Use) {
	for _, o := range options(t) {
		if r, ok := o.term.(ref); ok {
			own := use
			if slices.ContainsFunc(r.via, changesShape) {
				own.Wants = data.Unknown
			}
			e.under(o.when, func() { e.record(r.value, own) })
		}
	}
}

// markWithin notes a use of each value that the terms contain.
func (e *evaluator) markWithin(use Use, terms ...term) {
	visit(terms, func(t term) {
		if r, ok := t.(ref); ok {
			e.record(r.value, use)
		}
	})
}

// lose gives up on the terms.
func (e *evaluator) lose(terms ...term) term {
	e.markWithin(Use{How: Lost}, terms...)
	return opaqueOf(terms...)
}

func (e *evaluator) list(nodes *parse.ListNode, dot term) text {
	if nodes == nil {
		return nil
	}
	var out text
	for _, node := range nodes.Nodes {
		if e.steps++; e.steps > maxSteps {
			return nil
		}
		switch node := node.(type) {
		case *parse.TextNode:
			out = append(out, verbatim(node.Text))
		case *parse.ActionNode:
			if result := e.pipeline(node.Pipe, dot); len(node.Pipe.Decl) == 0 {
				e.moveTo(node)
				out = append(out, e.print(result, false)...)
			}
		case *parse.TemplateNode:
			out = append(out, e.include(node.Name, e.pipeline(node.Pipe, dot))...)
		case *parse.IfNode:
			out = append(out, e.conditional(&node.BranchNode, dot))
		case *parse.WithNode:
			out = append(out, e.conditional(&node.BranchNode, dot))
		case *parse.RangeNode:
			out = append(out, e.loop(&node.BranchNode, dot)...)
		}
	}
	return out
}

// test returns the truth of t, and notes that its values are tested.
func (e *evaluator) test(t term) *Cond {
	e.mark(simplify(t), Use{How: Tested})
	return truth(t)
}

func (e *evaluator) conditional(node *parse.BranchNode, dot term) fork {
	defer e.forget(len(e.vars))
	subject := e.pipeline(node.Pipe, dot)
	e.moveTo(node)
	use, holds, inner := Use{How: Tested}, truth(subject), dot
	if node.NodeType == parse.NodeWith {
		use.Func, inner = "with", subject
	}
	e.mark(simplify(subject), use)
	arms := e.arm(node, false, holds, func() text { return e.list(node.List, inner) })
	otherwise := e.arm(node, true, not(holds), func() text { return e.list(node.ElseList, dot) })
	if node.ElseList != nil {
		arms = append(arms, otherwise...)
	}
	return arms
}

// arm runs one arm of a branch, unless it cannot be taken.
func (e *evaluator) arm(node *parse.BranchNode, isElse bool, when *Cond, body func() text) (taken fork) {
	defer e.forget(len(e.vars))
	e.under(when, func() {
		if e.guard.never() {
			return
		}
		e.moveTo(node)
		if !e.running[len(e.running)-1].inline {
			e.reach(node, branchKey{e.at, isElse}, when)
		}
		taken = fork{{when, body()}}
	})
	return taken
}

func (e *evaluator) reach(node *parse.BranchNode, key branchKey, when *Cond) {
	b := e.branches[key]
	if b == nil {
		b = &Branch{At: key.at, Else: key.isElse, Last: lastOffset(node), Test: when}
		e.branches[key] = b
		e.analysis.Branches = append(e.analysis.Branches, b)
	}
	if len(b.Guards) < maxGuards && !slices.Contains(b.Guards, e.guard) {
		b.Guards = append(b.Guards, e.guard)
	}
}

func lastOffset(branch *parse.BranchNode) int {
	last := parse.Node(branch.Pipe)
	for _, list := range []*parse.ListNode{branch.List, branch.ElseList} {
		if list != nil && len(list.Nodes) > 0 {
			last = list.Nodes[len(list.Nodes)-1]
		}
	}
	switch node := last.(type) {
	case *parse.IfNode:
		return lastOffset(&node.BranchNode)
	case *parse.WithNode:
		return lastOffset(&node.BranchNode)
	case *parse.RangeNode:
		return lastOffset(&node.BranchNode)
	}
	return int(last.Position())
}

func (e *evaluator) forget(kept int) { e.vars = e.vars[:kept] }

// pipeline evaluates a pipeline and declares or assigns its variables.
func (e *evaluator) pipeline(pipe *parse.PipeNode, dot term) term {
	if pipe == nil {
		return literal{}
	}
	result := e.commands(pipe, dot)
	for _, declared := range pipe.Decl {
		if v := e.lookup(declared.Ident[0]); pipe.IsAssign && v != nil {
			e.assign(v, result)
		} else {
			e.vars = append(e.vars, variable{name: declared.Ident[0], term: result, guard: e.guard})
		}
	}
	return result
}

func (e *evaluator) assign(v *variable, t term) {
	v.term, v.assigned = e.replace(v.term, t, v.guard), true
}

// replace returns what something holds once it is assigned here, given that
// it was made under the guard outer.
func (e *evaluator) replace(old, assigned term, outer *Cond) term {
	when := since(e.guard, outer)
	if before, ok := old.(*list); ok {
		if after, ok := assigned.(*list); ok && after.extends(before) {
			return after.onlyIf(when, before)
		}
	}
	return e.choose(option{when, assigned}, option{not(when), old})
}

func (e *evaluator) lookup(name string) *variable {
	for i := range slices.Backward(e.vars) {
		if e.vars[i].name == name {
			return &e.vars[i]
		}
	}
	return nil
}

func (e *evaluator) commands(pipe *parse.PipeNode, dot term) term {
	var piped []term
	for i := 0; i < len(pipe.Cmds); i++ {
		if len(piped) > 0 && isRoundTrip(piped[0], pipe.Cmds[i:]) {
			i++
			continue
		}
		command := pipe.Cmds[i]
		result := e.command(command, dot, piped)
		if t, ok := result.(text); ok && t.size(maxPieces) > maxPieces {
			result = e.lose(t)
		}
		piped = []term{result}
	}
	if len(piped) == 0 {
		return literal{}
	}
	return piped[0]
}

// isRoundTrip reports whether a text is next piped through "fromYaml | toYaml", which tidies it and moves no field.
func isRoundTrip(piped term, next []*parse.CommandNode) bool {
	_, isText := piped.(text)
	return isText && len(next) > 1 && next[0].String() == "fromYaml" && next[1].String() == "toYaml"
}

func (e *evaluator) command(command *parse.CommandNode, dot term, piped []term) term {
	e.steps++
	name, isFunction := command.Args[0].(*parse.IdentifierNode)
	if isFunction && (name.Ident == "and" || name.Ident == "or") {
		return e.logic(name.Ident, command.Args[1:], dot, piped)
	}
	var args []term
	for _, arg := range command.Args[1:] {
		args = append(args, e.operand(arg, dot))
	}
	args = append(args, piped...)
	if isFunction {
		e.moveTo(command)
		return e.call(name.Ident, args)
	}
	head := e.operand(command.Args[0], dot)
	if len(args) == 0 {
		return head
	}
	return e.apply(head, func(receiver term) term { return e.method(receiver, args) })
}

// logic evaluates "and" or "or", whose later arguments run only if they matter.
func (e *evaluator) logic(name string, nodes []parse.Node, dot term, piped []term) term {
	var args []term
	var reached *Cond
	for i := range len(nodes) + len(piped) {
		var holds *Cond
		e.under(reached, func() {
			if i < len(nodes) {
				args = append(args, e.operand(nodes[i], dot))
			} else {
				args = append(args, piped[0])
			}
			holds = e.test(args[i])
		})
		if name == "or" {
			holds = not(holds)
		}
		reached = and(reached, holds)
	}
	if name == "or" || len(args) == 0 {
		return e.firstNonEmpty(args)
	}
	if last, ok := e.choose(option{reached, args[len(args)-1]}, option{not(reached), literal{false}}).(choice); ok {
		last.nonEmpty = &test{reached}
		return last
	}
	return test{reached}
}

func (e *evaluator) operand(node parse.Node, dot term) term {
	switch node := node.(type) {
	case *parse.DotNode:
		return dot
	case *parse.StringNode:
		return literal{node.Text}
	case *parse.NumberNode:
		return literal{node.Float64}
	case *parse.BoolNode:
		return literal{node.True}
	case *parse.PipeNode:
		return e.pipeline(node, dot)
	case *parse.IdentifierNode:
		return e.call(node.Ident, nil)
	case *parse.FieldNode:
		e.moveTo(node)
		return e.read(dot, node.Ident)
	case *parse.ChainNode:
		base := e.operand(node.Node, dot)
		e.moveTo(node)
		return e.readIfThere(base, node.Field)
	case *parse.VariableNode:
		if v := e.lookup(node.Ident[0]); v != nil {
			e.moveTo(node)
			return e.read(v.term, node.Ident[1:])
		}
	}
	return literal{}
}
