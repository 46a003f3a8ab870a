package valuestable

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/generate"
)

// maxRows bounds the table, since definitions can be reached by very many paths.
const maxRows = 20_000

// kubernetesName matches the generator's names for Kubernetes' types, such as corev1.Probe.
var kubernetesName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z]+v\d\w*\.[A-Z]\w*`) })

type row struct {
	key, kind, fallback, description string
	// constraints are Markdown already.
	constraints []string
}

type lister struct {
	document json.RawMessage
	// members holds what each pointer that has been passed through leads to.
	members map[string]map[string]json.RawMessage
	// targets holds the schema of each reference, so that a recursion meets the same one again.
	targets map[string]*schema
	rows    []row
}

func (l *lister) items(v value) value {
	return l.unfold(v.each(func(s *schema) *schema { return s.Items })...)
}

func (l *lister) entries(v value) value {
	schemas := v.each(func(s *schema) *schema { return s.AdditionalProperties })
	for _, part := range v.parts {
		// One pattern names the keys of a map. Several would describe different things.
		if part.PatternProperties.Len() == 1 && part.Properties == nil {
			schemas = append(schemas, part.PatternProperties.Oldest().Value)
		}
	}
	return l.unfold(schemas...)
}

// below adds rows for all that v holds. The schemas above it end a recursion.
func (l *lister) below(path data.Path, v value, defaults any, above []*schema) {
	if len(v.parts) == 0 || v.kubernetes != "" || len(l.rows) > maxRows ||
		slices.ContainsFunc(v.parts, func(s *schema) bool { return slices.Contains(above, s) && s.holdsOthers() }) {
		return
	}
	above = slices.Concat(above, v.parts)
	object, _ := defaults.(map[string]any)
	for _, key := range v.keys() {
		child := l.unfold(v.each(func(s *schema) *schema { return s.property(key) })...)
		fallback, hasDefault := object[key]
		if !hasDefault && len(child.parts) == 1 && generate.IsForHelm(child.parts[0].Description) {
			continue
		}
		r := row{key: path.Key(key).String(), kind: l.kind(child, 0), constraints: appendNew(v.rules(key), l.constraints(child, 0)...)}
		for _, part := range child.parts {
			r.description = cmp.Or(r.description, part.Description, part.Title)
			if part.Default != nil && !hasDefault {
				fallback, hasDefault = part.Default, true
			}
		}
		// The default of an object with named keys shows in their rows.
		if hasDefault && (child.kubernetes != "" || len(child.keys()) == 0) {
			r.fallback = literal(fallback)
		}
		l.rows = append(l.rows, r)
		l.below(path.Key(key), child, fallback, above)
	}
	l.below(path.Each(), l.items(v), nil, above)
	l.below(path.Key("NAME"), l.entries(v), nil, above)
}

func (s *schema) holdsOthers() bool {
	return s.Properties != nil || s.Items != nil || s.AdditionalProperties != nil || s.PatternProperties != nil
}

// maxNesting ends the description of a list or map that holds itself.
const maxNesting = 3

// kind names a value's type, as in "list of string".
func (l *lister) kind(v value, depth int) string {
	if v.kubernetes != "" && !slices.ContainsFunc(v.parts, func(s *schema) bool { return s.Then != nil && s.Else != nil }) {
		return v.kubernetes
	}
	var kinds []string
	for _, part := range slices.Concat(v.parts, v.exceptions) {
		for _, name := range part.Type {
			switch {
			case name == "null" || part.Pattern != "" && slices.Contains(v.exceptions, part):
				continue
			case name == "array":
				name = l.collection("list", l.items(v), depth)
			case name == "object" && len(v.keys()) == 0:
				name = l.collection("map", l.entries(v), depth)
			}
			kinds = appendNew(kinds, name)
		}
	}
	if len(kinds) == 0 || len(kinds) > 5 {
		return "any"
	}
	return strings.Join(kinds, " or ")
}

func (l *lister) collection(name string, of value, depth int) string {
	if depth < maxNesting {
		if kind := l.kind(of, depth+1); kind != "any" {
			return name + " of " + kind
		}
	}
	return name
}

// rules words what an object asks of one of its keys.
func (v value) rules(key string) []string {
	var phrases []string
	alternatives := map[*schema]bool{}
	for _, part := range v.parts {
		for _, alternative := range slices.Concat(part.AnyOf, part.OneOf) {
			alternatives[alternative] = true
		}
		if slices.Contains(part.Required, key) && !alternatives[part] {
			phrases = appendNew(phrases, "required")
		}
		if part.Then != nil && slices.Contains(part.Then.Required, key) && strings.HasPrefix(part.Then.Comment, jsonschema.RequiredPrefix) {
			phrases = appendNew(phrases, text(part.Then.Comment))
		}
		if demand := part.Then.property(key); demand != nil && strings.HasPrefix(demand.Comment, jsonschema.WantPrefix) {
			words, _, _ := strings.Cut(fmt.Sprint(demand.Const), ", which defaults")
			phrases = appendNew(phrases, text(words))
		}
	}
	return phrases
}

// constraints words what a value, and its items or entries, must be.
func (l *lister) constraints(v value, depth int) []string {
	if v.kubernetes != "" || depth > maxNesting || len(v.parts) == 0 {
		return nil
	}
	var phrases []string
	for _, part := range v.parts {
		phrases = appendNew(phrases, part.constraints()...)
		for _, phrase := range l.constraints(l.unfold(part.PropertyNames), depth+1) {
			phrases = appendNew(phrases, "keys: "+phrase)
		}
	}
	for _, phrase := range slices.Concat(l.constraints(l.items(v), depth+1), l.constraints(l.entries(v), depth+1)) {
		phrases = appendNew(phrases, "each: "+phrase)
	}
	for _, exception := range v.exceptions {
		if exception.Pattern == `\{\{` {
			phrases = appendNew(phrases, "or a template")
		} else if words, inWords := strings.CutPrefix(exception.Comment, jsonschema.WantPrefix); inWords {
			phrases = appendNew(phrases, "or "+text(words))
		} else if exception.Const == "" {
			phrases = appendNew(phrases, "or "+code(`""`))
		}
	}
	return phrases
}

func (s *schema) constraints() []string {
	var phrases, choices []string
	add := func(applies bool, phrase string) {
		if applies && phrase != "" {
			phrases = append(phrases, phrase)
		}
	}
	for _, choice := range append(slices.Clip(s.Enum), s.Const) {
		if choice != nil {
			choices = append(choices, code(literal(choice)))
		}
	}
	words, inWords := strings.CutPrefix(s.Comment, jsonschema.WantPrefix)
	above, isAbove := s.ExclusiveMinimum.(float64)
	below, isBelow := s.ExclusiveMaximum.(float64)
	add(s.Deprecated, "deprecated")
	add(true, strings.Join(choices, ", "))
	add(inWords, text(words))
	add(!inWords && s.Pattern != "", "matches "+code(s.Pattern))
	add(s.Format != "", "format "+text(s.Format))
	add(!inWords, span(s.Minimum, s.Maximum, ""))
	add(!inWords && isAbove, "above "+literal(above))
	add(isBelow, "below "+literal(below))
	add(s.MultipleOf != "", "a multiple of "+s.MultipleOf.String())
	add(true, span(s.MinLength, s.MaxLength, " characters"))
	add(true, span(s.MinItems, s.MaxItems, " items"))
	add(true, span(s.MinProperties, s.MaxProperties, " keys"))
	add(s.UniqueItems, "no repeats")
	return phrases
}

// span words a range. The limits of an int32 go without saying.
func span(low, high json.Number, unit string) string {
	hasLow, hasHigh := low != "" && low != "-2147483648", high != "" && high != "2147483647"
	if hasHigh && high == "1" || !hasHigh && low == "1" {
		unit = strings.TrimSuffix(unit, "s")
	}
	switch {
	case hasLow && hasHigh:
		return fmt.Sprintf("%s to %s%s", low, high, unit)
	case hasLow:
		return fmt.Sprintf("at least %s%s", low, unit)
	case hasHigh:
		return fmt.Sprintf("at most %s%s", high, unit)
	}
	return ""
}
