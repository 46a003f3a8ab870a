package generate

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// A relation turns a rule that names other fields, by their Go names, into a rule between keys.
type relation func(l loan, owner *gotype.Type, arguments []string) ([]keyword, error)

func relations() map[string]relation {
	// each makes one keyword for each field that the rule names.
	each := func(name string) relation {
		return func(l loan, owner *gotype.Type, arguments []string) (keywords []keyword, err error) {
			for _, goName := range arguments {
				key, other, err := keyOf(owner, goName)
				if err != nil {
					return nil, err
				}
				if name != "atMost" && name != atLeast && isNumberKind(other.Kind) {
					return nil, fmt.Errorf("to the validator, %s is not set when it is 0, and to a schema it is", goName)
				}
				keywords = append(keywords, l.keyword(name, key))
			}
			return keywords, nil
		}
	}
	return map[string]relation{
		"ltefield": each("atMost"), "gtefield": each(atLeast),
		"required_with": each("requiredIf"), "excluded_with": each("excludes"),
		"required_if": func(l loan, owner *gotype.Type, arguments []string) ([]keyword, error) {
			if len(arguments) != 2 || strings.ContainsAny(arguments[1], ";'") {
				return nil, errors.New("a rule can depend on only one plain value of one other field")
			}
			key, _, err := keyOf(owner, arguments[0])
			if err != nil {
				return nil, err
			}
			return []keyword{l.keyword("requiredIf", key+":"+arguments[1])}, nil
		},
	}
}

// keyOf returns the key and the type of a field that is given by its Go name.
func keyOf(owner *gotype.Type, goName string) (string, *gotype.Type, error) {
	for _, field := range owner.Fields {
		if field.Name == goName && field.Type != nil {
			return cmp.Or(jsonfield.ReadTag(field.Tag).Name, field.Name), field.Type, nil
		}
	}
	return "", nil, fmt.Errorf("the struct has no field %s of its own", goName)
}
