package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/kube/customkind"
	"github.com/chartest/chartest/internal/schemagen/notation"
)

const validation = "kubebuilder:validation:"

// marked returns a schema with what markers say of it. A reference stays one if they say nothing.
func (b *builder) marked(in scope, s *customkind.Schema, markers []string) *customkind.Schema {
	changed := *b.own(s)
	for _, marker := range markers {
		if err := b.apply(in, &changed, marker); err != nil {
			b.fail(fmt.Errorf("%s: +%s: %w", in.pkg, marker, err))
		}
	}
	if reflect.DeepEqual(&changed, b.own(s)) {
		return s
	}
	return &changed
}

func (b *builder) apply(in scope, s *customkind.Schema, marker string) (err error) {
	if ofItems, ok := strings.CutPrefix(marker, validation+"items:"); ok {
		s.Items = b.marked(in, s.Items, []string{validation + ofItems})
		return nil
	}
	if arguments, ok := strings.CutPrefix(marker, validation+"XValidation:"); ok {
		return addRule(s, arguments)
	}
	name, argument, _ := strings.Cut(marker, "=")
	name = strings.TrimSuffix(name, ":")
	limits := map[string]any{
		"Minimum": &s.Minimum, "Maximum": &s.Maximum, "MinLength": &s.MinLength, "MaxLength": &s.MaxLength,
		"MinItems": &s.MinItems, "MaxItems": &s.MaxItems, "MinProperties": &s.MinEntries, "MaxProperties": &s.MaxEntries,
	}
	if limit, ok := limits[strings.TrimPrefix(name, validation)]; ok {
		// The number that is there is shared with the type that the schema was copied from.
		reflect.ValueOf(limit).Elem().SetZero()
		return json.Unmarshal([]byte(argument), limit)
	}
	switch name {
	case validation + "Enum":
		s.Enum, err = notation.List(argument)
	case validation + "Pattern":
		s.Pattern, err = notation.Text(argument)
	case validation + "Format":
		s.Format, err = notation.Text(argument)
	case validation + "Type":
		s.Type, err = notation.Text(argument)
	case validation + "XPreserveUnknownFields", "kubebuilder:pruning:PreserveUnknownFields":
		s.Open = true
	case validation + "XIntOrString":
		s.Type = customkind.IntOrString
	case "nullable":
		s.Nullable = true
	case "listType":
		s.ListType, err = notation.Text(argument)
	case "listMapKey":
		s.ListKeys = append(slices.Clip(s.ListKeys), strings.Trim(argument, `"`))
	case "kubebuilder:default":
		s.Default, err = notation.Value(argument)
	case "default":
		// controller-gen passes over a default that names a constant.
		if !strings.HasPrefix(argument, "ref(") {
			s.Default = json.RawMessage(argument)
		}
	case validation + "Optional", validation + "Required":
	case validation + "OneOf":
		// controller-gen has no such marker, and passes over it.
	default:
		if strings.HasPrefix(name, validation) {
			return errors.New("the generator does not know this marker")
		}
	}
	return err
}

func addRule(s *customkind.Schema, text string) error {
	arguments, err := notation.Arguments(text)
	if err != nil {
		return err
	}
	rule, _ := arguments["rule"].(string)
	if rule == "" {
		return errors.New("it has no rule")
	}
	if !strings.Contains(rule, "oldSelf") {
		s.Rules = append(slices.Clip(s.Rules), rule)
	}
	return nil
}
