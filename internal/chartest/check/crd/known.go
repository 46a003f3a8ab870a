package crd

import (
	"context"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/customkind"
)

// known holds a *Version for each *customkind.Kind, and knownRules a func() *cel.Validator for each *customkind.Schema.
var known, knownRules sync.Map

// Known returns the version that a kind of the built-in table would have in its CRD.
func Known(kind *customkind.Kind) *Version {
	if version, ok := known.Load(kind); ok {
		return version.(*Version)
	}
	compiled := func(numberFormats bool) func() (*validator, error) {
		return sync.OnceValues(func() (*validator, error) { return compileKnown(kind.Schema(), numberFormats) })
	}
	version, _ := known.LoadOrStore(kind,
		&Version{Served: true, hasStatus: kind.HasStatus, compiled: compiled(true), compiledLax: compiled(false)})
	return version.(*Version)
}

func compileKnown(schema *customkind.Schema, numberFormats bool) (v *validator, err error) {
	props := converter{numberFormats, map[*customkind.Schema]*apiextensions.JSONSchemaProps{}}.props(schema)
	v = &validator{}
	if v.shape, err = structural.NewStructural(props); err != nil {
		return nil, err
	}
	v.broken = func(object map[string]any) (faults []fault.Fault) {
		visit := func(path data.Path, value any, shape *structural.Structural) {
			faults = append(faults, brokenAt(path, value, schema.At(path...), shape)...)
		}
		visit(nil, object, v.shape)
		walk(nil, object, v.shape, visit)
		return faults
	}
	v.values, _, err = validation.NewSchemaValidator(props)
	return v, err
}

// brokenAt runs the rules of one place. They are compiled when an object first has it, as all those of a kind would
// take longer than a small run.
func brokenAt(path data.Path, value any, schema *customkind.Schema, shape *structural.Structural) []fault.Fault {
	if len(schema.Rules) == 0 {
		return nil
	}
	ruled := withRules(shape, schema)
	compiled, _ := knownRules.LoadOrStore(schema, sync.OnceValue(func() *cel.Validator {
		return cel.NewValidator(ruled, len(path) == 0, celconfig.PerCallLimit)
	}))
	rules := compiled.(func() *cel.Validator)()
	broken, _ := rules.Validate(context.Background(), nil, ruled, value, nil, celconfig.RuntimeCELCostBudget)
	var faults []fault.Fault
	for _, err := range broken {
		faults = append(faults, fault.Fault{Check: fault.CRDRule, Path: path, Message: strings.TrimSpace(err.Detail)})
	}
	return faults
}

func withRules(shape *structural.Structural, schema *customkind.Schema) *structural.Structural {
	ruled := *shape
	for _, rule := range schema.Rules {
		ruled.XValidations = append(ruled.XValidations, apiextensionsv1.ValidationRule{Rule: rule})
	}
	return &ruled
}

// A converter gives schemas the form that the server's library takes, without their rules.
type converter struct {
	numberFormats bool
	done          map[*customkind.Schema]*apiextensions.JSONSchemaProps
}

func (c converter) props(s *customkind.Schema) *apiextensions.JSONSchemaProps {
	if p := c.done[s]; p != nil {
		return p
	}
	p := &apiextensions.JSONSchemaProps{
		Type: s.Type, Format: s.Format, Pattern: s.Pattern, Nullable: s.Nullable, Required: s.Required,
		MinLength: s.MinLength, MaxLength: s.MaxLength, Minimum: s.Minimum, Maximum: s.Maximum,
		MinItems: s.MinItems, MaxItems: s.MaxItems, MinProperties: s.MinEntries, MaxProperties: s.MaxEntries,
		XListMapKeys: s.ListKeys,
	}
	c.done[s] = p
	switch s.Type {
	case customkind.IntOrString:
		p.Type, p.XIntOrString = "", true
	case "integer", "number":
		if !c.numberFormats {
			p.Format = ""
		}
	}
	if s.Default != nil {
		p.Default = new(apiextensions.JSON(s.Default))
	}
	for _, value := range s.Enum {
		p.Enum = append(p.Enum, value)
	}
	if s.Open {
		p.XPreserveUnknownFields = new(true)
	}
	if s.ListType != "" {
		p.XListType = &s.ListType
	}
	if s.Items != nil {
		p.Items = &apiextensions.JSONSchemaPropsOrArray{Schema: c.props(s.Items)}
	}
	if s.Entries != nil {
		p.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{Allows: true, Schema: c.props(s.Entries)}
	}
	if s.Fields != nil {
		p.Properties = make(map[string]apiextensions.JSONSchemaProps, len(s.Fields))
	}
	for name, field := range s.Fields {
		p.Properties[name] = *c.props(field)
	}
	return p
}
