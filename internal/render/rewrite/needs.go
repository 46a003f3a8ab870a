package rewrite

import (
	"maps"
	"path"
	"slices"
	"strings"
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
	at := slices.IndexFunc(source.trees, func(tree *parse.Tree) bool { return tree.Name == bodyName })
	if at < 0 {
		return nil
	}
	r, root := reader{program: p}, &need{}
	r.tree(source.trees[at], known{part: root})
	if values := root.fields["Values"]; r.lost || root.whole || values != nil && values.whole {
		return nil
	}
	root.complete()
	return root
}

func (n *need) complete() {
	for _, name := range slices.Sorted(maps.Keys(n.fields)) {
		n.fields[name].complete()
		n.inOrder = append(n.inOrder, namedNeed{name, n.fields[name]})
	}
}

// A reader follows every branch and every include of a template.
type reader struct {
	program *Program
	lost    bool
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
	r.lost = r.lost || r.visits > maxVisits || slices.Contains(r.open, tree) || r.program.index().impure[tree]
	if r.lost {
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
	if slices.Contains(r.program.index().reassigned[r.open[len(r.open)-1]], name) {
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
			r.include(node.Name, true, data)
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
		name, exact, found := includedName(command.Args[1])
		r.lost = r.lost || !found
		r.include(name, exact, args[1])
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

// includedName reads a literal name, or the end of one such as (print $.Template.BasePath "/config.yaml").
func includedName(node parse.Node) (name string, exact, found bool) {
	if literal, ok := node.(*parse.StringNode); ok {
		return literal.Text, true, true
	}
	if pipe, ok := node.(*parse.PipeNode); ok && len(pipe.Cmds) == 1 && functionOf(pipe.Cmds[0]) == "print" {
		if end, spelt := literals(pipe.Cmds[0], len(pipe.Cmds[0].Args)-1, 1, 1); spelt {
			return end[0], false, true
		}
	}
	return "", false, false
}

// include reads every definition and file that the name, or the end of a name, may stand for.
func (r *reader) include(name string, exact bool, data known) {
	if r.lost {
		return
	}
	index := r.program.index()
	trees := slices.Concat(index.definitions[name], index.bodies[path.Base(name)])
	if !exact {
		r.lost = !strings.Contains(name, "/") || strings.HasSuffix(name, "/")
		for defined, same := range index.definitions {
			if defined != name && strings.HasSuffix(defined, name) {
				trees = append(trees, same...)
			}
		}
	}
	for _, tree := range trees {
		r.tree(tree, data)
	}
}

// A treeIndex finds the trees of a Program.
type treeIndex struct {
	definitions map[string][]*parse.Tree
	// bodies holds the bodies of files by the last step of their names.
	bodies     map[string][]*parse.Tree
	reassigned map[*parse.Tree][]string
	// impure holds the trees that name a function which is not pure.
	impure map[*parse.Tree]bool
}

func (p *Program) indexTrees() *treeIndex {
	index := &treeIndex{
		definitions: map[string][]*parse.Tree{}, bodies: map[string][]*parse.Tree{},
		reassigned: map[*parse.Tree][]string{}, impure: map[*parse.Tree]bool{},
	}
	for _, source := range p.sources {
		for _, tree := range source.trees {
			if base := path.Base(source.Name); tree.Name == bodyName {
				index.bodies[base] = append(index.bodies[base], tree)
			} else {
				index.definitions[tree.Name] = append(index.definitions[tree.Name], tree)
			}
			inspect(tree.Root, func(node parse.Node) {
				if function, ok := node.(*parse.IdentifierNode); ok && !isPure(function.Ident) {
					index.impure[tree] = true
				}
				if pipe, ok := node.(*parse.PipeNode); ok && pipe.IsAssign {
					for _, assigned := range pipe.Decl {
						index.reassigned[tree] = append(index.reassigned[tree], assigned.Ident[0])
					}
				}
			})
		}
	}
	return index
}
