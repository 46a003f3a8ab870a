package rewrite

import (
	"path"
	"slices"
	"strings"
	"text/template/parse"
)

// A treeIndex finds the trees of a Program, and knows which are pure.
type treeIndex struct {
	definitions map[string][]*parse.Tree
	// bodies holds the bodies of files by the last step of their names.
	bodies     map[string][]*parse.Tree
	reassigned map[*parse.Tree][]string
	weights    map[*parse.Tree]int
}

func (p *Program) indexTrees() *treeIndex {
	index := &treeIndex{
		definitions: map[string][]*parse.Tree{}, bodies: map[string][]*parse.Tree{},
		reassigned: map[*parse.Tree][]string{}, weights: map[*parse.Tree]int{},
	}
	for _, source := range p.sources {
		for _, tree := range source.trees {
			if base := path.Base(source.Name); tree.Name == bodyName {
				index.bodies[base] = append(index.bodies[base], tree)
			} else {
				index.definitions[tree.Name] = append(index.definitions[tree.Name], tree)
			}
			inspect(tree.Root, func(node parse.Node) {
				if pipe, ok := node.(*parse.PipeNode); ok && pipe.IsAssign {
					index.reassigned[tree] = append(index.reassigned[tree], declared(pipe)...)
				}
			})
		}
	}
	// From here on the index is only read.
	for _, source := range p.sources {
		for _, tree := range source.trees {
			index.weighTree(tree)
		}
	}
	return index
}

// named returns every definition and file that a name may stand for.
func (x *treeIndex) named(name string) []*parse.Tree {
	return slices.Concat(x.definitions[name], x.bodies[path.Base(name)])
}

// includedBy returns the trees that a call of include may run. Their name must be a literal, or end in one as
// (print $.Template.BasePath "/config.yaml") does.
func (x *treeIndex) includedBy(command *parse.CommandNode) (trees []*parse.Tree, known bool) {
	switch name := written(command, 1).(type) {
	case *parse.StringNode:
		return x.named(name.Text), true
	case *parse.PipeNode:
		if len(name.Cmds) != 1 || functionOf(name.Cmds[0]) != "print" {
			return nil, false
		}
		last, spelt := literals(name.Cmds[0], len(name.Cmds[0].Args)-1, 1, 1)
		if !spelt || !strings.Contains(last[0], "/") || strings.HasSuffix(last[0], "/") {
			return nil, false
		}
		trees = x.named(last[0])
		for defined, same := range x.definitions {
			if defined != last[0] && strings.HasSuffix(defined, last[0]) {
				trees = append(trees, same...)
			}
		}
		return trees, true
	}
	return nil, false
}

func (x *treeIndex) weighTree(tree *parse.Tree) int {
	if _, met := x.weights[tree]; !met {
		// A tree that includes itself meets this.
		x.weights[tree] = impure
		x.weights[tree] = x.weigh(tree.Root)
	}
	return x.weights[tree]
}

// weigh returns impure if any branch or include under a node names a function that is not pure, or may do so.
func (x *treeIndex) weigh(root parse.Node) int {
	// An if around a long text must be too heavy for a part.
	const bytesPerWeight = longText / (heaviest + 1)
	weight, pure := 0, true
	include := func(trees []*parse.Tree) {
		pure = pure && !slices.ContainsFunc(trees, func(tree *parse.Tree) bool { return x.weighTree(tree) == impure })
		if pure && len(trees) > 0 {
			// A heavy tree has parts of its own.
			weight += 2 + min(x.weights[trees[0]], lightest)
		}
	}
	inspect(root, func(node parse.Node) {
		switch node := node.(type) {
		case *parse.IdentifierNode:
			pure = pure && isPure(node.Ident)
		case *parse.TextNode:
			weight += len(node.Text) / bytesPerWeight
		case *parse.RangeNode:
			weight += lightest
		case *parse.TemplateNode:
			include(x.named(node.Name))
		case *parse.CommandNode:
			if weight++; functionOf(node) == "include" {
				trees, known := x.includedBy(node)
				pure = pure && known
				include(trees)
			}
		}
	})
	if !pure {
		return impure
	}
	return weight
}
