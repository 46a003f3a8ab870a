package usage

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/sprig/v3"

	"github.com/chartest/chartest/internal/data"
)

// call applies one of Go's, Sprig's or Helm's functions.
func (e *evaluator) call(name string, args []term) term {
	if rest, ok := strings.CutPrefix(name, "must"); ok && rest != "" {
		name = strings.ToLower(rest[:1]) + rest[1:]
	}
	for _, family := range []func(string, []term) term{e.controlFunc, e.testFunc, e.collectionFunc, e.textFunc, e.scalarFunc} {
		if result := family(name, args); result != nil {
			return result
		}
	}
	return e.lose(args...)
}

// Each family of functions returns nil for a name, or a count of arguments, that is not its own.

func (e *evaluator) controlFunc(name string, args []term) term {
	switch n := len(args); {
	case name == "include" && n == 2:
		return e.apply(simplify(args[0]), func(name term) term {
			if name, ok := stringOf(name); ok {
				return e.include(name, args[1])
			}
			return e.includeAny(args[0], args[1])
		})
	case name == "tpl" && n == 2:
		return e.tpl(args[0], args[1])
	case name == "fail":
		e.analysis.Refusals = append(e.analysis.Refusals, Refusal{e.at, e.guard})
		e.markWithin(Use{How: Converted, Func: name}, args...)
		return literal{}
	case name == "required" && n == 2:
		subject := simplify(args[1])
		e.mark(subject, Use{How: Required, Func: name})
		// What a helper returns is no one value, but it is known when it is empty.
		if _, isText := subject.(text); isText {
			e.analysis.Refusals = append(e.analysis.Refusals, Refusal{e.at, and(e.guard, not(truth(subject)))})
		}
		return args[1]
	case name == "default" && n == 2:
		return e.fallBack(name, []term{args[1], args[0]})
	case name == "coalesce":
		return e.fallBack(name, args)
	case name == "ternary" && n == 3:
		e.mark(args[2], Use{How: Tested, Func: name, Wants: data.Boolean})
		holds := truth(args[2])
		return e.choose(option{holds, args[0]}, option{not(holds), args[1]})
	}
	return nil
}

func (e *evaluator) fallBack(name string, terms []term) term {
	for i := 0; i+1 < len(terms); i++ {
		use := Use{How: Defaulted, Func: name}
		if fallback, ok := constantOf(terms[i+1]); ok {
			use.Const = fallback
		}
		if fallback, ok := terms[i+1].(ref); ok {
			use.Instead = fallback.value
		}
		e.mark(terms[i], use)
	}
	// "default dict x" only spares the template a nil, so it is x for our purposes.
	if len(terms) == 2 {
		if empty, ok := constantOf(terms[1]); ok && data.ShapeOf(empty).Has(data.Collections) {
			return terms[0]
		}
	}
	return e.firstNonEmpty(terms)
}

func (e *evaluator) collectionFunc(name string, args []term) term {
	switch name {
	case "dict":
		return e.newDict(args)
	case "list", "tuple":
		return e.join(name, nil, args...)
	case "concat":
		return e.join(name, args)
	case "keys", "values":
		return e.membersOf(name, args)
	}
	if len(args) == 0 {
		return nil
	}
	switch n, subject := len(args), args[0]; {
	case name == "index" || name == "get":
		return e.descend(subject, args[1:])
	case name == "dig" && n >= 3:
		return e.fallBack(name, []term{e.descend(args[n-1], args[:n-2]), args[n-2]})
	case name == "pluck":
		var found []term
		for _, m := range args[1:] {
			found = append(found, e.index(m, subject))
		}
		return e.join(name, nil, found...)
	case name == "set" && n == 3:
		e.set(subject, args[1], args[2])
		return subject
	case name == "omit" || name == "unset":
		return e.omit(subject, args[1:])
	case name == "pick":
		return e.pick(subject, args[1:])
	case name == "merge" || name == "mergeOverwrite":
		return e.merge(name, args)
	case name == "deepCopy":
		return e.copyOf(subject)
	case name == "append" || name == "push" || name == "prepend":
		return e.join(name, args[:1], args[1:]...)
	case name == "first" || name == "last":
		e.mark(subject, Use{How: Converted, Func: name, Wants: data.Array})
		return e.someItem(subject)
	case slices.Contains([]string{"uniq", "compact", "sortAlpha", "reverse", "rest", "initial", "without", "slice", "toStrings"}, name):
		e.mark(subject, Use{How: Converted, Func: name, Wants: data.Array})
		e.lose(args[1:]...)
		return subject
	}
	return nil
}

func (e *evaluator) descend(t term, keys []term) term {
	for _, key := range keys {
		if l, ok := t.(*list); ok && len(l.joined) == 0 {
			if i, ok := numberOf(key); ok && i >= 0 && i < float64(len(l.items)) {
				t = l.items[int(i)].term
				continue
			}
		}
		t = e.index(t, key)
	}
	return t
}

func (e *evaluator) copyOf(t term) term {
	return e.apply(e.without(t, nil, maxNesting), func(t term) term {
		if r, ok := t.(ref); ok {
			return r.through("deepCopy")
		}
		return t
	})
}

func (e *evaluator) textFunc(name string, args []term) term {
	switch n := len(args); {
	case n == 1 && slices.Contains([]string{"toYaml", "toYamlPretty", "toJson", "toRawJson", "toPrettyJson"}, name):
		e.markWithin(Use{How: Encoded, Func: name}, args[0])
		return e.print(args[0], true)
	case n == 1 && slices.Contains([]string{"fromYaml", "fromYamlArray", "fromJson", "fromJsonArray"}, name):
		return e.decode(name, args[0])
	case n == 2 && (name == "indent" || name == "nindent"):
		e.mark(args[1], Use{How: Converted, Func: name, Wants: data.String})
		width, _ := numberOf(args[0])
		out := text{indented{int(min(max(width, 0), maxIndent)), e.print(args[1], false)}}
		if name == "nindent" {
			out = append(text{verbatim("\n")}, out...)
		}
		return out
	case name == "quote" || name == "squote":
		return text{quoted{e.printAll(args, " ")}}
	case name == "print" || name == "println":
		return e.printAll(args, "")
	case name == "cat":
		return e.printAll(args, " ")
	case name == "printf" && n > 0:
		return e.printf(args[0], args[1:])
	case name == "join" && n == 2:
		e.mark(args[1], Use{How: Converted, Func: name, Wants: data.Array})
		items := e.print(e.someItem(args[1]), false)
		return slices.Concat(items, e.print(args[0], false), text{slot{term: opaque{}}})
	}
	return nil
}

const maxIndent = 200

func (e *evaluator) printAll(args []term, separator string) text {
	var out text
	for i, arg := range args {
		if i > 0 {
			out = append(out, verbatim(separator))
		}
		out = append(out, e.print(arg, false)...)
	}
	return out
}

func (e *evaluator) printf(format term, args []term) term {
	rest, ok := stringOf(format)
	if !ok {
		return e.lose(append(args, format)...)
	}
	var out text
	for {
		before, after, _ := strings.Cut(rest, "%")
		out = append(out, verbatim(before))
		after = strings.TrimLeft(after, "+-# 0123456789.")
		if after == "" {
			e.lose(args...)
			return out
		}
		verb := after[0]
		rest = after[1:]
		switch {
		case verb == '%':
			out = append(out, verbatim("%"))
		case verb == '[' || verb == '*' || len(args) == 0:
			return append(out, e.print(e.lose(args...), false)...)
		default:
			if wants := map[byte]data.Shape{'s': data.String, 'q': data.String, 'd': data.Number, 'f': data.Number, 't': data.Boolean}[verb]; wants != data.Unknown {
				e.mark(args[0], Use{How: Converted, Func: "printf", Wants: wants})
			}
			printed := e.print(args[0], false)
			if verb == 'q' {
				printed = text{quoted{printed}}
			}
			out, args = append(out, printed...), args[1:]
		}
	}
}

// decode undoes the encoding of a text that is one encoded term, which is how a helper returns data.
func (e *evaluator) decode(name string, t term) term {
	e.mark(t, Use{How: Converted, Func: name, Wants: data.String})
	whole, _ := t.(text)
	if whole = whole.trimmed(); len(whole) == 1 {
		switch p := whole[0].(type) {
		case slot:
			if p.encoded {
				return p.term
			}
		case fork:
			var among []option
			for _, a := range p {
				among = append(among, option{a.when, e.decode(name, a.text)})
			}
			return e.choose(among...)
		}
	}
	return e.lose(t)
}

// scalarFunc covers functions whose last argument is a string or number that stays recognisable.
func (e *evaluator) scalarFunc(name string, args []term) term {
	wants, known := scalarArgument(name)
	if !known || len(args) == 0 {
		return nil
	}
	if parts := e.splitConstant(name, args); parts != nil {
		return parts
	}
	subject := len(args) - 1
	switch {
	case strings.HasPrefix(name, "regexReplaceAll") && len(args) == 3:
		subject = 1
	case wants == data.Number:
		subject = max(0, slices.IndexFunc(args, func(t term) bool { return len(inputs(t)) > 0 }))
	}
	for i, arg := range args {
		if i == subject || wants == data.Number {
			e.mark(arg, Use{How: Converted, Func: name, Wants: wants})
		}
		if i != subject {
			e.lose(arg)
		}
	}
	if strings.HasPrefix(name, "split") || strings.HasPrefix(name, "until") {
		e.markWithin(Use{How: Lost, Func: name}, args[subject])
		return opaqueOf(args...)
	}
	return e.apply(args[subject], func(t term) term { return transform(name, args[:subject], t) })
}

// splitConstant returns the parts of a constant, which helpers follow as a path into the values. It returns nil for anything else.
func (e *evaluator) splitConstant(name string, args []term) term {
	if name != "splitList" && name != "split" || len(args) != 2 {
		return nil
	}
	separator, ok := stringOf(args[0])
	subject := simplify(args[1])
	if !ok || slices.ContainsFunc(options(subject), func(o option) bool { _, known := stringOf(o.term); return !known }) {
		return nil
	}
	return e.apply(subject, func(t term) term {
		whole, _ := stringOf(t)
		parts, numbered := &list{}, &dict{fields: map[string]term{}, guard: e.guard}
		for i, part := range strings.Split(whole, separator) {
			parts.items = append(parts.items, option{term: literal{part}})
			numbered.fields[fmt.Sprint("_", i)] = literal{part}
		}
		if name == "split" {
			return numbered
		}
		return parts
	})
}

// scalarArgument returns the shape that a scalar function needs, if it needs one.
func scalarArgument(name string) (wants data.Shape, known bool) {
	switch name {
	case "toString", "int", "int64", "float64":
		return data.Unknown, true
	case "add", "add1", "sub", "mul", "div", "mod", "max", "min", "addf", "subf", "mulf", "divf", "ceil", "floor", "until":
		return data.Number, true
	case "trim", "trimAll", "trimPrefix", "trimSuffix", "trunc", "lower", "upper", "title", "untitle", "replace", "nospace", "substr",
		"kebabcase", "snakecase", "camelcase", "regexReplaceAll", "regexReplaceAllLiteral", "regexFind", "atoi",
		"b64enc", "b64dec", "sha1sum", "sha256sum", "adler32sum", "base", "dir", "clean", "split", "splitn", "splitList":
		return data.String, true
	}
	return data.Unknown, false
}

func changesShape(function string) bool {
	wants, known := scalarArgument(function)
	return known && wants != data.String || function == "atoi" || function == "len"
}

func transform(name string, leading []term, t term) term {
	if s, ok := stringOf(t); ok {
		return fold(name, leading, s)
	}
	switch t := t.(type) {
	case ref:
		return t.through(name)
	case literal:
		if name == "toString" {
			return literal{fmt.Sprint(t.data)}
		}
		if wants, _ := scalarArgument(name); wants == data.Unknown {
			return t
		}
	case builtin:
		return t
	case text:
		if name == "trim" {
			return t.trimmed()
		}
		mapped := t.mapSlots(func(s slot) slot {
			if r, ok := s.term.(ref); ok {
				s.term = r.through(name)
			}
			return s
		})
		if name == "b64enc" || strings.HasSuffix(name, "sum") {
			return text{quoted{mapped}}
		}
		return mapped
	}
	return opaqueOf(t)
}

var sprigFuncs = sync.OnceValue(sprig.GenericFuncMap)

// fold computes a function of a constant string, so that computed keys and template names are known.
func fold(name string, leading []term, s string) term {
	words := make([]string, 2)
	for i, arg := range leading[:min(len(leading), 2)] {
		words[i], _ = stringOf(arg)
	}
	switch name {
	case "toString", "trunc":
		return literal{s}
	case "trimPrefix":
		return literal{strings.TrimPrefix(s, words[0])}
	case "trimSuffix":
		return literal{strings.TrimSuffix(s, words[0])}
	case "trim", "lower", "upper", "title", "untitle", "camelcase", "kebabcase", "snakecase":
		if change, ok := sprigFuncs()[name].(func(string) string); ok {
			return literal{change(s)}
		}
	case "replace":
		if words[0] != "" && len(words[1]) <= len(words[0]) {
			return literal{strings.ReplaceAll(s, words[0], words[1])}
		}
	}
	return opaque{}
}
