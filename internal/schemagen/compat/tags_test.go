package compat

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/generate"
	"github.com/chartest/chartest/internal/schemagen/gosource"
	"github.com/chartest/chartest/internal/schemagen/trial"
)

// A narrowing is a field's type, with a tag and a stricter one.
type narrowing struct{ goType, wide, narrow string }

// notes are the keywords that refuse nothing.
var notes = []string{"title=a", "description=a", "example=a", "deprecated", "readOnly", "writeOnly"}

var narrowings = map[string][]narrowing{
	"default": {
		{"int32", "atMost=limit,default=1", "atMost=limit,default=5"},
		{"string", "requiredIf=on,default=a", "requiredIf=on"},
	},
	"enum": {
		{"string", "", "enum=a"}, {"string", "enum=a,enum=b", "enum=a"}, {"int32", "", "enum=0,enum=1,enum=-1"},
		{"[]string", "enum=a,enum=b", "enum=b"}, {"bool", "", "enum=true"},
	},
	"const":    {{"string", "", "const=a"}, {"bool", "", "const=true"}, {"int32", "const=1", "const=2"}},
	"required": {{"string", "", "required"}, {"Inner", "", "required"}, {"any", "", "required"}},
	"nullable": {{"string", "required,nullable", "required"}},
	"type": {
		{"any", "", "type=string;number;boolean;array"}, {"any", "type=string;number", "type=string;integer"},
		{"[]any", "", "type=string"},
	},
	"oneof_type":     {{"any", "oneof_type=string;boolean", "oneof_type=string"}},
	"anyof_type":     {{"any", "anyof_type=string;object", "anyof_type=string"}},
	"oneof_required": {{"string", "", "oneof_required=a"}},
	"anyof_required": {{"string", "", "anyof_required=a"}},
	"minimum": {
		{"int32", "", "minimum=-5"}, {"float64", "minimum=0.1", "minimum=0.1001"}, {"[]int32", "minimum=1", "minimum=2"},
		{"int32", "tpl,minimum=1", "tpl,minimum=2"}, {"int32", "empty,minimum=1", "empty,minimum=2"},
	},
	"maximum":          {{"int64", "", "maximum=9000000000"}, {"map[string]int32", "maximum=9", "maximum=8"}},
	"exclusiveMinimum": {{"float64", "minimum=1", "exclusiveMinimum=1"}},
	"exclusiveMaximum": {{"float64", "maximum=1", "exclusiveMaximum=1"}},
	"multipleOf": {
		{"int32", "", "multipleOf=2"}, {"int32", "multipleOf=5", "multipleOf=10"},
		{"int32", "minimum=100,multipleOf=4", "minimum=100,multipleOf=20"}, {"float64", "", "multipleOf=0.001"},
	},
	"minLength": {{"string", "", "minLength=1"}, {"string", "pattern=^x+$,minLength=3", "pattern=^x+$,minLength=4"}},
	"maxLength": {
		{"string", "", "maxLength=63"}, {"string", "", "maxLength=4096"},
		{"string", "is=dnsSubdomain", "is=dnsSubdomain,maxLength=100"},
		{"string", "pattern=^v[x-z]+$", "pattern=^v[x-z]+$,maxLength=40"},
		{"string", "format=uri", "format=uri,maxLength=100"},
	},
	"pattern":       {{"string", "", "pattern=^[a-z]*$"}, {"string", "pattern=^[a-z]+$", "pattern=^[a-y]+$"}},
	"format":        {{"string", "", "format=email"}, {"string", "format=uri-reference", "format=uri"}},
	"minItems":      {{"[]string", "", "minItems=1"}, {"[]Inner", "minItems=1", "minItems=2"}},
	"maxItems":      {{"[]Inner", "", "maxItems=2"}, {"[]string", "uniqueItems", "uniqueItems,maxItems=20"}},
	"uniqueItems":   {{"[]string", "", "uniqueItems"}, {"[]Inner", "", "uniqueItems"}},
	"minProperties": {{"map[string]string", "", "minProperties=1"}},
	"maxProperties": {{"map[string]string", "", "maxProperties=3"}, {"map[string]Inner", "", "maxProperties=1"}},
	"atMost":        {{"int32", "", "atMost=limit"}, {"int32", "minimum=40", "minimum=40,atMost=block.limit"}},
	"requiredIf": {
		{"string", "", "requiredIf=on"}, {"string", "requiredIf=mode:a", "requiredIf=mode:a;b"},
		{"string", "", "requiredIf=block.on"}, {"string", "", "requiredIf=block.mode:b"},
	},
	"excludes": {
		{"string", "", "excludes=on"}, {"[]string", "excludes=on", "excludes=on;mode"},
		{"int32", "", "excludes=block.on"}, {"Inner", "", "excludes=mode"},
	},
	"or": {{"int32", "or=string", ""}, {"[]string", "or=string;object", "or=string"}, {"string", "or=number", ""}},
	"is": {
		{"int32", "", "is=port"}, {"string", "", "is=dnsLabel"}, {"string", "is=dnsSubdomain", "is=dnsLabel"},
		{"string", "is=dnsLabel", "is=serviceName"}, {"string", "is=unsignedQuantity", "is=positiveQuantity"},
	},
	"keys": {{"map[string]string", "", "keys=qualifiedName"}, {"map[string]string", "keys=qualifiedName", "keys=dnsLabel"}},
	"tpl": {
		{"int32", "tpl", ""}, {"bool", "tpl", ""}, {"Inner", "tpl", ""}, {"[]int32", "tpl", ""},
		{"string", "tpl,enum=a", "enum=a"}, {"map[string]bool", "tpl", ""},
	},
	"open":    {{"Inner", "open", ""}, {"Mode", "open", ""}, {"[]Inner", "open", ""}},
	"partial": {{"Inner", "partial", ""}},
	"empty":   {{"int32", "empty", ""}, {"string", "empty,is=dnsLabel", "is=dnsLabel"}},
	"quoted":  {{"int32", "quoted", ""}, {"float64", "quoted", ""}},
	"library": {{"_ struct{}", "", "library=common"}},
	"literal": {{"string", "", "literal"}, {"[]Inner", "", "literal"}, {"any", "", "literal"}},
	"switch": {
		{"Block", "excludes=on,switch=on", "excludes=on,switch=mode"}, {"Block", "excludes=on,switch=on", "excludes=on"},
		{"*Block", "excludes=mode;block.on,switch=mode", "excludes=mode;block.on"},
		{"struct{ On bool }", "excludes=limit,switch=On", "excludes=limit"},
	},
	"narrows": {{"_ Inner", "", "narrows=block,when=mode:a"}},
	"when":    {{"_ Inner", "narrows=block,when=mode:a", "narrows=block,when=mode:a;b"}},
}

func tagged(t *testing.T, goType, tag string) trial.Judge {
	t.Helper()
	field := fmt.Sprintf("V %s `json:\"v\" jsonschema:%q`", goType, tag)
	if strings.HasPrefix(goType, "_ ") {
		field = fmt.Sprintf("%s `jsonschema:%q`", goType, tag)
	}
	source := strings.ReplaceAll(`package p
type Mode string
const (A Mode = "a"; B Mode = "b")
type Inner struct { Name string 'json:"name" jsonschema:"required"' }
type Block struct {
	On bool 'json:"on"'
	Mode Mode 'json:"mode"'
	Limit int32 'json:"limit"'
}
type Values struct {
	Block
	Nested Block 'json:"block"'
`, "'", "`") + field + "\n}"
	root, err := gosource.LoadSource("values.go", []byte(source), "Values")
	if err != nil {
		t.Fatal(err)
	}
	schema, err := generate.Schema(root, generate.Options{Library: func(string) (generate.Library, error) {
		rules, err := jsonschema.Parse("library", []byte(`{"properties": {"limit": {"maximum": 7}}}`))
		return generate.Library{Schema: rules[0].Node}, err
	}})
	if err != nil {
		t.Fatal(err)
	}
	return side(t, string(schema))
}

func breaks(t *testing.T, before, after trial.Judge) bool {
	t.Helper()
	changes, err := Compare(before, after)
	if err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(changes, func(c Change) bool {
		return c.Example != nil && before.Check(c.Example) == nil && after.Check(c.Example) != nil
	})
}

func TestEveryKeywordIsNarrowed(t *testing.T) {
	covered := slices.Collect(maps.Keys(narrowings))
	for _, note := range notes {
		name, _, _ := strings.Cut(note, "=")
		covered = append(covered, name)
		if got := compare(t, tagged(t, "string", ""), tagged(t, "string", note)); got != "" {
			t.Errorf("%s is a note, and gave %s", note, got)
		}
	}
	for _, keyword := range generate.Keywords() {
		if !slices.Contains(covered, keyword) {
			t.Errorf("the keyword %s has no narrowing, and is no note", keyword)
		}
		for _, n := range narrowings[keyword] {
			t.Run(fmt.Sprintf("%s %s to %s", n.goType, n.wide, n.narrow), func(t *testing.T) {
				if !breaks(t, tagged(t, n.goType, n.wide), tagged(t, n.goType, n.narrow)) {
					t.Error("no breaking change was found")
				}
			})
		}
	}
}
