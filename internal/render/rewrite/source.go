// Package rewrite turns template source into source that renders the same text, and reports to us as it runs.
//
// Helm 3 takes no template functions from its caller. It does let the caller answer lookup, so rewritten source
// reaches a Runtime by looking up the apiVersion Gateway. That gives limits, branch probes, repeatable stand-ins
// and a trace of who wrote what, all on Helm's own engine.
package rewrite

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"text/template/parse"
)

// A Source is one parsed template file, or a string given to tpl. It is safe for concurrent use.
type Source struct {
	// Name is relative to the root chart. It is empty for a string given to tpl.
	Name string
	Text string

	// trees holds the file's body and its definitions in source order. It is nil if Text does not parse.
	trees      []*parse.Tree
	lineStarts []int
	branches   []Branch
	branchAt   map[arm]int
}

// bodyName names the tree of a file's body. No definition can take it by accident.
const bodyName = "\x00body"

// A Branch is one arm of an if, with or range.
type Branch struct {
	File string
	// Line opens the arm, and EndLine closes it.
	Line, EndLine int
	// Offset is the parse.Pos of the if, with or range node, and Else says which of its arms this is.
	Offset int
	Else   bool
	// Keyword is "if", "with" or "range", and Condition the pipeline that follows it.
	Keyword, Condition string
}

type arm struct {
	offset parse.Pos
	isElse bool
}

// Parse reads a template. One that does not parse is left as it is, for Helm to refuse in its own words.
func Parse(name, text string) *Source {
	s := &Source{Name: name, Text: text, lineStarts: []int{0}, branchAt: map[arm]int{}}
	for line := range strings.Lines(text) {
		s.lineStarts = append(s.lineStarts, s.lineStarts[len(s.lineStarts)-1]+len(line))
	}
	body, trees := parse.New(bodyName), map[string]*parse.Tree{}
	body.Mode = parse.SkipFuncCheck
	if _, err := body.Parse(text, "", "", trees); err != nil {
		return s
	}
	s.trees = slices.SortedFunc(maps.Values(trees), func(a, b *parse.Tree) int {
		return cmp.Or(cmp.Compare(a.Root.Pos, b.Root.Pos), cmp.Compare(a.Name, b.Name))
	})
	for _, tree := range s.trees {
		s.findBranches(tree.Root)
	}
	return s
}

// body returns nil for a file that does not parse.
func (s *Source) body() *parse.Tree {
	for _, tree := range s.trees {
		if tree.Name == bodyName {
			return tree
		}
	}
	return nil
}

// Branches lists the arms that are written out. An "else if" counts once, as the arm of its if.
func (s *Source) Branches() []Branch { return s.branches }

func (s *Source) findBranches(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		keyword, branch := asBranch(node)
		if branch == nil {
			continue
		}
		add := func(isElse bool, opens parse.Pos, body *parse.ListNode) {
			s.branchAt[arm{branch.Pos, isElse}] = len(s.branches)
			s.branches = append(s.branches, Branch{File: s.Name, Line: s.line(opens), EndLine: s.line(s.closing(body)),
				Offset: int(branch.Pos), Else: isElse, Keyword: keyword, Condition: branch.Pipe.String()})
		}
		add(false, branch.Pos, branch.List)
		s.findBranches(branch.List)
		if branch.ElseList != nil && !s.isChained(branch.ElseList) {
			add(true, s.elseBefore(branch.ElseList.Pos), branch.ElseList)
		}
		s.findBranches(branch.ElseList)
	}
}

// closing finds the else or end that closes a list, of which the parser keeps no trace.
func (s *Source) closing(list *parse.ListNode) parse.Pos {
	from := list.Pos
	if len(list.Nodes) > 0 {
		last := list.Nodes[len(list.Nodes)-1]
		from = last.Position()
		if _, branch := asBranch(last); branch != nil {
			inner := cmp.Or(branch.ElseList, branch.List)
			if from = s.closing(inner); s.isChained(list) {
				return from
			}
			from = min(from+1, parse.Pos(len(s.Text)))
		}
	}
	if at := closingAction().FindStringIndex(s.Text[from:]); at != nil {
		return from + parse.Pos(at[0])
	}
	return from
}

var closingAction = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{-?\s*(end|else)\b`) })

// elseBefore finds the else that opens a list. The parser keeps only the position of the list's first node.
func (s *Source) elseBefore(list parse.Pos) parse.Pos {
	return parse.Pos(max(strings.LastIndex(s.Text[:list], "else"), 0))
}

// isChained reports whether an else arm is the "else" of "else if" or "else with".
func (s *Source) isChained(list *parse.ListNode) bool {
	if len(list.Nodes) != 1 {
		return false
	}
	_, branch := asBranch(list.Nodes[0])
	if branch == nil {
		return false
	}
	opening := s.Text[max(strings.LastIndex(s.Text[:branch.Pos], "{{"), 0):branch.Pos]
	return strings.HasPrefix(strings.TrimLeft(opening, "{- \t\r\n"), "else")
}

func asBranch(node parse.Node) (keyword string, branch *parse.BranchNode) {
	switch node := node.(type) {
	case *parse.IfNode:
		return "if", &node.BranchNode
	case *parse.WithNode:
		return "with", &node.BranchNode
	case *parse.RangeNode:
		return "range", &node.BranchNode
	}
	return "", nil
}

func (s *Source) line(offset parse.Pos) int {
	return max(sort.SearchInts(s.lineStarts, int(offset)+1), 1)
}

// A Position is a line of a template file.
type Position struct {
	File string
	Line int
}
