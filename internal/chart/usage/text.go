package usage

import (
	"fmt"
	"strings"
)

// A text is output, or a string built like output.
type text []piece

// A piece is one of verbatim, slot, fork, indented and quoted.
type piece interface{ isPiece() }

// A verbatim is text that is known exactly.
type verbatim string

// A slot is a term that is printed.
type slot struct {
	term    term // not a text, choice or literal
	encoded bool // as YAML or JSON
	at      Position
	guard   *Cond
}

// A fork is one of several texts, or none if no condition holds.
type fork []arm

type arm struct {
	when *Cond
	text text
}

// An indented is a text after Sprig's indent.
type indented struct {
	width int
	text  text
}

// A quoted is a text that has become one quoted string.
type quoted struct{ text text }

func (verbatim) isPiece() {}
func (slot) isPiece()     {}
func (fork) isPiece()     {}
func (indented) isPiece() {}
func (quoted) isPiece()   {}

// print returns the text that a term gives, encoded or as it is.
func (e *evaluator) print(t term, encoded bool) text {
	if encoded {
		t = simplify(t)
	}
	switch t := t.(type) {
	case text:
		if encoded {
			return text{quoted{t}}
		}
		return t
	case literal:
		if t.data == nil {
			return nil
		}
		return text{verbatim(fmt.Sprint(t.data))}
	case choice:
		arms := make(fork, len(t.options))
		for i, o := range t.options {
			e.under(o.when, func() { arms[i] = arm{o.when, e.print(o.term, encoded)} })
		}
		return text{arms}
	}
	return text{slot{term: t, encoded: encoded, at: e.at, guard: e.guard}}
}

func (t text) eachSlot(f func(slot)) {
	t.mapSlots(func(s slot) slot { f(s); return s })
}

func (t text) mapSlots(f func(slot) slot) text {
	mapped := make(text, len(t))
	for i, p := range t {
		switch p := p.(type) {
		case slot:
			mapped[i] = f(p)
		case indented:
			mapped[i] = indented{p.width, p.text.mapSlots(f)}
		case quoted:
			mapped[i] = quoted{p.text.mapSlots(f)}
		case fork:
			arms := make(fork, len(p))
			for j, a := range p {
				arms[j] = arm{a.when, a.text.mapSlots(f)}
			}
			mapped[i] = arms
		default:
			mapped[i] = p
		}
	}
	return mapped
}

// size counts the pieces of t, giving up beyond limit.
func (t text) size(limit int) int {
	n := 0
	for _, p := range t {
		if n++; n > limit {
			break
		}
		switch p := p.(type) {
		case indented:
			n += p.text.size(limit - n)
		case quoted:
			n += p.text.size(limit - n)
		case fork:
			for _, a := range p {
				n += a.text.size(limit - n)
			}
		}
	}
	return n
}

// trimmed returns t without the blanks that it surely starts and ends with.
func (t text) trimmed() text {
	const blanks = " \t\r\n"
	return t.trimEdge(true, func(s string) string { return strings.TrimLeft(s, blanks) }).
		trimEdge(false, func(s string) string { return strings.TrimRight(s, blanks) })
}

func (t text) trimEdge(start bool, trim func(string) string) text {
	if len(t) == 0 {
		return nil
	}
	edge, rest := t[len(t)-1], t[:len(t)-1]
	if start {
		edge, rest = t[0], t[1:]
	}
	switch p := edge.(type) {
	case verbatim:
		if trim(string(p)) == "" {
			return rest.trimEdge(start, trim)
		}
		edge = verbatim(trim(string(p)))
	case fork:
		arms := make(fork, len(p))
		for i, a := range p {
			arms[i] = arm{a.when, a.text.trimEdge(start, trim)}
		}
		edge = arms
	}
	if start {
		return append(text{edge}, rest...)
	}
	return append(rest[:len(rest):len(rest)], edge)
}

// nonEmpty returns the condition under which t is more than blanks.
func (t text) nonEmpty() *Cond {
	result := constant(false)
	for _, p := range t {
		switch p := p.(type) {
		case verbatim:
			result = or(result, constant(strings.TrimSpace(string(p)) != ""))
		case slot:
			result = or(result, truth(p.term))
		case indented:
			result = or(result, p.text.nonEmpty())
		case quoted:
			return nil
		case fork:
			for _, a := range p {
				result = or(result, and(a.when, a.text.nonEmpty()))
			}
		}
		if result == nil {
			break
		}
	}
	return result
}

// simplify turns a text that is just a constant or a value, or a choice of
// such, into that term. It is how a helper's result is compared or looked up.
func simplify(t term) term {
	whole, ok := t.(text)
	if !ok {
		return t
	}
	found := whole.spellings()
	switch len(found) {
	case 0:
		return t
	case 1:
		return found[0].term
	}
	return choice{options: found}
}

// spellings returns what t can be, or nil if that is too much to list.
func (t text) spellings() []option {
	found := []option{{term: literal{""}}}
	for _, p := range t {
		var next []option
		switch p := p.(type) {
		case verbatim:
			next = []option{{term: literal{string(p)}}}
		case slot:
			if !p.encoded {
				next = []option{{term: p.term}}
			}
		case fork:
			if p.isSilent() {
				continue
			}
			next = p.spellings()
		}
		if len(next) == 0 || len(found)*len(next) > maxOptions {
			return nil
		}
		var product []option
		for _, head := range found {
			for _, tail := range next {
				if when := and(head.when, tail.when); !when.never() {
					product = append(product, option{when, concatenate(head.term, tail.term)})
				}
			}
		}
		found = product
	}
	for _, o := range found {
		if o.term == nil {
			return nil
		}
	}
	return found
}

// isSilent reports whether no arm prints anything, as where a branch only sets variables.
func (f fork) isSilent() bool {
	for _, a := range f {
		for _, p := range a.text {
			if inner, ok := p.(fork); !ok || !inner.isSilent() {
				return false
			}
		}
	}
	return true
}

func (f fork) spellings() []option {
	var found []option
	taken := constant(false)
	for _, a := range f {
		inner := a.text.spellings()
		if inner == nil {
			return nil
		}
		for _, o := range inner {
			found = append(found, option{and(a.when, o.when), o.term})
		}
		taken = or(taken, a.when)
	}
	if len(f) == 1 && taken != nil {
		found = append(found, option{not(taken), literal{""}})
	}
	return found
}

// concatenate returns nil if the two together are neither a constant nor one term.
func concatenate(head, tail term) term {
	h, headKnown := head.(literal)
	t, tailKnown := tail.(literal)
	switch {
	case headKnown && tailKnown:
		return literal{fmt.Sprint(h.data) + fmt.Sprint(t.data)}
	case headKnown && h.data == "":
		return tail
	case tailKnown && t.data == "":
		return head
	}
	return nil
}
