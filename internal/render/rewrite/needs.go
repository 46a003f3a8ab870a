package rewrite

import (
	"maps"
	"slices"
	"sync/atomic"
	"text/template/parse"
)

// A need is the part of a scope that a template's output can depend on. It errs only by including too much:
// whatever reaches a function is needed whole. Package usage tells far more, but may guess.
type need struct {
	// whole says that anything in the value may matter. Otherwise it is its emptiness, if tested, and the fields.
	whole, tested bool
	fields        map[string]*need
	// inOrder holds the fields by name, once the need is complete.
	inOrder []namedNeed
	// layout says where those fields lie in the type of struct that was last met here.
	layout atomic.Pointer[layout]
}

type namedNeed struct {
	name string
	*need
}

// A known is what is known of a value while a template is read: that it is a part of the scope, or a dict that the
// template spells out. The zero known is any other value; all that it was made from is already needed.
type known struct {
	part *need
	dict map[string]known
}

func (k known) field(name string) known {
	switch {
	case k.part == nil:
		return k.dict[name]
	case slices.Contains([]string{"AsMap", "Encode", "PathValue", "Table", "YAML"}, name):
		// These are methods of Helm's Values.
		return k.use()
	case k.part.fields == nil:
		k.part.fields = map[string]*need{}
	}
	if k.part.fields[name] == nil {
		k.part.fields[name] = &need{}
	}
	return known{part: k.part.fields[name]}
}

func (k known) fields(names []string) known {
	for _, name := range names {
		k = k.field(name)
	}
	return k
}

// use needs all of a value, and returns what is known of anything made from it.
func (k known) use() known {
	if k.part != nil {
		k.part.whole = true
	}
	for _, member := range k.dict {
		member.use()
	}
	return known{}
}

// needsOf returns what the body of a source needs. It returns nil if that cannot be told or is everything,
// and if any branch or include calls a function that is not pure.
func (p *Program) needsOf(source *Source) *need {
	body := source.body()
	if body == nil || p.index().weights[body] == impure {
		return nil
	}
	r, root := reader{index: p.index()}, &need{}
	r.tree(body, known{part: root})
	if r.lost || root.isAll() {
		return nil
	}
	root.complete()
	return root
}

// needsOfPart is needsOf for a part, whose variables are the fields of the result.
func (p *Program) needsOfPart(of *part) *need {
	r, root := reader{index: p.index(), open: []*parse.Tree{of.tree}}, known{part: &need{}}
	for _, name := range of.variables {
		r.declare(name, root.field(name))
	}
	r.list(&parse.ListNode{Nodes: of.nodes}, root.field("$"))
	if r.lost {
		return nil
	}
	root.part.complete()
	return root.part
}

// isAll reports whether the need of a scope takes in all values, which differ from case to case.
func (n *need) isAll() bool {
	values := n.fields["Values"]
	return n.whole || values != nil && values.whole
}

func (n *need) complete() {
	for _, name := range slices.Sorted(maps.Keys(n.fields)) {
		n.fields[name].complete()
		n.inOrder = append(n.inOrder, namedNeed{name, n.fields[name]})
	}
}

// A reader follows every branch and every include of a pure template.
type reader struct {
	index *treeIndex
	lost  bool
	// open holds the trees being read, and visits counts all that were.
	open   []*parse.Tree
	visits int

	variables []variable
}

type variable struct {
	name  string
	value known
}

func (r *reader) tree(tree *parse.Tree, dot known) {
	const maxVisits = 2000
	r.visits++
	if r.lost = r.lost || r.visits > maxVisits; r.lost {
		return
	}
	outer := r.variables
	r.open, r.variables = append(r.open, tree), nil
	r.declare("$", dot)
	r.list(tree.Root, dot)
	r.open, r.variables = r.open[:len(r.open)-1], outer
}

func (r *reader) declare(name string, value known) {
	// What a reassigned variable holds depends on the way taken.
	if slices.Contains(r.index.reassigned[r.open[len(r.open)-1]], name) {
		value = value.use()
	}
	r.variables = append(r.variables, variable{name, value})
}

func (r *reader) list(list *parse.ListNode, dot known) {
	if list == nil {
		return
	}
	mark := len(r.variables)
	for _, node := range list.Nodes {
		if keyword, branch := asBranch(node); branch != nil {
			r.branch(keyword, branch, dot)
		}
		switch node := node.(type) {
		case *parse.ActionNode:
			if value := r.pipeline(node.Pipe, dot); len(node.Pipe.Decl) == 0 {
				value.use()
			} else {
				r.bind(node.Pipe, value)
			}
		case *parse.TemplateNode:
			var data known
			if node.Pipe != nil {
				data = r.operand(node.Pipe, dot)
			}
			r.include(r.index.named(node.Name), data)
		}
	}
	r.variables = r.variables[:mark]
}

func (r *reader) bind(pipe *parse.PipeNode, value known) {
	for _, declared := range pipe.Decl {
		if pipe.IsAssign {
			value.use()
		} else {
			r.declare(declared.Ident[0], value)
		}
	}
}

func (r *reader) branch(keyword string, node *parse.BranchNode, dot known) {
	mark := len(r.variables)
	value, inner := r.pipeline(node.Pipe, dot), dot
	if keyword == "range" {
		value = value.use()
	} else if value.part != nil {
		value.part.tested = true
	}
	if r.bind(node.Pipe, value); keyword != "if" {
		inner = value
	}
	r.list(node.List, inner)
	r.list(node.ElseList, dot)
	r.variables = r.variables[:mark]
}

func (r *reader) pipeline(pipe *parse.PipeNode, dot known) (value known) {
	for i, command := range pipe.Cmds {
		var args []known
		for _, arg := range command.Args[1:] {
			args = append(args, r.operand(arg, dot))
		}
		if i > 0 {
			args = append(args, value)
		}
		value = r.command(command, args, dot)
	}
	return value
}

func (r *reader) command(command *parse.CommandNode, args []known, dot known) known {
	switch function := functionOf(command); {
	case function == "" && len(args) == 0:
		return r.operand(command.Args[0], dot)
	case function == "":
		r.operand(command.Args[0], dot).use()
	case function == "include" && len(args) == 2:
		args[0].use()
		trees, _ := r.index.includedBy(command)
		r.include(trees, args[1])
		return known{}
	case function == "tpl" && len(args) == 2:
		// Plain text does not look at the scope, and the Runtime keeps no output for which any other text was run.
		return args[0].use()
	case function == "dict" && len(args)%2 == 0:
		if keys, spelt := literals(command, 1, 2, len(args)/2); spelt {
			dict := map[string]known{}
			for i, key := range keys {
				dict[key] = args[2*i+1]
			}
			return known{dict: dict}
		}
	case (function == "index" || function == "get" || function == "hasKey") && len(args) > 1:
		if keys, spelt := literals(command, 2, 1, len(args)-1); spelt && args[0].part != nil {
			return args[0].fields(keys).use()
		}
	}
	for _, arg := range args {
		arg.use()
	}
	return known{}
}

// literals returns count of a command's arguments, a stride apart, if they are all string literals.
func literals(command *parse.CommandNode, first, stride, count int) (texts []string, spelt bool) {
	for at := first; len(texts) < count; at += stride {
		if at >= len(command.Args) || command.Args[at].Type() != parse.NodeString {
			return nil, false
		}
		texts = append(texts, command.Args[at].(*parse.StringNode).Text)
	}
	return texts, true
}

func (r *reader) operand(node parse.Node, dot known) known {
	switch node := node.(type) {
	case *parse.DotNode:
		return dot
	case *parse.FieldNode:
		return dot.fields(node.Ident)
	case *parse.ChainNode:
		return r.operand(node.Node, dot).fields(node.Field)
	case *parse.PipeNode:
		// A declaration in an argument may or may not run.
		r.lost = r.lost || len(node.Decl) > 0
		return r.pipeline(node, dot)
	case *parse.VariableNode:
		for _, v := range slices.Backward(r.variables) {
			if v.name == node.Ident[0] {
				return v.value.fields(node.Ident[1:])
			}
		}
		r.lost = true
	}
	return known{}
}

// include reads each tree that may be meant.
func (r *reader) include(trees []*parse.Tree, data known) {
	for _, tree := range trees {
		r.tree(tree, data)
	}
}
