package rewrite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/chartest/chartest/internal/render/seeded"
)

func (e *emitter) pipeline(pipe *parse.PipeNode) string {
	var stages []string
	for i, command := range pipe.Cmds {
		stages = append(stages, e.command(command, i > 0)...)
	}
	if doubles(pipe) || e.recurses && joins(pipe) || (pipe.IsAssign || e.recurses) && escapes(pipe) {
		stages = append(stages, e.standIn(pipe.Pos, "Bounded"))
	}
	text := strings.Join(stages, " | ")
	if len(pipe.Decl) == 0 {
		return text
	}
	var names []string
	for _, variable := range pipe.Decl {
		names = append(names, variable.String())
	}
	if pipe.IsAssign {
		return strings.Join(names, ", ") + " = " + text
	}
	return strings.Join(names, ", ") + " := " + text
}

// A call is a command being rewritten. It may gain stages of the pipeline on either side.
type call struct {
	before, words, after []string
	// piped says that the stage before gives the last argument.
	piped bool
}

// filter passes an argument, counted from 1, through a stand-in.
func (c *call) filter(argument int, standIn string) {
	switch {
	case argument < len(c.words):
		c.words[argument] = "(" + standIn + " " + c.words[argument] + ")"
	case argument == len(c.words) && c.piped:
		c.before = append(c.before, standIn)
	}
}

func (e *emitter) command(command *parse.CommandNode, piped bool) []string {
	c := call{piped: piped}
	for _, arg := range command.Args {
		c.words = append(c.words, e.operand(arg, command))
	}
	arguments := len(c.words) - 1
	if piped {
		arguments++
	}
	at, function := command.Pos, functionOf(command)
	if e.mode.Guarded && function != "" {
		for i := 1; i <= arguments; i++ {
			if !isLiteral(command, i) && walks(command, i, arguments) {
				c.filter(i, e.standIn(at, "Finite"))
			}
		}
	}

	switch function {
	case "tpl":
		c.words[0] = e.standIn(at, "Tpl")
		c.after = []string{"include " + strconv.Quote(tplDefinition)}
	case "toYaml", "fromYaml", "fromYamlArray", "fail", "required", "set", "repeat", "untilStep", "seq":
		c.words[0] = e.standIn(at, strings.ToUpper(function[:1])+function[1:])
	case "replace", "join", "regexReplaceAll", "regexReplaceAllLiteral":
		if !isShortText(command, repeatedArgument(function)) {
			c.words[0] = e.standIn(at, strings.ToUpper(function[:1])+function[1:])
		}
	case "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite":
		c.after = []string{e.standIn(at, "Merged")}
	case "until", "randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randBytes":
		if !isSmallNumber(command, 1) {
			c.filter(1, e.standIn(at, "Count"))
		}
	case "indent", "nindent":
		if !isSmallNumber(command, 1) {
			c.filter(1, e.standIn(at, "Width"))
		}
	case "":
		if method := filesMethod(command.Args[0]); method != "" && arguments == 1 {
			c.filter(1, e.standIn(at, "Reads")+" "+strconv.FormatBool(method == "Glob"))
		}
	}
	return slices.Concat(c.before, []string{strings.Join(c.words, " ")}, c.after)
}

func (e *emitter) operand(node parse.Node, command *parse.CommandNode) string {
	switch node := node.(type) {
	case *parse.PipeNode:
		return "(" + e.pipeline(node) + ")"
	case *parse.ChainNode:
		return e.operand(node.Node, command) + "." + strings.Join(node.Field, ".")
	case *parse.IdentifierNode:
		if method, found := seeded.Method(node.Ident); found && e.mode.Seeded {
			return gatewayValue(opSeeded, e.seed(command)) + "." + method
		}
	}
	return node.String()
}

// seed names a call by its definition and its own text, not its line, so that edits around it do not move its value.
func (e *emitter) seed(command *parse.CommandNode) string {
	text := strings.ReplaceAll(command.String(), "\r", "")
	e.calls[text]++
	return fmt.Sprintf("%s\n%s\n%d", strings.TrimPrefix(e.tree.Name, bodyName), text, e.calls[text])
}

// standIn spells a method of standIns.
func (e *emitter) standIn(at parse.Pos, method string) string {
	return gatewayValue(opStandIn, e.site(at)) + "." + method
}

func functionOf(command *parse.CommandNode) string {
	if identifier, ok := command.Args[0].(*parse.IdentifierNode); ok {
		return identifier.Ident
	}
	return ""
}

// written returns an argument, counted from 1, or nil if it is piped or missing.
func written(command *parse.CommandNode, argument int) parse.Node {
	if argument >= len(command.Args) {
		return nil
	}
	return command.Args[argument]
}

func isLiteral(command *parse.CommandNode, argument int) bool {
	switch written(command, argument).(type) {
	case *parse.StringNode, *parse.NumberNode, *parse.BoolNode, *parse.NilNode:
		return true
	}
	return false
}

// repeatedArgument returns which argument a function may copy into its result many times.
func repeatedArgument(function string) int {
	switch function {
	case "join":
		return 1
	case "replace":
		return 2
	}
	return 3
}

func isShortText(command *parse.CommandNode, argument int) bool {
	text, ok := written(command, argument).(*parse.StringNode)
	return ok && len(text.Text) <= 2
}

func isSmallNumber(command *parse.CommandNode, argument int) bool {
	number, ok := written(command, argument).(*parse.NumberNode)
	return ok && number.IsInt && max(number.Int64, -number.Int64) <= maxWidth
}

// filesMethod returns the method of .Files that node names, if any. Nothing else in Helm has methods of these names.
func filesMethod(node parse.Node) string {
	var fields []string
	switch node := node.(type) {
	case *parse.FieldNode:
		fields = node.Ident
	case *parse.VariableNode:
		fields = node.Ident
	case *parse.ChainNode:
		fields = node.Field
	default:
		return ""
	}
	switch last := fields[len(fields)-1]; last {
	case "Get", "GetBytes", "Lines", "Glob":
		return last
	}
	return ""
}

// doubles reports whether a pipeline joins a variable to itself. A few dozen such steps fill any memory,
// too quickly for the meter and with no loop.
func doubles(pipe *parse.PipeNode) bool {
	if !joins(pipe) {
		return false
	}
	// Two variables may well hold one value.
	if last := functionOf(pipe.Cmds[len(pipe.Cmds)-1]); pipe.IsAssign && (last == "dict" || last == "list" || last == "tuple") {
		return true
	}
	var operands []string
	for _, command := range pipe.Cmds {
		for _, arg := range command.Args {
			variable, isVariable := arg.(*parse.VariableNode)
			if arg.Type() == parse.NodeDot || isVariable && variable.Ident[0] != "$" {
				if slices.Contains(operands, arg.String()) {
					return true
				}
				operands = append(operands, arg.String())
			}
		}
	}
	return false
}

// joins reports whether a pipeline makes one value of several.
func joins(pipe *parse.PipeNode) bool {
	return slices.ContainsFunc(pipe.Cmds, func(command *parse.CommandNode) bool {
		switch functionOf(command) {
		case "print", "printf", "println", "cat", "concat", "list", "tuple", "dict", "append", "prepend":
			return true
		}
		return false
	})
}

// escapes reports whether a pipeline ends by encoding a value, which grows each time that it is encoded again.
func escapes(pipe *parse.PipeNode) bool {
	switch functionOf(pipe.Cmds[len(pipe.Cmds)-1]) {
	case "quote", "toJson", "toPrettyJson", "toRawJson", "mustToJson", "b64enc", "b32enc":
		return true
	}
	return false
}

// walks reports whether a call may follow one of its arguments, counted from 1, to all its leaves.
func walks(command *parse.CommandNode, argument, arguments int) bool {
	switch functionOf(command) {
	case "dict":
		return argument%2 == 1 // A key is printed.
	case "eq", "ne":
		return !isLiteral(command, 1) && !isLiteral(command, 2) // Their error prints two dicts.
	case "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite":
		return argument < arguments // A merge goes no deeper than what it merges into.
	case "include", "tpl", "index", "get", "set", "unset", "hasKey", "dig", "pluck", "pick", "omit", "keys", "values",
		"list", "tuple", "append", "mustAppend", "push", "prepend", "mustPrepend", "concat", "slice",
		"first", "last", "rest", "initial", "reverse", "compact", "len", "and", "or", "not", "empty", "all", "any",
		"default", "coalesce", "ternary", "required", "kindIs", "kindOf", "typeIs", "typeIsLike", "typeOf":
		return false
	}
	return true
}
