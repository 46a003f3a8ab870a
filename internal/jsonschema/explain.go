package jsonschema

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	santhosh "github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// A $comment with one of these prefixes lends its words to messages.
const (
	// WantPrefix words a pattern, a const or a "not", as in "want a quantity such as 500m".
	WantPrefix = "want "
	// RequiredPrefix says why keys are required, as in "required when type is Pods".
	RequiredPrefix = "required "
)

// An explainer turns the library's tree of errors into faults. The errors hold
// only prose, so it looks each one's schema and value up again.
type explainer struct {
	schemas map[string]*santhosh.Schema
	values  map[string]any
}

func (e explainer) explain(err *santhosh.ValidationError) []fault {
	schema, keyword := e.locate(err)
	f := fault{path: pathOf(err)}
	f.value, _ = data.Get(e.values, f.path...)
	if len(f.path) > 0 && isAboutKey(err) {
		f.value, f.isKey = f.key(), true
	}
	switch {
	case len(err.Causes) > 0 && (keyword == "anyOf" || keyword == "oneOf"):
		var branches [][]fault
		for _, cause := range err.Causes {
			branches = append(branches, e.explain(cause))
		}
		return likeliest(f, branches)
	case len(err.Causes) > 0 && keyword != "minContains":
		var faults []fault
		for _, cause := range err.Causes {
			faults = append(faults, e.explain(cause)...)
		}
		return faults
	case schema == nil:
		f.want = []string{"what the schema asks: " + err.Message}
		return []fault{f}
	}
	if faults := keyFaults(f, schema, keyword); faults != nil {
		return faults
	}
	return []fault{valueFault(f, schema, keyword)}
}

// locate returns the schema that raised err, and the keyword in it. The
// keyword is empty for a false schema, and for an error that only groups others.
func (e explainer) locate(err *santhosh.ValidationError) (*santhosh.Schema, string) {
	location := err.AbsoluteKeywordLocation
	if schema := e.schemas[location]; schema != nil {
		isFalse := schema.Always != nil && !*schema.Always
		if isFalse || len(err.Causes) > 0 {
			return schema, ""
		}
	}
	for keyword := ""; strings.Contains(location, "/"); {
		slash := strings.LastIndex(location, "/")
		location, keyword = location[:slash], location[slash+1:]
		if schema := e.schemas[location]; schema != nil {
			return schema, keyword
		}
	}
	return nil, ""
}

func isAboutKey(err *santhosh.ValidationError) bool {
	location := strings.ReplaceAll(err.KeywordLocation, "/properties/propertyNames", "")
	return strings.Contains(location+"/", "/propertyNames/")
}

// pathOf decodes a location, which is a JSON pointer and percent-encoded too.
func pathOf(err *santhosh.ValidationError) []string {
	return stepsOf(fragmentOf("#" + err.InstanceLocation))
}

// keyFaults explains the keywords that blame the keys of an object, a fault for each key.
func keyFaults(at fault, schema *santhosh.Schema, keyword string) []fault {
	object, _ := at.value.(map[string]any)
	var faults []fault
	missing := func(keys []string, why ...string) {
		for _, key := range keys {
			if _, present := object[key]; !present {
				faults = append(faults, fault{kind: missingKey, path: below(at.path, key), want: why})
			}
		}
	}
	switch keyword {
	case "required":
		if why, ok := strings.CutPrefix(schema.Comment, RequiredPrefix); ok {
			missing(schema.Required, why)
		} else {
			missing(schema.Required)
		}
	case "dependencies", "dependentRequired":
		for key := range object {
			needed, _ := schema.Dependencies[key].([]string)
			missing(slices.Concat(needed, schema.DependentRequired[key]), "when "+key+" is set")
		}
	case "additionalProperties":
		var declared []any
		for key := range schema.Properties {
			declared = append(declared, key)
		}
		homes := homesOfKeys(schema)
		for key := range object {
			if !declares(schema, key) {
				hint := misplaced(homes[key])
				faults = append(faults, fault{kind: unknownKey, path: below(at.path, key), known: declared, hint: hint})
			}
		}
	}
	return faults
}

func declares(schema *santhosh.Schema, key string) bool {
	for pattern := range schema.PatternProperties {
		if pattern.MatchString(key) {
			return true
		}
	}
	return schema.Properties[key] != nil
}

// homesOfKeys returns, for each key that a schema knows one level further in, the properties that have it.
func homesOfKeys(schema *santhosh.Schema) map[string][]string {
	homes := map[string][]string{}
	for name, child := range schema.Properties {
		if child.Ref != nil {
			child = child.Ref
		}
		for key := range child.Properties {
			homes[key] = append(homes[key], name)
		}
	}
	return homes
}

// misplaced tells where an unknown key would be known.
func misplaced(homes []string) string {
	if len(homes) == 0 || len(homes) > 3 {
		return ""
	}
	return fmt.Sprintf("There is such a key under %s; check the indentation.", finding.Either(slices.Sorted(slices.Values(homes))))
}

// valueFault explains the keywords that blame a value as a whole.
func valueFault(f fault, schema *santhosh.Schema, keyword string) fault {
	words, inWords := strings.CutPrefix(schema.Comment, WantPrefix)
	switch {
	case keyword == "type":
		f.kind, f.want = wrongType, schema.Types
	case inWords && (keyword == "pattern" || keyword == "const" || keyword == "not"):
		f.want = []string{words}
	case keyword == "enum":
		f.kind, f.known = wrongChoice, schema.Enum
	case keyword == "const":
		f.kind, f.known = wrongChoice, schema.Constant
	case keyword == "" && len(f.path) > 0 && !strings.HasSuffix(strings.ToLower(schema.Location), "items"):
		f.kind = unknownKey
	default:
		var want string
		f.got, want = gotAndWant(f.value, schema, keyword)
		f.want = []string{want}
	}
	return f
}

// gotAndWant words a failed keyword. It returns no got where the value speaks for itself.
func gotAndWant(value any, schema *santhosh.Schema, keyword string) (got, want string) {
	text, _ := value.(string)
	list, _ := value.([]any)
	object, _ := value.(map[string]any)
	characters := literal(text) + " (" + count(utf8.RuneCountInString(text), "character") + ")"
	switch keyword {
	case "minimum":
		return "", "at least " + literal(schema.Minimum)
	case "maximum":
		return "", "at most " + literal(schema.Maximum)
	case "exclusiveMinimum":
		return "", "more than " + literal(schema.ExclusiveMinimum)
	case "exclusiveMaximum":
		return "", "less than " + literal(schema.ExclusiveMaximum)
	case "multipleOf":
		return "", "a multiple of " + literal(schema.MultipleOf)
	case "minLength":
		return literal(text), "at least " + count(schema.MinLength, "character")
	case "maxLength":
		return characters, "at most " + count(schema.MaxLength, "character")
	case "pattern":
		return "", "a match for " + schema.Pattern.String()
	case "format":
		return "", "the format " + schema.Format
	case "minItems":
		return count(len(list), "item"), "at least " + count(schema.MinItems, "item")
	case "maxItems":
		return count(len(list), "item"), "at most " + count(schema.MaxItems, "item")
	case "additionalItems":
		tuple, _ := schema.Items.([]*santhosh.Schema)
		return count(len(list), "item"), "at most " + count(len(tuple), "item")
	case "uniqueItems":
		return "", "no item twice"
	case "minContains":
		return "", "at least " + count(schema.MinContains, "item") + " matching " + pointer(schema.Contains)
	case "maxContains":
		return "", "at most " + count(schema.MaxContains, "item") + " matching " + pointer(schema.Contains)
	case "minProperties":
		return count(len(object), "key"), "at least " + count(schema.MinProperties, "key")
	case "maxProperties":
		return count(len(object), "key"), "at most " + count(schema.MaxProperties, "key")
	case "oneOf":
		return "", "a match for only one of the alternatives at " + pointer(schema) + "/oneOf"
	case "not":
		if keys := schema.Not.Required; len(keys) > 0 && len(schema.Not.Properties) == 0 && object != nil {
			return strings.Join(keys, " and "), "at least one key fewer"
		}
		return "", "no match for " + pointer(schema.Not)
	}
	return "", "nothing here"
}

// pointer names a part of the schema file, as in #/properties/image.
func pointer(schema *santhosh.Schema) string {
	_, fragment, _ := strings.Cut(schema.Location, "#")
	return "#" + fragment
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
