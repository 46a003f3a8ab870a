package crd

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/kube"
)

// numberFormatsSince is the first version that holds a number to its format, such as int32.
const numberFormatsSince kube.Version = 36

// validator is a version's schema in the forms that the server's library takes.
type validator struct {
	shape  *structural.Structural
	values validation.SchemaValidator
	// broken returns the CEL rules that an object breaks.
	broken func(object map[string]any) []fault.Fault
}

func compile(schema map[string]any, numberFormats bool) (*validator, error) {
	if schema == nil {
		return nil, errors.New("no schema")
	}
	text, err := json.Marshal(enforced(schema, numberFormats))
	if err != nil {
		return nil, err
	}
	props, shape, err := convert(text)
	if err != nil {
		return nil, err
	}
	v := &validator{shape: shape}
	if err := structural.ValidateStructural(nil, v.shape).ToAggregate(); err != nil {
		return nil, err
	}
	if v.values, _, err = validation.NewSchemaValidator(props); err != nil {
		return nil, err
	}
	rules := sync.OnceValue(func() *cel.Validator { return cel.NewValidator(v.shape, true, celconfig.PerCallLimit) })
	v.broken = func(object map[string]any) (faults []fault.Fault) {
		broken, _ := rules().Validate(context.Background(), nil, v.shape, object, nil, celconfig.RuntimeCELCostBudget)
		for _, err := range broken {
			faults = append(faults, fault.Fault{Check: fault.CRDRule, Path: pathOf(err, object), Message: strings.TrimSpace(err.Detail)})
		}
		return faults
	}
	return v, nil
}

// convert reads a schema's JSON into the forms that the server's library takes.
func convert(text []byte) (*apiextensions.JSONSchemaProps, *structural.Structural, error) {
	var external apiextensionsv1.JSONSchemaProps
	if err := json.Unmarshal(text, &external); err != nil {
		return nil, nil, err
	}
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &props, nil); err != nil {
		return nil, nil, err
	}
	shape, err := structural.NewStructural(&props)
	return &props, shape, err
}

// enforced returns a schema without its prose, which is most of its size, and without the formats of its numbers
// unless they are asked for.
func enforced(value any, numberFormats bool) any {
	schema, ok := value.(map[string]any)
	if !ok {
		return value
	}
	schema = maps.Clone(schema)
	delete(schema, "description")
	if jsonType := data.At[string](schema, "type"); !numberFormats && slices.Contains([]string{"integer", "number"}, jsonType) {
		delete(schema, "format")
	}
	if properties := maps.Clone(data.At[map[string]any](schema, "properties")); properties != nil {
		for name, property := range properties {
			properties[name] = enforced(property, numberFormats)
		}
		schema["properties"] = properties
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if inner, ok := schema[keyword]; ok {
			schema[keyword] = enforced(inner, numberFormats)
		}
	}
	return schema
}

// Validate returns the reasons why a server would refuse a custom resource of this version, its metadata aside. It
// takes the server's steps: prune, default, validate, then run the CEL rules. An error means that the schema is unusable.
func (version *Version) Validate(fields map[string]any, server kube.Version) ([]fault.Fault, error) {
	compiled := version.compiledLax
	if server >= numberFormatsSince {
		compiled = version.compiled
	}
	v, err := compiled()
	if err != nil {
		return nil, err
	}
	object := runtime.DeepCopyJSON(fields)
	var faults []fault.Fault
	for _, path := range pruning.PruneWithOptions(object, v.shape, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
		faults = append(faults, v.unknownField(follow(fields, path, true)))
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(object, v.shape)
	defaulting.Default(object, v.shape)
	if version.hasStatus {
		delete(object, "status")
	}

	ctx := context.Background()
	errs := slices.Concat(validation.ValidateCustomResource(nil, object, v.values),
		objectmeta.Validate(ctx, nil, object, v.shape, false), listtype.ValidateListSetsAndMaps(nil, v.shape, object))
	for _, err := range errs {
		faults = append(faults, schemaViolation(err, object))
	}
	// The rules take for granted that the schema holds.
	if len(errs) == 0 {
		faults = append(faults, v.broken(object)...)
	}
	sortFaults(faults)
	return faults, nil
}

// unknownField reports a pruned field, and looks in the schema for what it was meant to be.
func (v *validator) unknownField(path data.Path) fault.Fault {
	name, schema := path[len(path)-1].Name, v.shape
	for _, step := range path[:len(path)-1] {
		if step.Kind == data.Item && schema.Items != nil {
			schema = schema.Items
		} else if property, ok := schema.Properties[step.Name]; ok {
			schema = &property
		} else if extra := schema.AdditionalProperties; extra != nil && extra.Structural != nil {
			schema = extra.Structural
		}
	}
	return fault.Fault{Check: fault.UnknownField, Path: path,
		Message: "unknown field " + fault.Quote(name) + suggest.DidYouMean(name, slices.Collect(maps.Keys(schema.Properties)))}
}
