package importer

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
)

// limitToChoices makes an enum of a string for which the chart itself names all choices.
func (im *importer) limitToChoices(p *place, e *evidence, t *goType) {
	isChanged := p.anyUse(func(u usage.Use) bool { return u.Wants == data.String && u.Func != "printf" })
	if t.base != reflect.TypeFor[string]() || (e.known()|e.hinted)&^data.String != 0 || isChanged || p.isMember() {
		return
	}
	choices := im.checkedChoices(p)
	if choices == nil {
		choices = documentedChoices(p, e)
	}
	if words, ok := enumValues(t, data.String, choices); ok {
		t.also, t.doubt, t.limits = 0, "", []limit{{keyword: "enum", values: words}}
		t.flag(flagEmpty, p.isGuarded() || isBlank(p.fallback) || e.blank.Has(data.String))
	}
}

// checkedChoices returns the words without one of which a template calls fail, or nil.
func (im *importer) checkedChoices(p *place) []any {
	for _, v := range p.uses {
		for _, refusal := range im.analysis.Refusals {
			if words, ok := wordsThatAvoid(refusal.Guard, v); ok && len(words) > 0 {
				return words
			}
		}
	}
	return nil
}

// documentedChoices returns the words that the comment gives as all there are, or nil. A list is not believed if
// the chart shows another word, or looks for one.
func documentedChoices(p *place, e *evidence) []any {
	choices, isFirm := choicesIn(strings.Join(p.comment(), "\n"))
	shown := slices.DeleteFunc(slices.Concat(e.samples, e.constants), isBlank)
	if len(shown) == 0 && !isFirm {
		return nil
	}
	for _, value := range shown {
		if !slices.Contains(choices, value) {
			return nil
		}
	}
	return choices
}

const (
	choiceWord      = "[`'\"]?(\\w|\\w[\\w.-]*\\w)\\b[`'\"]?"
	choiceSeparator = `(?:\s*,\s*(?:or\s+|and\s+)?|\s+or\s+|\s+and\s+|\s*\|\s*|\s+/\s+)`
)

var (
	// choiceList matches words that announce a full list, and the list. "Can be" does not, as it often brings only
	// the common choices. The first group has the words that are believed without a default among the choices.
	choiceList = sync.OnceValue(func() *regexp.Regexp {
		const firm = `one of|(?:valid|allowed|possible|supported)\s+(?:values|options)`
		list := regexp.MustCompile(`(?i)\b(?:(` + firm + `)|either|must be)(?: are| one of| either)*[:\s]+[\[(]?` +
			`(` + choiceWord + `(?:` + choiceSeparator + choiceWord + `)+)`)
		list.Longest()
		return list
	})
	// choiceEnd matches what may follow a list that is complete.
	choiceEnd      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ *[\])]?(\.(\s|$)|\n|$)`) })
	betweenChoices = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(choiceSeparator) })
)

// choicesIn finds a list such as "one of: debug, info or warn" that ends its sentence.
func choicesIn(comment string) (choices []any, isFirm bool) {
	at := choiceList().FindStringSubmatchIndex(comment)
	if at == nil || !choiceEnd().MatchString(comment[at[1]:]) {
		return nil, false
	}
	for _, word := range betweenChoices().Split(comment[at[4]:at[5]], -1) {
		word = strings.Trim(word, "`'\"")
		// YAML reads some words as no strings, and others leave the list open.
		var read any
		if yaml.Unmarshal([]byte(word), &read) != nil || read != word ||
			slices.Contains([]string{"etc", "other", "others", "more", "empty"}, word) {
			return nil, false
		}
		choices = append(choices, word)
	}
	return choices, at[2] >= 0
}

// wordsThatAvoid returns the constants of a condition that says no more than "v is set, and is none of these".
func wordsThatAvoid(c *usage.Cond, v *usage.Value) (words []any, ok bool) {
	switch {
	case c == nil:
		return nil, false
	case c.Op == usage.And:
		first, firstOK := wordsThatAvoid(c.X, v)
		second, secondOK := wordsThatAvoid(c.Y, v)
		return slices.Concat(first, second), firstOK && secondOK
	case c.Op == usage.Not:
		return wordsThatMeet(c.X, v)
	}
	return nil, c.Value == v && slices.Contains([]usage.Op{usage.Truthy, usage.Present}, c.Op)
}

// wordsThatMeet returns the constants of a condition that says no more than "v is one of these".
func wordsThatMeet(c *usage.Cond, v *usage.Value) (words []any, ok bool) {
	if c.Op != usage.Or {
		return []any{c.Const}, c.Op == usage.Equals && c.Value == v
	}
	first, firstOK := wordsThatMeet(c.X, v)
	second, secondOK := wordsThatMeet(c.Y, v)
	return slices.Concat(first, second), firstOK && secondOK
}
