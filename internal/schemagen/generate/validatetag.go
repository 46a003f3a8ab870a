package generate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

var errUnsayable = errors.New("draft-07 cannot say it of this type")

// A subject is what a rule of a go-playground/validator tag is about: the field, or after dive what it holds.
type subject struct {
	t *gotype.Type
	// holder is the list or map that dive has entered.
	holder *gotype.Type
	depth  int
	ofKeys bool
	// omit is the rule, omitempty or omitzero, by which the zero value passes those after it.
	omit string
}

// validateTag returns the keywords for a field's validate tag.
func (g *generator) validateTag(name string, owner *gotype.Type, field gotype.Field) []keyword {
	text := field.Tag.Get("validate")
	if text == "" || text == "-" || field.Type == nil {
		return nil
	}
	var keywords []keyword
	s := subject{t: field.Type}
	for rule := range strings.SplitSeq(text, ",") {
		l := loan{pos: field.Pos, owner: name, spelling: fmt.Sprintf("validate:%q", rule), ofKeys: s.ofKeys}
		switch target := s.t.Target(); {
		case rule == "" || rule == "omitnil":
		case rule == "omitempty" || rule == "omitzero":
			s.omit = rule
		case rule == "dive" && target.Elem != nil:
			s = subject{t: target.Elem, holder: target, depth: s.depth + 1}
		case rule == "keys" && s.holder != nil && s.holder.Key != nil && !s.ofKeys:
			s = subject{t: s.holder.Key, holder: s.holder, depth: s.depth - 1, ofKeys: true}
		case rule == "endkeys" && s.ofKeys:
			s = subject{t: s.holder.Elem, holder: s.holder, depth: s.depth + 1}
		case rule == "dive" || rule == "keys" || rule == "endkeys":
			g.omitLoan(&l, "it does not fit "+describe(target)+", so neither do the rules after it")
			return keywords
		default:
			read, err := s.keywords(l, rule, owner)
			if err != nil {
				g.omitLoan(&l, err.Error())
			}
			keywords = append(keywords, read...)
		}
	}
	return keywords
}

func (s subject) keywords(l loan, rule string, owner *gotype.Type) ([]keyword, error) {
	name, argument, _ := strings.Cut(rule, "=")
	isField := s.holder == nil
	if relate, ok := relations()[name]; ok && isField && !strings.Contains(rule, "|") {
		if strings.HasPrefix(name, "required_") && s.omit != "" {
			return nil, fmt.Errorf("the validator never applies it, since %s comes first", s.omit)
		}
		isZeroUnset := s.omit != "" || name == "excluded_with"
		l.sparesZero = isZeroUnset && isNumberKind(s.t.Kind)
		return relate(l, owner, strings.Fields(argument))
	}
	limit, err := s.alternatives(rule)
	if err != nil {
		return nil, err
	}
	var keywords []keyword
	if rule == "required" && isField && s.omit == "" {
		keywords = append(keywords, l.keyword("required", "true"))
	}
	// Each part is a keyword of its own, so that a jsonschema tag can overrule just that.
	parts := []node{limit}
	if name == "len" || name == "eq" || name == "port" {
		parts = nil
		for _, written := range sortedKeys(limit) {
			parts = append(parts, node{written: limit[written]})
		}
	}
	for _, part := range parts {
		if len(part) == 0 {
			continue
		}
		l.opens = name == "oneof"
		k := l.limiting(nameOf(part), s.sparingZero(part), jsonTypes(s.t.Target())...)
		if s.ofKeys && s.t.Kind != reflect.String {
			return nil, errUnsayable
		}
		k.depth = s.depth
		keywords = append(keywords, k)
	}
	return keywords, nil
}

// nameOf returns the keyword of a jsonschema tag that would say what limit does.
func nameOf(limit node) string {
	if limit["$comment"] != nil && limit["pattern"] != nil {
		return "pattern"
	}
	name := sortedKeys(limit)[0]
	return cmp.Or(map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}[name], name)
}

// jsonTypes returns the JSON type that the rules for t count on.
func jsonTypes(t *gotype.Type) types {
	if compiled := standIn(t); compiled != nil {
		of, _ := reflected(compiled, nil)["type"].(types)
		return of
	}
	return nil
}

// zero returns the JSON form of the value that the validator takes for none, other than null.
func (s subject) zero() (value any, exists bool) {
	switch kind := s.t.Kind; {
	case kind == reflect.String:
		return "", true
	case kind == reflect.Bool:
		return false, true
	case isNumberKind(kind):
		return json.Number("0"), true
	}
	return nil, false
}

func isNumberKind(kind reflect.Kind) bool { return reflect.Int <= kind && kind <= reflect.Float64 }

// sparingZero returns a limit that lets the zero value pass, if the tag says so.
func (s subject) sparingZero(limit node) node {
	zero, exists := s.zero()
	if s.omit == "omitzero" {
		target := s.t.Target()
		if zero, exists = (subject{t: target}).zero(); target.Kind == reflect.Slice {
			zero, exists = []any{}, true
		} else if target.Kind == reflect.Map {
			zero, exists = map[string]any{}, true
		}
	}
	if s.omit == "" || !exists {
		return limit
	}
	if choices, ok := limit["enum"].([]any); ok {
		return node{"enum": append(slices.Clip(choices), zero)}
	}
	name := sortedKeys(limit)[0]
	if bound, ok := numberIn(limit, name); ok {
		// The zero value has the size 0.
		if strings.HasPrefix(name, "max") && bound >= 0 {
			return limit
		}
		if strings.HasPrefix(name, "min") && bound <= 0 {
			return limit
		}
	}
	return maps.Clone(limit).unless(node{"const": zero})
}

// alternatives returns the limit of a rule, which may be a choice as in ipv4|hostname.
func (s subject) alternatives(rule string) (node, error) {
	var branches []node
	for branch := range strings.SplitSeq(rule, "|") {
		name, argument, _ := strings.Cut(branch, "=")
		limit, err := s.limit(name, strings.NewReplacer("0x2C", ",", "0x7C", "|").Replace(argument))
		if err != nil {
			return nil, err
		}
		branches = append(branches, maps.Clone(limit))
	}
	if len(branches) == 1 {
		return branches[0], nil
	}
	return node{"if": node{"type": types{"null"}}, "else": node{"anyOf": branches}}, nil
}

func (s subject) limit(name, argument string) (node, error) {
	t := s.t.Target()
	if name == "required" {
		return s.present(), nil
	}
	if t.Has("UnmarshalJSON") || t.Has("UnmarshalText") || wellKnown(t) != "" {
		return nil, errors.New("it is about the Go value, which the text in a values file does not show")
	}
	switch name {
	case "min", "gte", "max", "lte", "gt", "lt", "len":
		return comparison(t, name, argument)
	case "eq", "ne", "oneof", "isdefault":
		return s.choice(name, argument)
	case "unique":
		if argument != "" || t.Elem == nil || t.Kind == reflect.Map {
			return nil, errUnsayable
		}
		return node{"uniqueItems": true}, nil
	case "port":
		if !isNumberKind(t.Kind) {
			return nil, errUnsayable
		}
		return sorts()["port"], nil
	}
	limit, known := textLimit(name, argument)
	switch {
	case !known:
		return nil, errors.New("draft-07 has no such rule")
	case t.Kind == reflect.String:
		return limit, nil
	case isNumberKind(t.Kind) && (name == "number" || name == "numeric"), t.Kind == reflect.Bool && name == "boolean":
		return node{}, nil
	}
	return nil, errUnsayable
}

// present is what required asks of a value that is there: that it is not the zero value.
func (s subject) present() node {
	switch zero, exists := s.zero(); {
	case s.omit != "":
	case zero == "":
		return node{"minLength": 1}
	case zero == false:
		return node{"enum": []any{true}}
	case exists:
		return node{"not": node{"const": zero}, "$comment": jsonschema.WantPrefix + "a number other than 0"}
	case s.holder != nil && s.holder.Kind != reflect.Map:
		return node{"not": node{"type": types{"null"}}, "$comment": jsonschema.WantPrefix + "a value"}
	}
	return node{}
}

// comparison bounds a number, or the size of anything else.
func comparison(t *gotype.Type, name, argument string) (node, error) {
	if isNumberKind(t.Kind) {
		value := json.Number(argument)
		return map[string]node{
			"min": {"minimum": value}, "gte": {"minimum": value}, "gt": {"exclusiveMinimum": value},
			"max": {"maximum": value}, "lte": {"maximum": value}, "lt": {"exclusiveMaximum": value},
			"len": {"minimum": value, "maximum": value},
		}[name], checkNumber(argument)
	}
	unit := map[reflect.Kind]string{
		reflect.String: "Length", reflect.Slice: "Items", reflect.Array: "Items", reflect.Map: "Properties",
	}[t.Kind]
	if unit == "" {
		return nil, errUnsayable
	}
	size, _ := strconv.Atoi(argument)
	if name == "lt" && size == 0 {
		return nil, errors.New("no size is below 0")
	}
	least, most := "min"+unit, "max"+unit
	return map[string]node{
		"min": {least: size}, "gte": {least: size}, "gt": {least: size + 1},
		"max": {most: size}, "lte": {most: size}, "lt": {most: size - 1},
		"len": {least: size, most: size},
	}[name], checkCount(argument)
}

// choice names the values that a scalar may have, or one that it may not. For a list or a map, eq is about its size.
func (s subject) choice(name, argument string) (node, error) {
	t := s.t.Target()
	if t.Elem != nil && name == "eq" {
		return comparison(t, "len", argument)
	}
	zero, isScalar := subject{t: t}.zero()
	if !isScalar {
		return nil, errUnsayable
	}
	texts := []string{argument}
	switch name {
	case "isdefault":
		texts = []string{fmt.Sprint(zero)}
	case "oneof":
		texts = regexp.MustCompile(`'[^']*'|\S+`).FindAllString(argument, -1)
	}
	var choices []any
	for _, text := range texts {
		if name == "oneof" {
			text = strings.ReplaceAll(text, "'", "")
		}
		value, ok := parseScalar(text, jsonTypes(t))
		if !ok {
			return nil, fmt.Errorf("%q does not fit %s", text, describe(t))
		}
		choices = append(choices, value)
	}
	switch {
	case choices == nil:
		return nil, errors.New("it names no value")
	case name == "ne":
		want := jsonschema.WantPrefix + "anything but " + scalar(choices[0])
		return node{"not": node{"const": choices[0]}, "$comment": want}, nil
	}
	return node{"enum": choices}, nil
}
