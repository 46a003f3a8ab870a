package rewrite

import (
	"slices"
	"text/template/parse"
)

// set and the merges change a dict, but nobody outside the template can tell if the template has just made that dict.

// locals says where a tree's variables get their values. It goes by name alone, and so errs only by doubting.
type locals struct {
	// bound holds each pipeline that a name is given, or nil where it is given something else.
	bound map[string][]*parse.PipeNode
	// reads counts how often a name is read. Within a loop that is more than once.
	reads map[string]int
}

func localsOf(tree *parse.Tree) locals {
	l := locals{bound: map[string][]*parse.PipeNode{"$": {nil}}, reads: map[string]int{}}
	countRead := func(node parse.Node) {
		if variable, ok := node.(*parse.VariableNode); ok {
			l.reads[variable.Ident[0]]++
		}
	}
	bind := func(names []*parse.VariableNode, to *parse.PipeNode) {
		for _, name := range names {
			l.bound[name.Ident[0]] = append(l.bound[name.Ident[0]], to)
		}
	}
	inspect(tree.Root, func(node parse.Node) {
		countRead(node)
		switch node := node.(type) {
		case *parse.PipeNode:
			bind(node.Decl, node)
		case *parse.RangeNode:
			bind(node.Pipe.Decl, nil)
			inspect(node.List, countRead)
		}
	})
	return l
}

// changesOnlyItsOwn reports whether the first command of a pipeline is a set or a merge into a dict of the tree's own.
func (l locals) changesOnlyItsOwn(command *parse.CommandNode) bool {
	switch functionOf(command) {
	case "set":
		name, isVariable := variableName(written(command, 1))
		return isVariable && l.isAlways(name, endsInDict)
	case "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite":
		// A merge leaves parts of its source in the target. A second source, or a second merge, would change those.
		if len(command.Args) != 3 {
			return false
		}
		if name, isVariable := variableName(command.Args[1]); isVariable {
			return l.reads[name] == 1 && l.isAlways(name, sharesNothing)
		}
		pipe, isPipe := command.Args[1].(*parse.PipeNode)
		return isPipe && len(pipe.Decl) == 0 && sharesNothing(pipe.Cmds)
	}
	return false
}

func variableName(node parse.Node) (name string, isVariable bool) {
	if variable, ok := node.(*parse.VariableNode); ok && len(variable.Ident) == 1 {
		return variable.Ident[0], true
	}
	return "", false
}

func (l locals) isAlways(name string, fits func([]*parse.CommandNode) bool) bool {
	return !slices.ContainsFunc(l.bound[name], func(pipe *parse.PipeNode) bool { return pipe == nil || !fits(pipe.Cmds) })
}

func endsInDict(commands []*parse.CommandNode) bool {
	return functionOf(commands[len(commands)-1]) == "dict"
}

// sharesNothing reports whether a pipeline gives a value that is new down to its leaves.
func sharesNothing(commands []*parse.CommandNode) bool {
	last := len(commands) - 1
	if last > 0 && commands[last].String() == "default dict" {
		last--
	}
	return slices.Contains([]string{"deepCopy", "mustDeepCopy", "fromYaml"}, functionOf(commands[last]))
}

// isImpure reports whether a tree calls a function that is not pure, other than to change a dict of its own.
func isImpure(tree *parse.Tree) (impure bool) {
	locals := localsOf(tree)
	harmless := map[parse.Node]bool{}
	inspect(tree.Root, func(node parse.Node) {
		switch node := node.(type) {
		case *parse.PipeNode:
			if first := node.Cmds[0]; locals.changesOnlyItsOwn(first) {
				harmless[first.Args[0]] = true
			}
		case *parse.IdentifierNode:
			if !isPure(node.Ident) && !harmless[node] {
				impure = true
			}
		}
	})
	return impure
}
