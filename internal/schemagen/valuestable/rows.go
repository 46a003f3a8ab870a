package valuestable

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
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

type lister struct{ rows []row }

// entries returns the view of the entries of a map.
func entries(v jsonschema.View) jsonschema.View {
	return append(v.Entries(), v.Below(func(s *jsonschema.Node) *jsonschema.Node {
		// One pattern names the keys of a map. Several would describe different things.
		if len(s.PatternProperties) == 1 && s.Properties == nil {
			return s.PatternProperties[0].Node
		}
		return nil
	})...)
}

// kubernetesType names the Kubernetes type that a value has, whose keys are not listed.
func kubernetesType(v jsonschema.View) string {
	for _, part := range v.Described() {
		if name := kubernetesName().FindString(part.Ref[strings.LastIndex(part.Ref, "/")+1:]); name != "" {
			return name
		}
	}
	return ""
}

// below adds rows for all that v holds. The nodes above it end a recursion.
func (l *lister) below(path data.Path, v jsonschema.View, defaults any, above []*jsonschema.Node) {
	repeats := v.Any(func(s *jsonschema.Node) bool { return slices.Contains(above, s) && holdsOthers(s) })
	if len(v) == 0 || repeats || kubernetesType(v) != "" || len(l.rows) > maxRows {
		return
	}
	above = slices.Clip(above)
	for _, part := range v {
		above = append(above, part.Node)
	}
	object, _ := defaults.(map[string]any)
	for _, key := range v.Keys() {
		whole := v.Named(key)
		child := whole.Described()
		fallback, hasDefault := object[key]
		if !hasDefault && len(child) == 1 && generate.IsForHelm(child[0].Description) {
			continue
		}
		r := row{key: path.Key(key).String(), kind: kind(whole, 0)}
		r.constraints = appendNew(rules(v, key), constraints(whole, 0)...)
		for _, part := range child {
			r.description = cmp.Or(r.description, withoutFiller(part.Description, key), withoutFiller(part.Title, key))
			if part.Default != nil && !hasDefault {
				fallback, hasDefault = part.Default, true
			}
		}
		// The default of an object with named keys shows in their rows.
		hasRowsBelow := kubernetesType(child) == "" && len(child.Keys()) > 0
		if hasDefault && !hasRowsBelow {
			r.fallback = literal(fallback)
		}
		l.rows = append(l.rows, r)
		l.below(path.Key(key), child, fallback, above)
	}
	l.below(path.Each(), v.Items().Described(), nil, above)
	l.below(path.Key("NAME"), entries(v).Described(), nil, above)
}

// withoutFiller returns a note, or nothing if it only repeats the key, as the titles of many generators do.
func withoutFiller(note, key string) string {
	if strings.EqualFold(note, key) || strings.EqualFold(note, "The "+key+" schema") {
		return ""
	}
	return note
}

func holdsOthers(s *jsonschema.Node) bool {
	return s.Properties != nil || s.Items != nil || s.AdditionalProperties != nil || s.PatternProperties != nil
}

func appendNew(list []string, more ...string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// maxNesting ends the description of a list or map that holds itself.
const maxNesting = 3

// kind names a value's type, as in "list of string".
func kind(whole jsonschema.View, depth int) string {
	v := whole.Described()
	isEither := v.Any(func(s *jsonschema.Node) bool { return s.Then != nil && s.Else != nil })
	if name := kubernetesType(v); name != "" && !isEither {
		return name
	}
	var kinds []string
	for _, part := range slices.Concat(v, whole.Only(jsonschema.Exception)) {
		if part.Role == jsonschema.Exception && part.Pattern != "" {
			continue
		}
		for _, name := range part.Types {
			switch {
			case name == "null":
				continue
			case name == "array":
				name = collection("list", v.Items(), depth)
			case name == "object" && len(v.Keys()) == 0:
				name = collection("map", entries(v), depth)
			}
			kinds = appendNew(kinds, name)
		}
	}
	if len(kinds) == 0 || len(kinds) > 5 {
		return "any"
	}
	return strings.Join(kinds, " or ")
}

func collection(name string, of jsonschema.View, depth int) string {
	if depth < maxNesting {
		if member := kind(of, depth+1); member != "any" {
			return name + " of " + member
		}
	}
	return name
}

// rules words what an object asks of one of its keys.
func rules(v jsonschema.View, key string) []string {
	var phrases []string
	alternatives := map[*jsonschema.Node]bool{}
	for _, part := range v {
		for _, alternative := range slices.Concat(part.AnyOf, part.OneOf) {
			alternatives[alternative] = true
		}
		if slices.Contains(part.Required, key) && !alternatives[part.Node] {
			phrases = appendNew(phrases, "required")
		}
		then := part.Then
		if then == nil {
			continue
		}
		if slices.Contains(then.Required, key) && strings.HasPrefix(then.Comment, jsonschema.RequiredPrefix) {
			phrases = appendNew(phrases, text(then.Comment))
		}
		demand := then.Properties[key]
		if demand != nil && demand.If != nil && demand.If.IsEmpty() {
			demand = demand.Then
		}
		if demand != nil && strings.HasPrefix(demand.Comment, jsonschema.WantPrefix) {
			words, _, _ := strings.Cut(fmt.Sprint(demand.Value("const")), ", which defaults")
			phrases = appendNew(phrases, text(words))
		}
	}
	return phrases
}

// constraints words what a value, and its items or entries, must be.
func constraints(whole jsonschema.View, depth int) []string {
	v := whole.Described()
	if kubernetesType(v) != "" || depth > maxNesting || len(v) == 0 {
		return nil
	}
	var phrases []string
	for _, part := range v {
		phrases = appendNew(phrases, ownConstraints(part.Node)...)
		for _, phrase := range constraints(jsonschema.ViewOf(part.PropertyNames), depth+1) {
			phrases = appendNew(phrases, "keys: "+phrase)
		}
	}
	for _, phrase := range slices.Concat(constraints(v.Items(), depth+1), constraints(entries(v), depth+1)) {
		phrases = appendNew(phrases, "each: "+phrase)
	}
	for _, exception := range whole.Only(jsonschema.Exception) {
		if exception.Pattern == `\{\{` {
			phrases = appendNew(phrases, "or a template")
		} else if words, inWords := strings.CutPrefix(exception.Comment, jsonschema.WantPrefix); inWords {
			phrases = appendNew(phrases, "or "+text(words))
		} else if exception.Value("const") == "" {
			phrases = appendNew(phrases, "or "+code(`""`))
		}
	}
	return phrases
}

func ownConstraints(s *jsonschema.Node) []string {
	var phrases, choices []string
	add := func(applies bool, phrase string) {
		if applies && phrase != "" {
			phrases = append(phrases, phrase)
		}
	}
	for _, choice := range slices.Concat(s.Enum, s.Const) {
		if choice != nil {
			choices = append(choices, code(literal(choice)))
		}
	}
	words, inWords := strings.CutPrefix(s.Comment, jsonschema.WantPrefix)
	add(s.Deprecated, "deprecated")
	add(true, strings.Join(choices, ", "))
	add(inWords, text(words))
	add(!inWords && s.Pattern != "", "matches "+code(s.Pattern))
	add(s.Format != "", "format "+text(s.Format))
	add(!inWords, span(s.Minimum, s.Maximum, ""))
	add(!inWords && s.ExclusiveMinimum != "", "above "+s.ExclusiveMinimum.String())
	add(s.ExclusiveMaximum != "", "below "+s.ExclusiveMaximum.String())
	add(s.MultipleOf != "", "a multiple of "+s.MultipleOf.String())
	add(true, span(size(s.MinLength), size(s.MaxLength), " characters"))
	add(true, span(size(s.MinItems), size(s.MaxItems), " items"))
	add(true, span(size(s.MinProperties), size(s.MaxProperties), " keys"))
	add(s.UniqueItems, "no repeats")
	return phrases
}

func size(n int) json.Number {
	if n < 0 {
		return ""
	}
	return json.Number(strconv.Itoa(n))
}

// span words a range. The limits of an int32 go without saying.
func span(low, high json.Number, unit string) string {
	hasLow, hasHigh := low != "" && low != "-2147483648", high != "" && high != "2147483647"
	last := low
	if hasHigh {
		last = high
	}
	if last == "1" {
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
