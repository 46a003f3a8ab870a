package generate

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/schemagen/notation"
)

// A keyword is one constraint or note, whether a jsonschema tag, a marker or a validate tag spells it.
type keyword struct {
	name, value string
	// loan is nil for an item of a jsonschema tag. Such an item passes on to what a list or map holds
	// if it has no use for it, while a borrowed one is for the value that is depth lists or maps down.
	loan  *loan
	depth int
}

// A tag holds the keywords of a field that have not been applied yet. Each part
// of the generator takes its own, so what is left over fits nowhere.
type tag struct{ keywords []keyword }

// A keywordSpec says how a keyword is written.
type keywordSpec struct {
	// check judges the value. It is nil for a flag, which needs none.
	check   func(value string) error
	repeats bool
	// on is the JSON type for which the Reflector applies the keyword, if it does.
	on string
}

var keywordSpecs = sync.OnceValue(func() map[string]keywordSpec {
	flag := keywordSpec{}
	text := keywordSpec{check: func(string) error { return nil }}
	texts := keywordSpec{check: text.check, repeats: true}
	typeList := keywordSpec{check: checkTypes}
	number := keywordSpec{check: checkNumber, on: "number"}
	return map[string]keywordSpec{
		"title": text, "description": text, "default": texts, "example": texts, "enum": texts, "const": text,
		"deprecated": flag, "readOnly": flag, "writeOnly": flag, "required": flag, "nullable": flag,
		"type": typeList, "oneof_type": typeList, "anyof_type": typeList,
		"oneof_required": texts, "anyof_required": texts,

		"minimum": number, "maximum": number, "exclusiveMinimum": number, "exclusiveMaximum": number,
		"multipleOf": {check: checkPositive, on: "number"},
		"minLength":  {check: checkCount, on: "string"}, "maxLength": {check: checkCount, on: "string"},
		"pattern": {check: checkPattern, on: "string"}, "format": {check: checkFormat, on: "string"},
		"minItems": {check: checkCount, on: "array"}, "maxItems": {check: checkCount, on: "array"},
		"uniqueItems":   {on: "array"},
		"minProperties": {check: checkCount}, "maxProperties": {check: checkCount},

		"atMost": texts, "requiredIf": texts, "excludes": texts, "or": typeList,
		"is": {check: checkSort}, "keys": {check: checkSort},
		"tpl": flag, "open": flag, "partial": flag, "empty": flag, "quoted": flag, "literal": flag,
		"switch": text, "narrows": text, "when": text, "library": texts,
	}
})

// Keywords lists the keywords of the jsonschema tag.
func Keywords() []string { return sortedKeys(keywordSpecs()) }

// parseTag reads the text of a jsonschema tag. It returns the keywords that are
// right together with an error for each that is not.
func parseTag(text string) (*tag, []error) {
	t := &tag{}
	var errs []error
	previous := ""
	for _, item := range splitItems(text) {
		name, value, hasValue := strings.Cut(item, "=")
		spec, known := keywordSpecs()[name]
		var err error
		switch {
		case item == "":
			continue // invopop passes over a stray comma too.
		case !known:
			err = unknownKeyword(name, previous)
		case spec.check == nil && hasValue && value != "true" && value != "false":
			err = fmt.Errorf("%s: want no value, true or false", item)
		case spec.check != nil && !hasValue:
			err = fmt.Errorf("%s needs a value, as in %[1]s=…", name)
		case !spec.repeats && t.has(name):
			err = fmt.Errorf("%s is given twice", name)
		case spec.check != nil:
			if err = spec.check(value); err != nil {
				err = fmt.Errorf("%s: %w", item, err)
			}
		}
		if err != nil {
			errs = append(errs, err)
		} else if spec.check != nil {
			t.keywords = append(t.keywords, keyword{name: name, value: value})
		} else if value != "false" {
			t.keywords = append(t.keywords, keyword{name: name, value: "true"})
		}
		if known {
			previous = name
		}
	}
	return t, errs
}

// splitItems splits at commas, except those after a backslash, as invopop does.
func splitItems(text string) []string {
	if text == "" {
		return nil
	}
	var items []string
	for part := range strings.SplitSeq(text, ",") {
		if last := len(items) - 1; last >= 0 && strings.HasSuffix(items[last], `\`) {
			items[last] = strings.TrimSuffix(items[last], `\`) + "," + part
		} else {
			items = append(items, part)
		}
	}
	return items
}

func unknownKeyword(name, previous string) error {
	names := sortedKeys(keywordSpecs())
	advice := suggest.DidYouMean(name, names)
	switch {
	case slices.Contains(names, strings.TrimSpace(name)):
		advice = "; remove the space"
	case name == "anchor" || name == "oneof_ref" || name == "anyof_ref":
		return fmt.Errorf("%s is not supported, because definitions are named by the generator; for a choice of types use values.Either", name)
	case name == "min" || name == "max":
		advice = fmt.Sprintf("; did you mean %q?", name+"imum")
	case previous == "enum":
		advice += "; repeat enum= for each value"
	case advice == "" && slices.Contains([]string{"pattern", "description", "title", "default", "example"}, previous):
		advice = `; write a comma in a value as \\,`
	}
	return fmt.Errorf("unknown keyword %q in the jsonschema tag%s", name, advice)
}

func (t *tag) has(name string) bool {
	return slices.ContainsFunc(t.keywords, func(k keyword) bool { return k.name == name && !k.isLimit() })
}

// takeIf removes the keywords that match, and returns them. It leaves limits to takeLimits.
func (t *tag) takeIf(matches func(keyword) bool) []keyword {
	var taken []keyword
	t.keywords = slices.DeleteFunc(t.keywords, func(k keyword) bool {
		if k.isLimit() || !matches(k) {
			return false
		}
		taken = append(taken, k)
		return true
	})
	return taken
}

// take removes the keywords with these names, and returns their values.
func (t *tag) take(names ...string) []string {
	var values []string
	for _, k := range t.takeIf(func(k keyword) bool { return slices.Contains(names, k.name) }) {
		values = append(values, k.value)
	}
	return values
}

func (t *tag) takeFlag(name string) bool { return t.take(name) != nil }

// takeList is take for values that may be lists, as in excludes=a;b.
func (t *tag) takeList(names ...string) []string {
	var values []string
	for _, list := range t.take(names...) {
		values = types(values).with(strings.Split(list, ";")...)
	}
	return values
}

func checkNumber(value string) error {
	if !notation.IsNumber(value) {
		return errors.New("want a number")
	}
	return nil
}

func checkPositive(value string) error {
	if number, _ := strconv.ParseFloat(value, 64); !notation.IsNumber(value) || number <= 0 {
		return errors.New("want a number above 0")
	}
	return nil
}

func checkCount(value string) error {
	if _, err := strconv.ParseUint(value, 10, 31); err != nil || !notation.IsNumber(value) {
		return errors.New("want a whole number that is not negative")
	}
	return nil
}

func checkPattern(value string) error {
	if _, err := regexp.Compile(value); err != nil {
		return fmt.Errorf("Helm takes only Go's regular expressions: %w", err) //nolint:staticcheck // Helm is a name.
	}
	return nil
}

func checkTypes(value string) error {
	for name := range strings.SplitSeq(value, ";") {
		if err := checkChoice(name, valueTypes().with("null")); err != nil {
			return err
		}
	}
	return nil
}

// checkFormat lets through the formats that every Helm version asserts.
func checkFormat(value string) error {
	if value == "duration" {
		return errors.New("Helm versions disagree on this format; use is=duration") //nolint:staticcheck // Helm is a name.
	}
	return checkChoice(value, []string{"date", "date-time", "email", "hostname", "ipv4", "ipv6", "json-pointer", "regex", "time", "uri", "uri-reference", "uuid"})
}

func checkSort(value string) error { return checkChoice(value, sortedKeys(sorts())) }

func checkChoice(value string, choices []string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("want one of %s%s", strings.Join(choices, ", "), suggest.DidYouMean(value, choices))
}

var tagPair = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ *([^\x00- :"\x7f]+):("(?:[^"\\]|\\.)*")`) })

// checkStructTag finds what makes package reflect overlook a tag or its parts.
func checkStructTag(structTag reflect.StructTag) error {
	ours := []string{"json", "jsonschema", "jsonschema_description", "jsonschema_extras"}
	var seen []string
	for rest := strings.TrimSpace(string(structTag)); rest != ""; {
		pair := tagPair().FindStringSubmatch(rest)
		if pair == nil {
			return fmt.Errorf(`malformed struct tag at %q; want key:"value" pairs with a space between them`, strings.TrimSpace(rest))
		}
		key := pair[1]
		if _, err := strconv.Unquote(pair[2]); err != nil {
			return fmt.Errorf(`the %s tag is not a valid Go string; write each backslash twice, as in \\d`, key)
		}
		if slices.Contains(ours, key) {
			if slices.Contains(seen, key) {
				return fmt.Errorf("the %s tag is given twice", key)
			}
		} else if meant := suggest.Nearest(key, ours); meant != "" && (meant != "json" || sameLetters(key, meant)) {
			// Many real tags are one letter away from json, such as bson.
			return fmt.Errorf("unknown tag %q; did you mean %q?", key, meant)
		}
		seen, rest = append(seen, key), rest[len(pair[0]):]
	}
	_, options, _ := strings.Cut(structTag.Get("json"), ",")
	known := []string{"omitempty", "omitzero", "inline", "string"}
	for option := range strings.SplitSeq(options, ",") {
		if option == "required" {
			return errors.New(`the json tag has no option "required"; write jsonschema:"required"`)
		}
		if advice := suggest.DidYouMean(option, known); advice != "" && !slices.Contains(known, option) {
			return fmt.Errorf("unknown option %q in the json tag%s", option, advice)
		}
	}
	return nil
}

// sameLetters reports whether a differs from b only in case, order or a stray comma.
func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(strings.ToLower(strings.Trim(a, ","))))), slices.Sorted(slices.Values([]byte(b))))
}
