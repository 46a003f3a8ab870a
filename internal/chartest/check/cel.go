package check

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/ext"
	"github.com/google/cel-go/interpreter"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/apiserver/pkg/cel/library"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
)

// costLimit stops a runaway expression. It is what an API server allows one validation rule.
const costLimit = 1_000_000

var releaseEnv = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(
		cel.Variable("objects", cel.ListType(cel.DynType)), cel.Variable("values", cel.DynType),
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true),
		ext.Strings(), ext.Lists(), ext.Sets(), ext.Encoders(), ext.Bindings(), ext.TwoVarComprehensions(), library.Quantity(),
		cel.Function("fromYaml", cel.Overload("fromYaml_string", []*cel.Type{cel.StringType}, cel.DynType, cel.UnaryBinding(fromYAML))),
	)
})

var objectEnv = sync.OnceValues(func() (*cel.Env, error) {
	env, err := releaseEnv()
	if err != nil {
		return nil, err
	}
	return env.Extend(cel.Variable("object", cel.DynType), cel.Variable("pod", cel.DynType), cel.Variable("containers", cel.ListType(cel.DynType)))
})

func fromYAML(text ref.Val) ref.Val {
	var value any
	if err := yaml.Unmarshal([]byte(data.At[string](text.Value())), &value); err != nil {
		return types.NewErr("fromYaml: %v", err)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// expression is CEL source, and whether it runs on each selected object or once on the release.
type expression struct {
	text      string
	perObject bool
}

type program struct {
	cel.Program
	// traced runs a second time what was found false, and keeps the value of each part. It is a program of its own
	// because CEL does not count the cost of what it traces.
	traced cel.Program
	root   ast.Expr
	// readsRelease is set if the result depends on more than one object.
	readsRelease bool
}

// programCache maps an expression to a function that compiles it once. A suite's asserts are validated and run for
// each of its cases.
var programCache sync.Map

func compiled(e expression) (*program, error) {
	once, ok := programCache.Load(e)
	if !ok {
		once, _ = programCache.LoadOrStore(e, sync.OnceValues(func() (*program, error) { return compile(e) }))
	}
	return once.(func() (*program, error))()
}

func compile(e expression) (*program, error) {
	newEnv := releaseEnv
	if e.perObject {
		newEnv = objectEnv
	}
	env, err := newEnv()
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(e.text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		message := strings.TrimSuffix(first.Message, " (in container '')")
		for _, name := range []string{"'object'", "'pod'", "'containers'"} {
			if message == "undeclared reference to "+name {
				message += ", which only exists with a select"
			}
		}
		return nil, fmt.Errorf("at %d:%d of the expression: %s", first.Location.Line(), first.Location.Column()+1, message)
	}
	if result := checked.OutputType(); !result.IsExactType(cel.BoolType) && !result.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("the expression gives %s, want bool", result)
	}
	p := &program{root: checked.NativeRep().Expr()}
	for _, reference := range checked.NativeRep().ReferenceMap() {
		p.readsRelease = p.readsRelease || reference.Name == "objects" || reference.Name == "values"
	}
	if p.Program, err = env.Program(checked, cel.CostLimit(costLimit)); err != nil {
		return nil, err
	}
	p.traced, err = env.Program(checked, cel.EvalOptions(cel.OptTrackState))
	return p, err
}

// outcome is the result of an expression. One that cannot be evaluated does not hold.
type outcome struct {
	holds bool
	err   error
	// got is the left side of the comparison that failed, and path the field it was read from, where these can be told.
	got  string
	path data.Path
}

// run evaluates the program. With discreet set, no string from the release gets into the outcome's got.
func (p *program) run(variables map[string]any, discreet bool) outcome {
	result, _, err := p.Eval(variables)
	if err != nil {
		return outcome{err: err}
	}
	if holds, ok := result.Value().(bool); !ok {
		return outcome{err: errors.New("the result is " + result.Type().TypeName() + ", not bool")}
	} else if holds {
		return outcome{holds: true}
	}
	_, details, err := p.traced.Eval(variables)
	if err != nil {
		return outcome{err: err}
	}
	left := failedOperand(p.root, details.State())
	if left == nil {
		return outcome{}
	}
	var o outcome
	o.path, _ = fieldPath(left)
	if value, ok := details.State().Value(left.ID()); ok && left.Kind() != ast.LiteralKind && (!discreet || value.Type() != types.StringType) {
		o.got = fault.Scalar(value.Value())
	}
	return o
}

// failedOperand returns the left side, or the receiver, of the test that made a conjunction false.
func failedOperand(e ast.Expr, state interpreter.EvalState) ast.Expr {
	if e.Kind() != ast.CallKind {
		return nil
	}
	switch call := e.AsCall(); call.FunctionName() {
	case operators.LogicalAnd:
		for _, part := range call.Args() {
			if value, _ := state.Value(part.ID()); value == types.False {
				return failedOperand(part, state)
			}
		}
	case operators.Equals, operators.NotEquals, operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals, operators.In:
		return call.Args()[0]
	case "startsWith", "endsWith", "matches", "contains":
		if call.IsMemberFunction() {
			return call.Target()
		}
	}
	return nil
}

// fieldPath returns the path of an expression that only reads a field of object.
func fieldPath(e ast.Expr) (data.Path, bool) {
	switch {
	case e.Kind() == ast.IdentKind:
		return nil, e.AsIdent() == "object"
	case e.Kind() == ast.SelectKind:
		if path, ok := fieldPath(e.AsSelect().Operand()); ok {
			return path.Key(e.AsSelect().FieldName()), true
		}
	case e.Kind() == ast.CallKind && e.AsCall().FunctionName() == operators.Index:
		args := e.AsCall().Args()
		path, ok := fieldPath(args[0])
		if key, isKey := args[1].AsLiteral().(types.String); ok && isKey {
			return path.Key(string(key)), true
		}
		if index, isIndex := args[1].AsLiteral().(types.Int); ok && isIndex && index >= 0 {
			return path.Item(int(index)), true
		}
	}
	return nil, false
}

func (o outcome) explain(rule string) string {
	switch {
	case o.err != nil:
		return rule + ": " + o.err.Error()
	case o.got != "":
		return rule + ": got " + o.got
	}
	return rule + ": not true"
}

func (o outcome) hint() string {
	if o.err != nil && strings.HasPrefix(o.err.Error(), "no such key") {
		return "If the field may be absent, test it with has(a.b), or read it as a.?b.orValue(default)."
	}
	return ""
}
