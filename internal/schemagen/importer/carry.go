package importer

import (
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

// carry gives a type the constraints that the existing schema has for its place, and notes those that it cannot.
func (im *importer) carry(p *place, t *goType) {
	var lost []string
	for _, old := range p.old {
		for _, keyword := range old.constraints() {
			if !carryKeyword(p, t, old, keyword) {
				lost = append(lost, keyword)
			}
		}
	}
	why := "no tag can say this here"
	if t.base != nil && kubetypes.Owns(t.base) {
		why = "the rules of " + spell(t.base) + " apply instead"
	} else if slices.Equal(lost, []string{"type"}) {
		why = "the chart takes more than that"
	}
	im.lose(p.path.String(), lost, why)
}

// loseBelow notes that nothing is carried over for a place.
func (im *importer) loseBelow(p *place, why string) {
	for _, old := range p.old {
		im.lose(p.path.String(), slices.DeleteFunc(old.constraints(), func(keyword string) bool { return keyword == "type" }), why)
	}
}

func (im *importer) lose(path string, keywords []string, why string) {
	if len(keywords) > 0 {
		slices.Sort(keywords)
		im.lost = append(im.lost, Loss{Path: path, What: strings.Join(slices.Compact(keywords), ", "), Why: why})
	}
}

// carryKeyword reports whether the type now says what the keyword did.
func carryKeyword(p *place, t *goType, old oldSchema, keyword string) bool {
	// Other charts write under global too, so its maps stay open and nothing in it is required.
	shared := len(p.path) > 0 && p.path[0].Name == "global"
	isOwnStruct := t.kind == reflect.Struct && t.base == nil
	switch keyword {
	case "type":
		return t.shapes().Beyond(old.shapes()) == 0
	case "items":
		return t.kind == reflect.Slice && old.Tuple == nil
	case "properties":
		return isOwnStruct && !slices.ContainsFunc(old.keys(), func(key string) bool { return t.field(key) == nil })
	case "additionalProperties":
		if old.hasKeyPatterns() {
			return false
		}
		if !old.AdditionalProperties.Refuses {
			return (t.kind == reflect.Map || t.field(otherKeys) != nil) && !shared
		}
		if t.kind == reflect.Map && !shared && len(old.keys()) == 0 && !p.isMember() {
			return carryLimit(t, "maxProperties", []string{"0"})
		}
		if isOwnStruct && !shared && t.doubt != doubtKeys {
			t.fields = slices.DeleteFunc(t.fields, func(f *field) bool { return f.key == otherKeys })
			t.close()
		}
		return !shared && !slices.Contains(t.flags, flagOpen) && (t.kind == reflect.Struct || t.kind == 0 && t.base.Kind() == reflect.Struct)
	case "required":
		all := !shared
		for _, key := range old.Required {
			if f := t.field(key); f != nil && !shared {
				f.required = true
			} else if t.base == nil || !slices.Contains(kubetypes.Required(t.base), key) {
				all = false
			}
		}
		return all
	}
	values, ok := tagValues(p, t, keyword, old.Value(keyword))
	if keyword == "const" {
		keyword = "enum"
	}
	return ok && carryLimit(t, keyword, values)
}

// carryLimit puts a limit of the existing schema in the place of those that were inferred. It reports false if
// another part of that schema has given the keyword another value.
func carryLimit(t *goType, keyword string, values []string) bool {
	t.limits = slices.DeleteFunc(t.limits, func(l limit) bool {
		// A sort of text is a pattern.
		isTextSort := l.keyword == "is" && !isPort(l)
		return !l.carried && (l.keyword == keyword || keyword == "enum" || isTextSort)
	})
	if i := slices.IndexFunc(t.limits, func(l limit) bool { return l.keyword == keyword }); i >= 0 {
		return slices.Equal(t.limits[i].values, values)
	}
	t.spellOutPort(keyword)
	t.limits = append(t.limits, limit{keyword: keyword, values: values, carried: true})
	return true
}

// spellOutPort replaces is=port by the bounds that keyword is not about to give.
func (t *goType) spellOutPort(keyword string) {
	if i := slices.IndexFunc(t.limits, isPort); i >= 0 {
		t.limits = slices.Delete(t.limits, i, i+1)
		if keyword != "minimum" {
			t.limit("minimum", "1")
		}
		if keyword != "maximum" {
			t.limit("maximum", "65535")
		}
	}
}

// tagValues spells a keyword's value for a tag, if the keyword suits the type.
func tagValues(p *place, t *goType, keyword string, value any) (values []string, ok bool) {
	var own data.Shape
	if t.kind != reflect.Interface && (t.base == nil || t.base.Kind() != reflect.Struct) {
		own = t.shapes() &^ t.also
	}
	// A tag speaks for both sides of a values.Either.
	if p.isMember() && t.also != 0 {
		return nil, false
	}
	number, isNumeric := value.(float64)
	spelt := []string{strconv.FormatFloat(number, 'f', -1, 64)}
	isCount := isNumeric && number >= 0 && number <= math.MaxInt32 && number == math.Trunc(number)
	text, isText := value.(string)
	switch keyword {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		fits := own == data.Number || own == data.Integer && (t.base.Kind() != reflect.Int32 || math.Abs(number) <= math.MaxInt32)
		return spelt, isNumeric && fits && (keyword != "multipleOf" || number > 0)
	case "minLength", "maxLength":
		return spelt, isCount && own == data.String
	case "pattern":
		_, err := regexp.Compile(text)
		return []string{text}, isText && err == nil && own == data.String && !strings.HasSuffix(text, `\`) && !strings.Contains(text, `\,`)
	case "format":
		return []string{text}, own == data.String && slices.Contains(strings.Fields("date date-time email hostname ipv4 ipv6 uri uri-reference uuid"), text)
	// A tag's keywords go to the outermost collection that can take them.
	case "minItems", "maxItems":
		return spelt, isCount && own == data.Array && !p.isMember()
	case "uniqueItems":
		return nil, own == data.Array && !p.isMember()
	case "minProperties", "maxProperties":
		return spelt, isCount && own == data.Object && !p.isMember()
	case "const":
		return enumValues(t, own, []any{value})
	case "enum":
		list, _ := value.([]any)
		return enumValues(t, own, list)
	}
	return nil, false
}

func enumValues(t *goType, own data.Shape, list []any) (values []string, ok bool) {
	for _, value := range list {
		text, isText := value.(string)
		number, isNumeric := value.(float64)
		switch {
		case value == nil || value == "" && slices.Contains(t.flags, flagEmpty):
			continue
		case isNumeric && shapeOf(value).Beyond(own) == 0:
			text = strconv.FormatFloat(number, 'f', -1, 64)
		case !isText || own != data.String || strings.Contains(text, `\`):
			return nil, false
		case kubetypes.Enum(t.base) != nil && !slices.Contains(kubetypes.Enum(t.base), text):
			return nil, false
		}
		if !slices.Contains(values, text) {
			values = append(values, text)
		}
	}
	return values, len(values) > 0
}
