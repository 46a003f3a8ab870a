package usage

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// testFunc covers the functions that give a boolean, and those whose result is mostly compared.
func (e *evaluator) testFunc(name string, args []term) term {
	switch n := len(args); {
	case (name == "not" || name == "empty") && n == 1:
		return test{not(e.test(args[0]))}
	case name == "all" || name == "any":
		result, combine := constant(true), and
		if name == "any" {
			result, combine = constant(false), or
		}
		for _, arg := range args {
			result = combine(result, e.test(arg))
		}
		return test{result}
	case (name == "eq" || name == "deepEqual") && n >= 2:
		result := constant(false)
		for _, other := range args[1:] {
			result = or(result, e.equal(args[0], other))
		}
		return test{result}
	case name == "ne" && n == 2:
		return test{not(e.equal(args[0], args[1]))}
	case name == "gt" && n == 2:
		return test{e.greater(name, args[0], args[1])}
	case name == "lt" && n == 2:
		return test{e.greater(name, args[1], args[0])}
	case name == "ge" && n == 2:
		return test{not(e.greater(name, args[1], args[0]))}
	case name == "le" && n == 2:
		return test{not(e.greater(name, args[0], args[1]))}
	case name == "has" && n == 2:
		return test{e.has(args[0], args[1])}
	case name == "hasKey" && n == 2:
		return test{e.hasKey(args[0], args[1])}
	case (name == "kindIs" || name == "typeIs" || name == "typeIsLike") && n == 2:
		return test{e.equal(e.call("kindOf", args[1:]), args[0])}
	case (name == "kindOf" || name == "typeOf" || name == "len") && n == 1:
		return e.measure(name, args[0])
	case (name == "contains" || name == "hasPrefix" || name == "hasSuffix" || name == "regexMatch") && n == 2:
		return test{e.matches(name, args[0], args[1])}
	case name == "semverCompare" && n == 2:
		return test{e.semverCompare(args[0], args[1])}
	}
	return nil
}

// measure returns the length or the kind of t, to be compared later.
func (e *evaluator) measure(name string, t term) term {
	return e.apply(t, func(t term) term {
		r, ok := t.(ref)
		switch {
		case ok && name == "len":
			e.record(r.value, Use{How: Converted, Func: name})
			return r.through(name)
		case ok:
			return r.through("kindOf")
		case name == "len":
			return opaqueOf(t)
		}
		return kindOfTerm(t)
	})
}

func kindOfTerm(t term) term {
	switch t := t.(type) {
	case text:
		return literal{"string"}
	case *dict:
		return literal{"map"}
	case *list:
		return literal{"slice"}
	case literal:
		if shape := data.ShapeOf(t.data); shape != data.Number {
			return literal{map[data.Shape]string{data.Null: "invalid", data.Boolean: "bool", data.String: "string"}[shape]}
		}
	}
	return opaqueOf(t)
}

// kindName returns the Go kind for the name of a kind or of a type.
func kindName(name string) string {
	switch {
	case strings.HasPrefix(name, "map"):
		return "map"
	case strings.HasPrefix(name, "[]"):
		return "slice"
	case strings.HasPrefix(name, "int"):
		return "float64"
	case name == "<nil>":
		return "invalid"
	}
	return name
}

// relate returns the condition that f holds for the options chosen of x and y.
func relate(x, y term, f func(x, y term) *Cond) *Cond {
	y = simplify(y)
	return anyOption(simplify(x), func(x term) *Cond {
		return anyOption(y, func(y term) *Cond { return f(x, y) })
	})
}

func (e *evaluator) equal(x, y term) *Cond {
	return relate(x, y, func(x, y term) *Cond {
		if _, ok := constantOf(x); ok {
			x, y = y, x
		}
		want, known := constantOf(y)
		if !known {
			return e.undecided("eq", x, y)
		}
		switch x := x.(type) {
		case literal:
			return constant(!data.ShapeOf(want).Has(data.Collections) && x.data == want)
		case test:
			if want == true || want == "true" {
				return x.cond
			}
			return not(x.cond)
		case ref:
			return e.valueEquals(x, want)
		}
		if want == "" {
			return not(truth(x))
		}
		return e.undecided("eq", x)
	})
}

func (e *evaluator) undecided(name string, terms ...term) *Cond {
	for _, t := range terms {
		if r, ok := t.(ref); ok && slices.Contains(r.via, "kindOf") {
			e.record(r.value, Use{How: KindTested, Func: name})
		} else {
			e.markWithin(Use{How: Compared, Func: name}, t)
		}
	}
	return &Cond{Op: Opaque, Inputs: inputs(terms...)}
}

func (e *evaluator) valueEquals(r ref, want any) *Cond {
	word, _ := want.(string)
	switch {
	case slices.Contains(r.via, "kindOf"):
		if kindName(word) == "invalid" {
			e.record(r.value, Use{How: Tested, Func: "kindIs"})
			return not(&Cond{Op: Present, Value: r.value})
		}
		e.record(r.value, Use{How: KindTested, Func: "kindIs", Const: kindName(word)})
		return &Cond{Op: IsKind, Value: r.value, Const: kindName(word)}
	case want == nil || word == "<nil>":
		e.record(r.value, Use{How: Tested, Func: "eq"})
		return not(&Cond{Op: Present, Value: r.value})
	case slices.Contains(r.via, "len") && want != 0.0:
		return &Cond{Op: Opaque, Inputs: []*Value{r.value}}
	case slices.Contains(r.via, "len") || data.ShapeOf(want).Has(data.Collections):
		e.record(r.value, Use{How: Tested, Func: "eq"})
		return not(truthy(r.value))
	}
	// A value that was turned into text is compared with the spelling of a bool or number.
	if shape := data.ShapeOf(r.value.Default); shape != data.String {
		if word == "true" || word == "false" {
			if shape == data.Boolean || slices.Contains(r.via, "toString") {
				want = word == "true"
			}
		} else if number, err := strconv.Atoi(word); err == nil && (shape == data.Number || slices.Contains(r.via, "toString")) {
			want = float64(number)
		}
	}
	e.record(r.value, Use{How: Compared, Func: "eq", Const: want})
	if want == "" {
		return not(truthy(r.value))
	}
	return &Cond{Op: Equals, Value: r.value, Const: want}
}

func (e *evaluator) greater(name string, x, y term) *Cond {
	exceeds := func(r ref, bound float64) *Cond {
		if !slices.Contains(r.via, "len") {
			e.record(r.value, Use{How: Compared, Func: name, Const: bound})
		} else if bound == 0 {
			return e.test(r)
		}
		return &Cond{Op: Greater, Value: r.value, Const: bound}
	}
	return relate(x, y, func(x, y term) *Cond {
		xValue, xIsValue := x.(ref)
		yValue, yIsValue := y.(ref)
		xNumber, xIsNumber := numberOf(x)
		yNumber, yIsNumber := numberOf(y)
		switch {
		case xIsNumber && yIsNumber:
			return constant(xNumber > yNumber)
		case xIsValue && yIsNumber:
			return exceeds(xValue, yNumber)
		case xIsNumber && yIsValue:
			return not(exceeds(yValue, xNumber-1))
		}
		return e.undecided(name, x, y)
	})
}

func numberOf(t term) (float64, bool) {
	l, _ := t.(literal)
	number, ok := l.data.(float64)
	return number, ok
}

func (e *evaluator) has(needle, haystack term) *Cond {
	e.mark(haystack, Use{How: Converted, Func: "has", Wants: data.Array})
	if b, ok := haystack.(builtin); ok && b.name == "Capabilities.APIVersions" {
		return hasAPI(needle)
	}
	result := constant(false)
	for _, p := range e.passes(haystack, nil, maxNesting) {
		result = or(result, and(p.when, e.equal(needle, p.item)))
	}
	return result
}

func (e *evaluator) matches(name string, pattern, subject term) *Cond {
	return relate(pattern, subject, func(pattern, subject term) *Cond {
		part, known := stringOf(pattern)
		if whole, ok := stringOf(subject); ok && known && name == "contains" {
			return constant(strings.Contains(whole, part))
		}
		r, ok := subject.(ref)
		if !ok || !known {
			return e.undecided(name, pattern, subject)
		}
		if slices.Contains(r.via, "kindOf") {
			return e.valueEquals(r, part)
		}
		e.mark(r, Use{How: Converted, Func: name, Wants: data.String})
		if name == "regexMatch" {
			return &Cond{Op: Opaque, Inputs: []*Value{r.value}}
		}
		e.record(r.value, Use{How: Compared, Func: name, Const: part})
		return &Cond{Op: Matches, Value: r.value, Const: part}
	})
}

func (e *evaluator) semverCompare(constraint, version term) *Cond {
	e.mark(simplify(version), Use{How: Converted, Func: "semverCompare", Wants: data.String})
	return relate(constraint, version, func(constraint, version term) *Cond {
		wanted, known := stringOf(constraint)
		if b, ok := version.(builtin); ok && known && strings.HasPrefix(b.name, "Capabilities.KubeVersion") {
			return &Cond{Op: KubeIs, Const: wanted}
		}
		e.markWithin(Use{How: Compared, Func: "semverCompare", Const: wanted}, version)
		return &Cond{Op: Opaque, Inputs: inputs(constraint, version)}
	})
}

func hasAPI(api term) *Cond {
	return anyOption(simplify(api), func(api term) *Cond {
		if name, ok := stringOf(api); ok {
			return &Cond{Op: HasAPI, Const: name}
		}
		return &Cond{Op: Opaque, Inputs: inputs(api)}
	})
}
