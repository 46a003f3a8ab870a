package rewrite

import (
	"slices"
	"sync"
	"text/template/parse"
)

// A part is a stretch of a template that calls only pure functions and leaves no variable changed. It is written out
// as a definition of its own, so that its output can be used again when the lines around it must run.
//
// Parts lie outside with and range, where the dot is still $. So that definition needs only $ and some variables.
type part struct {
	tree  *parse.Tree
	nodes []parse.Node
	// head is set for a loop over an impure pipeline. That always runs, and the part takes its result as headVariable.
	head *parse.PipeNode
	// variables are those that it takes from the lines before it. The first is $.
	variables []string
	weight    int
	// needs has a field for each of the variables.
	needs func() *need
}

const headVariable = "$chartest_internal_head"

// A weight estimates the cost of running some nodes, in commands.
const (
	impure = -1
	// A stretch below lightest runs sooner than its input is compared. One above heaviest is cut, so that a changed
	// value leaves more of it alone.
	lightest, heaviest = 8, 60
)

// partsOf returns the parts of a source by the offset of their first node, which no other node has.
func (p *Program) partsOf(source *Source) map[parse.Pos]*part {
	parts := map[parse.Pos]*part{}
	for _, tree := range source.trees {
		if !hasPlainVariables(tree) {
			continue
		}
		c := cutter{program: p, tree: tree, parts: parts}
		c.list(tree.Root, []string{"$"})
	}
	return parts
}

// hasPlainVariables reports whether $ keeps its value, and no variable is declared within an argument.
func hasPlainVariables(tree *parse.Tree) bool {
	plain := true
	inspect(tree.Root, func(node parse.Node) {
		switch node := node.(type) {
		case *parse.PipeNode:
			plain = plain && !slices.Contains(declared(node), "$")
		case *parse.CommandNode:
			plain = plain && !slices.ContainsFunc(node.Args, declares)
		case *parse.ChainNode:
			plain = plain && !declares(node.Node)
		case *parse.TemplateNode:
			plain = plain && (node.Pipe == nil || !declares(node.Pipe))
		}
	})
	return plain
}

func declares(node parse.Node) bool {
	pipe, isPipe := node.(*parse.PipeNode)
	return isPipe && len(pipe.Decl) > 0
}

func declared(pipe *parse.PipeNode) (names []string) {
	for _, variable := range pipe.Decl {
		names = append(names, variable.Ident[0])
	}
	return names
}

// A cutter finds the parts of one tree.
type cutter struct {
	program *Program
	tree    *parse.Tree
	parts   map[parse.Pos]*part
	open    *part
}

// list cuts nodes that can see some variables.
func (c *cutter) list(list *parse.ListNode, visible []string) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		weight, variables := c.weigh(node, visible)
		switch node := node.(type) {
		case *parse.ActionNode:
			if len(node.Pipe.Decl) > 0 {
				weight, visible = impure, withDeclared(visible, node.Pipe)
			}
		case *parse.TextNode:
			// Its mark must not be kept for an include.
			if len(node.Text) >= longText {
				weight = impure
			}
		case *parse.IfNode:
			if weight == impure || weight > heaviest {
				c.close()
				c.list(node.List, withDeclared(visible, node.Pipe))
				c.list(node.ElseList, withDeclared(visible, node.Pipe))
				continue
			}
		case *parse.RangeNode:
			if weight == impure {
				c.close()
				c.loop(node, visible)
			}
		}
		if weight == impure {
			c.close()
		} else {
			c.add(node, weight, variables)
		}
	}
	c.close()
}

// weigh returns the weight of a node and the variables that it takes. One that changes any of those is impure.
func (c *cutter) weigh(node parse.Node, visible []string) (weight int, variables []string) {
	var taken takings
	taken.node(node, nil)
	// The parser lets an else use a variable of the arm before it, which fails only when it runs.
	isUnknown := func(name string) bool { return !slices.Contains(visible, name) }
	if taken.assigns || slices.ContainsFunc(taken.names, isUnknown) {
		return impure, nil
	}
	return c.program.index().weigh(node), taken.names
}

// loop makes a part of a range, if only its pipeline is impure.
func (c *cutter) loop(node *parse.RangeNode, visible []string) {
	head, overVariable, loop := *node.Pipe, *node.Pipe, *node
	variable := &parse.VariableNode{NodeType: parse.NodeVariable, Pos: head.Pos, Ident: []string{headVariable}}
	head.Decl, head.IsAssign = []*parse.VariableNode{variable}, false
	overVariable.Cmds = []*parse.CommandNode{{NodeType: parse.NodeCommand, Pos: head.Pos, Args: []parse.Node{variable}}}
	loop.Pipe = &overVariable
	if weight, variables := c.weigh(&loop, withDeclared(visible, &head)); weight != impure {
		c.add(&loop, weight, variables)
		c.open.head = &head
	}
}

func withDeclared(variables []string, pipe *parse.PipeNode) []string {
	if pipe.IsAssign {
		return variables
	}
	return slices.Concat(variables, declared(pipe))
}

func (c *cutter) add(node parse.Node, weight int, variables []string) {
	if c.open != nil && c.open.weight >= lightest && c.open.weight+weight > heaviest {
		c.close()
	}
	if c.open == nil {
		c.open = &part{tree: c.tree, variables: []string{"$"}}
	}
	c.open.nodes, c.open.weight = append(c.open.nodes, node), c.open.weight+weight
	for _, name := range variables {
		if !slices.Contains(c.open.variables, name) {
			c.open.variables = append(c.open.variables, name)
		}
	}
}

func (c *cutter) close() {
	if done := c.open; done != nil && done.weight >= lightest {
		done.needs = sync.OnceValue(func() *need { return c.program.needsOfPart(done) })
		c.parts[done.nodes[0].Position()] = done
	}
	c.open = nil
}

// takings are the variables that some nodes take from outside, and whether they assign to any.
type takings struct {
	names   []string
	assigns bool
}

// node adds the takings of a node that sees some variables of its own, and returns those that the next node sees.
func (t *takings) node(node parse.Node, own []string) []string {
	_, branch := asBranch(node)
	switch node := node.(type) {
	case *parse.ActionNode:
		return t.pipeline(node.Pipe, own)
	case *parse.TemplateNode:
		if node.Pipe != nil {
			t.pipeline(node.Pipe, own)
		}
	}
	if branch == nil {
		return own
	}
	inBranch := t.pipeline(branch.Pipe, own)
	for _, list := range []*parse.ListNode{branch.List, branch.ElseList} {
		if list == nil {
			continue
		}
		inList := inBranch
		for _, child := range list.Nodes {
			inList = t.node(child, inList)
		}
	}
	return own
}

func (t *takings) pipeline(pipe *parse.PipeNode, own []string) []string {
	inspect(pipe, func(node parse.Node) {
		if variable, ok := node.(*parse.VariableNode); ok && !slices.Contains(own, variable.Ident[0]) {
			t.names = append(t.names, variable.Ident[0])
		}
	})
	isOuter := func(name string) bool { return !slices.Contains(own, name) }
	if pipe.IsAssign && slices.ContainsFunc(declared(pipe), isOuter) {
		t.assigns = true
	}
	return withDeclared(own, pipe)
}
