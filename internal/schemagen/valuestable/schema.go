package valuestable

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	orderedmap "github.com/pb33f/ordered-map/v2"
)

// A schema holds the keywords that the table shows. It is decoded here because
// a compiled schema loses the order of keys, and in draft 7 any description beside a $ref.
type schema struct {
	Ref                string `json:"$ref"`
	Comment            string `json:"$comment"`
	Title, Description string
	Deprecated         bool
	Type               names
	Enum               []any
	Const, Default     any

	Minimum, Maximum, MultipleOf       json.Number
	ExclusiveMinimum, ExclusiveMaximum any
	MinLength, MaxLength               json.Number
	MinItems, MaxItems                 json.Number
	MinProperties, MaxProperties       json.Number
	Pattern, Format                    string
	UniqueItems                        bool

	Required                                   names
	Properties                                 *orderedmap.OrderedMap[string, *schema]
	Items, AdditionalProperties, PropertyNames *schema
	PatternProperties                          *orderedmap.OrderedMap[string, *schema]
	If, Then, Else                             *schema
	AllOf, AnyOf, OneOf                        []*schema
}

// UnmarshalJSON leaves true, false and a tuple's list of schemas empty.
func (s *schema) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return nil
	}
	type plain schema
	return lenient(json.Unmarshal(data, (*plain)(s)))
}

// lenient passes over a keyword of an unexpected type. The schema is valid, so it is one that its draft does not have.
func lenient(err error) error {
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil
	}
	return err
}

// names is a list of strings that may be written as one.
type names []string

func (n *names) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return lenient(json.Unmarshal(data, (*[]string)(n)))
}

// A value is the schemas that describe one key, outermost first.
type value struct {
	parts []*schema
	// kubernetes names the Kubernetes type, whose keys are not listed.
	kubernetes string
	// exceptions are the conditions under which the parts do not apply.
	exceptions []*schema
}

// unfold follows references and combinators.
func (l *lister) unfold(schemas ...*schema) value {
	var v value
	var add func(*schema)
	add = func(s *schema) {
		if s == nil || slices.Contains(v.parts, s) {
			return
		}
		v.parts = append(v.parts, s)
		add(l.resolve(s.Ref))
		name := s.Ref[strings.LastIndex(s.Ref, "/")+1:]
		if match := kubernetesName().FindString(name); match != "" {
			v.kubernetes = match
		}
		for _, part := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf) {
			add(part)
		}
		// Without an else, a condition is a rule between keys, and its then describes none.
		if s.Else != nil {
			if s.Then == nil && s.If != nil {
				v.exceptions = append(v.exceptions, s.If)
			}
			add(s.Then)
			add(s.Else)
		}
	}
	for _, s := range schemas {
		add(s)
	}
	return v
}

// resolve returns the schema that a reference such as #/definitions/Probe points to, or nil.
func (l *lister) resolve(ref string) *schema {
	target, known := l.targets[ref]
	pointer, isLocal := strings.CutPrefix(ref, "#/")
	if known || !isLocal {
		return target
	}
	if decoded, err := url.PathUnescape(pointer); err == nil {
		pointer = decoded
	}
	_ = json.Unmarshal(l.textAt("/"+pointer), &target) // A pointer to nothing leaves it nil.
	l.targets[ref] = target
	return target
}

// textAt returns the part of the document at a JSON pointer, or nil.
func (l *lister) textAt(pointer string) json.RawMessage {
	slash := strings.LastIndex(pointer, "/")
	if slash < 0 {
		return l.document
	}
	parent, step := pointer[:slash], strings.NewReplacer("~1", "/", "~0", "~").Replace(pointer[slash+1:])
	if l.members[parent] == nil {
		l.members[parent] = members(l.textAt(parent))
	}
	return l.members[parent][step]
}

// members returns the values of a JSON object by key, or of a list by index. Anything else has none.
func members(data json.RawMessage) map[string]json.RawMessage {
	byStep := map[string]json.RawMessage{}
	var list []json.RawMessage
	if json.Unmarshal(data, &list) != nil {
		_ = json.Unmarshal(data, &byStep)
	}
	for i, item := range list {
		byStep[strconv.Itoa(i)] = item
	}
	return byStep
}

// each returns what pick finds in the parts of v.
func (v value) each(pick func(*schema) *schema) []*schema {
	var found []*schema
	for _, part := range v.parts {
		if s := pick(part); s != nil {
			found = append(found, s)
		}
	}
	return found
}

func (s *schema) property(key string) *schema {
	if s == nil || s.Properties == nil {
		return nil
	}
	return s.Properties.Value(key)
}

func (v value) keys() []string {
	var keys []string
	for _, part := range v.parts {
		for pair := part.Properties.Oldest(); pair != nil; pair = pair.Next() {
			keys = appendNew(keys, pair.Key)
		}
	}
	return keys
}

func appendNew(list []string, more ...string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
