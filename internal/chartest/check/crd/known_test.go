package crd

import (
	"testing"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/chartest/chartest/internal/kube/customkind"
)

// A rule that did not compile would be reported against every object that has its field.
func TestKnownKindsAreSound(t *testing.T) {
	functions := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
	seen := map[*customkind.Schema]bool{}
	var compileRules func(schema *customkind.Schema, shape *structural.Structural)
	compileRules = func(schema *customkind.Schema, shape *structural.Structural) {
		if seen[schema] {
			return
		}
		seen[schema] = true
		if len(schema.Rules) > 0 {
			results, err := cel.Compile(withRules(shape, schema), model.SchemaDeclType(shape, false),
				celconfig.PerCallLimit, functions, cel.StoredExpressionsEnvLoader())
			if err != nil {
				t.Fatal(err)
			}
			for i, result := range results {
				if result.Error != nil {
					t.Errorf("%s: %v", schema.Rules[i], result.Error)
				}
			}
		}
		for name, property := range shape.Properties {
			compileRules(schema.Fields[name], &property)
		}
		if schema.Items != nil {
			compileRules(schema.Items, shape.Items)
		}
		if schema.Entries != nil {
			compileRules(schema.Entries, shape.AdditionalProperties.Structural)
		}
	}
	for _, kind := range customkind.All() {
		v, err := Known(kind).compiled()
		if err != nil {
			t.Fatalf("%s: %v", kind.Name, err)
		}
		if errs := structural.ValidateStructural(nil, v.shape); len(errs) > 0 {
			t.Errorf("%s: %v", kind.Name, errs)
		}
		compileRules(kind.Schema(), v.shape)
	}
}
