package rewrite

import (
	"fmt"
	"strconv"
	"strings"
	"text/template/parse"
)

// An emitter writes one Source out again.
type emitter struct {
	source      *Source
	mode        Mode
	index       int
	firstBranch int
	// parts are to be written as definitions, and postponed lists those whose place has been passed.
	parts     map[parse.Pos]*part
	postponed []*part
	// longTexts are to be left to the Runtime.
	longTexts map[parse.Pos]string

	out         strings.Builder
	sourceLines []int
	// tree is the body or definition being written, and calls counts its calls of seeded functions by their text.
	tree  *parse.Tree
	calls map[string]int
	// recurses says that tree includes itself.
	recurses bool
}

func (e *emitter) emit() *Rewritten {
	if e.source.trees == nil {
		return &Rewritten{Text: e.source.Text}
	}
	e.sourceLines = []int{1}
	for _, tree := range e.source.trees {
		e.tree, e.calls, e.postponed = tree, map[string]int{}, nil
		if tree.Name == bodyName {
			e.body(tree.Root)
		} else {
			e.action(tree.Root.Pos, "define "+strconv.Quote(tree.Name))
			e.body(tree.Root)
			e.action(tree.Root.Pos, "end")
		}
		for _, p := range e.postponed {
			e.definePart(p)
		}
	}
	return &Rewritten{Text: e.out.String(), sourceLines: e.sourceLines}
}

// spellPart returns where a part starts, the quoted name of its definition, and its partCalls.
func (e *emitter) spellPart(p *part) (at parse.Pos, name, calls string) {
	at = p.nodes[0].Position()
	return at, strconv.Quote("chartest.internal.part." + e.site(at)), gatewayValue(opPart, e.site(at))
}

func (e *emitter) callPart(p *part) {
	at, name, calls := e.spellPart(p)
	if p.head != nil {
		e.action(at, e.pipeline(p.head))
	}
	e.action(at, fmt.Sprintf("or (%s.Recall %s) (include %s $ | %[1]s.Keep)", calls, strings.Join(p.variables, " "), name))
	e.postponed = append(e.postponed, p)
}

func (e *emitter) definePart(p *part) {
	at, name, calls := e.spellPart(p)
	e.action(at, "define "+name)
	for i, variable := range p.variables[1:] {
		e.action(at, fmt.Sprintf("%s := %s.Variable %d", variable, calls, 1+i))
	}
	for _, node := range p.nodes {
		e.node(node)
	}
	e.action(at, "end")
}

func (e *emitter) body(root *parse.ListNode) {
	// An empty definition does not replace an earlier one of its name, so it has to stay empty.
	if parse.IsEmptyTree(root) {
		for _, node := range root.Nodes {
			e.text(node.String())
		}
		return
	}
	// Helm bounds the depth of includes, so only a definition that makes several can multiply the work.
	// One that includes itself can double a value on the way down, or on the way back.
	e.recurses = mentions(root, e.tree.Name)
	if e.recurses || countIncludes(root) > 1 {
		e.signal(root.Pos, opStep, e.site(root.Pos))
	}
	if e.mode.Trace {
		e.signal(root.Pos, opEnter, e.site(root.Pos))
	}
	if e.tree.Name == bodyName && len(e.longTexts) > 0 {
		e.signal(root.Pos, opOpen, e.site(root.Pos))
	}
	e.list(root)
	if e.recurses {
		e.signal(root.Pos, opStep, e.site(root.Pos))
	}
	if e.mode.Trace {
		e.signal(root.Pos, opLeave, "-")
	}
}

func (e *emitter) list(list *parse.ListNode) {
	for rest := list.Nodes; len(rest) > 0; {
		if p := e.parts[rest[0].Position()]; p != nil {
			e.callPart(p)
			rest = rest[len(p.nodes):]
		} else {
			e.node(rest[0])
			rest = rest[1:]
		}
	}
}

func (e *emitter) node(node parse.Node) {
	if keyword, branch := asBranch(node); branch != nil {
		e.branch(keyword, branch)
		return
	}
	switch node := node.(type) {
	case *parse.TextNode:
		if e.mode.Trace {
			e.signal(node.Pos, opText, e.site(node.Pos)+" "+strconv.Itoa(len(node.Text)))
		}
		if _, isLong := e.longTexts[node.Pos]; isLong {
			e.action(node.Pos, gatewayValue(opLong, e.site(node.Pos)))
		} else {
			e.text(string(node.Text))
		}
	case *parse.ActionNode:
		if len(node.Pipe.Decl) > 0 {
			e.action(node.Pos, e.pipeline(node.Pipe))
		} else {
			e.print(node.Pos, e.pipeline(node.Pipe))
		}
	case *parse.TemplateNode:
		// As an include it comes under Helm's limit on depth. The two limits multiplied would overflow the stack.
		data := "nil"
		if node.Pipe != nil {
			data = "(" + e.pipeline(node.Pipe) + ")"
		}
		e.print(node.Pos, "include "+strconv.Quote(node.Name)+" "+data)
	case *parse.BreakNode:
		e.action(node.Pos, "break")
	case *parse.ContinueNode:
		e.action(node.Pos, "continue")
	}
}

func (e *emitter) branch(keyword string, node *parse.BranchNode) {
	e.action(node.Pos, keyword+" "+e.pipeline(node.Pipe))
	if keyword == "range" {
		e.signal(node.Pos, opStep, e.site(node.Pos))
	}
	e.probe(arm{node.Pos, false})
	e.list(node.List)
	if node.ElseList != nil {
		e.action(node.Pos, "else")
		e.probe(arm{node.Pos, true})
		e.list(node.ElseList)
	}
	e.action(node.Pos, "end")
}

func (e *emitter) probe(a arm) {
	if index, counts := e.source.branchAt[a]; counts && e.mode.Probes {
		e.signal(a.offset, opHit, strconv.Itoa(e.firstBranch+index))
	}
}

func (e *emitter) print(at parse.Pos, pipeline string) {
	if e.mode.Guarded {
		pipeline += " | " + e.standIn(at, "Finite")
	}
	if e.mode.Trace {
		pipeline += " | " + e.standIn(at, "Printed")
	}
	e.action(at, pipeline)
}

// signal writes a call of the Runtime that prints nothing.
func (e *emitter) signal(at parse.Pos, op, argument string) {
	e.action(at, "if "+gatewayCall(op, argument)+"}}{{end")
}

func (e *emitter) site(at parse.Pos) string { return site{e.index, int(at)}.String() }

// action writes content on a line of its own, so that the line in an error tells which action it was.
func (e *emitter) action(at parse.Pos, content string) {
	e.write("{{", 0)
	e.write("\n"+content+"}}", e.source.line(at))
}

func (e *emitter) text(text string) {
	if e.mode.LF {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	e.write(text, 0)
	// Trimming can leave a brace right before the next action or text.
	if strings.HasSuffix(text, "{") {
		e.write(" {{- /**/}}", 0)
	}
}

func (e *emitter) write(text string, sourceLine int) {
	e.out.WriteString(text)
	for range strings.Count(text, "\n") {
		e.sourceLines = append(e.sourceLines, sourceLine)
	}
}

func countIncludes(root parse.Node) int {
	count := 0
	inspect(root, func(node parse.Node) {
		switch node := node.(type) {
		case *parse.TemplateNode:
			count++
		case *parse.IdentifierNode:
			if node.Ident == "include" || node.Ident == "tpl" {
				count++
			}
		}
	})
	return count
}

// mentions reports whether a template's name is written under root.
func mentions(root parse.Node, name string) (found bool) {
	inspect(root, func(node parse.Node) {
		switch node := node.(type) {
		case *parse.TemplateNode:
			found = found || node.Name == name
		case *parse.StringNode:
			found = found || node.Text == name
		}
	})
	return found
}

// inspect calls visit for node and all below it, declared variables aside.
func inspect(node parse.Node, visit func(parse.Node)) {
	visit(node)
	if _, branch := asBranch(node); branch != nil {
		inspect(branch.Pipe, visit)
		inspect(branch.List, visit)
		if branch.ElseList != nil {
			inspect(branch.ElseList, visit)
		}
	}
	switch node := node.(type) {
	case *parse.ListNode:
		for _, child := range node.Nodes {
			inspect(child, visit)
		}
	case *parse.ActionNode:
		inspect(node.Pipe, visit)
	case *parse.TemplateNode:
		if node.Pipe != nil {
			inspect(node.Pipe, visit)
		}
	case *parse.PipeNode:
		for _, command := range node.Cmds {
			inspect(command, visit)
		}
	case *parse.CommandNode:
		for _, arg := range node.Args {
			inspect(arg, visit)
		}
	case *parse.ChainNode:
		inspect(node.Node, visit)
	}
}
