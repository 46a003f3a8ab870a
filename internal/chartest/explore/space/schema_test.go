package space

import (
	"testing"

	"github.com/chartest/chartest/internal/jsonschema"
)

func TestSchemaAllows(t *testing.T) {
	const nullable = `{"anyOf": [{"type": "integer", "minimum": 1}, {"type": "null"}]}`
	for _, test := range []struct {
		schema string
		value  any
		want   bool
	}{
		{`{"$ref": "#/$defs/a%20b", "$defs": {"a b": {"type": "integer"}}}`, "a", false},
		{`{"enum": [1, 2]}`, int64(2), true},
		{`{"enum": [1, 2]}`, int64(3), false},
		{nullable, int64(0), false},
		{nullable, int64(1), true},
		{`{"anyOf": [{"type": "integer", "maximum": 1}, {"type": "integer", "minimum": 5}]}`, int64(5), true},
		{`{"if": {"const": ""}, "else": {"type": "integer"}}`, "", true},
		{`{"if": {"minimum": 5}, "then": {"type": "integer"}}`, 0.5, true},
	} {
		view, err := jsonschema.Parse("", []byte(test.schema))
		if err != nil {
			t.Fatal(err)
		}
		if got := schemaOf(view).Allows(test.value); got != test.want {
			t.Errorf("%s allows %v: got %v", test.schema, test.value, got)
		}
	}
}
